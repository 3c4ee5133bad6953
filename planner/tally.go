package planner

// CountsOf returns how many partitions each member owns. Negative owners count for nobody.
func (m *Model) CountsOf(owners []int32) []int32 {
	counts := make([]int32, len(m.Members))
	for _, owner := range owners {
		if owner >= 0 {
			counts[owner]++
		}
	}
	return counts
}

// LoadsOf returns each member's load. It takes their counts, which are the answer where every partition counts 1.
func (m *Model) LoadsOf(owners, counts []int32) []float64 {
	if m.Load != nil {
		return m.SumByOwner(owners, m.Load)
	}
	loads := make([]float64, len(counts))
	for member, count := range counts {
		loads[member] = float64(count)
	}
	return loads
}

// SumByOwner adds up a figure of each partition for the member that owns it.
func (m *Model) SumByOwner(owners []int32, figure []float64) []float64 {
	sums := make([]float64, len(m.Members))
	for p, owner := range owners {
		if owner >= 0 {
			sums[owner] += figure[p]
		}
	}
	return sums
}
