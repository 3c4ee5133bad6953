package planner

// Result is a scored assignment.
type Result struct {
	// The strategy that the group would run.
	Strategy  Strategy  `json:"strategy"`
	Certainty Certainty `json:"certainty"`
	// Every consumer, the idle ones too.
	Consumers []Share `json:"consumers"`
	// The partitions whose owner is open, where all the others are exact.
	Candidates []Candidates `json:"candidates,omitempty"`
	Summary    Summary      `json:"summary"`
	Findings   []Finding    `json:"findings"`
	// The group after each of the scenario's events.
	Steps []Step `json:"steps,omitempty"`
}

// Share is one consumer's part of a result.
type Share struct {
	ID string `json:"id"`
	// Partition numbers by topic.
	Partitions Partitions `json:"partitions" swaggertype:"object"`
	// The sum of its partitions' loads, each times its topic's cost.
	Load   float64 `json:"load"`
	Weight float64 `json:"weight"`
	// Load divided by capacity, where the consumer has a capacity.
	Utilisation *float64 `json:"utilisation,omitempty"`
}

// Candidates lists the possible owners of one partition.
type Candidates struct {
	Partition
	Owners []string `json:"owners"`
}

// Summary holds the figures by which assignments are compared.
type Summary struct {
	// The highest load/weight, divided by total load/total weight. 1 is perfect.
	Imbalance float64 `json:"imbalance"`
	// A proved imbalance that no valid assignment goes below.
	LowerBound float64 `json:"lower_bound"`
	// Whether the imbalance meets the lower bound.
	Optimal bool `json:"optimal"`
	// How high the imbalance can get, where the owners are not exact.
	WorstImbalance *float64 `json:"worst_imbalance,omitempty"`
	// The highest utilisation, where consumers have capacities.
	PeakUtilisation *float64 `json:"peak_utilisation,omitempty"`
	// How high a utilisation can get, where the owners are not exact.
	WorstUtilisation *float64 `json:"worst_utilisation,omitempty"`
	// The partitions that had an owner in previous and now have another.
	Moves int `json:"moves"`
	// The load of the partitions that move.
	MovedLoad  float64 `json:"moved_load"`
	TotalLoad  float64 `json:"total_load"`
	Partitions int     `json:"partitions"`
	// The consumers that own nothing.
	Idle int `json:"idle"`
}

// Assignment returns the result's owners in flat form.
func (r *Result) Assignment() *Assignment {
	a := &Assignment{Consumers: make([]string, len(r.Consumers))}
	counts := map[string]int{}
	var last *Layout
	for c, share := range r.Consumers {
		a.Consumers[c] = share.ID
		if l := share.Partitions.layout; l != nil && l != last {
			for t, topic := range l.Topics {
				lo, hi := l.Span(t)
				counts[topic] = max(counts[topic], hi-lo)
			}
			last = l
		}
	}
	a.Layout = NewLayout(counts)
	a.Owners = Unowned(a.Layout.Len())
	for c, share := range r.Consumers {
		topic, start := "", 0
		for p := range share.Partitions.All() {
			if p.Topic != topic {
				topic = p.Topic
				start, _ = a.Layout.Index(topic, 0)
			}
			a.Owners[start+p.Number] = int32(c)
		}
	}
	return a
}
