package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"planner/planner"
	"planner/planner/check"
	"planner/planner/document"
	"planner/planner/simulate"
)

// expect holds findings against a list of "severity code: part of the message or fix" and "no code".
// Every warning and error must be listed.
func expect(t *testing.T, findings []planner.Finding, wants ...string) {
	t.Helper()
	line := func(f planner.Finding) string {
		return fmt.Sprintf("%s %s: %s; %s", f.Severity, f.Code, f.Message, f.Fix)
	}
	matches := func(f planner.Finding, want string) bool {
		head, part, _ := strings.Cut(want, ": ")
		return strings.HasPrefix(line(f), head+":") && strings.Contains(line(f), part)
	}
	for _, want := range wants {
		code, absent := strings.CutPrefix(want, "no ")
		if found := slices.ContainsFunc(findings, func(f planner.Finding) bool { return matches(f, want) || f.Code == code }); found == absent {
			t.Errorf("want %q", want)
		}
	}
	for i, f := range findings {
		t.Log(line(f))
		if f.Severity != planner.Info && !slices.ContainsFunc(wants, func(want string) bool { return matches(f, want) }) {
			t.Errorf("unexpected %s", line(f))
		}
		if i > 0 && f.Severity.Rank() > findings[i-1].Severity.Rank() {
			t.Errorf("%s comes after a milder finding", f.Code)
		}
	}
}

func decode[T any](t testing.TB, fields string) *T {
	t.Helper()
	var value T
	if err := document.Decode([]byte("{"+fields+"}"), &value); err != nil {
		t.Fatal(err)
	}
	return &value
}

// topics writes a scenario's topics a, b, c and so on.
func topics(sizes ...int) string {
	var list []string
	for i, size := range sizes {
		list = append(list, fmt.Sprintf("{name: %c, partitions: %d}", 'a'+i, size))
	}
	return "topics: [" + strings.Join(list, ", ") + "], "
}

func loaded(loads string) string {
	return fmt.Sprintf("topics: [{name: a, partitions: %d, load: [%s]}], ", strings.Count(loads, ",")+1, loads)
}

func group(strategy string, consumers int) string {
	return fmt.Sprintf("strategy: %s, consumers: [{id: c, replicas: %d}]", strategy, consumers)
}

func upTo(n int) string {
	numbers := make([]string, n)
	for i := range numbers {
		numbers[i] = fmt.Sprint(i)
	}
	return "[" + strings.Join(numbers, ", ") + "]"
}

type scenarioCase struct {
	name, scenario string
	want           []string
}

func runScenarios(t *testing.T, cases []scenarioCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			result, err := simulate.Run(t.Context(), decode[planner.Scenario](t, c.scenario))
			if err != nil {
				t.Fatal(err)
			}
			expect(t, result.Findings, c.want...)
		})
	}
}

func TestHealthyGroupsGetNoWarning(t *testing.T) {
	for _, strategy := range []string{"range", "roundrobin", "sticky", "cooperative-sticky", "uniform", "server-range", "weighted", "modulo"} {
		runScenarios(t, []scenarioCase{
			{strategy + " one topic", topics(12) + group(strategy, 5), nil},
			{strategy + " no spares", topics(3) + group(strategy, 3), []string{"info few-spare-partitions: at least 4 partitions"}},
			{strategy + " just enough spares", topics(6) + group(strategy, 5), []string{"no few-spare-partitions"}},
			{strategy + " a control topic", topics(12, 1) + group(strategy, 3), []string{"info single-partition-topic: b has one"}},
			{strategy + " noisy load", loaded("110, 95, 102, 90, 99, 104") + group(strategy, 3), []string{"no hot-partition"}},
			{strategy + " no traffic", loaded("0, 0, 0, 0") + group(strategy, 2), nil},
			{strategy + " two large partitions", loaded("55, 45") + group(strategy, 1), []string{"no hot-partition"}},
		})
	}
}

