package predict_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"planner/planner"
	"planner/planner/predict"
	"planner/planner/predict/predicttest"
	"planner/planner/simulate"
)

func scenarioFrom(t *testing.T, document string) *planner.Scenario {
	t.Helper()
	s := new(planner.Scenario)
	if err := yaml.Unmarshal([]byte("{"+document+"}"), s); err != nil {
		t.Fatal(err)
	}
	return s
}

func outcomeOf(t *testing.T, s *planner.Scenario) (planner.Outcome, *planner.Result) {
	t.Helper()
	m, err := planner.Compile(s)
	if err != nil {
		t.Fatal(err)
	}
	o, err := predict.Assign(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	return o, m.Score(o)
}

// promised gives the certainty, and what the result promises at it.
func promised(r *planner.Result) string {
	return fmt.Sprint(r.Certainty, " ", strings.Join(predicttest.Promise(r, r.Certainty), " | "))
}

// The fixtures come from the real assignors, by way of conformance/assignors with -update.
func TestRecordedAnswers(t *testing.T) {
	for _, client := range planner.AllClients {
		lines, err := os.ReadFile("testdata/" + string(client) + ".jsonl")
		if err != nil || len(lines) == 0 {
			t.Fatal("no answers:", client, err)
		}
		for line := range bytes.Lines(lines) {
			var answer predicttest.Answer
			if err := json.Unmarshal(line, &answer); err != nil {
				t.Fatal(err)
			}
			if _, _, err := answer.Judge(t.Context()); err != nil {
				t.Errorf("%v\n%s", err, line)
			}
		}
	}
}

func TestClaims(t *testing.T) {
	const (
		twelve   = "topics: [{name: t, partitions: 12}], "
		five     = "consumers: [{id: c, replicas: 5}], "
		three    = "consumers: [{id: a}, {id: b}, {id: c}], "
		four     = "consumers: [{id: a}, {id: b}, {id: c}, {id: d}], "
		thirds   = "previous: {a: {t: [0,3,6,9]}, b: {t: [1,4,7,10]}, c: {t: [2,5,8,11]}}, "
		racked   = "consumers: [{id: a, rack: a}, {id: b, rack: b}, {id: c, rack: c}], "
		oneCopy  = "topics: [{name: t, partitions: 6, racks: [[a],[b],[c],[a],[b],[c]]}], "
		allRacks = "topics: [{name: t, partitions: 6, racks: [[a,b,c],[b,c,a],[c,a,b],[a,b,c],[b,c,a],[c,a,b]]}], "
		twoFours = "topics: [{name: t, partitions: 4}, {name: u, partitions: 4}], "
		joined   = "consumers: [{id: a}, {id: b}], previous: {a: {t: [0,1,2,3], u: [0,1,2,3]}}, "
		prefixed = "topics: [{name: t, partitions: 2}], consumers: [{id: app}, {id: app-1}], static: true, "
	)
	for name, c := range map[string]struct{ scenario, want string }{
		"random ids": {twelve + five + "strategy: range", "sets t 0-2 | t 3-5 | t 6-7 | t 8-9 | t 10-11"},
		"static ids sort as text": {twelve + "consumers: [{id: c2}, {id: c10}], static: true, strategy: range",
			"exact c2: t 6-11 | c10: t 0-5"},
		"static members come first": {twelve + "consumers: [{id: a}, {id: z, static: true}], strategy: server-range",
			"exact a: t 6-11 | z: t 0-5"},
		"but not in librdkafka": {twelve + "consumers: [{id: a}, {id: z, static: true}], strategy: range, client: librdkafka",
			"sets t 0-5 | t 6-11"},
		"modulo sorts naturally": {twelve + "consumers: [{id: c2}, {id: c10}], strategy: modulo",
			"exact c2: t 0,2,4,6,8,10 | c10: t 1,3,5,7,9,11"},
		"kafka-go rounds down": {twelve + five + "strategy: range, client: kafka-go, static: true",
			"sets t 0-1 | t 2-3 | t 4-6 | t 7-8 | t 9-11"},
		"sarama sorts partitions as text": {twelve + three + "strategy: roundrobin, client: sarama, static: true",
			"exact a: t 0,4,7,11 | b: t 1-2,5,8 | c: t 3,6,9-10"},
		"unequal subscriptions skew roundrobin": {`strategy: roundrobin, static: true,
			topics: [{name: t, partitions: 1}, {name: u, partitions: 2}, {name: v, partitions: 3}],
			consumers: [{id: a, topics: [t]}, {id: b, topics: [t, u]}, {id: c}]`, "exact a: t 0 | b: u 0 | c: u 1; v 0-2"},
		"the order decides the sets": {twoFours + "consumers: [{id: a}, {id: b, topics: [t]}], strategy: range", "counts 2 | 6"},
		"the order decides the counts": {`strategy: range, topics: [{name: t, partitions: 3}, {name: u, partitions: 1}],
			consumers: [{id: a}, {id: b, topics: [t]}]`, "estimate "},

		"one replica":               {oneCopy + racked + "strategy: range", "exact a: t 0,3 | b: t 1,4 | c: t 2,5"},
		"three replicas":            {allRacks + racked + "strategy: range", "sets t 0-1 | t 2-3 | t 4-5"},
		"the broker reads no racks": {oneCopy + racked + "strategy: server-range", "sets t 0-1 | t 2-3 | t 4-5"},
		"racks in librdkafka":       {oneCopy + racked + "strategy: range, client: librdkafka", "counts 2 | 2 | 2"},

		"sticky after a join": {twelve + four + thirds + "strategy: sticky",
			"exact a: t 0,3,6 | b: t 1,4,7 | c: t 2,5,8 | d: t 9-11"},
		"a hash map picks who keeps the spare": {"topics: [{name: t, partitions: 10}], " + four + thirds + "strategy: sticky, static: true",
			"counts 2 | 2 | 3 | 3"},
		"range sorts by instance id": {prefixed + "strategy: range", "exact app-1: t 1 | app: t 0"},
		"sticky sorts by member id":  {prefixed + "strategy: sticky", "sets t 0 | t 1"},
		"java halves each topic":     {twoFours + joined + "strategy: cooperative-sticky", "exact a: t 0-1; u 0-1 | b: t 2-3; u 2-3"},
		"librdkafka may not":         {twoFours + joined + "strategy: cooperative-sticky, client: librdkafka", "counts 4 | 4"},
		"an eager list forgets":      {twoFours + joined + "strategy: 'cooperative-sticky,range'", "sets t 0,2; u 0,2 | t 1,3; u 1,3"},
		"uniform":                    {twelve + five + "strategy: uniform, static: true", "counts 2 | 2 | 2 | 3 | 3"},
		"uniform at rest":            {twelve + three + thirds + "strategy: uniform", "exact a: t 0,3,6,9 | b: t 1,4,7,10 | c: t 2,5,8,11"},
		"no choice": {twoFours + "consumers: [{id: a, topics: [u]}, {id: b, topics: [t]}], strategy: uniform",
			"exact a: u 0-3 | b: t 0-3"},
		"a tied vote": {twelve + "static: true, consumers: [{id: a, strategy: 'range,sticky'}, {id: b, strategy: 'sticky,range'}]",
			"estimate "},
	} {
		if _, r := outcomeOf(t, scenarioFrom(t, c.scenario)); promised(r) != c.want {
			t.Errorf("%s: got %q, want %q", name, promised(r), c.want)
		}
	}
}

func TestRoundsAndPauses(t *testing.T) {
	const join = "topics: [{name: t, partitions: 4}], consumers: [{id: a}, {id: b}], previous: {a: {t: [0,1,2,3]}}, "
	const leave = "topics: [{name: t, partitions: 4}], consumers: [{id: a}, {id: b}], previous: {a: {t: [0,1]}, gone: {t: [2,3]}}, "
	for _, c := range []struct {
		scenario string
		rounds   int
		eager    bool
	}{
		{join + "strategy: cooperative-sticky", 2, false},
		{leave + "strategy: cooperative-sticky", 1, false},
		{join + "strategy: sticky", 1, true},
		{join + "strategy: [range, cooperative-sticky]", 1, true},
		{join + "strategy: [cooperative-sticky, range]", 1, true},
		{join + "strategy: [cooperative-sticky, range], client: franz-go", 2, false},
		{join + "strategy: uniform", 1, false},
		{join + "strategy: server-range", 1, false},
		{join + "strategy: modulo", 0, false},
	} {
		if o, _ := outcomeOf(t, scenarioFrom(t, c.scenario)); o.Rounds != c.rounds || o.Eager != c.eager {
			t.Errorf("%s: %d rounds, eager %t", c.scenario, o.Rounds, o.Eager)
		}
	}
}

func TestWorstLoads(t *testing.T) {
	const hot = "topics: [{name: t, partitions: 4, load: [8, 1, 4, 2]}], "
	for scenario, want := range map[string][]float64{
		hot + "consumers: [{id: a}, {id: b}], strategy: range":                                         {9, 9},
		hot + "consumers: [{id: a}, {id: b}], strategy: uniform":                                       {12, 12},
		hot + "consumers: [{id: a}, {id: b}, {id: z, static: true}], strategy: range":                  {4, 4, 9},
		hot + "consumers: [{id: a}, {id: b}], previous: {a: {t: [1,2,3]}}, strategy: uniform":          {6, 12},
		hot + "consumers: [{id: a}, {id: b}], previous: {a: {t: [1]}, b: {t: [3]}}, strategy: uniform": {9, 10},
		hot + "consumers: [{id: a}, {id: b}], strategy: range, static: true":                           nil,
	} {
		if o, _ := outcomeOf(t, scenarioFrom(t, scenario)); !slices.Equal(o.Worst, want) {
			t.Errorf("%s: got %v, want %v", scenario, o.Worst, want)
		}
	}
}

func TestCaveats(t *testing.T) {
	const group = "topics: [{name: t, partitions: 2}], consumers: [{id: a, rack: x}, {id: b, strategy: 'roundrobin,range'}], "
	for scenario, want := range map[string]string{
		group + "strategy: roundrobin":                                 "",
		group + "strategy: roundrobin, client: kafka-go, static: true": "static-ignored",
		group + "strategy: range, client: franz-go":                    "racks-ignored",
		group + "strategy: range":                                      "racks-unknown",
		group + "strategy: 'range,roundrobin', client: sarama":         "tied-vote",
	} {
		if o, _ := outcomeOf(t, scenarioFrom(t, scenario)); codesOf(o.Findings) != want {
			t.Errorf("%s: got %q, want %q", scenario, codesOf(o.Findings), want)
		}
	}
}

func TestAGroupThatNeverSettles(t *testing.T) {
	document, err := os.ReadFile("testdata/never-settles.yaml")
	s := new(planner.Scenario)
	if err != nil || yaml.Unmarshal(document, s) != nil {
		t.Fatal("no scenario:", err)
	}
	if o, _ := outcomeOf(t, s); o.Certainty != planner.Estimate || codesOf(o.Findings) != "never-settles" {
		t.Errorf("got %s, with the findings %q", o.Certainty, codesOf(o.Findings))
	}
}

func codesOf(findings []planner.Finding) string {
	var codes []string
	for _, f := range findings {
		codes = append(codes, f.Code)
	}
	return strings.Join(codes, " ")
}

func TestRangeUsesNoMoreConsumersThanTheLargestTopicHasPartitions(t *testing.T) {
	s := scenarioFrom(t, "consumers: [{id: c, replicas: 30}]")
	for i := range 8 {
		s.Topics = append(s.Topics, planner.Topic{Name: fmt.Sprint("t", i), Partitions: 10})
	}
	for strategy, want := range map[planner.Strategies]string{
		"range":      strings.Repeat("0", 20) + strings.Repeat("8", 10),
		"roundrobin": strings.Repeat("2", 10) + strings.Repeat("3", 20),
	} {
		s.Strategy = strategy
		r, err := simulate.Run(t.Context(), s)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(predicttest.Promise(r, planner.Counts), ""); got != want {
			t.Errorf("%s: the counts are %s, want %s", strategy, got, want)
		}
		if said := strings.Contains(codesOf(r.Findings), "idle-consumers"); said != (strategy == "range") {
			t.Errorf("%s: the findings are %s", strategy, codesOf(r.Findings))
		}
	}
}

func TestEvenTotalsCanHideSkewWithinATopic(t *testing.T) {
	s := scenarioFrom(t, `strategy: cooperative-sticky, consumers: [{id: old}],
		topics: [{name: a, partitions: 24}, {name: b, partitions: 24}, {name: c, partitions: 96}]`)
	_, alone := outcomeOf(t, s)
	s.Previous, s.Consumers = alone.Assignment(), append(s.Consumers, planner.Consumer{ID: "second"})
	r, err := simulate.Run(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	if promised(r) != "exact old: a 0-23; b 0-23; c 0-23 | second: c 24-95" || !strings.Contains(codesOf(r.Findings), "topic-skew") {
		t.Errorf("got %s, with the findings %s", promised(r), codesOf(r.Findings))
	}
}
