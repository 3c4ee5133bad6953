package capacity

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"planner/planner"
	"planner/planner/simulate"
)

func randomTopics(random *rand.Rand, topics, partitions int, sigma float64) []planner.Topic {
	list := make([]planner.Topic, topics)
	for t := range list {
		list[t] = planner.Topic{Name: fmt.Sprint("topic-", t), Partitions: partitions, Load: make([]float64, partitions)}
		for n := range list[t].Load {
			list[t].Load[n] = math.Round(100 * math.Exp(sigma*random.NormFloat64()))
		}
	}
	return list
}

// withCount returns the scenario with n like consumers.
func withCount(s planner.Scenario, n int) *planner.Scenario {
	if s.Consumers = []planner.Consumer{{ID: "consumer", Replicas: &n}}; s.Strategy == "flink" {
		s.Consumers, s.Parallelism = nil, &n
	}
	return &s
}

// simulated returns a result, and its peak load in the bad case.
func simulated(t testing.TB, s *planner.Scenario) (*planner.Result, float64) {
	r, err := simulate.Run(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	return r, *cmp.Or(r.Summary.WorstImbalance, &r.Summary.Imbalance) * r.Summary.TotalLoad / float64(len(r.Consumers))
}

func TestSweepAgreesWithSimulatingEveryCount(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 12 * len(planner.AllStrategies) {
		s := planner.Scenario{Topics: randomTopics(random, 1+random.IntN(3), 1+random.IntN(6), 0.7)}
		s.Strategy, s.Static = planner.Strategies(planner.AllStrategies[round%len(planner.AllStrategies)]), random.IntN(2) == 0
		if len(s.Topics) > 1 && random.IntN(4) == 0 {
			s.Copartition = [][]string{{"topic-0", "topic-1"}}
		}
		if random.IntN(3) == 0 {
			before, _ := simulated(t, withCount(s, 1+random.IntN(4)))
			s.Previous = before.Assignment()
		}
		capacity := 150 + 600*random.Float64()
		s.Sizing = &planner.Sizing{ConsumerCapacity: &capacity, MaxConsumers: new(20)}
		r, err := Plan(t.Context(), &s)
		if err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
		want := 0
		for _, p := range r.Curve {
			_, peak := simulated(t, withCount(s, p.Consumers))
			most := *cmp.Or(p.PeakLoadAtMost, new(math.Inf(1)))
			if p.Basis == Run {
				most = p.PeakLoad
			}
			if exceeds(p.PeakLoad, peak) || exceeds(peak, most) {
				t.Fatalf("round %d, %s: %+v, but the peak is %g", round, s.Strategy, p, peak)
			}
			if want == 0 && peak <= 0.8*capacity {
				want = p.Consumers
			}
		}
		if got := *cmp.Or(r.Recommended.Consumers, new(0)); got != want {
			t.Fatalf("round %d, %s: got %d consumers, want %d", round, s.Strategy, got, want)
		}
		if r.Weighted == nil {
			continue
		}
		s.Strategy, s.Previous = "weighted", nil
		if w, err := Plan(t.Context(), &s); err != nil || !reflect.DeepEqual(w.Recommended.Consumers, r.Weighted.Consumers) {
			t.Fatalf("round %d: weighted needs another count when it is asked itself (%v)", round, err)
		}
	}
}

func TestEveryLossIsSurvived(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	survives := func(s planner.Scenario, n int) bool {
		whole, peak := simulated(t, withCount(s, n))
		s.Previous = whole.Assignment()
		for lost := 0; lost < n && n > 1; lost++ {
			s.Consumers = nil
			for _, id := range slices.Delete(slices.Clone(s.Previous.Consumers), lost, lost+1) {
				s.Consumers = append(s.Consumers, planner.Consumer{ID: id})
			}
			_, after := simulated(t, &s)
			peak = max(peak, after)
		}
		return n > 1 && !exceeds(peak, 400)
	}
	for round := range 24 {
		s := planner.Scenario{Topics: randomTopics(random, 1, 8, 0.5)}
		s.Strategy = []planner.Strategies{"weighted", "range", "cooperative-sticky", "roundrobin"}[round%4]
		s.Sizing = &planner.Sizing{ConsumerCapacity: new(500.0), SurviveLoss: true}
		r, err := Plan(t.Context(), &s)
		if err != nil {
			t.Fatal(err)
		}
		want := 0
		for n := 1; n <= 9 && want == 0; n++ {
			if survives(s, n) {
				want = n
			}
		}
		if got := *cmp.Or(r.Recommended.Consumers, new(0)); got != want {
			t.Errorf("round %d, %s: got %d consumers, want %d", round, s.Strategy, got, want)
		}
	}
}

// Random member ids can put any two sets into one pod.
func TestLosingAnyTwoThreadsIsSurvived(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 40 {
		s := planner.Scenario{Topics: randomTopics(random, 1, 12, 0.4)}
		s.Strategy = "cooperative-sticky"
		s.Sizing = &planner.Sizing{ConsumerCapacity: new(600.0), SurviveLoss: true, ThreadsPerPod: new(2)}
		r, err := Plan(t.Context(), &s)
		if err != nil || r.Recommended.Consumers == nil {
			t.Fatalf("round %d: no count fits (%v)", round, err)
		}
		n := *r.Recommended.Consumers
		whole, _ := simulated(t, withCount(s, n))
		s.Previous, s.Static = whole.Assignment(), true
		for pair := range n * n {
			s.Consumers = nil
			for i, id := range s.Previous.Consumers {
				if i != pair/n && i != pair%n {
					s.Consumers = append(s.Consumers, planner.Consumer{ID: id})
				}
			}
			if _, peak := simulated(t, &s); exceeds(peak, 480) {
				t.Fatalf("round %d: of %d consumers, those left carry up to %g", round, n, peak)
			}
		}
	}
}

func TestBoundsEncloseTheWeightedPeak(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		s := planner.Scenario{Topics: randomTopics(random, 1, 1+random.IntN(30), 1.5*random.Float64())}
		n, loads := 1+random.IntN(10), planner.NewHeaviest(s.Topics[0].Load)
		if _, peak := simulated(t, withCount(s, n)); exceeds(leastPeak(loads, n), peak) || exceeds(peak, greedyPeak(loads, n)) {
			t.Fatalf("%v over %d: %g is not from %g to %g", s.Topics[0].Load, n, peak, leastPeak(loads, n), greedyPeak(loads, n))
		}
	}
}

func TestTheSearchStopsAtTheWorkLimit(t *testing.T) {
	s := &planner.Scenario{Topics: []planner.Topic{{Name: "a", Partitions: 2, Rate: new(2.0)}}}
	z := (&planner.Sizing{ConsumerCapacity: new(5.0)}).WithDefaults()
	s.Strategy = "range"
	f, err := newFleet(s, planner.Range, &z, nil)
	if err != nil {
		t.Fatal(err)
	}
	sweep := newSweep(f, &z)
	sweep.work = MaxWork
	if _, err := sweep.smallest(t.Context(), 1, 2, sweep.fitsWhenRun); !errors.As(err, new(planner.Invalid)) {
		t.Errorf("got %v", err)
	}
}