func TestCounts(t *testing.T) {
	eight := topics(10, 10, 10, 10, 10, 10, 10, 10)
	runScenarios(t, []scenarioCase{
		{"range is held to the largest topic", eight + group("range", 30), []string{
			"warning idle-consumers: 20 of 30 consumers are idle: range can use no more consumers than the largest topic has partitions (10)",
			"warning range-skew: gets 8 of their partitions; an even split gives 3", "info eager-rebalance",
		}},
		{"roundrobin is not", eight + group("roundrobin", 30), []string{"no idle-consumers", "no range-skew"}},
		{"static members are named", topics(2) + group("range", 4) + ", static: true", []string{"warning idle-consumers: (c-2 and c-3)"}},
		{"one partition", topics(1) + group("range", 3), []string{"warning idle-consumers: only 1 partition", "warning single-partition-topic"}},
		{"mild range skew", topics(10, 10) + group("range", 3), []string{"info range-skew: gets 8"}},
		{"a stricter threshold", topics(10, 10) + group("range", 3) + ", thresholds: {imbalance: 1.1}", []string{"warning range-skew"}},
		{"cooperative", topics(6) + group("cooperative-sticky", 2), []string{"no eager-rebalance"}},
		{"a join needs range", topics(6, 6) + group("range", 2) + ", copartition: [[a, b]]", []string{"no eager-rebalance", "no rule-broken"}},
		{"unread", topics(2, 2) + "consumers: [{id: x, topics: [a]}]", []string{"warning unread-topics: subscribes to b"}},
		{
			"even totals hide a skewed topic",
			topics(24, 24, 96) + group("cooperative-sticky", 2) + fmt.Sprintf(", previous: {c-0: {a: %s, b: %[1]s, c: %s}}", upTo(24), upTo(96)),
			[]string{"warning topic-skew: gets 24 of the 24 partitions of a; an even split gives 12"},
		},
		{"a fresh sticky group is even", topics(24, 24, 96) + group("cooperative-sticky", 2), []string{"no topic-skew"}},
		{"uniform promises only totals", topics(4, 4, 4) + group("uniform", 3), []string{"info topic-skew: may get up to 4 of the 4"}},
	})
}

func TestLoad(t *testing.T) {
	sized := func(strategy, capacities string) string {
		a, b, _ := strings.Cut(capacities, " ")
		return fmt.Sprintf("strategy: %s, consumers: [{id: x, capacity: %s}, {id: y, capacity: %s}]", strategy, a, b)
	}
	runScenarios(t, []scenarioCase{
		{"a third of the traffic and more", loaded("40, 12, 12, 12, 12, 12") + group("weighted", 2), []string{
			"warning hot-partition: a-0 carries 40% of its topic's traffic, 2.4 times",
		}},
		{"under a third, yet it sets the peak", loaded("25"+strings.Repeat(", 5", 15)) + group("roundrobin", 8), []string{
			"warning hot-partition: at least 2 times the share", "no uneven-load",
		}},
		{
			"pinned to a slower consumer",
			loaded("900, 120, 80, 300, 40, 60") + "consumers: [{id: big, weight: 3}, {id: mid, weight: 2, pins: {a: [0]}}]",
			[]string{"warning hot-partition: 1.5 times the share of mid"},
		},
		{"equal partitions are not hot", loaded("5, 5") + group("range", 4), []string{"no hot-partition", "warning idle-consumers"}},
		{"range stacks the busy half", loaded("9, 9, 9, 1, 1, 1") + group("range", 2), []string{"info uneven-load: carries 1.8 times"}},
		{"a named consumer", loaded("30, 30, 30, 30") + sized("range", "100 50") + ", static: true", []string{
			"error over-capacity: y gets 120%",
		}},
		{"either consumer", loaded("40, 40, 40, 10") + sized("range", "100 60"), []string{"warning over-capacity: may get up to 133%"}},
		{"any consumer", loaded("30, 30, 30") + sized("uniform", "50 50"), []string{"error over-capacity: at least 120%"}},
		{"exactly full", loaded("25, 25, 25, 25") + sized("range", "50 50"), []string{"no over-capacity"}},
		{"a margin", loaded("25, 25, 25, 25") + sized("weighted", "55 55") + ", thresholds: {utilisation: 0.8}", []string{
			"warning over-capacity: 90.9%",
		}},
	})
}

