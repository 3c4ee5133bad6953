package capacity

import (
	"cmp"
	"context"
	"slices"

	"planner/planner"
)

// smallest returns the fewest pods from lo to hi that fit, or 0. A higher count can be worse than a lower one,
// so it goes up one at a time, and skips only what a bound rules out. Each other count is put to the test.
func (s *sweep) smallest(ctx context.Context, lo, hi int, test func(context.Context, int) (bool, error)) (int, error) {
	for pods := lo; pods <= hi && s.sized; pods++ {
		if s.ruledOut(pods) {
			continue
		}
		if err := s.tighten(ctx, pods); err != nil {
			return 0, err
		}
		if s.ruledOut(pods) {
			continue
		}
		if fits, err := test(ctx, pods); fits || err != nil {
			return pods, err
		}
	}
	return 0, nil
}

func (s *sweep) ruledOut(pods int) bool {
	fits := s.verdict(pods)
	return fits != nil && !*fits
}

// fitsWhenRun is the test for the group's own strategy.
func (s *sweep) fitsWhenRun(ctx context.Context, pods int) (bool, error) {
	err := s.settle(ctx, pods)
	return err == nil && *s.verdict(pods), err
}

// fill improves the counts from lo to hi, from the centre outwards, until the work is used up. It tightens
// them, then runs those that are still open, and then the rest.
func (s *sweep) fill(ctx context.Context, lo, hi, centre int, allowance int64) error {
	order := make([]int, 0, hi-lo+1)
	for pods := lo; pods <= hi; pods++ {
		order = append(order, pods)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(max(a-centre, centre-a), max(b-centre, centre-b)) })
	for _, pass := range []struct {
		improve   func(context.Context, int) error
		onlyOpen  bool
		allowance int64
	}{{s.tighten, false, MaxWork / 4}, {s.settle, true, allowance}, {s.settle, false, allowance}} {
		for _, pods := range order {
			if s.work >= pass.allowance {
				break
			}
			if pass.onlyOpen && s.at(pods).settled() {
				continue
			}
			// A count that would take the work past its limit stays open, and the answer stands.
			if err := pass.improve(ctx, pods); err != nil && s.work <= MaxWork {
				return err
			}
		}
	}
	return nil
}

// span returns the fewest and the most pods to search.
func (s *sweep) span(z *planner.Sizing) (lo, hi int, err error) {
	ceiling := planner.MaxMembers
	if s.flink {
		ceiling = planner.MaxParallelism
	}
	lo, hi = 1, (ceiling-len(s.fixed))/s.threads
	if z.MinConsumers != nil {
		lo = max(1, ceilDiv(*z.MinConsumers-len(s.fixed), s.threads))
	}
	switch {
	case z.MaxConsumers != nil:
		hi = min(hi, (*z.MaxConsumers-len(s.fixed))/s.threads)
	case s.flink:
		// Topics collide under the hash rule, so subtasks beyond the partition count can still help.
		hi = min(hi, max(lo, 128, 2*s.base.Layout.Len()))
	default:
		hi = min(hi, max(lo, s.usable()))
	}
	switch {
	case s.size(lo) > ceiling:
		return 0, 0, planner.Invalidf("sizing.min_consumers", "leaves no count to try: the next is %d consumers, and the limit is %d", s.size(lo), ceiling)
	case lo > hi:
		return 0, 0, planner.Invalidf("sizing.max_consumers", "leaves no count to try: the next is %d consumers", s.size(lo))
	case z.MaxConsumers != nil && hi-lo >= MaxCounts:
		return 0, 0, planner.Invalidf("sizing.max_consumers", "spans %d counts, and the limit is %d: raise min_consumers", hi-lo+1, MaxCounts)
	}
	return lo, hi, nil
}

// usable is the number of pods beyond which more can only idle.
func (s *sweep) usable() int {
	members := s.base.Layout.Len()
	switch s.base.Strategy {
	case planner.Range, planner.ServerRange, planner.Modulo:
		// These deal out each topic from the first member on, but for kafka-go's range.
		if s.base.Client != planner.KafkaGo {
			members = slices.MaxFunc(s.base.Topics, func(a, b *planner.Topic) int { return a.Partitions - b.Partitions }).Partitions
		}
	}
	if s.spare {
		members += s.threads
	}
	return ceilDiv(members, s.threads)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
