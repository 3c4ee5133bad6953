package optimise_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"planner/planner"
	"planner/planner/document"
	"planner/planner/optimise"
)

// shape says what kind of random scenario to make.
type shape struct {
	topics, partitions, consumers int // the most of each; partitions is for one topic
	load                          func(*rand.Rand) float64
	rules                         bool // pins and copartition
}

func smallWhole(r *rand.Rand) float64 { return float64(r.IntN(20)) }
func lumpy(r *rand.Rand) float64      { return math.Round(100 * math.Exp(r.NormFloat64())) }
func fewSizes(r *rand.Rand) float64   { return []float64{0, 1, 1, 10, 25, 33.3, 100, 900}[r.IntN(8)] }
func fractional(r *rand.Rand) float64 { return 100 * math.Exp(r.NormFloat64()/2) }

func (sh shape) scenario(r *rand.Rand) *planner.Scenario {
	s := &planner.Scenario{}
	for t := range 1 + r.IntN(sh.topics) {
		topic := planner.Topic{Name: fmt.Sprint("t", t), Partitions: 1 + r.IntN(sh.partitions)}
		for p := 0; sh.load != nil && p < topic.Partitions; p++ {
			topic.Load = append(topic.Load, sh.load(r))
		}
		s.Topics = append(s.Topics, topic)
	}
	weights := [][]float64{{1}, {1}, {1, 2, 3}, {0.5, 1.1}, {1, math.Pi, math.Sqrt2}}[r.IntN(5)]
	unequal := r.IntN(2) == 0
	for c := range 2 + r.IntN(sh.consumers-1) {
		consumer := planner.Consumer{ID: fmt.Sprint("c", c), Weight: new(weights[r.IntN(len(weights))])}
		for _, topic := range s.Topics {
			if unequal && c > 0 && r.IntN(2) == 0 {
				consumer.Topics = append(consumer.Topics, topic.Name)
			}
		}
		s.Consumers = append(s.Consumers, consumer)
	}
	if sh.rules {
		addRules(r, s)
	}
	return s
}

// addRules adds rules that cannot clash: c0 reads every topic, and pins keep off the tied topics unless they are c0's.
func addRules(r *rand.Rand, s *planner.Scenario) {
	if len(s.Topics) > 1 && r.IntN(3) == 0 {
		s.Copartition = [][]string{{"t0", "t1"}}
	}
	for t, topic := range s.Topics {
		c := &s.Consumers[r.IntN(len(s.Consumers))]
		if t < 2 && s.Copartition != nil {
			c = &s.Consumers[0]
		}
		if c.Pins == nil && r.IntN(4) == 0 && (c.Topics == nil || slices.Contains(c.Topics, topic.Name)) {
			c.Pins = map[string][]int{topic.Name: {r.IntN(topic.Partitions)}}
		}
	}
}

// addPrevious gives the partitions to random consumers, some of which may not read them or have left.
func addPrevious(t *testing.T, r *rand.Rand, s *planner.Scenario) {
	owned := map[string]map[string][]int{}
	for _, topic := range s.Topics {
		for p := range topic.Partitions {
			id := fmt.Sprint("c", r.IntN(len(s.Consumers)))
			if r.IntN(8) == 0 {
				id = "gone"
			}
			if owned[id] == nil {
				owned[id] = map[string][]int{}
			}
			owned[id][topic.Name] = append(owned[id][topic.Name], p)
		}
	}
	var err error
	if s.Previous, err = planner.NewAssignment(owned); err != nil {
		t.Fatal(err)
	}
}

// planned is a scenario with its plan.
type planned struct {
	*planner.Model
	*planner.Result
	outcome planner.Outcome
}

func plan(t *testing.T, s *planner.Scenario) planned {
	t.Helper()
	m, err := planner.Compile(s)
	if err != nil {
		t.Fatalf("%v\n%s", err, show(s))
	}
	o, err := optimise.Assign(t.Context(), m)
	if err != nil {
		t.Fatalf("%v\n%s", err, show(s))
	}
	return planned{m, m.Score(o), o}
}

func parse(t *testing.T, text string) *planner.Scenario {
	t.Helper()
	var s planner.Scenario
	if err := document.Decode([]byte(text), &s); err != nil {
		t.Fatal(err)
	}
	return &s
}

func show[T *planner.Scenario | *planner.Result](value T) string {
	text, err := document.JSON(value)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

func (p planned) String() string { return "\n" + show(p.Scenario) + "\n" + show(p.Result) }

func (p planned) counts() (counts []int) {
	for _, share := range p.Consumers {
		counts = append(counts, share.Partitions.Len())
	}
	return counts
}

// seeded runs a test on so many seeds.
func seeded(t *testing.T, seeds int, test func(*rand.Rand)) {
	for seed := range uint64(seeds) {
		if test(rand.New(rand.NewPCG(seed, 1))); t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}
