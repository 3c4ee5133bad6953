package optimise_test

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"planner/planner"
)

const rounding = 1e-9

// figures are the measures of one assignment, worked out from the model alone.
type figures struct {
	imbalance, traffic float64
	moves              int
	// shares has each member's load over its fair share, highest first.
	shares []float64
	// keepers has a bit for each member that keeps a partition.
	keepers uint
}

func measure(m *planner.Model, owners []int32) figures {
	f := figures{imbalance: 1, shares: make([]float64, len(m.Members))}
	load, weight := 0.0, 0.0
	for p, c := range owners {
		f.shares[c], load = f.shares[c]+m.LoadOf(p), load+m.LoadOf(p)
		if m.Previous != nil && m.Previous[p] != c {
			f.moves, f.traffic = f.moves+1, f.traffic+m.LoadOf(p)
		} else {
			f.keepers |= 1 << c
		}
	}
	for _, member := range m.Members {
		weight += member.Weight
	}
	for c := 0; c < len(m.Members) && load > 0; c++ {
		f.shares[c] *= weight / m.Members[c].Weight / load
		f.imbalance = max(f.imbalance, f.shares[c])
	}
	slices.Sort(f.shares)
	slices.Reverse(f.shares)
	return f
}

// obeys reports whether partition p may have its owner, given the owners of the partitions before it.
func obeys(m *planner.Model, owners []int32, p int) bool {
	t, number := m.Layout.Locate(p)
	if !slices.Contains(m.Pools[m.Pool(t, p)], owners[p]) || m.Pins != nil && m.Pins[p] >= 0 && m.Pins[p] != owners[p] {
		return false
	}
	for _, tied := range m.Copartition {
		for _, other := range tied {
			if q, ok := m.Layout.Index(m.Layout.Topics[other], number); ok && q < p && slices.Contains(tied, t) && owners[q] != owners[p] {
				return false
			}
		}
	}
	return true
}

// everyAssignment measures all the assignments that obey subscriptions, pins and copartition.
func everyAssignment(m *planner.Model) (all []figures) {
	owners := make([]int32, m.Layout.Len())
	var extend func(p int)
	extend = func(p int) {
		if p == len(owners) {
			all = append(all, measure(m, owners))
			return
		}
		for c := range m.Members {
			if owners[p] = int32(c); obeys(m, owners, p) {
				extend(p + 1)
			}
		}
	}
	extend(0)
	return all
}

func least(all []figures, keep func(figures) bool, figure func(figures) float64) float64 {
	lowest := math.Inf(1)
	for _, f := range all {
		if keep == nil || keep(f) {
			lowest = min(lowest, figure(f))
		}
	}
	return lowest
}

func imbalance(f figures) float64 { return f.imbalance }
func moves(f figures) float64     { return float64(f.moves) }
func traffic(f figures) float64   { return f.traffic }

func near(a, b float64) bool { return math.Abs(a-b) <= rounding*max(1, a, b) }

func smallScenario(r *rand.Rand) *planner.Scenario {
	load := []func(*rand.Rand) float64{nil, smallWhole, lumpy, fractional}[r.IntN(4)]
	if r.IntN(2) == 0 {
		return shape{2, 3, 4, load, true}.scenario(r)
	}
	return shape{3, 3, 3, load, true}.scenario(r)
}

func TestFreshPlansAreOptimalAndProved(t *testing.T) {
	seeded(t, 1500, func(r *rand.Rand) {
		p := plan(t, smallScenario(r))
		best := least(everyAssignment(p.Model), nil, imbalance)
		if !near(p.Summary.Imbalance, best) || !p.Summary.Optimal {
			t.Errorf("the optimum is %v%v", best, p)
		}
		cheap := p.Score(planner.Outcome{Owners: p.outcome.Owners}).Summary.LowerBound
		if max(p.outcome.LowerBound, cheap/(1+1e-12)) > best {
			t.Errorf("one of the bounds %v and %v is above the optimum %v%v", p.outcome.LowerBound, cheap, best, p)
		}
	})
}

func TestScoreKnowsTheOptimumOfCountsOnUnequalConsumers(t *testing.T) {
	seeded(t, 300, func(r *rand.Rand) {
		p := plan(t, shape{1, 200, 12, nil, false}.scenario(r))
		if sum := p.Score(planner.Outcome{Owners: p.outcome.Owners}).Summary; !sum.Optimal {
			t.Errorf("the bound is %v%v", sum.LowerBound, p)
		}
	})
}

// hasNewcomer reports whether some member can keep none of its previous partitions.
func hasNewcomer(m *planner.Model, all []figures) bool {
	keepers := uint(0)
	for _, f := range all {
		keepers |= f.keepers
	}
	return keepers != 1<<len(m.Members)-1
}

