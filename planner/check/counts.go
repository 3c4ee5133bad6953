package check

import (
	"fmt"
	"math"

	"planner/planner"
	"planner/planner/words"
)

func (l *layout) ranged() bool {
	return l.Strategy == planner.Range || l.Strategy == planner.ServerRange
}

// idleNames lists the members that own nothing, in brackets, or nothing where it is open who they are.
func (l *layout) idleNames() string {
	if !l.exact() {
		return ""
	}
	var idle names
	for i := 0; idle.count < min(len(idle.first), l.result.Summary.Idle); i++ {
		if l.result.Consumers[i].Partitions.Len() == 0 {
			idle.add(l.Members[i].ID)
		}
	}
	idle.count = l.result.Summary.Idle
	return " (" + idle.String() + ")"
}

func (l *layout) idleConsumers() {
	idle, members, partitions := l.result.Summary.Idle, len(l.Members), l.Layout.Len()
	if idle == 0 {
		return
	}
	largest := 0
	for t := range l.Topics {
		largest = max(largest, l.partitionsOf(t))
	}
	cause, fix := "", "remove them, or look at the weights, subscriptions and rules that keep partitions from them"
	switch {
	case l.Strategy == planner.Modulo && l.EqualSubscriptions() && largest < min(members, partitions):
		cause = fmt.Sprintf(": modulo can use no more consumers than the largest topic has partitions (%d)", largest)
		fix = "number the partitions of all topics together, or add partitions"
	case l.ranged() && l.EqualSubscriptions() && largest < min(members, partitions):
		cause = fmt.Sprintf(": range can use no more consumers than the largest topic has partitions (%d)", largest)
		fix = "use a strategy that spreads all topics together, such as " + l.evenStrategy()
	case partitions < members:
		cause = ": the group reads only " + words.Plural(partitions, "partition")
		if l.EqualSubscriptions() {
			fix = fmt.Sprintf("run at most %s, or add partitions", words.Plural(partitions, "consumer"))
		}
	}
	guess := l.outcome.Certainty == planner.Estimate
	l.add(planner.Finding{
		Code: "idle-consumers", Severity: planner.Warning, Fix: fix,
		Message: fmt.Sprintf("%s%d of %d consumers %s idle%s%s",
			pick(guess, "about ", ""), idle, members, pick(idle == 1, "is", "are"), l.idleNames(), cause),
		Numbers: numbers{"idle": float64(idle), "consumers": float64(members), "partitions": float64(partitions)},
	})
}

// evenStrategy names a stock strategy, open to this group, that evens out the partition counts.
func (l *layout) evenStrategy() string {
	switch {
	case l.Strategy == planner.ServerRange:
		return string(planner.Uniform)
	case l.Client == planner.KafkaGo: // Its roundrobin starts afresh for each topic.
		return "a custom GroupBalancer"
	}
	return "roundrobin or cooperative-sticky"
}

func (l *layout) sparePartitions() {
	members, partitions := float64(len(l.Members)), float64(l.Layout.Len())
	wanted := members * (1 + l.limits.SparePartitions)
	if !above(wanted, partitions) {
		return
	}
	wanted = math.Ceil(wanted / (1 + 1e-9))
	l.add(planner.Finding{
		Code: "few-spare-partitions", Severity: planner.Info,
		Message: fmt.Sprintf("with %s for %s, there is little or no room to scale out",
			words.Plural(l.Layout.Len(), "partition"), words.Plural(len(l.Members), "consumer")),
		Fix:     "have at least " + words.Figure(wanted) + " partitions; adding some moves keys to other partitions",
		Numbers: numbers{"partitions": partitions, "consumers": members, "wanted": wanted},
	})
}

// singlePartitionTopics warns only where such a topic costs something: a small control topic beside large ones is usual.
func (l *layout) singlePartitionTopics() {
	var topics names
	costly := l.result.Summary.Idle > 0
	for t, name := range l.Layout.Topics {
		if l.partitionsOf(t) == 1 && len(l.Subscribers(t)) > 1 {
			topics.add(name)
			costly = costly || above(l.LoadOf(int(l.Layout.Starts[t])), l.result.Summary.TotalLoad/float64(len(l.Members)))
		}
	}
	if topics.count > 0 {
		l.add(planner.Finding{
			Code: "single-partition-topic", Severity: warnIf(costly), Subject: topics.subject(),
			Message: topics.String() + pick(topics.count == 1, " has", " each have") + " one partition, which only one consumer can read",
			Fix:     "add partitions, unless the topic needs a total order",
			Numbers: numbers{"topics": float64(topics.count)},
		})
	}
}

func (l *layout) unreadTopics() {
	if len(l.Unread) == 0 {
		return
	}
	var topics names
	for _, name := range l.Unread {
		topics.add(name)
	}
	l.add(planner.Finding{
		Code: "unread-topics", Severity: planner.Warning, Subject: topics.subject(),
		Message: "no consumer subscribes to " + topics.String(),
		Fix:     "add each to a consumer's topics, or take it out of the group's subscription",
		Numbers: numbers{"topics": float64(topics.count)},
	})
}
