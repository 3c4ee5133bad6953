package predict

import "planner/planner"

// The functions here argue about range and roundrobin where the orders are too many to try. In any order, both
// give each subscriber an even share of a topic, rounded up or down.

// certaintyOfShares returns Counts when it makes no difference to the counts who gets the spare partitions:
// nobody reads two topics that leave some, and the readers of such a topic are otherwise level.
func certaintyOfShares(m *planner.Model) planner.Certainty {
	base := sumOverTopics(m, func(t int) float64 { return float64(m.Topics[t].Partitions / len(m.Subscribers(t))) })
	contends := make([]bool, len(m.Members))
	for t, topic := range m.Topics {
		members := m.Subscribers(t)
		if topic.Partitions%len(members) == 0 {
			continue
		}
		for _, member := range members {
			if contends[member] || base[member] != base[members[0]] {
				return planner.Estimate
			}
			contends[member] = true
		}
	}
	return planner.Counts
}

// worstOfTheseShares supposes that each member gets the heaviest of the shares into which owners cuts each topic.
func worstOfTheseShares(m *planner.Model, owners []int32) []float64 {
	loads := make([]float64, len(m.Members))
	return sumOverTopics(m, func(t int) (heaviest float64) {
		lo, hi := m.Layout.Span(t)
		for p := lo; p < hi; p++ {
			loads[owners[p]] += m.LoadOf(p)
		}
		for _, owner := range owners[lo:hi] {
			heaviest, loads[owner] = max(heaviest, loads[owner]), 0
		}
		return heaviest
	})
}

// worstOfAnyShares supposes that each member's share of each topic is made of the heaviest partitions.
func worstOfAnyShares(m *planner.Model) []float64 {
	return sumOverTopics(m, func(t int) float64 {
		lo, hi := m.Layout.Span(t)
		share := ceilDiv(hi-lo, len(m.Subscribers(t)))
		if m.Load == nil {
			return float64(share)
		}
		return planner.NewHeaviest(m.Load[lo:hi]).Sum(share)
	})
}

// subscribedLoads returns the load of all the topics of each member.
func subscribedLoads(m *planner.Model) []float64 {
	return sumOverTopics(m, func(t int) (load float64) {
		lo, hi := m.Layout.Span(t)
		if m.Load == nil {
			return float64(hi - lo)
		}
		for _, l := range m.Load[lo:hi] {
			load += l
		}
		return load
	})
}

// sumOverTopics returns for each member the sum of a figure over its topics.
func sumOverTopics(m *planner.Model, figure func(t int) float64) []float64 {
	pools := topicPools(m)
	ofPool, sums := make([]float64, len(pools)), make([]float64, len(m.Members))
	for t, pool := range m.TopicPool {
		ofPool[pool] += figure(t)
	}
	for pool, members := range pools {
		for _, member := range members {
			sums[member] += ofPool[pool]
		}
	}
	return sums
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
