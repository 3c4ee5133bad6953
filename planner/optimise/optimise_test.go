package optimise_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"planner/planner"
	"planner/planner/optimise"
)

func ExampleAssign() {
	m, _ := planner.Compile(&planner.Scenario{
		Topics: []planner.Topic{{Name: "orders", Partitions: 5, Load: []float64{300, 300, 200, 200, 200}}},
		Group:  planner.Group{Consumers: []planner.Consumer{{ID: "a"}, {ID: "b"}}},
	})
	outcome, _ := optimise.Assign(context.Background(), m)
	result := m.Score(outcome)
	fmt.Println(result.Consumers[0].Load, result.Consumers[1].Load, result.Summary.Optimal)
	// Output: 600 600 true
}

func TestCounts(t *testing.T) {
	const four = "previous: {c-0: {t: [0,1,2]}, c-1: {t: [3,4,5]}, c-2: {t: [6,7,8]}, c-3: {t: [9,10,11]}}\n"
	for name, c := range map[string]struct {
		scenario string
		counts   []int // sorted
		moves    int
	}{
		"no traffic at all": {"topics: [{name: t, partitions: 12, rate: 0}]\nconsumers: [{id: c, replicas: 4}]", []int{3, 3, 3, 3}, 0},
		"some without traffic": {
			"topics: [{name: t, partitions: 9, load: [90,0,0,0,0,0,0,45,45]}]\nconsumers: [{id: c, replicas: 3}]", []int{3, 3, 3}, 0},
		"equal balance, even counts": {
			"topics: [{name: t, partitions: 8, load: [3,3,2,2,2,2,1,1]}]\nconsumers: [{id: c, replicas: 2}]", []int{4, 4}, 0},
		"a newcomer that cannot lower the peak": {
			four + "topics: [{name: t, partitions: 12}]\nconsumers: [{id: c, replicas: 5}]", []int{2, 2, 2, 3, 3}, 2},
		"the same with traffic": {
			four + "topics: [{name: t, partitions: 12, rate: 60}]\nconsumers: [{id: c, replicas: 5}]", []int{2, 2, 2, 3, 3}, 2},
		"the same with none": {
			four + "topics: [{name: t, partitions: 12, rate: 0}]\nconsumers: [{id: c, replicas: 5}]", []int{2, 2, 2, 3, 3}, 2},
		"the same with one move": {
			four + "max_moves: 1\ntopics: [{name: t, partitions: 12}]\nconsumers: [{id: c, replicas: 5}]", []int{1, 2, 3, 3, 3}, 1},
		"a newcomer that would only leave another idle": {
			"previous: {c-1: {t: [0]}, c-2: {t: [1]}}\ntopics: [{name: t, partitions: 2}]\nconsumers: [{id: c, replicas: 3}]", []int{0, 1, 1}, 0},
		"departures are not capped": {
			four + "max_moves: 0\ntopics: [{name: t, partitions: 12}]\nconsumers: [{id: c, replicas: 3}]", []int{4, 4, 4}, 3},
	} {
		p := plan(t, parse(t, c.scenario))
		if got := slices.Sorted(slices.Values(p.counts())); !slices.Equal(got, c.counts) || p.Summary.Moves != c.moves {
			t.Errorf("%s: want counts %v and %d moves%v", name, c.counts, c.moves, p)
		}
	}
}

func TestEachTopicIsSpread(t *testing.T) {
	for _, rate := range []string{"", ", rate: 0", ", rate: 240"} {
		for before := range 4 {
			topics := fmt.Sprintf("topics: [{name: a, partitions: 24%s}, {name: b, partitions: 24%[1]s}, {name: c, partitions: 24%[1]s}]\n", rate)
			s := parse(t, topics+"consumers: [{id: c, replicas: 4}]\ntolerance: 0")
			if before > 0 {
				s.Previous = plan(t, parse(t, fmt.Sprintf("%sconsumers: [{id: c, replicas: %d}]", topics, before))).Result.Assignment()
			}
			p := plan(t, s)
			held := map[string]int{}
			for _, share := range p.Consumers {
				for partition := range share.Partitions.All() {
					held[share.ID+" "+partition.Topic]++
				}
			}
			for key, n := range held {
				if n != 6 {
					t.Fatalf("%s has %d, after %d consumers%v", key, n, before, p)
				}
			}
		}
	}
}

// evenGroup returns a group of equal consumers with 20 partitions of uneven load for each.
func evenGroup(t *testing.T, consumers int) *planner.Scenario {
	s := parse(t, fmt.Sprintf("{consumers: [{id: c, replicas: %d}], topics: [{name: t, partitions: %d}]}", consumers, 20*consumers))
	r := rand.New(rand.NewPCG(2, 2))
	for range 20 * consumers {
		s.Topics[0].Load = append(s.Topics[0].Load, fractional(r))
	}
	return s
}

