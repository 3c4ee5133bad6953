package planner

import "slices"

// simpleBound returns an imbalance that no assignment goes below, whatever its subscriptions and pins.
func (m *Model) simpleBound(totalLoad, totalWeight float64) float64 {
	heaviest, lightest := 0.0, MaxWeight
	for i := range m.Members {
		heaviest, lightest = max(heaviest, m.Members[i].Weight), min(lightest, m.Members[i].Weight)
	}
	// Someone holds the hottest partition and, among equal members, the mean count rounded up.
	peak := 1.0
	if m.Load != nil {
		peak = slices.Max(m.Load)
	} else if heaviest == lightest {
		peak = float64((m.Layout.Len() + len(m.Members) - 1) / len(m.Members))
	}
	return max(1, ratio(peak, heaviest, totalLoad, totalWeight))
}
