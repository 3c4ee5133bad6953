package check

import (
	"cmp"
	"fmt"
	"slices"

	"planner/planner"
)

// commonStrategy finds consumers that the broker would turn away. It compares names, as the broker does.
func (l *layout) commonStrategy() {
	if !slices.ContainsFunc(l.group.Consumers, func(c planner.Consumer) bool { return c.Strategy != "" }) {
		return
	}
	var common []planner.Strategy
	var last planner.Strategies
	for i := range l.Members {
		offer := cmp.Or(l.Members[i].Entry.Strategy, l.group.Strategy, planner.Strategies(l.Strategy))
		if offer == last {
			continue
		}
		offered := offer.List()
		if last = offer; i == 0 {
			common = offered
		}
		if !slices.ContainsFunc(common, func(s planner.Strategy) bool { return slices.Contains(offered, s) }) {
			l.add(planner.Finding{
				Code: "no-common-strategy", Severity: planner.Error, Subject: l.Members[i].ID,
				Message: fmt.Sprintf("%s offers %v and the consumers before it have only %v in common, so the broker refuses one side",
					l.Members[i].ID, offered, common),
				Fix:     "have every consumer list one common strategy, under the same name",
				Numbers: numbers{"consumers": float64(len(l.Members))},
			})
			return
		}
		common = slices.DeleteFunc(common, func(s planner.Strategy) bool { return !slices.Contains(offered, s) })
	}
}

// eager says nothing where cooperative-sticky would not do: it splits joined topics, and kafka-go lacks it.
func (r *report) eager(strategy string) {
	if len(r.group.Copartition) > 0 || r.group.Client == planner.KafkaGo {
		return
	}
	r.add(planner.Finding{
		Code: "eager-rebalance", Severity: planner.Info,
		Message: "this group rebalances eagerly under " + strategy + ": every partition pauses, not only those that move",
		Fix:     "offer cooperative-sticky alone, or set group.protocol=consumer",
	})
}