func TestANewcomerGetsItsShareThoughTheToleranceIsMet(t *testing.T) {
	s := evenGroup(t, 40)
	s.Previous = plan(t, s).Result.Assignment()
	*s.Consumers[0].Replicas++
	p := plan(t, s)
	if share := p.Consumers[40].Load / (p.Summary.TotalLoad / 41); share < 0.95 || p.Summary.Moves > 20 || p.outcome.Rounds != 2 {
		t.Errorf("it has %v of its share after %d moves in %d rounds", share, p.Summary.Moves, p.outcome.Rounds)
	}
}

func TestOthersAreBalancedBelowHotPartitions(t *testing.T) {
	for _, hot := range []float64{1e4, 1e12} {
		s := evenGroup(t, 10)
		s.Topics[0].Load[0], s.Topics[0].Load[1] = hot, hot/2
		others := func(p planned) float64 {
			shares := measure(p.Model, p.outcome.Owners).shares[2:]
			mean := 0.0
			for _, share := range shares {
				mean += share / float64(len(shares))
			}
			return shares[0] / mean
		}
		if p := plan(t, s); !p.Summary.Optimal || others(p) > 1.0001 {
			t.Errorf("fresh, below %v, the others have an imbalance of %v", hot, others(p))
		}
		addPrevious(t, rand.New(rand.NewPCG(3, 3)), s)
		if p := plan(t, s); p.Summary.Imbalance > 1.05*p.Summary.LowerBound || others(p) > 1.0501 {
			t.Errorf("replanned, below %v, the others have an imbalance of %v", hot, others(p))
		}
	}
}

func TestExtremeNumbers(t *testing.T) {
	loads := []float64{0, 5e-324, 1e-300, 1e-9, 1, 3, 1e18, 1e299}
	weights := []float64{planner.MinWeight, 1e-9, 1, 2, 1e15, planner.MaxWeight}
	seeded(t, 500, func(r *rand.Rand) {
		s := shape{2, 3, 3, func(r *rand.Rand) float64 { return loads[r.IntN(len(loads))] }, true}.scenario(r)
		for _, c := range s.Consumers {
			*c.Weight = weights[r.IntN(len(weights))]
		}
		if r.IntN(2) == 0 {
			addPrevious(t, r, s)
		}
		p := plan(t, s)
		best := least(everyAssignment(p.Model), nil, imbalance)
		if got := p.Summary.Imbalance; math.IsNaN(got) || p.outcome.LowerBound > best*(1+1e-12) {
			t.Errorf("the optimum is %v%v", best, p)
		}
	})
}

func TestClashingRulesAreExplained(t *testing.T) {
	const topics = "topics: [{name: a, partitions: 2}, {name: b, partitions: 2}]\ncopartition: [[a, b]]\nconsumers: "
	for consumers, want := range map[string][]string{
		"[{id: x, topics: [a]}, {id: y, topics: [b]}]":             {"a-0 and b-0", "no consumer subscribes", "subscribe one"},
		"[{id: x, pins: {a: [1]}}, {id: y, pins: {b: [1]}}]":       {"a-1 and b-1", `"x"`, `"y"`, "pin both"},
		"[{id: x, topics: [a], pins: {a: [1]}}, {id: y}, {id: z}]": {"a-1 and b-1", `does not subscribe to "b"`, "drop the pin"},
	} {
		m, err := planner.Compile(parse(t, topics+consumers))
		if err != nil {
			t.Fatal(err)
		}
		_, err = optimise.Assign(t.Context(), m)
		bad, _ := errors.AsType[planner.Invalid](err)
		missing := func(words string) bool { return !strings.Contains(bad[0].Message, words) }
		if len(bad) != 1 || bad[0].Path != "copartition" || slices.ContainsFunc(want, missing) {
			t.Errorf("%s: got %v, want %q", consumers, err, want)
		}
	}
}

func TestBadLoadsAreRefusedByField(t *testing.T) {
	for _, load := range []float64{-1, math.NaN(), math.Inf(1)} {
		s := evenGroup(t, 2)
		s.Topics[0].Load[3] = load
		if _, err := planner.Compile(s); err == nil || !strings.HasPrefix(err.Error(), "topics[0].load[3]") {
			t.Errorf("%v gives %v", load, err)
		}
	}
}

func TestRoutesNarrowTheChoice(t *testing.T) {
	p := plan(t, parse(t, `
topics:
  - name: t
    partitions: 4
    load: [9, 9, 1, 1]
    routes: [{name: gold, weight: 1, partitions: [0, 1]}, {name: rest, weight: 1, partitions: [2, 3]}]
consumers: [{id: a, routes: [gold]}, {id: b}]`))
	if !slices.Equal(p.outcome.Owners, []int32{0, 0, 1, 1}) || !p.Summary.Optimal {
		t.Errorf("a must have the gold partitions%v", p)
	}
}
