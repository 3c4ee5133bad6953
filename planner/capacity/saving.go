package capacity

import (
	"context"
	"errors"
	"fmt"

	"planner/planner"
	"planner/planner/optimise"
)

// compareWeighted finds the smallest count that fits under the weighted strategy. Flink cannot follow a plan.
func (r *Report) compareWeighted(ctx context.Context, s *sweep, best int) error {
	if !s.sized || r.Strategy == planner.Weighted || s.flink() {
		return nil
	}
	pods, size, err := s.smallestWeighted(ctx, &r.Sizing)
	if faults, ok := errors.AsType[planner.Invalid](err); ok {
		// Rules that the group's own strategy ignores can clash, and that is no reason to withhold its answer.
		r.add(planner.Info, "weighted-not-compared", fmt.Sprintf("weighted could not be sized: %v", faults), "")
		return nil
	}
	if r.Weighted = (&Saving{}); pods > 0 {
		r.Weighted.Consumers = &size
		if best > 0 {
			r.Weighted.Saves = new(s.size(best) - size)
		}
	}
	return err
}

func (s *sweep) smallestWeighted(ctx context.Context, z *planner.Sizing) (pods, size int, err error) {
	f, err := s.weighted()
	if err != nil {
		return 0, 0, err
	}
	w := newSweep(f, z)
	lo, hi, err := w.span(z)
	if err != nil {
		return 0, 0, err
	}
	pods, err = w.smallest(ctx, lo, hi, w.fitsWhenWeighted)
	return pods, w.size(pods), err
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
