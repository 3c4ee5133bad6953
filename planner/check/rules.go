package check

import (
	"fmt"
	"slices"

	"planner/planner"
	"planner/planner/words"
)

// brokenRules says which of the rules that only weighted obeys the result of another strategy breaks.
func (l *layout) brokenRules() {
	if l.Strategy == planner.Weighted {
		return
	}
	owners, alone := l.outcome.Owners, len(l.Members) == 1
	if l.Pins != nil {
		l.rule("pins", l.exact() || alone, "away from the pinned consumer", func(_, p int) bool { return !l.pinAllows(p, owners[p]) })
	}
	if l.PartitionPool != nil {
		l.rule("routes", l.exact() || alone, "with a consumer of another route", func(t, p int) bool { return !l.poolAllows(t, p, owners[p]) })
	}
	if l.Copartition != nil {
		lead := l.copartitionLeads()
		l.rule("copartition", l.setsKnown() || alone, "apart from the same number in a joined topic", func(t, p int) bool {
			return owners[p] != owners[l.partner(lead, t, p)]
		})
	}
	l.maxMoves()
}

// rule reports the partitions that break a rule. Where the result cannot tell, it says that nothing keeps the rule.
func (l *layout) rule(name string, certain bool, where string, breaks func(t, p int) bool) {
	f := planner.Finding{Code: "rule-broken", Severity: planner.Warning, Subject: name, Fix: "use the weighted strategy, or drop " + name}
	if !certain {
		f.Message = fmt.Sprintf("%s ignores %s and its owners are not fixed, so it may break that rule at any rebalance", l.Strategy, name)
		l.add(f)
		return
	}
	var broken names
	for t := range l.Topics {
		for p, hi := l.Layout.Span(t); p < hi; p++ {
			if !breaks(t, p) {
				continue
			}
			if broken.count < len(broken.first) {
				broken.first[broken.count] = l.Layout.Partition(p).String()
			}
			broken.count++
		}
	}
	if broken.count > 0 {
		f.Message = fmt.Sprintf("%s breaks %s: it puts %s %s", l.Strategy, name, broken, where)
		f.Numbers = numbers{"partitions": float64(broken.count)}
		l.add(f)
	}
}

func (l *layout) pinAllows(p int, member int32) bool {
	return l.Pins == nil || l.Pins[p] == planner.NoOwner || l.Pins[p] == member
}

func (l *layout) poolAllows(t, p int, member int32) bool {
	_, ok := slices.BinarySearch(l.Pools[l.Pool(t, p)], member)
	return ok
}

// copartitionLeads returns, for each topic, the largest topic that it is joined with, or itself.
func (l *layout) copartitionLeads() []int {
	lead := make([]int, len(l.Topics))
	for t := range lead {
		lead[t] = t
	}
	for _, joined := range l.Copartition {
		largest := slices.MaxFunc(joined, func(a, b int) int { return l.partitionsOf(a) - l.partitionsOf(b) })
		for _, t := range joined {
			lead[t] = largest
		}
	}
	return lead
}

// partner returns the partition of topic t's lead that has the same number as p.
func (l *layout) partner(lead []int, t, p int) int {
	return p + int(l.Layout.Starts[lead[t]]-l.Layout.Starts[t])
}

func (l *layout) maxMoves() {
	limit := l.group.MaxMoves
	if limit == nil || l.Previous == nil || l.exact() && l.result.Summary.Moves <= *limit {
		return
	}
	moves, movable := l.freeMoves()
	// A sticky strategy's number of moves does not depend on who is who. Any other's does.
	certain := l.exact() || l.Strategy.IsSticky()
	if !certain {
		moves = movable
	}
	if moves <= *limit || len(l.Members) == 1 {
		return
	}
	verb := pick(l.exact(), "moves", pick(certain, "moves about", "may move up to"))
	l.add(planner.Finding{
		Code: "rule-broken", Severity: planner.Warning, Subject: "max_moves",
		Message: fmt.Sprintf("%s ignores max_moves: it %s %s that could stay, and the cap is %d",
			l.Strategy, verb, words.Plural(moves, "partition"), *limit),
		Fix:     "use the weighted strategy, or drop max_moves",
		Numbers: numbers{"moves": float64(moves), "max_moves": float64(*limit)},
	})
}

// freeMoves counts the partitions that no departure or rule forces to move, and those of them that do move.
func (l *layout) freeMoves() (moves, movable int) {
	lead, forced := l.copartitionLeads(), make([]bool, l.Layout.Len())
	for t := range l.Topics {
		for p, hi := l.Layout.Span(t); p < hi; p++ {
			old, unit := l.Previous[p], l.partner(lead, t, p)
			forced[unit] = forced[unit] || old != l.Previous[unit] || !l.pinAllows(p, old) || !l.poolAllows(t, p, old)
		}
	}
	for t := range l.Topics {
		for p, hi := l.Layout.Span(t); p < hi; p++ {
			if forced[l.partner(lead, t, p)] {
				continue
			}
			if movable++; l.outcome.Owners[p] != l.Previous[p] {
				moves++
			}
		}
	}
	return moves, movable
}
