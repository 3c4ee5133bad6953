package planner

// Outcome is what an assignor makes of a model.
type Outcome struct {
	// Owners has a member index for each partition.
	Owners    []int32
	Certainty Certainty
	// Candidates lists the partitions whose owner is open, where all the others are exact.
	Candidates []Candidates
	// Worst has the highest load that each member can get. It is nil when Owners is the only possibility.
	Worst []float64
	// LowerBound is the assignor's own proved bound on imbalance, or 0.
	LowerBound float64
	// Rounds is the number of rebalances until the group settles; 0 where no group rebalances.
	Rounds int
	// Eager says that every partition pauses in a rebalance, and not only those that move.
	Eager    bool
	Findings []Finding
}

// rounding is the relative difference below which two sums of the same loads count as equal.
const rounding = 1e-12

// ratio returns a consumer's load as a multiple of its fair share. Dividing first keeps huge values finite.
func ratio(load, weight, totalLoad, totalWeight float64) float64 {
	if totalLoad == 0 {
		return 1
	}
	return load / totalLoad * (totalWeight / weight)
}

// Score measures an outcome. It is the one judge of every assignment, whoever made it.
func (m *Model) Score(o Outcome) *Result {
	r := &Result{
		Strategy: m.Strategy, Certainty: o.Certainty, Candidates: o.Candidates, Findings: o.Findings,
		Consumers: make([]Share, len(m.Members)), Summary: Summary{Partitions: len(o.Owners), Imbalance: 1},
	}
	sum, totalWeight := &r.Summary, 0.0
	for i, indices := range byOwner(o.Owners, len(m.Members)) {
		share := &r.Consumers[i]
		share.ID, share.Weight = m.Members[i].ID, m.Members[i].Weight
		share.Partitions, share.Load = m.Layout.Set(indices), m.loadOfSet(indices)
		sum.TotalLoad += share.Load
		totalWeight += share.Weight
		if len(indices) == 0 {
			sum.Idle++
		}
	}
	worst := 1.0
	for i := range r.Consumers {
		share := &r.Consumers[i]
		sum.Imbalance = max(sum.Imbalance, ratio(share.Load, share.Weight, sum.TotalLoad, totalWeight))
		if o.Worst != nil {
			worst = max(worst, ratio(o.Worst[i], share.Weight, sum.TotalLoad, totalWeight))
		}
		// Without traffic, a load is a count of partitions, which a capacity cannot divide.
		if m.Measured && m.Members[i].Entry.Capacity != nil {
			capacity := m.Members[i].Entry.Capacity
			share.Utilisation = new(share.Load / *capacity)
			sum.PeakUtilisation = new(max(*share.Utilisation, valueOr(sum.PeakUtilisation, 0)))
			if o.Worst != nil {
				sum.WorstUtilisation = new(max(o.Worst[i] / *capacity, *share.Utilisation, valueOr(sum.WorstUtilisation, 0)))
			}
		}
	}
	if sum.Imbalance <= 1+rounding {
		sum.Imbalance = 1
	}
	if o.Worst != nil {
		sum.WorstImbalance = new(max(worst, sum.Imbalance))
	}
	sum.LowerBound = max(o.LowerBound, m.simpleBound(sum.TotalLoad, totalWeight))
	if gap := sum.Imbalance/sum.LowerBound - 1; -rounding <= gap && gap <= rounding {
		sum.LowerBound, sum.Optimal = sum.Imbalance, worst <= sum.Imbalance*(1+rounding)
	}
	for p, old := range m.Previous {
		if old != o.Owners[p] && old != NoOwner {
			sum.Moves++
			sum.MovedLoad += m.LoadOf(p)
		}
	}
	return r
}

func (m *Model) loadOfSet(indices []int32) float64 {
	if m.Load == nil {
		return float64(len(indices))
	}
	load := 0.0
	for _, p := range indices {
		load += m.Load[p]
	}
	return load
}
