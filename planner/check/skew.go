package check

import (
	"fmt"

	"planner/planner"
)

// rangeSkew looks at each set of topics with the same subscribers. Range gives one member the spare partition of every one.
func (l *layout) rangeSkew() {
	if !l.ranged() || len(l.Topics) < 2 {
		return
	}
	type tally struct{ topics, partitions, stacked int }
	tallies := make([]tally, len(l.Pools))
	for t, pool := range l.TopicPool {
		tallies[pool].topics++
		tallies[pool].partitions += l.partitionsOf(t)
		tallies[pool].stacked += ceilDiv(l.partitionsOf(t), len(l.Pools[pool]))
	}
	topics, peak, even := 0, 1, 1
	for pool, tally := range tallies {
		members, held := l.Pools[pool], 0
		best := ceilDiv(tally.partitions, len(members))
		// Racks can scatter the spares, so the result has the last word.
		for i := 0; tally.stacked > best && held < tally.stacked && i < len(members); i++ {
			held = min(tally.stacked, max(held, l.result.Consumers[members[i]].Partitions.Len()))
		}
		if held*even > peak*best {
			topics, peak, even = tally.topics, held, best
		}
	}
	if topics == 0 {
		return
	}
	fix := "make each partition count a multiple of the number of consumers"
	if len(l.Copartition) == 0 {
		fix = "use " + l.evenStrategy() + ", or " + fix
	}
	// Known loads say whether the extra partitions matter.
	serious := above(float64(peak), float64(even)*l.limits.Imbalance) && (!l.Measured || l.uneven(l.worstImbalance()))
	l.add(planner.Finding{
		Code: "range-skew", Severity: warnIf(serious), Fix: fix,
		Message: fmt.Sprintf("range splits each of %d topics on its own, so one consumer gets %d of their partitions; an even split gives %d",
			topics, peak, even),
		Numbers: numbers{"topics": float64(topics), "peak": float64(peak), "even": float64(even)},
	})
}

// skewBudget is about how many partitions topicSkew reads. In a larger group it samples the topics.
const skewBudget = 4096

// topicSkew finds even totals that hide an uneven topic. It applies to the strategies that balance totals alone.
func (l *layout) topicSkew() {
	if !l.Strategy.IsSticky() || len(l.Topics) < 2 || len(l.Members) < 2 || len(l.Pools) > 1 {
		return
	}
	if !l.setsKnown() {
		l.possibleTopicSkew()
		return
	}
	held := make([]int32, len(l.Members))
	worst, peak, even := -1, 0, 1
	for t, step := 0, ceilDiv(l.Layout.Len(), skewBudget); t < len(l.Topics); t += step {
		lo, hi := l.Layout.Span(t)
		most, fair := mostHeld(l.outcome.Owners[lo:hi], held), ceilDiv(hi-lo, len(l.Members))
		if l.skewed(most, fair) && most*even > peak*fair {
			worst, peak, even = t, most, fair
		}
	}
	if worst >= 0 {
		l.addTopicSkew(warnIf(!l.Measured || l.uneven(l.worstImbalance())), "gets", worst, peak, even)
	}
}

// possibleTopicSkew says how far the largest topic can pile up, where only the totals can be predicted.
func (l *layout) possibleTopicSkew() {
	largest := 0
	for t := range l.Topics {
		if l.partitionsOf(t) > l.partitionsOf(largest) {
			largest = t
		}
	}
	size, members := l.partitionsOf(largest), len(l.Members)
	if peak, even := min(size, ceilDiv(l.Layout.Len(), members)), ceilDiv(size, members); l.skewed(peak, even) {
		l.addTopicSkew(planner.Info, "may get up to", largest, peak, even)
	}
}

func (l *layout) skewed(held, even int) bool {
	return held > even+1 && float64(held) >= float64(even)*l.limits.Skew
}

func (l *layout) addTopicSkew(severity planner.Severity, verb string, t, peak, even int) {
	l.add(planner.Finding{
		Code: "topic-skew", Severity: severity, Subject: l.Layout.Topics[t],
		Message: fmt.Sprintf("%s balances only the totals: one consumer %s %d of the %d partitions of %s; an even split gives %d",
			l.Strategy, verb, peak, l.partitionsOf(t), l.Layout.Topics[t], even),
		Fix:     "if the topics differ in traffic, use a strategy that splits each topic, or weighted with loads",
		Numbers: numbers{"partitions": float64(l.partitionsOf(t)), "peak": float64(peak), "even": float64(even)},
	})
}

// mostHeld returns the highest number of these partitions that one member owns. The scratch slice starts and ends zeroed.
func mostHeld(owners, scratch []int32) int {
	var most int32
	for _, owner := range owners {
		if owner != planner.NoOwner {
			scratch[owner]++
		}
	}
	for _, owner := range owners {
		if owner != planner.NoOwner {
			most, scratch[owner] = max(most, scratch[owner]), 0
		}
	}
	return int(most)
}
