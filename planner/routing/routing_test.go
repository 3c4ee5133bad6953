package routing_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"planner/planner"
	"planner/planner/routing"
)

// topic names its routes a, b, c and so on.
func topic(partitions int, weights ...float64) *planner.Topic {
	t := &planner.Topic{Name: "orders", Partitions: partitions}
	for i, weight := range weights {
		t.Routes = append(t.Routes, planner.Route{Name: string(rune('a' + i)), Weight: weight})
	}
	return t
}

func listing(t *planner.Topic, partitions ...[]int) *planner.Topic {
	for i := range partitions {
		t.Routes[i].Partitions = partitions[i]
	}
	return t
}

func stored(old, next *planner.Topic) *planner.Topic {
	return &planner.Topic{Name: next.Name, Partitions: next.Partitions, Routes: routing.Evolve(old, next)}
}

// The hashes behind these partitions are in the test suites of Apache Kafka and librdkafka, or were run there.
func TestDefaultPartitioners(t *testing.T) {
	for key, want := range map[string][3]int{
		"21": {0, 4, 0}, "abc": {3, 6, 11}, "foobar": {6, 5, 0}, "a-little-bit-long-string": {8, 6, 4},
		"kafka": {4, 11, 5}, "1234": {0, 7, 3}, "订单": {10, 3, 4}, "": {9, -1, 3},
	} {
		for i, client := range []planner.Client{planner.Java, planner.Librdkafka, planner.Sarama} {
			producer, err := routing.ByClient(topic(12), client)
			if err != nil {
				t.Fatal(err)
			}
			if got, ok := producer.Place([]byte(key)); ok != (want[i] >= 0) || ok && got != want[i] {
				t.Errorf("%s puts %q on %d (%t), want %d", client, key, got, ok, want[i])
			}
		}
	}
}

func TestPickSpreadsSimilarKeysEvenly(t *testing.T) {
	const keys = 70_000
	partitions, counts := []int{0, 1, 2, 6, 7, 8, 40}, map[int]float64{}
	for key := range keys {
		counts[routing.Pick([]byte("user-"+strconv.Itoa(key)), partitions)]++
	}
	for _, p := range partitions {
		if math.Abs(counts[p]-keys/7) > 400 { // four standard deviations
			t.Errorf("partition %d got %v of %d keys", p, counts[p], keys)
		}
	}
}

func TestEvolve(t *testing.T) {
	old := stored(nil, topic(6, 3, 2, 1))
	for want, next := range map[string]*planner.Topic{
		"[[0 1 2] [3 4] [5]]":               topic(6, 30, 20, 10),
		"[[0 1 2 6 7 8] [3 4 9 10] [5 11]]": topic(12, 3, 2, 1),
		"[[0 1 2 6] [3 4] [5]]":             listing(topic(7, 3, 2, 1), []int{0, 1, 2}, []int{3, 4}, []int{5}),
		"[[0 1] [3 4] [2 5]]":               topic(6, 1, 1, 1),
		"[[0 1 2] [3 4] [5] [6]]":           topic(7, 3, 2, 1, 1),
		"[[0 1 2 5] [3 4]]":                 topic(6, 3, 2),
		"[[0] [1] [2]]":                     topic(3, 3, 2, 1),
		"[[0 1 2 5] [3] [4]]":               listing(topic(6, 3, 2, 1), []int{0, 1, 2, 5}),
	} {
		var got [][]int
		for _, route := range routing.Evolve(old, next) {
			got = append(got, route.Partitions)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%v: got %v, want %s", next, got, want)
		}
	}
}

func randomTopic(random *rand.Rand) *planner.Topic {
	weights := make([]float64, 1+random.IntN(4))
	for i := range weights {
		weights[i] = float64(1 + random.IntN(3))
	}
	t := topic(len(weights)+random.IntN(12), weights...)
	for i, number := range random.Perm(t.Partitions)[:len(weights)] {
		if random.IntN(4) == 0 {
			t.Routes[i].Partitions = []int{number}
		}
	}
	return t
}

