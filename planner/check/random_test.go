package check_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"planner/planner"
	"planner/planner/document"
	"planner/planner/simulate"
)

func randomScenario(r *rand.Rand) *planner.Scenario {
	strategy := planner.AllStrategies[r.IntN(len(planner.AllStrategies))]
	s := &planner.Scenario{Group: planner.Group{Strategy: planner.Strategies(strategy), Static: r.IntN(2) == 0, MaxMoves: new(r.IntN(4))}}
	loaded, owned := r.IntN(2) == 0, map[string]map[string][]int{"c0": {}, "c1": {}, "gone": {}}
	for t := range 1 + r.IntN(4) {
		topic := planner.Topic{Name: fmt.Sprint("t", t), Partitions: 1 + r.IntN(7)}
		for p := range topic.Partitions {
			if loaded {
				topic.Load = append(topic.Load, []float64{0, 1, 1, 7, 90}[r.IntN(5)])
			}
			owner := owned[[]string{"c0", "c1", "gone"}[r.IntN(3)]]
			owner[topic.Name] = append(owner[topic.Name], p)
		}
		s.Topics = append(s.Topics, topic)
	}
	if strategy == planner.Flink {
		s.Static, s.Parallelism = false, new(1+r.IntN(8))
		return s
	}
	for c := range 1 + r.IntN(6) {
		s.Consumers = append(s.Consumers, planner.Consumer{ID: fmt.Sprint("c", c), Capacity: new(float64(20 + 40*r.IntN(3)))})
	}
	if len(s.Topics) > 1 && r.IntN(3) == 0 {
		s.Copartition = [][]string{{"t0", "t1"}}
	}
	if r.IntN(2) == 0 {
		s.Previous, _ = planner.NewAssignment(owned) // each partition has one owner
	}
	return s
}

func TestFindingsAreTrueAndIgnoreTheOrderOfTheInput(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	run := func(s *planner.Scenario) (*planner.Result, string) {
		result, err := simulate.Run(t.Context(), s)
		if err != nil {
			t.Fatal(err)
		}
		text, err := document.JSON(result.Findings)
		if err != nil {
			t.Fatal(err)
		}
		return result, string(text)
	}
	for i := range 1000 {
		s := randomScenario(r)
		result, text := run(s)
		for _, f := range result.Findings {
			// A floor and a least utilisation hold for every assignment, and so for this one.
			floor := f.Code == "hot-partition" && f.Numbers["imbalance"] > result.Summary.Imbalance*(1+1e-9)
			overload := f.Code == "over-capacity" && f.Severity == planner.Error && *result.Summary.PeakUtilisation <= 1
			if floor || overload || f.Fix == "" && f.Severity != planner.Info {
				t.Errorf("scenario %d: %+v against %+v", i, f, result.Summary)
			}
		}
		slices.Reverse(s.Topics)
		slices.Reverse(s.Consumers)
		if _, reversed := run(s); reversed != text {
			t.Errorf("scenario %d gives %s, and reversed %s", i, text, reversed)
		}
	}
}
