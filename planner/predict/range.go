package predict

import "planner/planner"

// predictRange covers the clients' range and the broker's, which never reads racks.
func predictRange(m *planner.Model) planner.Outcome {
	l := sortedLineup(m).withinIslands(m)
	racked := newRackRanges(m)
	var o planner.Outcome
	switch {
	case racked == nil:
		o = explore(m, l, kindsOf(m, nil), func(order []int32) trial {
			return trial{owners: ranges(m, poolsInOrder(m, order)), rounds: 1}
		})
	case m.Client == planner.Java:
		o = explore(m, l, kindsOf(m, racked.racks), racked.assign)
	default:
		// librdkafka reads racks from 2.2 on, in code of its own. Only its shares of each topic are certain.
		o = planner.Outcome{Owners: racked.assign(l.order).owners, Rounds: 1}
	}
	if o.Certainty == "" {
		o.Certainty = certaintyOfShares(m)
		if racked == nil {
			o.Worst = worstOfTheseShares(m, o.Owners)
		} else {
			o.Worst = worstOfAnyShares(m)
		}
	}
	o.Eager = m.Strategy == planner.Range
	return o
}

// ranges cuts each topic into consecutive blocks, one for each subscriber in order. The first blocks take the
// spare partitions: 12 over 5 gives 3, 3, 2, 2, 2. kafka-go rounds the boundaries down: 2, 2, 3, 2, 3.
func ranges(m *planner.Model, pools [][]int32) []int32 {
	owners := make([]int32, m.Layout.Len())
	for t, pool := range m.TopicPool {
		lo, hi := m.Layout.Span(t)
		topic, members := owners[lo:hi], pools[pool]
		if t > 0 && pool == m.TopicPool[t-1] && len(topic) == m.Topics[t-1].Partitions {
			copy(topic, owners[lo-len(topic):])
			continue
		}
		if m.Client == planner.KafkaGo {
			for n := range topic {
				topic[n] = members[((n+1)*len(members)-1)/len(topic)]
			}
			continue
		}
		share, spare := len(topic)/len(members), len(topic)%len(members)
		for i, n := 0, 0; n < len(topic); i++ {
			end := n + share
			if i < spare {
				end++
			}
			for member := members[i]; n < end; n++ {
				topic[n] = member
			}
		}
	}
	return owners
}
