package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"planner/planner"
	"planner/planner/optimise"
)

// generator makes instances. Its methods take the instance's place in its set, which picks the variant.
type generator struct{ *rand.Rand }

func oneOf[T int | float64 | []int | []float64](g generator, values ...T) T {
	return values[g.IntN(len(values))]
}

// traffic returns whole-number loads around a mean: keys of Zipf popularity hashed to partitions, or log-normal rates.
func (g generator) traffic(partitions int, mean float64) []float64 {
	loads := make([]float64, partitions)
	if g.IntN(2) == 0 {
		skew := oneOf(g, 0.6, 0.8, 1.0)
		for key := range partitions * oneOf(g, 5, 20, 100) {
			loads[g.IntN(partitions)] += math.Pow(float64(key+1), -skew)
		}
	} else {
		loads = g.logNormal(partitions, 1, oneOf(g, 0.3, 0.6, 1.0))
	}
	scale := mean * float64(partitions) / total(loads)
	for p := range loads {
		loads[p] = math.Round(loads[p] * scale)
	}
	return loads
}

func (g generator) logNormal(n int, median, sigma float64) []float64 {
	values := make([]float64, n)
	for k := range values {
		values[k] = median * math.Exp(sigma*g.NormFloat64())
	}
	return values
}

// plainGroup returns 12 to 512 partitions on up to 48 consumers. No partition is larger than the strongest one's share.
func (g generator) plainGroup(leastTopics int) *planner.Scenario {
	for {
		s, partitions, load, hottest := &planner.Scenario{}, 0, 0.0, 0.0
		sizes := oneOf(g, []int{6, 12}, []int{12, 24, 30}, []int{24, 48, 64}, []int{64, 96, 128})
		for t := range leastTopics + g.IntN(5-leastTopics) {
			loads := g.traffic(oneOf(g, sizes...), oneOf(g, 200.0, 1000, 5000))
			s.Topics = append(s.Topics, planner.Topic{Name: fmt.Sprint("t", t), Partitions: len(loads), Load: loads})
			partitions, load, hottest = partitions+len(loads), load+total(loads), max(hottest, slices.Max(loads))
		}
		classes := oneOf(g, []float64{1}, []float64{1, 1, 2}, []float64{1, 2, 3}, []float64{4, 6, 8})
		weights := make([]float64, min(max(partitions/oneOf(g, 3, 4, 6, 10), 3), 48))
		for c := range weights {
			weights[c] = oneOf(g, classes...)
			s.Consumers = append(s.Consumers, planner.Consumer{ID: fmt.Sprint("c", c), Weight: new(weights[c])})
		}
		if partitions >= 12 && hottest <= load*slices.Max(weights)/total(weights) {
			return s
		}
	}
}

func (g generator) group(k int) instance {
	kind := []string{"weights", "weights", "subscriptions", "copartition", "pins"}[k%5]
	s := g.plainGroup(1)
	switch kind {
	case "subscriptions":
		s = g.plainGroup(2)
		for c := 1; c < len(s.Consumers); c++ {
			for _, t := range g.Perm(len(s.Topics))[:1+g.IntN(len(s.Topics))] {
				s.Consumers[c].Topics = append(s.Consumers[c].Topics, s.Topics[t].Name)
			}
		}
	case "copartition":
		s = g.plainGroup(2)
		s.Topics[1].Partitions, s.Topics[1].Load = s.Topics[0].Partitions, g.traffic(s.Topics[0].Partitions, oneOf(g, 200.0, 1000))
		s.Copartition = [][]string{{"t0", "t1"}}
	case "pins":
		for c := range min(len(s.Consumers)/2, s.Topics[0].Partitions) {
			s.Consumers[c].Pins = map[string][]int{"t0": {c}}
		}
	}
	return named(kind, s)
}

func named(kind string, s *planner.Scenario) instance {
	partitions := 0
	for _, t := range s.Topics {
		partitions += t.Partitions
	}
	return instance{Name: fmt.Sprintf("%s-%dx%d", kind, partitions, len(s.Consumers)), Scenario: s}
}

// measured imitates the run times of jobs: a few to each of some equal consumers.
func (g generator) measured(int) instance {
	consumers := oneOf(g, 3, 3, 4, 4, 4, 5, 5, 7, 7, 10, 10, 20, 50)
	loads := g.logNormal(int(float64(consumers)*oneOf(g, 2, 2.5, 3, 3.5, 4, 4.5, 5)), oneOf(g, 100.0, 500, 5000), oneOf(g, 0.2, 0.4, 0.8))
	for p := range loads {
		loads[p] = math.Ceil(loads[p])
	}
	return instance{Name: fmt.Sprintf("jobs-%dx%d", len(loads), consumers), Load: loads, Consumers: consumers}
}

// planted cuts equal shares at random points, so that a perfect split exists.
func (g generator) planted(int) instance {
	consumers, share := oneOf(g, 3, 4, 5, 7, 10, 20, 30, 50, 100, 300, 500, 1000, 2000), oneOf(g, 100, 300, 1000, 3000)
	in := instance{Consumers: consumers, Optimum: float64(share)}
	cuts := make([][]int, consumers)
	for range int(float64(consumers) * oneOf(g, 1.5, 2, 3, 4, 6)) {
		c := g.IntN(consumers)
		cuts[c] = append(cuts[c], 1+g.IntN(share-1))
	}
	for _, points := range cuts {
		last := 0
		for _, point := range slices.Compact(slices.Sorted(slices.Values(append(points, share)))) {
			in.Load, last = append(in.Load, float64(point-last)), point
		}
	}
	g.Shuffle(len(in.Load), func(i, j int) { in.Load[i], in.Load[j] = in.Load[j], in.Load[i] })
	in.Name = fmt.Sprintf("planted-%dx%d-of-%d", len(in.Load), consumers, share)
	return in
}

func (g generator) replan(k int) instance {
	return g.changed([]string{"drift", "leave", "reweigh", "grow"}[k%4])
}

func (g generator) budget(k int) instance {
	in := g.changed([]string{"drift", "reweigh"}[k%2])
	in.Scenario.Tolerance, in.Scenario.MaxMoves = new(0.0), new(oneOf(g, 2, 4, 8))
	return in
}

// changed returns a planned group after a change.
func (g generator) changed(kind string) instance {
	s := g.plainGroup(1)
	s.Previous = mustPlan(s)
	switch kind {
	case "drift":
		g.drift(s)
	case "leave":
		s.Consumers = s.Consumers[1:]
	case "reweigh":
		for _, c := range s.Consumers[:len(s.Consumers)/4+1] {
			*c.Weight *= 2
		}
	case "grow":
		t := &s.Topics[0]
		t.Load = append(t.Load, g.traffic(t.Partitions/2, total(t.Load)/float64(t.Partitions))...)
		t.Partitions = len(t.Load)
	}
	return named(kind, s)
}

func (g generator) drift(s *planner.Scenario) {
	for _, t := range s.Topics {
		for p, factor := range g.logNormal(t.Partitions, 1, 0.3) {
			t.Load[p] = math.Round(t.Load[p] * factor)
		}
	}
}

// mustPlan plans a scenario that this program has made, and that is therefore valid.
func mustPlan(s *planner.Scenario) *planner.Assignment {
	m, err := planner.Compile(s)
	if err != nil {
		panic(err)
	}
	o, err := optimise.Assign(context.Background(), m)
	if err != nil {
		panic(err)
	}
	return m.Assignment(o.Owners)
}
