package optimise_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"planner/planner"
	"planner/planner/optimise"
	"planner/planner/predict"
)

func largeScenario(r *rand.Rand, rules bool) *planner.Scenario {
	load := []func(*rand.Rand) float64{nil, smallWhole, lumpy, fractional}[r.IntN(4)]
	return shape{6, 120, 30, load, rules}.scenario(r)
}

// anyLargeScenario is a fresh start, a replan or a replan under max_moves.
func anyLargeScenario(t *testing.T, r *rand.Rand) *planner.Scenario {
	s := largeScenario(r, true)
	if kind := r.IntN(3); kind > 0 {
		if addPrevious(t, r, s); kind == 2 {
			s.MaxMoves = new(r.IntN(12))
		}
	}
	return s
}

func TestHardRulesHoldAndInputOrderIsOfNoAccount(t *testing.T) {
	seeded(t, 12, func(r *rand.Rand) {
		s := anyLargeScenario(t, r)
		p := plan(t, s)
		for partition := range p.outcome.Owners {
			if !obeys(p.Model, p.outcome.Owners, partition) {
				t.Fatalf("%v breaks a rule%v", p.Layout.Partition(partition), p)
			}
		}
		want := show(p.Result)
		r.Shuffle(len(s.Topics), func(i, j int) { s.Topics[i], s.Topics[j] = s.Topics[j], s.Topics[i] })
		r.Shuffle(len(s.Consumers), func(i, j int) { s.Consumers[i], s.Consumers[j] = s.Consumers[j], s.Consumers[i] })
		for _, c := range s.Consumers {
			slices.Reverse(c.Topics)
		}
		if got := show(plan(t, s).Result); got != want {
			t.Errorf("shuffled, it gives\n%s\nand not\n%s", got, want)
		}
	})
}

func TestUnitsAreOfNoAccount(t *testing.T) {
	seeded(t, 12, func(r *rand.Rand) {
		s := anyLargeScenario(t, r)
		want := plan(t, s).outcome.Owners
		loads, weights := []float64{1e-200, 0.1, 3.7, 1e250}[r.IntN(4)], []float64{1e-60, 1.0 / 3, 7, 1e60}[r.IntN(4)]
		for _, topic := range s.Topics {
			for p := range topic.Load {
				topic.Load[p] *= loads
			}
		}
		for _, c := range s.Consumers {
			*c.Weight *= weights
		}
		if p := plan(t, s); !slices.Equal(p.outcome.Owners, want) {
			t.Errorf("loads × %v and weights × %v change the plan%v", loads, weights, p)
		}
	})
}

func TestNeverWorseThanRangeOrRoundRobin(t *testing.T) {
	seeded(t, 40, func(r *rand.Rand) {
		s := largeScenario(r, false)
		ours := plan(t, s)
		for _, s.Strategy = range []planner.Strategies{"range", "roundrobin"} {
			m, _ := planner.Compile(s)
			o, err := predict.Assign(t.Context(), m)
			if stock := m.Score(o).Summary.Imbalance; err != nil || stock < ours.Summary.Imbalance*(1-1e-12) {
				t.Errorf("%s gives %v (%v)%v", s.Strategy, stock, err, ours)
			}
		}
	})
}

func TestMatchesRangeWhereThatIsPerfectByLuck(t *testing.T) {
	const consumers = 20
	r, load := rand.New(rand.NewPCG(1, 1)), []float64(nil)
	for range consumers {
		a, b := float64(r.IntN(1e6)), float64(r.IntN(1e6))
		load = append(load, a, b, 2e6-a-b)
	}
	s := parse(t, "{static: true, consumers: [{id: c, replicas: 20}], topics: [{name: t, partitions: 60}]}")
	s.Topics[0].Load = load
	if p := plan(t, s); p.Summary.Imbalance != 1 {
		t.Errorf("range is perfect here%v", p)
	}
}

func TestPlanningAgainMovesNothing(t *testing.T) {
	again := func(r *rand.Rand, s *planner.Scenario) {
		if r.IntN(4) > 0 {
			addPrevious(t, r, s)
			s.Consumers = append(s.Consumers, planner.Consumer{ID: "new", Weight: new(1.0)})
		}
		s.Tolerance = new([]float64{0, 0.001, 0.05, 1}[r.IntN(4)])
		s.Previous = plan(t, s).Result.Assignment()
		if p := plan(t, s); p.Summary.Moves != 0 || p.outcome.Rounds != 1 {
			t.Errorf("it moves again%v", p)
		}
	}
	seeded(t, 1000, func(r *rand.Rand) { again(r, smallScenario(r)) })
	seeded(t, 10, func(r *rand.Rand) { again(r, largeScenario(r, true)) })
	seeded(t, 300, func(r *rand.Rand) { again(r, shape{3, 7, 6, fewSizes, r.IntN(2) == 0}.scenario(r)) })
}

func TestEqualHotPartitionsStayWhereTheyAre(t *testing.T) {
	for _, text := range []string{
		`{consumers: [{id: c, replicas: 3}, {id: d, weight: 2}], topics: [{name: a, partitions: 7, load: [1,100,10,1,900,900,1]},
		{name: b, partitions: 5, load: [900,100,0,33.3,900]}, {name: c, partitions: 7, load: [25,33.3,33.3,1,1,100,39]}]}`,
		`{consumers: [{id: c0, weight: 2}, {id: c1}, {id: c2, weight: 3}], previous: {c0: {a: [1,2], b: [0]}, c1: {a: [0,3]}, c2: {a: [4,5], b: [1,2]}},
		topics: [{name: a, partitions: 6, load: [20,0,1000,0,1000,10]}, {name: b, partitions: 3, load: [0,0,500]}]}`,
		`{tolerance: 0, consumers: [{id: c, replicas: 2, weight: 2}, {id: d}], topics: [{name: a, partitions: 2, load: [0,1]},
		{name: b, partitions: 6, load: [900,1,100,10,1,900]}, {name: c, partitions: 6, load: [1,900,25,0,1,1]}]}`,
	} {
		s := parse(t, text)
		s.Previous = plan(t, s).Result.Assignment()
		if p := plan(t, s); p.Summary.Moves != 0 {
			t.Errorf("it moves again%v", p)
		}
	}
}

func TestReachesAgreesWithAssign(t *testing.T) {
	seeded(t, 20, func(r *rand.Rand) {
		p := plan(t, largeScenario(r, true))
		for factor, want := range map[float64]bool{0.9: false, 1 - 1e-6: false, 1 + 1e-7: true, 1.2: true} {
			if got, err := optimise.Reaches(t.Context(), p.Model, p.Summary.Imbalance*factor); got != want || err != nil {
				t.Errorf("at %v times the imbalance: %v, %v%v", factor, got, err, p)
			}
		}
	})
}

// countdown is a context that is cancelled once it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellingStopsAnyStage(t *testing.T) {
	seeded(t, 8, func(r *rand.Rand) {
		m, _ := planner.Compile(anyLargeScenario(t, r))
		whole := &countdown{t.Context(), 1 << 30}
		if _, err := optimise.Assign(whole, m); err != nil {
			t.Fatal(err)
		}
		asked := 1<<30 - whole.left
		for _, left := range []int{0, asked / 4, asked / 2, asked - 2} {
			if _, err := optimise.Assign(&countdown{t.Context(), left}, m); !errors.Is(err, context.Canceled) {
				t.Errorf("cancelled at check %d of %d, it gives %v", left, asked, err)
			}
		}
	})
}
