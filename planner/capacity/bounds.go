package capacity

import (
	"context"
	"math"
	"slices"

	"planner/planner"
)

// slack is the relative difference below which two sums of loads count as equal.
const slack = 1e-9

// exceeds reports whether a is above b by more than rounding.
func exceeds(a, b float64) bool { return a > b*(1+slack) }

// leastPeak returns a load that some one of n consumers must reach, whatever the assignment: the mean, and
// for each k the k+1 lightest of the kn+1 heaviest loads, since someone holds k+1 of those.
func leastPeak(h planner.Heaviest, n int) float64 {
	peak := h[len(h)-1] / float64(n)
	for k := 0; k*n+1 < len(h); k++ {
		peak = max(peak, h[k*n+1]-h[k*n-k])
	}
	return peak
}

// greedyPeak returns a load that none of n like consumers passes when each load, heaviest first, goes to
// the least loaded. While loads kn+1 to kn+n are placed, the least loaded has at most the mean so far,
// and at most the k heaviest, since someone holds no more than k.
func greedyPeak(h planner.Heaviest, n int) float64 {
	peak := 0.0
	for k := 0; k*n+1 < len(h); k++ {
		placed := h[min((k+1)*n, len(h)-1)-1]
		peak = max(peak, min(h[k], placed/float64(n))+(h[k*n+1]-h[k*n]))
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
	b := sample{most: math.Inf(1), mean: s.total / all}
	b.least = max(b.mean, leastPeak(s.loads, n)*s.growth/fastest)
	b.load = b.least * slowest
	// A fresh weighted plan starts from the greedy assignment and only improves it, on loads rounded to 7 digits.
	if s.base.Strategy == planner.Weighted && s.fresh() && len(s.base.Copartition) == 0 {
		if b.most = greedyPeak(s.loads, n) * s.growth / capacity; !b.settled() {
			b.most *= 1 + 1e-6
		}
		b.most = max(b.most, b.least)
	}
	return b
}

// tighten closes the bounds of this many pods, where the strategy's shares can be summed without a run.
func (s *sweep) tighten(ctx context.Context, pods int) error {
	if _, known := s.known[pods]; known || s.like == nil {
		return nil
	}
	n := s.size(pods)
	if err := s.charge(ctx, int64(s.base.Layout.Len()+n), n); err != nil {
		return err
	}
	x := s.bound(pods)
	x.load = s.like.Peak(n) * s.growth
	x.least = x.load / *s.template.Capacity
	x.most = x.least
	s.known[pods] = x
	return nil
}
