package planner

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// Traffic returns each partition's rate in the given unit, or nil when the topic has none.
func (t *Topic) Traffic(unit Measure) []float64 {
	switch {
	case unit == Bytes && len(t.Bytes) > 0:
		return t.Bytes
	case unit != Bytes && len(t.Load) > 0:
		return t.Load
	case unit == Bytes || t.Rate == nil:
		return nil
	}
	even := make([]float64, t.Partitions)
	for i := range even {
		even[i] = *t.Rate / float64(t.Partitions)
	}
	return even
}

// CostOf returns the factor on a topic's load.
func (g *Group) CostOf(topic string) float64 { return cmp.Or(g.Cost[topic], 1) }

func (m *Model) compileLoad(all []*Topic, bad *Invalid) {
	s := m.Scenario
	for _, topic := range slices.Sorted(maps.Keys(s.Cost)) {
		if _, ok := findTopic(all, topic); !ok {
			bad.Add("cost."+topic, "there is no topic %q", topic)
		}
	}
	traffic, costly := make([][]float64, len(m.Topics)), false
	for t, topic := range m.Topics {
		traffic[t] = topic.Traffic(s.BalanceOn)
		m.Measured = m.Measured || traffic[t] != nil
		costly = costly || s.CostOf(topic.Name) != 1
	}
	if s.BalanceOn == Bytes && !m.Measured {
		bad.Add("balance_on", "is bytes, but no topic has bytes")
	}
	if !m.Measured && !costly {
		return
	}

	m.Load = make([]float64, 0, m.Layout.Len())
	var without []string
	total := 0.0
	for t, topic := range m.Topics {
		if m.Measured && traffic[t] == nil {
			without = append(without, topic.Name)
			continue
		}
		cost := s.CostOf(topic.Name)
		for n := range topic.Partitions {
			load := cost
			if m.Measured {
				// The conversion stops a fused multiply-add, which would round differently on some processors.
				load = float64(cost * traffic[t][n])
			}
			m.Load, total = append(m.Load, load), total+load
		}
	}
	if len(without) > 0 {
		bad.Add("topics", "some have load and these have none: %s; give every topic a load or a rate, or none", strings.Join(without, ", "))
	}
	least := 1.0
	for i := range m.Members {
		least = min(least, valueOr(m.Members[i].Entry.Capacity, 1))
	}
	if math.IsInf(total/least, 0) {
		bad.Add("topics", "the total load is too large for these costs and capacities: use a larger unit")
	}
}
