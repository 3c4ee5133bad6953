package predict

import (
	"context"
	"slices"

	"planner/planner"
)

// maxRounds stops a cooperative rebalance that does not settle. Nearly all take four or fewer, but with racks and
// unequal subscriptions Java can pass partitions back and forth for ever.
const maxRounds = 16

// sticky is Java's StickyAssignor and CooperativeStickyAssignor.
type sticky struct {
	m *planner.Model
	// racks is nil unless they have a say.
	racks *rackMap
	// eager marks the members that give up their partitions before they join. It is nil unless some do so
	// under cooperative-sticky.
	eager []bool
}

func predictSticky(ctx context.Context, m *planner.Model) planner.Outcome {
	s := sticky{m: m, eager: eagerMembers(m)}
	claims := s.claims(m.Previous)
	assign := func(order []int32) trial { return s.settle(ctx, order, claims) }

	var o planner.Outcome
	if m.Client == planner.Java {
		if racks := newRackMap(m); racks != nil && racks.matter(racks.byRack(sequence(0, len(m.Members))), 0, m.Layout.Len()) {
			s.racks = racks
		}
		l, kinds := s.lineup(claims)
		o = explore(m, l, kinds, assign)
	} else {
		// The other libraries balance in ways of their own, and Java's answer stands in for theirs.
		sample := assign(sequence(0, len(m.Members)))
		o = planner.Outcome{Owners: sample.owners, Rounds: sample.rounds}
	}
	if o.Certainty == "" {
		if m.Client != planner.Java || s.racks != nil {
			claims = nil // a member may lose a partition even when it has few
		}
		o.Certainty, o.Worst = certaintyOfBalance(m), worstOfBalance(m, claims, o.Owners)
	}
	if o.Rounds == maxRounds {
		o.Certainty = planner.Estimate
	}
	o.Eager = m.Strategy == planner.Sticky || s.eager != nil
	return o
}

// eagerMembers finds the members that also list an eager strategy. Java and sarama are cooperative only when the
// whole list is; franz-go follows the strategy that the group chose.
func eagerMembers(m *planner.Model) (eager []bool) {
	if m.Strategy != planner.CooperativeSticky || m.Client == planner.FranzGo {
		return nil
	}
	var last *planner.Consumer
	isEager := false
	for i := range m.Members {
		if entry := m.Members[i].Entry; last == nil || entry.Strategy != last.Strategy {
			last, isEager = entry, slices.ContainsFunc(m.Scenario.Offers(entry), func(s planner.Strategy) bool {
				return s != planner.CooperativeSticky && s != planner.Weighted
			})
		}
		if isEager && eager == nil {
			eager = make([]bool, len(m.Members))
		}
		if isEager {
			eager[i] = true
		}
	}
	return eager
}

// claims returns what the members say they own when they join, with a negative owner for the other partitions,
// or nil if nobody claims anything. Sticky remembers its last assignment. Cooperative-sticky reports what the
// member still holds: nothing if it is eager, and nothing of a topic that it has dropped.
func (s *sticky) claims(owners []int32) []int32 {
	if owners != nil && s.m.Strategy == planner.CooperativeSticky && (s.eager != nil || !s.m.EqualSubscriptions()) {
		owners, _ = keepSubscribed(s.m, owners)
		for p, owner := range owners {
			if owner >= 0 && s.eager != nil && s.eager[owner] {
				owners[p] = planner.NoOwner
			}
		}
	}
	if !slices.ContainsFunc(owners, func(owner int32) bool { return owner >= 0 }) {
		return nil
	}
	return owners
}

// keepSubscribed returns a copy of claims without those on topics that the member does not read, and whether
// there were any.
func keepSubscribed(m *planner.Model, claims []int32) (kept []int32, dropped bool) {
	kept = planner.Unowned(m.Layout.Len())
	if claims == nil {
		return kept, false
	}
	inPool, byPool := planner.Unowned(len(m.Members)), sequence(0, len(m.Topics))
	slices.SortFunc(byPool, func(s, t int32) int { return int(m.TopicPool[s] - m.TopicPool[t]) })
	for i, t := range byPool {
		pool := m.TopicPool[t]
		if i == 0 || pool != m.TopicPool[byPool[i-1]] {
			for _, member := range m.Pools[pool] {
				inPool[member] = pool
			}
		}
		lo, hi := m.Layout.Span(int(t))
		for p := lo; p < hi; p++ {
			if owner := claims[p]; owner >= 0 && inPool[owner] == pool {
				kept[p] = owner
			} else if owner >= 0 {
				dropped = true
			}
		}
	}
	return kept, dropped
}

// lineup returns the order of the members, with only the ties that can matter, and their kinds.
func (s *sticky) lineup(claims []int32) (lineup, []int32) {
	l, kinds := byMemberID(s.m), kindsOf(s.m, s.racks)
	if claims == nil {
		return l.withinIslands(s.m), kinds
	}
	counts := s.m.CountsOf(claims)
	for member, count := range counts {
		// A member that claims something is like no other. Eager ones differ from the rest in a later round.
		if count > 0 {
			kinds[member] = int32(len(kinds) + member)
		} else if s.eager != nil && s.eager[member] {
			kinds[member] += int32(2 * len(kinds))
		}
	}
	if s.racks != nil || !s.m.EqualSubscriptions() {
		return l, kinds
	}
	// Only the members that can still receive are ever compared.
	level, full := newLevel(s.m, counts), make([]int32, len(counts))
	for member, count := range counts {
		if count >= level.fillTo() {
			full[member] = -1
		}
	}
	return l.within(full), kinds
}

// settle rebalances until the group is at rest. Under cooperative-sticky, a partition that changes hands between
// two members goes to nobody at first, and the whole assignor runs again once it is released (KIP-429).
func (s *sticky) settle(ctx context.Context, order, claims []int32) trial {
	open := false
	for round := 1; ; round++ {
		var t trial
		if s.m.EqualSubscriptions() {
			t = s.assignEqual(order, claims)
		} else {
			t = newBalancer(s.m, s.racks, order).assign(ctx, claims)
		}
		open = open || t.open
		held := heldAfterRound(claims, t.owners, s.m.Strategy)
		if held == nil || round == maxRounds || ctx.Err() != nil {
			return trial{owners: t.owners, rounds: round, open: open || round == maxRounds, orderless: t.orderless && round == 1}
		}
		claims = s.claims(held)
	}
}

// heldAfterRound returns owners less the partitions that their old owners must first release, or nil for none.
func heldAfterRound(claims, owners []int32, strategy planner.Strategy) (held []int32) {
	if strategy != planner.CooperativeSticky {
		return nil
	}
	for p, claim := range claims {
		if claim != owners[p] && claim >= 0 {
			if held == nil {
				held = slices.Clone(owners)
			}
			held[p] = planner.NoOwner
		}
	}
	return held
}
