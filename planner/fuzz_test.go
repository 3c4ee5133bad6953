package planner_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"planner/planner"
	"planner/planner/capacity"
	"planner/planner/diff"
	"planner/planner/document"
	"planner/planner/review"
	"planner/planner/simulate"
)

// choices turns a fuzzer's bytes into decisions. Once they run out, each decision is the plainest.
type choices []byte

func (c *choices) below(n int) int {
	if len(*c) == 0 {
		return 0
	}
	choice := int((*c)[0]) % n
	*c = (*c)[1:]
	return choice
}

func (c *choices) rarely() bool { return c.below(6) == 5 }

func pick[T any](c *choices, among ...T) T { return among[c.below(len(among))] }

func (c *choices) amount() float64 { return pick(c, 1, 2, 3, 7, 50, 900, 0.1, 0.3, 1, 5, 1e-90, 1e90) }

func (c *choices) topic(name string, loaded bool) planner.Topic {
	topic := planner.Topic{Name: name, Partitions: 1 + c.below(9)}
	racked := c.rarely()
	for range topic.Partitions {
		if loaded {
			topic.Load = append(topic.Load, pick(c, c.amount(), c.amount(), 0, c.amount()*1e200))
		}
		if racked {
			topic.Racks = append(topic.Racks, []string{pick(c, "a", "b")})
		}
	}
	if c.rarely() && topic.Partitions > 1 {
		topic.Routes = []planner.Route{{Name: "x", Weight: c.amount()}, {Name: "y", Weight: c.amount()}}
	}
	return topic
}

func (c *choices) consumer(id string, topics []string) planner.Consumer {
	consumer := planner.Consumer{ID: id, Rack: pick(c, "", "", "a", "b")}
	for _, set := range []func(){
		func() { consumer.Weight = new(c.amount()) },
		func() { consumer.Weight, consumer.Capacity = new(c.amount()), new(c.amount()) },
		func() { consumer.Replicas = new(1 + c.below(3)) },
		func() { consumer.Topics = []string{pick(c, topics...), pick(c, topics...)} },
		func() { consumer.Pins = map[string][]int{pick(c, topics...): {c.below(2)}} },
		func() { consumer.Static = new(c.rarely()) },
		func() { consumer.Routes = pick(c, nil, nil, []string{"x"}) },
	} {
		if c.rarely() {
			set()
		}
	}
	return consumer
}

// scenario mixes every feature, which no single package's tests do.
func (c *choices) scenario() *planner.Scenario {
	s, loaded := &planner.Scenario{}, c.below(2) == 1
	strategy := pick(c, append([]planner.Strategy{planner.Weighted, planner.Weighted}, planner.AllStrategies...)...)
	s.Strategy, s.Static = planner.Strategies(strategy), c.below(2) == 1
	topics := []string{"t", "u", "v"}[:1+c.below(3)]
	for _, name := range topics {
		s.Topics = append(s.Topics, c.topic(name, loaded))
	}
	ids := []string{"a", "b", "c10", "c2", "a-0"}
	if strategy == planner.Flink {
		s.Parallelism, ids = new(1+c.below(5)), []string{"0", "1", "2", "3"}
	} else {
		for _, id := range ids[:1+c.below(4)] {
			s.Consumers = append(s.Consumers, c.consumer(id, topics))
		}
	}
	if c.below(2) == 1 {
		owned := map[string]map[string][]int{}
		for p := range 3 * c.below(10) {
			id, topic := pick(c, ids...), []string{"t", "u", "gone"}[p%3]
			if owned[id] == nil {
				owned[id] = map[string][]int{}
			}
			owned[id][topic] = append(owned[id][topic], p/3)
		}
		s.Previous, _ = planner.NewAssignment(owned)
	}
	for _, set := range []func(){
		func() { s.Client = pick(c, planner.AllClients...) },
		func() { s.MaxMoves = new(c.below(4)) },
		func() { s.Tolerance = new(pick(c, 0, 0.5, 1e90)) },
		func() { s.Copartition = [][]string{topics} },
		func() { s.Cost = map[string]float64{"t": c.amount()} },
		func() { s.Events = append(s.Events, planner.Event{Join: new(c.consumer("new", topics))}) },
		func() {
			s.Events = append(s.Events, pick(c, planner.Event{Leave: ids[0]}, planner.Event{Restart: ids[0]}, planner.Event{RollingRestart: true},
				planner.Event{Grow: &planner.Topic{Name: "t", Partitions: 12}}, planner.Event{Parallelism: new(3)}))
		},
	} {
		if c.rarely() {
			set()
		}
	}
	return s
}

// answered fails unless a call gave either a fault in the input or an answer that can be sent.
func answered[T any](t *testing.T, what string, answer *T, err error) bool {
	t.Helper()
	if _, invalid := errors.AsType[planner.Invalid](err); invalid {
		return false
	}
	if err == nil {
		_, err = document.JSON(answer)
	}
	if err != nil {
		t.Fatalf("%s: %v", what, err)
	}
	return true
}

func FuzzEntryPoints(f *testing.F) {
	for seed := range uint64(300) {
		data, random := make([]byte, 400), rand.New(rand.NewPCG(seed, 1))
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c := choices(data)
		s := c.scenario()
		given, _ := document.JSON(s)
		t.Log(string(given))
		result, err := simulate.Run(t.Context(), s)
		if !answered(t, "simulate", result, err) {
			return
		}
		if owners := result.Assignment().Owners; len(owners) != result.Summary.Partitions || slices.Min(owners) < 0 {
			t.Errorf("the owners of %d partitions are %v", result.Summary.Partitions, owners)
		}
		if sum := result.Summary; sum.LowerBound < 1 || sum.LowerBound > sum.Imbalance || sum.WorstImbalance != nil && *sum.WorstImbalance < sum.Imbalance {
			t.Errorf("the figures are out of order: %+v", sum)
		}
		plan := &planner.Plan{Computation: planner.Computation{Result: *result, Inputs: *s}}
		if report, err := diff.Versions(plan, plan); err != nil || report.Verdict != diff.InSync {
			t.Errorf("a plan differs from itself: %+v, %v", report, err)
		}

		shuffled := *s
		shuffled.Topics, shuffled.Consumers = slices.Clone(s.Topics), slices.Clone(s.Consumers)
		slices.Reverse(shuffled.Topics)
		slices.Reverse(shuffled.Consumers)
		again, _ := simulate.Run(t.Context(), &shuffled)
		if want, got := textOf(result), textOf(again); want != got {
			t.Errorf("in another order the answer\n%s\nbecomes\n%s", want, got)
		}

		comparison, err := simulate.Compare(t.Context(), s)
		answered(t, "compare", comparison, err)
		sized := *s
		sized.Sizing = &planner.Sizing{ConsumerCapacity: new(pick(&c, 1e3, 10, 1e-20, 1e25)), SurviveLoss: c.rarely(), Backlog: new(1e3), ThreadsPerPod: new(1 + c.below(2))}
		forecast, err := capacity.Plan(t.Context(), &sized)
		answered(t, "capacity", forecast, err)
		assessment, err := review.Run(t.Context(), c.scenario(), review.Baseline{Scenario: s}, review.Gates{})
		answered(t, "review", assessment, err)
		if after, _ := document.JSON(s); string(after) != string(given) {
			t.Errorf("the scenario was changed to %s", after)
		}
	})
}

func textOf(result *planner.Result) string {
	text, _ := document.JSON(result)
	return string(text)
}
