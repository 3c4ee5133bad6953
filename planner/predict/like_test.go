package predict_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"planner/planner"
	"planner/planner/predict"
)

func TestLikeAgreesWithAssign(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 4000 {
		n := 1 + random.IntN(15)
		s := planner.Scenario{Group: planner.Group{
			Client: planner.AllClients[random.IntN(len(planner.AllClients))], Static: random.IntN(2) == 0,
			Consumers: []planner.Consumer{{ID: "c", Replicas: &n}},
		}}
		strategy := planner.AllStrategies[random.IntN(len(planner.AllStrategies))]
		if strategy == planner.Weighted || !s.Client.Has(strategy) {
			continue
		}
		if s.Strategy = planner.Strategies(strategy); strategy == planner.Flink {
			s.Consumers, s.Parallelism = nil, &n
		}
		for _, name := range []string{"t", "t-1", fmt.Sprint("u", round)}[:1+random.IntN(3)] {
			topic := planner.Topic{Name: name, Partitions: 1 + random.IntN(14)}
			for range topic.Partitions {
				topic.Load = append(topic.Load, float64(random.IntN(100)))
			}
			s.Topics = append(s.Topics, topic)
		}
		m, err := planner.Compile(&s)
		if err != nil {
			t.Fatal(err)
		}
		o, err := predict.Assign(t.Context(), m)
		if err != nil {
			t.Fatal(err)
		}
		peak := slices.Max(append(o.Worst, 0))
		var counts []int
		for _, share := range m.Score(o).Consumers {
			peak, counts = max(peak, share.Load), append(counts, share.Partitions.Len())
		}
		fewest, most := predict.FlinkCounts(m.Layout, n)
		if strategy == planner.Flink && (fewest != slices.Min(counts) || most != slices.Max(counts)) {
			t.Fatalf("%+v: from %d to %d partitions, and Assign gives %v", s.Topics, fewest, most, counts)
		}
		if got := predict.NewLike(m, m.Load).Peak(n); got != peak {
			t.Fatalf("%s on %s, %d members, %+v: the peak is %g, and Assign gives %g", strategy, s.Client, n, s.Topics, got, peak)
		}
	}
}
