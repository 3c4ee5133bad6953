package planner

import "slices"

// Heaviest holds the running sums of some loads, from 0 and with the heaviest first.
type Heaviest []float64

// NewHeaviest sorts a copy of the loads and sums it.
func NewHeaviest(loads []float64) Heaviest {
	sums := append(make(Heaviest, 1, len(loads)+1), loads...)
	slices.Sort(sums[1:])
	slices.Reverse(sums[1:])
	for i := 1; i < len(sums); i++ {
		sums[i] += sums[i-1]
	}
	return sums
}

// Sum returns the load of the n heaviest, or of all if there are fewer.
func (h Heaviest) Sum(n int) float64 { return h[min(n, len(h)-1)] }
