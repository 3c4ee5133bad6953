package simulate_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"planner/planner"
	"planner/planner/document"
	"planner/planner/simulate"
)

const (
	twelve = "topics: [{name: orders, partitions: 12, rate: 120}]\n"
	three  = twelve + "consumers: [{id: w, replicas: 3}]\n"
	job    = "topics: [{name: test-topic, partitions: 12}]\nparallelism: 3\n"
)

func scenario(t *testing.T, text string) *planner.Scenario {
	t.Helper()
	var s planner.Scenario
	if err := document.DecodeYAML([]byte(text), &s); err != nil {
		t.Fatal(err)
	}
	return &s
}

func run(t *testing.T, text string) *planner.Result {
	t.Helper()
	r, err := simulate.Run(t.Context(), scenario(t, text))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestWhatAnEventCosts(t *testing.T) {
	type cost struct{ moves, handovers, paused, pauses, rounds int }
	for _, c := range []struct {
		name, scenario string
		want           cost
	}{
		// 0-3 4-7 8-11 becomes 0-2 3-5 6-8 9-11.
		{"range join", three + "strategy: range\nstatic: true\nevents: [{join: {id: x}}]", cost{6, 6, 12, 12, 1}},
		{"server-range pauses only what moves", three + "strategy: server-range\nstatic: true\nevents: [{join: {id: x}}]", cost{6, 6, 6, 6, 1}},
		{"sticky join", three + "strategy: sticky\nevents: [{join: {id: x}}]", cost{3, 3, 12, 12, 1}},
		{"cooperative join", three + "strategy: cooperative-sticky\nevents: [{join: {id: x}}]", cost{3, 3, 3, 3, 2}},
		{"cooperative leave", three + "strategy: cooperative-sticky\nevents: [{leave: w-1}]", cost{4, 4, 4, 4, 1}},
		{"weighted join", three + "events: [{join: {id: x}}]", cost{3, 3, 3, 3, 2}},
		{"weighted restart", three + "events: [{restart: w-0}]", cost{0, 8, 4, 8, 3}},
		{"modulo join", three + "strategy: modulo\nevents: [{join: {id: x}}]", cost{9, 9, 12, 12, 0}},
		{"scale up", three + "strategy: uniform\nevents: [{scale: {consumer: w, replicas: 6}}]", cost{6, 6, 6, 6, 1}},
		{"scale to the same size", three + "strategy: range\nevents: [{scale: {consumer: w, replicas: 3}}]", cost{}},
		{"static restart", three + "strategy: range\nstatic: true\nevents: [{restart: w-1}]", cost{0, 0, 4, 4, 0}},
		{"static rolling restart", three + "strategy: range\nstatic: true\nevents: [{rolling_restart: true}]", cost{0, 0, 12, 12, 0}},
		{"the only member restarts", twelve + "consumers: [{id: a}]\nstrategy: sticky\nevents: [{restart: a}]", cost{0, 0, 12, 12, 1}},
		{"growth under cooperative-sticky", three + "strategy: cooperative-sticky\nevents: [{grow: {name: orders, partitions: 15}}]",
			cost{0, 0, 0, 0, 1}},
		{"flink discovery", job + "events: [{grow: {name: test-topic, partitions: 13}}]", cost{}},
		{"flink restart", job + "events: [{restart: '1'}]", cost{0, 0, 12, 12, 0}},
		// {0,3,6,9} {1,4,7,10} {2,5,8,11} becomes {0,6,9} {3,7,10} {1,4} {8,11} {2,5}.
		{"flink rescale", job + "events: [{parallelism: 5}]", cost{7, 7, 12, 12, 0}},
		{"a topic is dropped", "topics: [{name: a, partitions: 2}, {name: b, partitions: 4}]\nconsumers: [{id: w, replicas: 2}]\n" +
			"strategy: uniform\nprevious: {w-0: {a: [0], b: [0, 1]}, w-1: {a: [1], b: [2, 3]}}\nevents: [{subscribe: {topics: [a]}}]",
			cost{0, 0, 4, 4, 1}},
	} {
		t.Run(c.name, func(t *testing.T) {
			step := run(t, c.scenario).Steps[0]
			d := step.Disruption
			got := cost{step.Summary.Moves, d.Handovers, step.Paused.Len(), d.Pauses, d.Rounds}
			if got != c.want || step.Moved.Len() != got.moves {
				t.Errorf("got %+v with %s moved, want %+v", got, step.Moved, c.want)
			}
			if strings.HasPrefix(c.scenario, twelve) && (d.PausedLoad != float64(10*d.Pauses) || d.HandoverLoad != float64(10*d.Handovers)) {
				t.Errorf("at 10 messages/s a partition, the loads are %+v", d)
			}
		})
	}
}

func TestRollingRestartRebalancesForEachStopAndStart(t *testing.T) {
	eager := run(t, three+"strategy: range\nevents: [{rolling_restart: true}]").Steps[0].Disruption
	if eager.Rounds != 6 || eager.Pauses != 6*12 || !eager.Sampled {
		t.Errorf("range: %+v", eager)
	}
	// Each member gives 4 away in one round, and gets 4 in two.
	gentle := run(t, three+"strategy: cooperative-sticky\nevents: [{rolling_restart: true}]").Steps[0].Disruption
	if gentle.Rounds != 9 || gentle.Pauses != 24 || gentle.Handovers != 24 {
		t.Errorf("cooperative-sticky: %+v", gentle)
	}
}

func TestStepsClaimNoMoreThanTheirHistory(t *testing.T) {
	const grow = "{grow: {name: test-topic, partitions: 15}}"
	for text, want := range map[string]string{
		three + "strategy: sticky\nevents: [{leave: w-0}, {leave: w-1}]":                   "counts/0 exact/0",
		three + "strategy: range\nstatic: true\nevents: [{leave: w-0}]":                    "exact/0",
		job + "events: [{parallelism: 4}, " + grow + ", {restart: '0'}, {parallelism: 3}]": "counts/2 counts/2 counts/2 counts/0",
		job + "events: [{parallelism: 5}, " + grow + "]":                                   "exact/0 exact/0",
		job + "source: FlinkKafkaConsumer\nevents: [{parallelism: 4}, {parallelism: 3}]":   "exact/0 exact/0",
		job + "previous: {'0': {gone: [0]}}\nevents: [{parallelism: 4}]":                   "estimate/0",
	} {
		var got []string
		for _, step := range run(t, text).Steps {
			got = append(got, fmt.Sprintf("%s/%d", step.Certainty, len(step.Candidates)))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("certainty/open partitions: got %v, want %s, for\n%s", got, want, text)
		}
	}
}

func TestKafkaSourceKeepsReadingADroppedTopic(t *testing.T) {
	const text = "topics: [{name: a, partitions: 2}, {name: b, partitions: 3}]\nparallelism: 2\nevents: [{subscribe: {topics: [a]}}]\n"
	if step := run(t, text).Steps[0]; step.Summary.Partitions != 5 || !strings.Contains(fmt.Sprint(step.Findings), "flink-dropped-topic") {
		t.Errorf("KafkaSource: %+v", step)
	}
	if step := run(t, text+"source: FlinkKafkaConsumer").Steps[0]; step.Summary.Partitions != 2 {
		t.Errorf("the legacy consumer: %+v", step)
	}
}

func TestGrowthKeepsTheTotalTraffic(t *testing.T) {
	step := run(t, "topics: [{name: a, partitions: 2, load: [90, 10]}]\nconsumers: [{id: w, replicas: 2}]\n"+
		"events: [{grow: {name: a, partitions: 4}}]").Steps[0]
	if step.Summary.TotalLoad != 100 || !strings.Contains(fmt.Sprint(step.Findings), "load-spread-evenly") {
		t.Errorf("%+v", step)
	}
}

func TestEventsLeaveTheScenarioAlone(t *testing.T) {
	s := scenario(t, three+"strategy: sticky\nevents: [{join: {id: x, strategy: sticky}}, {subscribe: {consumer: w, topics: [orders]}}, "+
		"{grow: {name: orders, partitions: 20}}, {leave: w-0}, {scale: {consumer: w, replicas: 4}}, {rolling_restart: true}]")
	before, _ := document.JSON(s)
	r, err := simulate.Run(t.Context(), s)
	if err != nil || len(r.Steps[5].Consumers) != 5 || len(r.Consumers) != 3 {
		t.Fatal(r, err)
	}
	if _, err := simulate.Compare(t.Context(), s); err != nil {
		t.Fatal(err)
	}
	if after, _ := document.JSON(s); string(before) != string(after) {
		t.Errorf("the scenario became %s", after)
	}
}

func TestBadEventsAreNamed(t *testing.T) {
	const large = "topics: [{name: a, partitions: 1000000}]\nconsumers: [{id: w, replicas: 100}]\nstrategy: range\n"
	for text, want := range map[string]string{
		three + "events: [{}]":                                       "events[0]: must have exactly one of join",
		three + "events: [{leave: w-0, restart: w-1}]":               "events[0]: must have exactly one",
		three + "events: [{leave: w-0}, {restart: w-0}]":             `events[1].restart: the group has no member "w-0"`,
		three + "events: [{leave: w}]":                               "name one, such as w-0",
		three + "events: [{leave: w-0}, {leave: w-1}, {leave: w-2}]": `events[2].leave: "w-2" is the last member`,
		three + "events: [{join: {id: w-1}}]":                        `events[0].join: id: two consumers are named "w-1"`,
		three + "events: [{join: {id: x, replicas: 2000000000}}]":    "events[0].join: replicas: must be from 1",
		three + "events: [{join: {id: x, topics: [nope]}}]":          `events[0].join: topics[0]: "nope" is not one`,
		three + "events: [{scale: {consumer: x, replicas: 1}}]":      `no consumer "x" with replicas`,
		three + "events: [{scale: {consumer: w, replicas: 0}}]":      "events[0].scale: consumers: at least one",

		job + "settings: {partition.discovery.interval.ms: -1}\nevents: [{grow: {name: test-topic, partitions: 13}}]": "switches discovery off",

		three + "events: [{grow: {name: orders, partitions: 12}}]":       "a topic cannot shrink",
		three + "events: [{grow: {name: orders, partitions: 9999999}}]":  "events[0].grow: partitions: must be from 1",
		three + "events: [{subscribe: {topics: [nope]}}]":                `events[0].subscribe: there is no topic "nope"`,
		three + "events: [{parallelism: 2}]":                             "is for the flink strategy",
		job + "events: [{parallelism: 0}]":                               "events[0].parallelism: must be from 1",
		job + "events: [{leave: '0'}]":                                   "a Flink job changes its parallelism",
		large + "events: [{rolling_restart: true}]":                      "takes the rebalances past",
		large + "events: [" + strings.Repeat("{restart: w-0},", 5) + "]": "events[4].restart: takes the steps past",
		job + "events: [" + strings.Repeat("{restart: '0'},", 101) + "]": "the limit is 100",
	} {
		_, err := simulate.Run(t.Context(), scenario(t, text))
		if !errors.As(err, new(planner.Invalid)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEventsObeyTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := simulate.Run(ctx, scenario(t, job+"events: [{parallelism: 4}]")); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
