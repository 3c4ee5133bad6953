package planner

import "slices"

// simpleBound returns an imbalance that no assignment goes below, whatever its subscriptions and pins.
func (m *Model) simpleBound(totalLoad, totalWeight float64) float64 {
	heaviest, lightest := 0.0, MaxWeight
	for i := range m.Members {
		heaviest, lightest = max(heaviest, m.Members[i].Weight), min(lightest, m.Members[i].Weight)
	}
	switch {
	case m.Load != nil: // someone holds the hottest partition
		return max(1, ratio(slices.Max(m.Load), heaviest, totalLoad, totalWeight))
	case heaviest == lightest: // someone holds the mean count, rounded up
		return max(1, ratio(float64((m.Layout.Len()+len(m.Members)-1)/len(m.Members)), heaviest, totalLoad, totalWeight))
	}
	return m.countBound(totalLoad, totalWeight)
}

// countBound is the best imbalance for partitions that all count 1. Each member takes its share rounded down,
// and the partitions that are left over take the places that raise the imbalance least.
func (m *Model) countBound(partitions, totalWeight float64) float64 {
	left, places := int(partitions), make([]float64, 0, 2*len(m.Members))
	for i := range m.Members {
		weight := m.Members[i].Weight
		share := int(weight / totalWeight * partitions)
		left -= share
		// With one more partition for each member, shares rounded down would hold them all. No later place is needed.
		last := int(weight/totalWeight*(partitions+float64(len(m.Members)))) + 1
		for count := share + 1; count <= last; count++ {
			places = append(places, ratio(float64(count), weight, partitions, totalWeight))
		}
	}
	if left <= 0 {
		return 1
	}
	slices.Sort(places)
	return max(1, places[left-1])
}