func TestRulesThatOnlyWeightedObeys(t *testing.T) {
	pinned := func(strategy string, partition int) string {
		return topics(4) + fmt.Sprintf("strategy: %s, consumers: [{id: x, pins: {a: [%d]}}, {id: y}]", strategy, partition)
	}
	crossed := topics(4) + group("range", 2) + ", static: true, previous: {c-0: {a: [2, 3]}, c-1: {a: [0, 1]}}, max_moves: "
	runScenarios(t, []scenarioCase{
		{"pin broken", pinned("range", 3) + ", static: true", []string{"warning rule-broken: breaks pins: it puts a-3"}},
		{"pin kept", pinned("range", 0) + ", static: true", nil},
		{"pin left to chance", pinned("range", 0), []string{"warning rule-broken: may break"}},
		{"pin obeyed", pinned("weighted", 3), nil},
		{"copartition", topics(3, 3) + group("roundrobin", 2) + ", copartition: [[a, b]]", []string{
			"warning rule-broken: breaks copartition: it puts b-0, b-1 and b-2",
		}},
		{"too many moves", crossed + "3", []string{"warning rule-broken: moves 4 partitions"}},
		{"few enough moves", crossed + "4", nil},
		{"forced moves are free", topics(4) + group("range", 2) + ", static: true, previous: {gone: {a: [0, 1, 2, 3]}}, max_moves: 0", nil},
		{
			"routes",
			"topics: [{name: a, partitions: 4, routes: [{name: p, weight: 1, partitions: [0, 1]}, {name: q, weight: 1, partitions: [2, 3]}]}], " +
				"strategy: roundrobin, static: true, consumers: [{id: x, routes: [p]}, {id: y, routes: [q]}]",
			[]string{"warning rule-broken: breaks routes: it puts a-1 and a-2"},
		},
	})
}

func TestFlink(t *testing.T) {
	runScenarios(t, []scenarioCase{
		{"healthy", topics(12) + "parallelism: 4, settings: {partition.discovery.interval.ms: 60000}", []string{"no discovery-off"}},
		{"empty", topics(15) + "parallelism: 100", []string{"warning empty-subtasks: 85 of 100 subtasks are empty", "no idle-consumers"}},
		{"idleness is set", topics(2) + "parallelism: 3, settings: {table.exec.source.idle-timeout: 30 s}", []string{"info empty-subtasks"}},
		{"legacy", topics(2) + "parallelism: 3, source: FlinkKafkaConsumer", []string{"info empty-subtasks", "info discovery-off"}},
		{"collision", "topics: [{name: orders, partitions: 4}, {name: payments, partitions: 4}], parallelism: 8", []string{
			"warning hash-collision: orders and payments collide at parallelism 8: subtask 3 gets 2", "warning empty-subtasks: (0, 1, 2 and 1 more)",
		}},
		{"discovery off", topics(4) + "parallelism: 2, settings: {partition.discovery.interval.ms: -1}", []string{"warning discovery-off"}},
		{"no group timers", topics(4) + "parallelism: 2, settings: {session.timeout.ms: 4000}", []string{"no slow-heartbeat"}},
	})
}

// BenchmarkScenario prints the cost of the checks beside that of scoring the same outcome.
func BenchmarkScenario(b *testing.B) {
	for _, size := range [][3]int{{10, 100, 100}, {1000, 1000, 10_000}} {
		for _, strategy := range []string{"range", "cooperative-sticky"} {
			s := decode[planner.Scenario](b, group(strategy, size[2]))
			for t := range size[0] {
				s.Topics = append(s.Topics, planner.Topic{Name: fmt.Sprint("t", t), Partitions: size[1]})
			}
			m, err := planner.Compile(s)
			if err != nil {
				b.Fatal(err)
			}
			outcome, err := simulate.Assign(b.Context(), m)
			if err != nil {
				b.Fatal(err)
			}
			result, name := m.Score(outcome), fmt.Sprintf("%s/%d", strategy, m.Layout.Len())
			b.Run(name+"/check", func(b *testing.B) {
				for b.Loop() {
					check.Scenario(m, outcome, result)
				}
			})
			b.Run(name+"/score", func(b *testing.B) {
				for b.Loop() {
					m.Score(outcome)
				}
			})
		}
	}
}
