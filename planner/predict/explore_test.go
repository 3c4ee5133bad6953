package predict_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"planner/planner"
	"planner/planner/predict"
	"planner/planner/predict/predicttest"
)

var kafkaStrategies = []planner.Strategy{
	planner.Range, planner.RoundRobin, planner.Sticky, planner.CooperativeSticky, planner.Uniform, planner.ServerRange, planner.Modulo,
}

func TestInputOrderMakesNoDifference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(700) {
		strategy, client := kafkaStrategies[seed%7], planner.AllClients[seed%5]
		if !client.Has(strategy) {
			continue
		}
		s := predicttest.Random(seed, strategy, client)
		want, _ := outcomeOf(t, s)
		random.Shuffle(len(s.Topics), reflect.Swapper(s.Topics))
		random.Shuffle(len(s.Consumers), reflect.Swapper(s.Consumers))
		if got, _ := outcomeOf(t, s); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

// Naming the members and making them static fixes their order, so that every order can be tried from outside.
func TestSmallGroupsGetTheHighestTrueCertainty(t *testing.T) {
	for seed := range uint64(600) {
		s := predicttest.Random(seed, kafkaStrategies[seed%3], planner.Java)
		if s.Static, s.Previous = false, nil; len(s.Consumers) > 4 {
			continue
		}
		for i := range s.Consumers {
			s.Consumers[i].Static = nil
		}
		o, r := outcomeOf(t, s)
		holds := []planner.Certainty{planner.Exact, planner.Sets, planner.Counts, planner.Estimate}
		worst := make([]float64, len(r.Consumers))
		for _, other := range inEveryOrder(t, s) {
			holds = slices.DeleteFunc(holds, func(c planner.Certainty) bool {
				return !slices.Equal(predicttest.Promise(r, c), predicttest.Promise(other, c))
			})
			for i, share := range other.Consumers {
				worst[i] = max(worst[i], share.Load)
			}
		}
		if o.Certainty != holds[0] || o.Certainty != planner.Exact && !slices.Equal(o.Worst, worst) {
			t.Errorf("seed %d: claimed %s and %v, but the truth is %s and %v", seed, o.Certainty, o.Worst, holds[0], worst)
		}
	}
}

// inEveryOrder returns a result for each order of the members, with their own ids and in natural order.
func inEveryOrder(t *testing.T, s *planner.Scenario) (results []*planner.Result) {
	fixed := *s
	fixed.Static = true
	var extend func(rest []planner.Consumer)
	extend = func(rest []planner.Consumer) {
		for i, c := range rest {
			c.ID = fmt.Sprint(len(fixed.Consumers), c.ID)
			fixed.Consumers = append(fixed.Consumers, c)
			extend(slices.Delete(slices.Clone(rest), i, i+1))
			fixed.Consumers = fixed.Consumers[:len(fixed.Consumers)-1]
		}
		if len(rest) == 0 {
			_, other := outcomeOf(t, &fixed)
			for i := range other.Consumers {
				other.Consumers[i].ID = other.Consumers[i].ID[1:]
			}
			slices.SortFunc(other.Consumers, func(a, b planner.Share) int { return planner.NaturalCompare(a.ID, b.ID) })
			results = append(results, other)
		}
	}
	fixed.Consumers = nil
	extend(s.Consumers)
	return results
}

func TestAssignObeysItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	m, err := planner.Compile(scenarioFrom(t, `strategy: sticky, consumers: [{id: a}, {id: b, topics: [t]}],
		topics: [{name: t, partitions: 4}, {name: u, partitions: 4}]`))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := predict.Assign(ctx, m); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
