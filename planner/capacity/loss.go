package capacity

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"planner/planner"
	"planner/planner/predict"
	"planner/planner/simulate"
)

// maxReplannedPods is the largest weighted group that is replanned for the loss of each pod in turn.
// A larger one is sized for the bad case, a replan that uses up its whole tolerance, unless that rules out every count.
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
	switch {
	case !s.alike():
	case !s.base.Strategy.HasHistory():
		rest, err := s.run(ctx, pods-1)
		s.losses[pods] = rest.least
		return err
	case !s.knowsLosses(s.known[pods].certainty):
		s.losses[pods] = s.worstMix(s.size(pods - 1))
		return nil
	case pods > maxReplannedPods && s.toleranceCanFit():
		rest, err := s.runAfresh(ctx, pods-1)
		s.losses[pods] = rest.least * (1 + s.base.Tolerance())
		return err
	}
	return s.loseEach(ctx, pods)
}

// knowsLosses reports whether owners of this certainty show all that a pod can hold. Known sets do so only for like
// pods of one thread: random member ids can put any sets into one pod.
func (s *sweep) knowsLosses(c planner.Certainty) bool {
	return c == planner.Exact || c == planner.Sets && s.alike() && s.threads == 1
}

// worstMix is the peak of so many like members with even counts, however their partitions fall.
func (s *sweep) worstMix(members int) float64 {
	return s.loads.Sum(ceilDiv(s.base.Layout.Len(), members)) * s.growth / *s.template.Capacity
}

// toleranceCanFit reports whether some count fits even when a weighted replan uses up its whole tolerance.
func (s *sweep) toleranceCanFit() bool {
	return s.base.Strategy == planner.Weighted && s.scenario.MaxMoves == nil &&
		!exceeds(s.worstMix(s.base.Layout.Len())*(1+s.base.Tolerance()), s.limit)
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
		after, err := s.rebalance(ctx, slices.Concat(members[:lost.lo], members[lost.hi:]), previous, before.Certainty)
		if err != nil {
			return err
		}
		if peak = max(peak, after); exceeds(peak, s.limit) {
			break
		}
	}
	s.losses[pods] = peak
	return nil
}

// rebalance returns the peak of the survivors of a loss, or infinity where they cannot read all that the group did.
func (s *sweep) rebalance(ctx context.Context, survivors []planner.Consumer, previous *planner.Assignment, c planner.Certainty) (float64, error) {
	// The whole group was valid, so any fault comes from the loss.
	m, invalid := s.compile(survivors, previous)
	if invalid != nil || m.Layout.Len() < previous.Layout.Len() {
		return math.Inf(1), nil //nolint:nilerr // not surviving is an answer
	}
	if err := s.charge(ctx, cost(m), len(m.Members)); err != nil {
		return 0, err
	}
	o, err := simulate.Assign(ctx, m)
	switch {
	case errors.As(err, new(planner.Invalid)):
		return math.Inf(1), nil
	case err != nil:
		return 0, err
	case m.Strategy.IsSticky() && !s.knowsLosses(c):
		o = predict.FromSample(m, o, planner.Counts)
	}
	return s.measure(m, o).least, nil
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
