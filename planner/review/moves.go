package review

import (
	"slices"

	"planner/planner"
	"planner/planner/diff"
)

// movement counts the moves as closely as the two sides allow. The model after has the owners before as previous.
// Where the proposal brought those itself, before is nil.
func movement(before, after *side) *Movement {
	m, sum := after.model, &after.result.Summary
	sample := sum.Moves
	moves := &Movement{Partitions: sample, AtLeast: sample, Load: sum.MovedLoad}
	switch {
	case (before == nil || before.exact()) && after.exact():
		moves.Exact, moves.List = true, diff.Moves(m.Scenario.Previous, after.result.Assignment())
	case sample == 0 && before != nil && sameGroup(before, m):
		moves.Exact = true
	default:
		moves.AtLeast, moves.Partitions = moveRange(before, after)
		var held []float64
		for p, owner := range m.Previous {
			if owner != planner.NoOwner {
				held = append(held, m.LoadOf(p))
			}
		}
		moves.Partitions = min(moves.Partitions, len(held))
		moves.Load = planner.NewHeaviest(held).Sum(moves.Partitions)
	}
	if sum.TotalLoad > 0 {
		moves.Share = min(1, moves.Load/sum.TotalLoad)
	}
	return moves
}

// moveRange encloses the number of moves where some owners are open.
func moveRange(before, after *side) (least, most int) {
	m, sample := after.model, after.result.Summary.Moves
	if before == nil {
		return 0, m.Layout.Len()
	}
	named := func(s *side) bool { return s.exact() || len(s.result.Candidates) > 0 }
	if named(before) && named(after) {
		open := len(before.result.Candidates) + len(after.result.Candidates)
		return max(0, sample-open), sample + open
	}
	if before.result.Certainty == planner.Estimate || after.result.Certainty == planner.Estimate {
		return 0, m.Layout.Len()
	}
	least = forcedMoves(before, after)
	if !movesFewest(before, after) {
		return least, m.Layout.Len()
	}
	// The counts then fix the number, but for who holds the spare partitions.
	most = sample
	if !before.exact() {
		leavers := 0
		for _, id := range m.Scenario.Previous.Consumers {
			if _, stays := m.FindMember(id); !stays {
				leavers++
			}
		}
		most += min(leavers, before.model.Layout.Len()%len(before.model.Members))
	}
	if m.Strategy == planner.Uniform {
		// Kafka 4.0 hands them out afresh.
		most += m.Layout.Len() % len(m.Members)
	}
	return least, most
}

// movesFewest reports whether the assignor is known to move no more than an even count needs.
func movesFewest(before, after *side) bool {
	m := after.model
	sticky := (m.Strategy == planner.Sticky || m.Strategy == planner.CooperativeSticky) && m.Client == planner.Java &&
		!slices.ContainsFunc(m.Members, func(member planner.Member) bool { return member.Entry.Rack != "" })
	// A member that also lists an eager strategy claims nothing.
	claims := m.Strategy == planner.Sticky || !after.eager
	return (sticky && claims || m.Strategy == planner.Uniform) && before.model.Strategy == m.Strategy &&
		m.EqualSubscriptions() && before.model.EqualSubscriptions() && dropped(before, after) == 0
}

// dropped counts the owned partitions that the side after lacks.
func dropped(before, after *side) int {
	n := 0
	for _, share := range before.result.Consumers {
		n += share.Partitions.Len()
	}
	for _, owner := range after.model.Previous {
		if owner != planner.NoOwner {
			n--
		}
	}
	return n
}

// forcedMoves is the fewest moves that take one list of partition counts to the other, whoever holds which count.
func forcedMoves(before, after *side) int {
	stay := 0
	for _, id := range after.model.Scenario.Previous.Consumers {
		if _, ok := after.model.FindMember(id); ok {
			stay++
		}
	}
	forced, room := -dropped(before, after), after.counts()[:stay]
	for i, count := range before.counts() {
		if i < len(room) {
			count = max(0, count-room[i])
		}
		forced += count
	}
	return max(0, forced)
}

// counts returns each consumer's number of partitions, highest first.
func (s *side) counts() []int {
	counts := make([]int, len(s.result.Consumers))
	for i, share := range s.result.Consumers {
		counts[i] = share.Partitions.Len()
	}
	slices.Sort(counts)
	slices.Reverse(counts)
	return counts
}

func newlyIdle(before, after *side) (ids []string) {
	if !after.exact() {
		return nil
	}
	wasIdle := map[string]bool{}
	for c, set := range after.model.Scenario.Previous.Sets() {
		wasIdle[after.model.Scenario.Previous.Consumers[c]] = set.Len() == 0 && before.exact()
	}
	for _, share := range after.result.Consumers {
		if share.Partitions.Len() == 0 && !wasIdle[share.ID] {
			ids = append(ids, share.ID)
		}
	}
	return ids
}