func TestEvolveKeepsItsPromises(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		old, edit := stored(nil, randomTopic(random)), randomTopic(random)
		next := stored(old, edit)
		empty := slices.ContainsFunc(next.Routes, func(route planner.Route) bool { return len(route.Partitions) == 0 })
		if err := next.Validate(); err != nil || empty || planner.Unrouted(next.Routes, next.Partitions) != nil {
			t.Fatalf("%v after %v is no full mapping: %v, %v", edit, old, next, err)
		}
		if again := stored(next, edit); !reflect.DeepEqual(again, next) {
			t.Fatalf("storing %v twice changed %v to %v", edit, next, again)
		}
		slices.Reverse(edit.Routes)
		reversed := routing.Evolve(old, edit)
		if slices.Reverse(reversed); !reflect.DeepEqual(reversed, next.Routes) {
			t.Fatalf("the order of %v matters after %v", edit, old)
		}
		slices.Reverse(edit.Routes)
		edit.Partitions += 1 + random.IntN(8)
		for i, route := range routing.Evolve(next, edit) {
			if !slices.Equal(route.Partitions[:len(next.Routes[i].Partitions)], next.Routes[i].Partitions) {
				t.Fatalf("growing %v took partitions from %v", next, route)
			}
		}
	}
}

func TestKeysMovedAgreesWithCounting(t *testing.T) {
	place := func(topic *planner.Topic, route string) func([]byte) (int, bool) {
		producer, err := routing.ByRoute(topic, route)
		if len(topic.Routes) == 0 {
			producer, err = routing.ByClient(topic, planner.Java)
		}
		if err != nil {
			t.Fatal(err)
		}
		return producer.Place
	}
	for _, c := range [][2]*planner.Topic{
		{topic(6), topic(6)}, {topic(6), topic(12)}, {topic(12), topic(16)}, {topic(6), topic(7)},
		{topic(6), topic(8, 3, 2, 1)}, {topic(6, 3, 2, 1), topic(4)},
		{topic(6, 3, 2, 1), topic(6, 3, 2, 1)}, {topic(6, 3, 2, 1), topic(7, 3, 2, 1)}, {topic(6, 3, 2, 1), topic(9, 1, 1, 4)},
	} {
		const keys = 6000
		moved := 0.0
		for _, route := range []string{"a", "a", "a", "b", "b", "c"} {
			before, after := place(c[0], route), place(stored(c[0], c[1]), route)
			for key := range keys {
				was, _ := before([]byte(strconv.Itoa(key)))
				if now, _ := after([]byte(strconv.Itoa(key))); now != was {
					moved += 1.0 / (6 * keys)
				}
			}
		}
		if got := routing.KeysMoved(c[0], c[1]); math.Abs(got-moved) > 0.02 || (got == 0) != (moved == 0) {
			t.Errorf("%v to %v: got %.3f, counted %.3f", c[0], c[1], got, moved)
		}
	}
}

func TestACarriedMappingMovesNoKeyWhenTheTopicGrows(t *testing.T) {
	before := stored(nil, topic(6, 3, 2, 1))
	after := *before
	after.Partitions = 12
	if findings := routing.RemapFindings([]planner.Topic{*before}, []planner.Topic{after}); findings != nil {
		t.Errorf("got %v", findings)
	}
	findings := routing.RemapFindings([]planner.Topic{*before}, []planner.Topic{*topic(12, 3, 2, 1)})
	if len(findings) != 1 || findings[0].Numbers["share"] != 0.5 {
		t.Errorf("doubling must move half of the keys: %v", findings)
	}
}

func TestShares(t *testing.T) {
	shares, unrouted := routing.Shares(topic(4, 3, 1), []float64{10, 10, 5, 50, 25})
	want := []routing.RouteShare{{Route: "a", Expected: 0.75, Measured: 0.25}, {Route: "b", Expected: 0.25, Measured: 0.5}}
	if !slices.Equal(shares, want) || unrouted != 0.25 {
		t.Errorf("got %v and %v", shares, unrouted)
	}
	for _, rates := range [][]float64{{0, 0, 0, 0}, {1, 1}} {
		if shares, _ := routing.Shares(topic(4, 3, 1), rates); shares != nil {
			t.Errorf("%v: got %v, want nothing", rates, shares)
		}
	}
}
