package predict

import (
	"slices"

	"planner/planner"
)

// FromSample lowers the claims of an outcome whose previous owners were themselves only a sample, to at most the given
// certainty. Any member may then hold the heaviest partitions, as many as the strategy can give it.
func FromSample(m *planner.Model, o planner.Outcome, most planner.Certainty) planner.Outcome {
	if most == planner.Exact || !hasChoice(m) {
		return o
	}
	var worst []float64
	if m.Strategy.IsSticky() {
		most, worst = planner.Weaker(most, certaintyOfBalance(m)), worstOfBalance(m, nil, o.Owners)
	} else {
		worst = subscribedLoads(m)
		fullest := m.Heaviest(int(slices.Max(m.CountsOf(o.Owners))))
		for member := range worst {
			worst[member] = min(worst[member], fullest)
		}
	}
	raise(worst, o.Worst)
	o.Certainty, o.Candidates, o.Worst = planner.Weaker(o.Certainty, most), nil, worst
	return o
}

// hasChoice reports whether some topic has two subscribers.
func hasChoice(m *planner.Model) bool {
	return slices.ContainsFunc(topicPools(m), func(pool []int32) bool { return len(pool) > 1 })
}
