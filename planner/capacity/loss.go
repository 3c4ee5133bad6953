package capacity

import (
	"context"
	"math"
	"slices"

	"planner/planner"
	"planner/planner/diff"
)

// maxReplannedPods is the largest weighted group that is replanned for the loss of each pod in turn.
// A larger one is sized for the bad case, a replan that uses up its whole tolerance.
const maxReplannedPods = 64

// lossBounds encloses the peak after the worst loss of one pod.
func (s *sweep) lossBounds(pods int) (least, most float64) {
	if peak, ok := s.losses[pods]; ok {
		return peak, peak
	}
	if s.size(pods-1) == 0 {
		return math.Inf(1), math.Inf(1)
	}
	if s.alike() && !diff.HasHistory(s.base.Strategy) {
		x := s.at(pods - 1)
		return x.least, x.most
	}
	return s.bound(pods - 1).least, math.Inf(1)
}

// tryLosses settles whether this many pods, which have been run, survive the loss of any one.
func (s *sweep) tryLosses(ctx context.Context, pods int) error {
	if least, most := s.lossBounds(pods); least == most || exceeds(least, s.limit) {
		return nil
	}
	factor, certainty := 1.0, s.known[pods].certainty
	switch {
	case !s.alike():
		return s.loseEach(ctx, pods)
	case !diff.HasHistory(s.base.Strategy), certainty == planner.Counts, certainty == planner.Estimate:
		// The owners before the loss do not matter, or are not known: the rest are a group of one pod fewer.
	case s.base.Strategy == planner.Weighted && s.fresh() && s.scenario.MaxMoves == nil && pods > maxReplannedPods:
		factor += s.base.Tolerance()
	default:
		return s.loseEach(ctx, pods)
	}
	rest, err := s.run(ctx, pods-1)
	s.losses[pods] = rest.least * factor
	return err
}

// loseEach rebalances the group without each fixed member and each pod in turn, until one loss does not fit.
func (s *sweep) loseEach(ctx context.Context, pods int) error {
	members := s.members(pods)
	whole, err := s.compile(members, s.scenario.Previous)
	if err != nil {
		return err
	}
	before, err := s.assign(ctx, whole)
	if err != nil {
		return err
	}
	peak, previous := 0.0, whole.Assignment(before.Owners)
	for lo, hi := 0, 0; lo < len(members) && !exceeds(peak, s.limit); lo = hi {
		if hi = lo + s.threads; lo < len(s.fixed) {
			hi = lo + 1
		}
		rest, err := s.compile(slices.Concat(members[:lo], members[hi:]), previous)
		if err != nil || rest.Layout.Len() < whole.Layout.Len() {
			// The whole group compiled, so the lost member was the only one that could read something.
			peak = math.Inf(1)
			break
		}
		after, err := s.assign(ctx, rest)
		if err != nil {
			return err
		}
		peak = max(peak, s.measure(rest, after).least)
	}
	s.losses[pods] = peak
	return nil
}
