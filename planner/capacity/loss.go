package capacity

import (
	"cmp"
	"context"
	"math"
	"slices"

	"planner/planner"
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
	if s.alike() && !s.base.Strategy.HasHistory() {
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
	certainty := s.known[pods].certainty
	switch {
	case !s.alike():
		return s.loseEach(ctx, pods)
	case !s.base.Strategy.HasHistory(), certainty == planner.Counts, certainty == planner.Estimate:
		// The owners before the loss do not matter, or are not known: the rest are a group of one pod fewer.
	case s.base.Strategy == planner.Weighted && s.scenario.MaxMoves == nil && pods > maxReplannedPods:
		rest, err := s.runAfresh(ctx, pods-1)
		s.losses[pods] = rest.least * (1 + s.base.Tolerance())
		return err
	default:
		return s.loseEach(ctx, pods)
	}
	rest, err := s.run(ctx, pods-1)
	s.losses[pods] = rest.least
	return err
}

// runAfresh runs the strategy at this many pods, without the scenario's previous owners.
func (s *sweep) runAfresh(ctx context.Context, pods int) (sample, error) {
	if s.fresh() {
		return s.run(ctx, pods)
	}
	m, err := s.compile(s.members(pods), nil)
	if err != nil {
		return sample{}, err
	}
	o, err := s.assign(ctx, m)
	if err != nil {
		return sample{}, err
	}
	return s.measure(m, o), nil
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
	for _, lost := range s.casualties(members, whole, before.Owners) {
		rest, err := s.compile(slices.Concat(members[:lost.lo], members[lost.hi:]), previous)
		if err != nil || rest.Layout.Len() < whole.Layout.Len() {
			// The whole group compiled, so the lost member was the only one that could read something.
			peak = math.Inf(1)
			break
		}
		after, err := s.assign(ctx, rest)
		if err != nil {
			return err
		}
		if peak = max(peak, s.measure(rest, after).least); exceeds(peak, s.limit) {
			break
		}
	}
	s.losses[pods] = peak
	return nil
}

// casualty is a run of members that are lost together: a fixed member, or a pod.
type casualty struct {
	lo, hi int
	// hottest is the load of its busiest partition.
	hottest float64
}

// casualties lists the possible losses, hottest first: that loss is the likeliest not to fit, which spares the rest.
func (s *sweep) casualties(members []planner.Consumer, whole *planner.Model, owners []int32) (all []casualty) {
	hottest := make([]float64, len(members))
	for p, owner := range owners {
		hottest[owner] = max(hottest[owner], whole.LoadOf(p))
	}
	for lo, hi := 0, 0; lo < len(members); lo = hi {
		if hi = lo + s.threads; lo < len(s.fixed) {
			hi = lo + 1
		}
		lost := casualty{lo: lo, hi: hi}
		for _, member := range members[lo:hi] {
			at, _ := whole.FindMember(member.ID)
			lost.hottest = max(lost.hottest, hottest[at])
		}
		all = append(all, lost)
	}
	slices.SortStableFunc(all, func(a, b casualty) int { return cmp.Compare(b.hottest, a.hottest) })
	return all
}
