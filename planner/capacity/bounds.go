package capacity

import (
	"math"
	"slices"

	"planner/planner"
)

// slack is the relative difference below which two sums of loads count as equal.
const slack = 1e-9

// exceeds reports whether a is above b by more than rounding.
func exceeds(a, b float64) bool { return a > b*(1+slack) }

// ranking holds loads from the heaviest down, and their running sums.
type ranking struct{ loads, sums []float64 }

func rank(loads []float64) ranking {
	r := ranking{slices.Clone(loads), make([]float64, len(loads)+1)}
	slices.Sort(r.loads)
	slices.Reverse(r.loads)
	for i, load := range r.loads {
		r.sums[i+1] = r.sums[i] + load
	}
	return r
}

// top is the sum of the k heaviest loads.
func (r ranking) top(k int) float64 { return r.sums[min(k, len(r.loads))] }

func (r ranking) total() float64 { return r.sums[len(r.loads)] }

// leastPeak returns a load that some one of n consumers must reach, whatever the assignment: the mean, and
// for each k the k+1 lightest of the kn+1 heaviest loads, since someone holds k+1 of those.
func (r ranking) leastPeak(n int) float64 {
	peak := max(r.total()/float64(n), r.loads[0])
	for k := 1; k*n < len(r.loads); k++ {
		peak = max(peak, r.sums[k*n+1]-r.sums[k*n-k])
	}
	return peak
}

// greedyPeak returns a load that none of n like consumers passes when each load, heaviest first, goes to
// the least loaded. While loads kn+1 to kn+n are placed, the least loaded has at most the mean so far,
// and at most the k heaviest, since someone holds no more than k.
func (r ranking) greedyPeak(n int) float64 {
	peak := 0.0
	for k := 0; k*n < len(r.loads); k++ {
		placed := r.top(min((k+1)*n, len(r.loads)) - 1)
		peak = max(peak, min(r.top(k), placed/float64(n))+r.loads[k*n])
	}
	return peak
}

// indivisible returns the loads that the model's strategy cannot split, by partition index. Under weighted,
// a partition of the widest topic of a copartition list carries its same-numbered partners.
func indivisible(m *planner.Model) []float64 {
	loads := make([]float64, m.Layout.Len())
	for p := range loads {
		loads[p] = m.LoadOf(p)
	}
	if m.Strategy != planner.Weighted {
		return loads
	}
	for _, list := range m.Copartition {
		widest := slices.MaxFunc(list, func(a, b int) int { return m.Topics[a].Partitions - m.Topics[b].Partitions })
		into, _ := m.Layout.Span(widest)
		for _, t := range list {
			lo, hi := m.Layout.Span(t)
			for p := lo; p < hi && t != widest; p++ {
				loads[into+p-lo], loads[p] = loads[into+p-lo]+loads[p], 0
			}
		}
	}
	return loads
}

// bound returns what is proved about this many pods without running the strategy.
func (s *sweep) bound(pods int) sample {
	n, capacity := s.size(pods), *s.template.Capacity
	all, slowest, fastest := float64(float64(pods*s.threads)*capacity), capacity, capacity
	for _, c := range s.fixed {
		all, slowest, fastest = all+*c.Capacity, min(slowest, *c.Capacity), max(fastest, *c.Capacity)
	}
	b := sample{most: math.Inf(1), mean: s.loads.total() * s.growth / all}
	b.least = max(b.mean, s.loads.leastPeak(n)*s.growth/fastest)
	b.load = b.least * slowest
	// A fresh weighted plan starts from the greedy assignment and only improves it.
	if s.base.Strategy == planner.Weighted && s.fresh() && len(s.base.Copartition) == 0 {
		b.most = max(b.least, s.loads.greedyPeak(n)*s.growth/capacity)
	}
	return b
}