// standsOut reports whether a fresh plan has a consumer far above the next, so that a replan may hold the others lower.
func standsOut(t *testing.T, s planner.Scenario) bool {
	s.Previous = nil
	p := plan(t, &s)
	shares := measure(p.Model, p.outcome.Owners).shares
	for k := 1; k < len(shares); k++ {
		if shares[k-1] > 1.25*shares[k] {
			return true
		}
	}
	return false
}

func TestReplansMoveLeastWithinTheTolerance(t *testing.T) {
	judged := 0
	seeded(t, 1500, func(r *rand.Rand) {
		s := smallScenario(r)
		addPrevious(t, r, s)
		s.Tolerance = new([]float64{0, 0.05, 0.3}[r.IntN(3)])
		p := plan(t, s)
		all, got := everyAssignment(p.Model), measure(p.Model, p.outcome.Owners)
		allowed, counted := least(all, nil, imbalance)*(1+rounding), p.Load == nil && s.Copartition == nil
		if !counted {
			allowed *= 1 + *s.Tolerance
		}
		if got.imbalance > allowed {
			t.Errorf("the imbalance may be %v at most%v", allowed, p)
		}
		// Filling a newcomer, and balancing the others below a hot partition, both come before saving moves.
		if hasNewcomer(p.Model, all) || slices.Contains(got.shares, 0) || !counted && standsOut(t, *s) {
			return
		}
		judged++
		within := func(f figures) bool { return f.imbalance <= allowed && !slices.Contains(f.shares, 0) }
		fewest := least(all, within, moves)
		lightest := least(all, func(f figures) bool { return within(f) && moves(f) == fewest }, traffic)
		if moves(got) != fewest || !near(got.traffic, lightest) {
			t.Errorf("%v moves of %v traffic would do%v", fewest, lightest, p)
		}
	})
	if judged < 200 {
		t.Errorf("only %d cases were judged", judged)
	}
}

func TestMaxMovesBuysTheBestBalance(t *testing.T) {
	seeded(t, 800, func(r *rand.Rand) {
		s := smallScenario(r)
		addPrevious(t, r, s)
		s.Tolerance, s.MaxMoves = new(0.0), new(r.IntN(3))
		p := plan(t, s)
		all := everyAssignment(p.Model)
		allowed := least(all, nil, moves) + float64(*s.MaxMoves)
		best := least(all, func(f figures) bool { return moves(f) <= allowed }, imbalance)
		if float64(p.Summary.Moves) > allowed || !near(p.Summary.Imbalance, best) {
			t.Errorf("%v moves buy an imbalance of %v%v", allowed, best, p)
		}
		warned := slices.ContainsFunc(p.Findings, func(f planner.Finding) bool { return f.Severity == planner.Warning })
		if warned == near(best, least(all, nil, imbalance)) {
			t.Errorf("the warning is wrong%v", p)
		}
	})
}

// optimumBySubsets finds the best imbalance by giving each member in turn every subset of what the others leave.
func optimumBySubsets(m *planner.Model) float64 {
	n, weight := m.Layout.Len(), 0.0
	load, best := make([]float64, 1<<n), slices.Repeat([]float64{math.Inf(1)}, 1<<n)
	for set := 1; set < len(load); set++ {
		load[set] = load[set&(set-1)] + m.LoadOf(bits.TrailingZeros(uint(set)))
	}
	best[0] = 0
	for c, member := range m.Members {
		allowed := 0
		for p := range n {
			if obeys(m, slices.Repeat([]int32{int32(c)}, n), p) {
				allowed |= 1 << p
			}
		}
		for set := len(best) - 1; set > 0; set-- {
			for own := set & allowed; own > 0; own = (own - 1) & set & allowed {
				best[set] = min(best[set], max(best[set^own], load[own]/member.Weight))
			}
		}
		weight += member.Weight
	}
	return max(1, best[len(best)-1]*weight/load[len(load)-1])
}

func TestADozenPartitionsAreOptimalAndProved(t *testing.T) {
	seeded(t, 300, func(r *rand.Rand) {
		s := shape{3, 6, 7, []func(*rand.Rand) float64{lumpy, fractional}[r.IntN(2)], true}.scenario(r)
		s.Copartition = nil
		if p := plan(t, s); p.Layout.Len() <= 12 {
			if best := optimumBySubsets(p.Model); !near(p.Summary.Imbalance, best) || !p.Summary.Optimal {
				t.Errorf("the optimum is %v%v", best, p)
			}
		}
	})
}
