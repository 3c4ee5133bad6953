package simulate_test

import (
	"slices"
	"strings"
	"testing"

	"planner/planner"
	"planner/planner/simulate"
)

func compare(t *testing.T, text string) (*simulate.Comparison, map[planner.Strategy]simulate.Contender) {
	t.Helper()
	c, err := simulate.Compare(t.Context(), scenario(t, text))
	if err != nil {
		t.Fatal(err)
	}
	if len(c.Strategies)+len(c.Unavailable) != len(planner.AllStrategies) {
		t.Fatalf("some strategy is missing: %+v", c)
	}
	byName := map[planner.Strategy]simulate.Contender{}
	for _, contender := range c.Strategies {
		byName[contender.Strategy] = contender
	}
	return c, byName
}

func TestCompareJudgesByTheBadCase(t *testing.T) {
	// Uniform may pair the two heavy partitions, whatever its sample shows.
	c, of := compare(t, "topics: [{name: a, partitions: 4, load: [10, 1, 1, 10]}]\nconsumers: [{id: w, replicas: 2}]\nstrategy: uniform")
	uniform, last := of[planner.Uniform], c.Strategies[len(c.Strategies)-1]
	if uniform.BadCase != 20.0/11 || !uniform.Current || last.BadCase != uniform.BadCase {
		t.Errorf("uniform: %+v", uniform)
	}
	if best := c.Strategies[0]; best.Strategy != planner.Weighted || best.BadCase != 1 || best.Current {
		t.Errorf("best: %+v", best)
	}
}

func TestCompareCountsTheEvents(t *testing.T) {
	c, of := compare(t, three+"events: [{join: {id: x}}, {leave: x}]")
	if got := *of[planner.CooperativeSticky].Disruption; got.Rounds != 3 || got.Pauses != 6 {
		t.Errorf("cooperative-sticky: %+v", got)
	}
	place := func(s planner.Strategy) int {
		return slices.IndexFunc(c.Strategies, func(c simulate.Contender) bool { return c.Strategy == s })
	}
	if place(planner.CooperativeSticky) > place(planner.Sticky) || place(planner.Sticky) > place(planner.Range) || place(planner.Flink) >= 0 {
		t.Errorf("the order is %+v", c.Strategies)
	}
}

func TestCompareRanksBrokenRulesLast(t *testing.T) {
	c, of := compare(t, "topics: [{name: a, partitions: 4}]\nconsumers: [{id: x, pins: {a: [0, 1, 2]}}, {id: y}]\nstatic: true")
	if c.Strategies[0].Strategy != planner.Weighted || !of[planner.Range].BreaksRules || of[planner.Range].BadCase != 1 {
		t.Errorf("%+v", c.Strategies)
	}
}

func TestEveryStrategyOfEveryClientHasItsOwnConfig(t *testing.T) {
	for _, client := range planner.AllClients {
		c, of := compare(t, three+"client: "+string(client))
		configs := map[string]bool{}
		for _, strategy := range planner.AllStrategies {
			contender, ran := of[strategy]
			if ran != client.Has(strategy) || ran && configs[contender.Config] {
				t.Errorf("%s, %s: config %q; unavailable: %v", client, strategy, contender.Config, c.Unavailable)
			}
			configs[contender.Config] = true
		}
	}
}

func TestJavaConfigsNameTheirStrategy(t *testing.T) {
	_, of := compare(t, three)
	for strategy, contender := range of {
		class, ok := strings.CutPrefix(contender.Config, "partition.assignment.strategy=")
		if ok && planner.Strategies(class).List()[0] != strategy {
			t.Errorf("%s: %s", strategy, contender.Config)
		}
	}
}

func TestCompareSetsAFlinkJobAgainstConsumers(t *testing.T) {
	_, of := compare(t, "topics: [{name: orders, partitions: 4}, {name: payments, partitions: 4}]\nparallelism: 8")
	if of[planner.Flink].BadCase != 2 || !of[planner.Flink].Current || of[planner.RoundRobin].BadCase != 1 {
		t.Errorf("%+v", of)
	}
}
