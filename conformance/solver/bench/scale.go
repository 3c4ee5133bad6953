package main

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"time"

	"planner/conformance/assignors"
	"planner/planner"
)

const largeTopics, largeConsumers = 100, 1000

// large returns a group of 1,000 unequal consumers. Its loads are not whole numbers, as measured ones are not.
func (g generator) large(partitions int) *planner.Scenario {
	s := &planner.Scenario{}
	for t := range largeTopics {
		loads := g.logNormal(partitions/largeTopics, oneOf(g, 200.0, 1000, 5000), 0.6)
		s.Topics = append(s.Topics, planner.Topic{Name: fmt.Sprint("t", t), Partitions: len(loads), Load: loads})
	}
	for c := range largeConsumers {
		s.Consumers = append(s.Consumers, planner.Consumer{ID: fmt.Sprint("c", c), Weight: new(oneOf(g, 1, 1.5, 2, 3, 4))})
	}
	return s
}

// variants are changes to a large group.
var variants = []struct {
	name   string
	change func(generator, *planner.Scenario)
}{
	{"loads drift", func(g generator, s *planner.Scenario) { s.Previous = mustPlan(s); g.drift(s) }},
	{"loads drift, tolerance 0.001", func(g generator, s *planner.Scenario) {
		s.Previous, s.Tolerance = mustPlan(s), new(0.001)
		g.drift(s)
	}},
	{"loads drift, max_moves 20", func(g generator, s *planner.Scenario) {
		s.Previous, s.Tolerance, s.MaxMoves = mustPlan(s), new(0.0), new(20)
		g.drift(s)
	}},
	{"10 consumers leave", func(_ generator, s *planner.Scenario) { s.Previous, s.Consumers = mustPlan(s), s.Consumers[10:] }},
	{"10 consumers join", joinTen},
	{"5 separate subscriptions", func(_ generator, s *planner.Scenario) {
		subscribe(s, func(c, t int) bool { return c%5 == t%5 })
	}},
	{"each consumer reads a random tenth", readAtRandom},
	{"copartition in pairs", func(_ generator, s *planner.Scenario) {
		for t := 0; t < len(s.Topics); t += 2 {
			s.Copartition = append(s.Copartition, []string{s.Topics[t].Name, s.Topics[t+1].Name})
		}
	}},
	{"no loads, a random tenth, 10 join", func(g generator, s *planner.Scenario) {
		for t := range s.Topics {
			s.Topics[t].Load = nil
		}
		readAtRandom(g, s)
		joinTen(g, s)
	}},
}

func joinTen(_ generator, s *planner.Scenario) {
	before := *s
	before.Consumers = s.Consumers[10:]
	s.Previous = mustPlan(&before)
}

func readAtRandom(g generator, s *planner.Scenario) {
	subscribe(s, func(c, t int) bool { return c%largeTopics == t || g.IntN(10) == 0 })
}

func subscribe(s *planner.Scenario, reads func(c, t int) bool) {
	for c := range s.Consumers {
		for t, topic := range s.Topics {
			if reads(c, t) {
				s.Consumers[c].Topics = append(s.Consumers[c].Topics, topic.Name)
			}
		}
	}
}

func (r *report) scale(g generator) error {
	fmt.Printf("\nscale: %d unequal consumers; medians of 5 runs, from scenario to score\n", largeConsumers)
	s := g.large(100_000)
	stock, err := timeRange(g, *s)
	if err != nil {
		return err
	}
	small, err := median(s)
	if err != nil {
		return err
	}
	large, err := median(g.large(1_000_000))
	if err != nil {
		return err
	}
	note("Kafka's range on 100,000 partitions, ms", milliseconds(stock))
	note("100,000 partitions, ms", small.milliseconds())
	r.atMost("  % above the bound", small.aboveBound(), 0.01)
	r.atMost("  our time ÷ range's", small.took.Seconds()/stock.Seconds(), 0.5)
	note("1,000,000 partitions, ms", large.milliseconds())
	r.atMost("  % above the bound", large.aboveBound(), 0.01)
	r.atMost("  time ÷ that of 100,000", large.took.Seconds()/small.took.Seconds(), 12)
	for _, partitions := range []int{100_000, 1_000_000} {
		for _, v := range variants {
			s := g.large(partitions)
			v.change(g, s)
			t, err := median(s)
			if err != nil {
				return fmt.Errorf("%s: %w", v.name, err)
			}
			fmt.Printf("  %9d, %-36s %7.1f ms  %7.4f%% above the bound  %6d moves\n",
				partitions, v.name, t.milliseconds(), t.aboveBound(), t.ours.Moves)
		}
	}
	return nil
}

func median(s *planner.Scenario) (t trial, err error) {
	trials := make([]trial, 5)
	for k := range trials {
		runtime.GC()
		if trials[k].ours, trials[k].took, err = plan(s); err != nil {
			return t, err
		}
	}
	slices.SortFunc(trials, func(a, b trial) int { return cmp.Compare(a.took, b.took) })
	return trials[len(trials)/2], nil
}

// timeRange times Kafka's own RangeAssignor on a warm JVM.
func timeRange(g generator, s planner.Scenario) (time.Duration, error) {
	java, err := assignors.StartJava()
	if err != nil {
		return 0, err
	}
	defer java.Stop()
	s.Strategy = planner.Strategies(planner.Range)
	return java.Time(assignors.NewGroup(&s, g.Rand), 2*time.Second)
}
