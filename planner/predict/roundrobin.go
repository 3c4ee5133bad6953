package predict

import (
	"slices"
	"strings"

	"planner/planner"
)

func predictRoundRobin(m *planner.Model) planner.Outcome {
	l := sortedLineup(m)
	if m.Client == planner.KafkaGo || onlyRotates(m, l) {
		l = l.withinIslands(m)
	}
	var textOrder []int32
	if m.Client == planner.Sarama {
		textOrder = sortedAsText(m.Layout)
	}
	o := explore(m, l, kindsOf(m, nil), func(order []int32) trial {
		switch pools := poolsInOrder(m, order); m.Client {
		case planner.KafkaGo:
			return trial{owners: dealEachTopic(m, pools), rounds: 1}
		case planner.Sarama:
			return trial{owners: circleThrough(m, textOrder, pools, ranks(order)), rounds: 1}
		default:
			return trial{owners: circle(m, pools, ranks(order)), rounds: 1}
		}
	})
	switch {
	case o.Certainty != "":
	case m.Client == planner.Sarama && topicsInterleave(m.Layout, textOrder):
		o.Certainty, o.Worst = planner.Estimate, subscribedLoads(m)
	default:
		o.Certainty, o.Worst = certaintyOfShares(m), worstOfTheseShares(m, o.Owners)
	}
	o.Eager = true
	return o
}

// estimateKafkaJS stands roundrobin in for kafkajs, which deals the leader's topics to all members, in an order
// of its own and whatever they subscribe to.
func estimateKafkaJS(m *planner.Model) planner.Outcome {
	worst := m.Heaviest(ceilDiv(m.Layout.Len(), len(m.Members)))
	o := planner.Outcome{
		Owners: circle(m, m.Pools, sequence(0, len(m.Members))), Certainty: planner.Estimate, Rounds: 1, Eager: true,
		Worst: slices.Repeat([]float64{worst}, len(m.Members)),
	}
	raise(o.Worst, m.LoadsOf(o.Owners, m.CountsOf(o.Owners)))
	return o
}

// onlyRotates reports whether members with other topics can do no more than shift the start of each pool's
// turn. That changes nothing when the order within the pool is wholly random anyway.
func onlyRotates(m *planner.Model, l lineup) bool {
	// Pools are numbered in topic order, so they ascend when the topics of each come together.
	return m.Client != planner.Sarama && len(l.ties) == 1 && len(l.ties[0]) == len(m.Members) &&
		disjointPools(m) && slices.IsSorted(m.TopicPool)
}

// circle deals all partitions with one cursor, which skips the members that do not subscribe.
func circle(m *planner.Model, pools [][]int32, rank []int32) []int32 {
	owners, cursor := make([]int32, m.Layout.Len()), int32(0)
	for t, pool := range m.TopicPool {
		lo, hi := m.Layout.Span(t)
		deal(owners[lo:hi], pools[pool], nextInTurn(pools[pool], rank, cursor))
		cursor = rank[owners[hi-1]] + 1
	}
	return owners
}

// circleThrough is circle for partitions that come in another order.
func circleThrough(m *planner.Model, partitions []int32, pools [][]int32, rank []int32) []int32 {
	owners, cursor := make([]int32, m.Layout.Len()), int32(0)
	for _, p := range partitions {
		t, _ := m.Layout.Locate(int(p))
		members := pools[m.TopicPool[t]]
		owners[p] = members[nextInTurn(members, rank, cursor)]
		cursor = rank[owners[p]] + 1
	}
	return owners
}

// nextInTurn returns the index of the first member at or after the cursor, going round.
func nextInTurn(members, rank []int32, cursor int32) int {
	i, _ := slices.BinarySearchFunc(members, cursor, func(member, cursor int32) int { return int(rank[member] - cursor) })
	return i % len(members)
}

// dealEachTopic gives partition n of each topic to subscriber n mod N.
func dealEachTopic(m *planner.Model, pools [][]int32) []int32 {
	owners := make([]int32, m.Layout.Len())
	for t, pool := range m.TopicPool {
		lo, hi := m.Layout.Span(t)
		deal(owners[lo:hi], pools[pool], 0)
	}
	return owners
}

// deal fills owners with the members in turn, from members[first] on.
func deal(owners, members []int32, first int) {
	for n := copy(owners, members[first:]); n < len(owners); {
		n += copy(owners[n:], members)
	}
}

// sortedAsText orders partitions as sarama does, by their spelling: t-0, t-1, t-10, t-11, t-2.
func sortedAsText(l *planner.Layout) []int32 {
	topics, order := sequence(0, len(l.Topics)), make([]int32, 0, l.Len())
	slices.SortFunc(topics, func(s, t int32) int { return strings.Compare(l.Topics[s]+"-", l.Topics[t]+"-") })
	for _, t := range topics {
		lo, hi := l.Span(int(t))
		order = appendByDigits(append(order, int32(lo)), lo, 1, 10, hi-lo)
	}
	// That is the order already, unless topics interleave.
	slices.SortFunc(order, func(p, q int32) int {
		return strings.Compare(l.Partition(int(p)).String(), l.Partition(int(q)).String())
	})
	return order
}

// appendByDigits appends offset plus each number from lo up to hi, each followed by the numbers that it is the start
// of. All are below limit.
func appendByDigits(order []int32, offset, lo, hi, limit int) []int32 {
	for n := lo; n < min(hi, limit); n++ {
		order = appendByDigits(append(order, int32(offset+n)), offset, 10*n, 10*n+10, limit)
	}
	return order
}

// topicsInterleave reports whether one topic interrupts another, as "t-1" comes between t-1 and t-10.
func topicsInterleave(l *planner.Layout, order []int32) bool {
	runs, last := 0, -1
	for _, p := range order {
		if t, _ := l.Locate(int(p)); t != last {
			runs, last = runs+1, t
		}
	}
	return runs > len(l.Topics)
}
