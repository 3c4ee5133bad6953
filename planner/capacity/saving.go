package capacity

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"planner/planner"
	"planner/planner/optimise"
)

// A count that fits only if weighted balances it to within closeCall needs the optimiser's whole search. From
// largeGroup partitions on, that costs more than all the rest of an answer, so the comparison leaves such counts open.
const closeCall, largeGroup = 1.01, 5000

// compareWeighted finds the smallest count that fits under the weighted strategy. Flink cannot follow a plan.
func (r *Forecast) compareWeighted(ctx context.Context, s *sweep, best int) error {
	if !s.sized || r.Strategy == planner.Weighted || s.flink {
		return nil
	}
	saving, err := sizeWeighted(ctx, s.fleet, &r.Sizing)
	if faults, ok := errors.AsType[planner.Invalid](err); ok {
		// Rules that the group's own strategy ignores can clash, and that is no reason to withhold its answer.
		r.add(planner.Info, "weighted-not-compared", fmt.Sprintf("weighted could not be sized: %v", faults), "")
		return nil
	}
	if r.Weighted = &saving; best > 0 && saving.Consumers != nil {
		r.Weighted.Saves = new(s.size(best) - *saving.Consumers)
	}
	return err
}

func sizeWeighted(ctx context.Context, own *fleet, z *planner.Sizing) (saving Saving, err error) {
	f, err := own.weighted()
	if err != nil {
		return saving, err
	}
	s := newSweep(f, z)
	lo, hi, err := s.span(z)
	if err != nil {
		return saving, err
	}
	hurry := !z.RunAll && s.base.Layout.Len() >= largeGroup
	pods, err := s.smallest(ctx, lo, hi, func(ctx context.Context, pods int) (bool, error) {
		if hurry && pods < hi && s.verdict(pods) == nil && s.at(pods).mean*closeCall > s.limit {
			saving.AtLeast = cmp.Or(saving.AtLeast, s.size(pods))
			return false, nil
		}
		return s.fitsWhenWeighted(ctx, pods)
	})
	if pods > 0 {
		saving.Consumers = new(s.size(pods))
	}
	return saving, err
}

// fitsWhenWeighted is the test for a fresh weighted plan whose peak is not needed, so that its search can stop early.
func (s *sweep) fitsWhenWeighted(ctx context.Context, pods int) (bool, error) {
	if fits := s.verdict(pods); fits != nil {
		return *fits, nil
	}
	if s.spare || !s.alike() || s.total == 0 {
		return s.fitsWhenRun(ctx, pods)
	}
	m, err := s.model(pods)
	if err != nil {
		return false, err
	}
	if err := s.charge(ctx, cost(m), len(m.Members)); err != nil {
		return false, err
	}
	return optimise.Reaches(ctx, m, s.limit*(1+slack)/s.bound(pods).mean)
}
