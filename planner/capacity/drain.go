package capacity

import (
	"maps"
	"math"
	"slices"

	"planner/planner"
)

// backlog is the work that waits in each partition of a model: its messages times its topic's cost.
type backlog struct {
	messages float64
	work     []float64
	ranked   planner.Heaviest
}

// newBacklog returns nil where the sizing has none.
func newBacklog(m *planner.Model, z *planner.Sizing) (*backlog, error) {
	if z.Backlog == nil && len(z.Lag) == 0 {
		return nil, nil
	}
	waiting, err := waitingByTopic(m, z)
	if err != nil {
		return nil, err
	}
	b := &backlog{work: make([]float64, m.Layout.Len())}
	for t, topic := range m.Layout.Topics {
		cost := m.Scenario.CostOf(topic)
		lo, _ := m.Layout.Span(t)
		for n, messages := range waiting[topic] {
			b.messages, b.work[lo+n] = b.messages+messages, messages*cost
		}
	}
	if z.Backlog != nil {
		b.messages = *z.Backlog
	}
	b.ranked = planner.NewHeaviest(b.work)
	return b, nil
}

// waitingByTopic checks the sizing's lag, or spreads its backlog as the traffic is spread.
func waitingByTopic(m *planner.Model, z *planner.Sizing) (map[string][]float64, error) {
	if z.Backlog == nil {
		var bad planner.Invalid
		for _, topic := range slices.Sorted(maps.Keys(z.Lag)) {
			if t, ok := m.Layout.Find(topic); !ok {
				bad.Add("sizing.lag."+topic, "%q is not a topic that the group reads", topic)
			} else if n := len(z.Lag[topic]); n != m.Topics[t].Partitions {
				bad.Add("sizing.lag."+topic, "has %d values for %d partitions", n, m.Topics[t].Partitions)
			}
		}
		return z.Lag, bad.Err()
	}
	waiting, total := map[string][]float64{}, 0.0
	for _, topic := range m.Topics {
		waiting[topic.Name] = slices.Clone(topic.Traffic(m.Scenario.BalanceOn))
		total += sum(waiting[topic.Name])
	}
	for _, rates := range waiting {
		for n, rate := range rates {
			rates[n] = *z.Backlog / float64(m.Layout.Len())
			if total > 0 {
				rates[n] = rate / total * *z.Backlog
			}
		}
	}
	return waiting, nil
}

// drain returns the seconds until the last consumer has caught up, each using the capacity that its
// traffic leaves. Where the sets are not certain, the largest backlogs meet the highest load.
func (s *sweep) drain(m *planner.Model, o planner.Outcome, loads []float64, fullest int) float64 {
	if s.backlog == nil {
		return math.Inf(1)
	}
	certain := o.Worst == nil || o.Certainty == planner.Sets && s.alike()
	work := m.SumByOwner(o.Owners, s.backlog.work)
	seconds := 0.0
	for i, load := range loads {
		if !certain {
			load, work[i] = max(load, o.Worst[i]), s.backlog.ranked.Sum(fullest)
		}
		capacity, busy := s.capacity(&m.Members[i]), float64(load*s.growth)
		switch {
		case exceeds(capacity, busy):
			seconds = max(seconds, work[i]/(capacity-busy))
		case work[i] > 0 || exceeds(busy, capacity):
			return math.Inf(1)
		}
	}
	return seconds
}

func sum(values []float64) float64 {
	total := 0.0
	for _, value := range values {
		total += value
	}
	return total
}
