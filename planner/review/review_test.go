package review_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"planner/planner"
	"planner/planner/diff"
	"planner/planner/document"
	"planner/planner/live"
	"planner/planner/review"
	"planner/planner/simulate"
)

const six = "topics: [{name: t, partitions: 6, load: [60, 50, 40, 30, 20, 10]}], "

func scenario(t *testing.T, text string) *planner.Scenario {
	t.Helper()
	var s planner.Scenario
	if err := document.DecodeYAML([]byte("{"+text+"}"), &s); err != nil {
		t.Fatal(err)
	}
	return &s
}

func against(t *testing.T, base review.Baseline, proposed string, gates review.Gates) *review.Assessment {
	t.Helper()
	r, err := review.Run(t.Context(), scenario(t, proposed), base, gates)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func run(t *testing.T, before, after string, gates review.Gates) *review.Assessment {
	t.Helper()
	return against(t, review.Baseline{Scenario: scenario(t, before)}, after, gates)
}

func find(t *testing.T, findings []planner.Finding, code string) planner.Finding {
	t.Helper()
	at := slices.IndexFunc(findings, func(f planner.Finding) bool { return f.Code == code })
	if at < 0 {
		t.Fatalf("no %s among %+v", code, findings)
	}
	return findings[at]
}

func TestMovesAndPeaks(t *testing.T) {
	const group = six + "strategy: range, static: true, "
	r := run(t, group+"consumers: [{id: c, replicas: 2}]", group+"consumers: [{id: c, replicas: 3}]", review.Gates{})
	// 0-2 and 3-5 become 0-1, 2-3 and 4-5.
	var moves []string
	for _, move := range r.Moves.List {
		moves = append(moves, fmt.Sprint(move.From, " ", move.To, " ", move.Partitions))
	}
	if want := []string{"c-0 c-1 t 2", "c-1 c-2 t 4-5"}; !slices.Equal(moves, want) || r.Moves.Partitions != 3 || r.Moves.Load != 70 {
		t.Errorf("got %v, %+v", moves, r.Moves)
	}
	if r.Before.PeakLoad != 150 || r.After.PeakLoad != 110 || r.Verdict != review.Pass {
		t.Errorf("%s: the peak goes from %g to %g", r.Verdict, r.Before.PeakLoad, r.After.PeakLoad)
	}

	r = run(t, group+"consumers: [{id: c, replicas: 7}]", group+"consumers: [{id: c, replicas: 8}]", review.Gates{FailOn: "warning"})
	if !slices.Equal(r.NewlyIdle, []string{"c-7"}) {
		t.Errorf("newly idle: %v", r.NewlyIdle)
	}
}

func TestNoChangeMovesNothing(t *testing.T) {
	for _, strategy := range planner.AllStrategies {
		text := six + "consumers: [{id: c, replicas: 4}], strategy: " + string(strategy)
		if strategy == planner.Flink {
			text = six + "parallelism: 4"
		}
		r := run(t, text, text, review.Gates{MaxMoves: new(0), FailOn: "info"})
		if r.Verdict != review.Pass || len(r.Changes)+len(r.Resolved) > 0 || *r.Before != *r.After {
			t.Errorf("%s: %+v, from %+v to %+v", strategy, r, r.Before, r.After)
		}
	}
}

func TestConfigChanges(t *testing.T) {
	r := run(t,
		`topics: [{name: a, partitions: 4}, {name: b, partitions: 1}], subscribe: [a, b], strategy: RangeAssignor,
		 consumers: [{id: x, weight: 2}, {id: y}], settings: {max.poll.records: 500}`,
		`topics: [{name: b, partitions: 1}, {name: a, partitions: 8}], subscribe: [b, a], strategy: range, client: java,
		 consumers: [{id: x}, {id: z, weight: 3}], settings: {max.poll.records: 100}`, review.Gates{})
	want := []review.ConfigChange{
		{Path: "consumers.x.weight", Before: "2"},
		{Path: "consumers.y", Before: "{}"},
		{Path: "consumers.z", After: "{weight: 3}"},
		{Path: "settings.max.poll.records", Before: `"500"`, After: `"100"`},
		{Path: "topics.a.partitions", Before: "4", After: "8"},
	}
	if !slices.Equal(r.Changes, want) {
		t.Errorf("got %+v", r.Changes)
	}
	if f := find(t, r.Findings, "keys-remapped"); f.Numbers["share"] != 0.5 {
		t.Errorf("half the keys move from 4 partitions to 8; got %+v", f)
	}
}

func TestProtocolNamesMustMatch(t *testing.T) {
	const group = six + "consumers: [{id: c, replicas: 2}], strategy: "
	for change, want := range map[[2]string]review.Judgement{
		{"RoundRobinAssigner", "roundrobin"}:                  review.Fail,
		{"range", "cooperative-sticky"}:                       review.Fail,
		{"range", "[cooperative-sticky, range]"}:              review.Pass,
		{"[range, cooperative-sticky]", "cooperative-sticky"}: review.Pass,
		{"RoundRobinAssignor", "roundrobin"}:                  review.Pass,
		{"weighted", "uniform"}:                               review.Fail,
		{"range", "uniform"}:                                  review.Pass,
	} {
		r := run(t, group+change[0], group+change[1], review.Gates{})
		if r.Verdict != want {
			t.Errorf("%v: %s, want %s: %+v", change, r.Verdict, want, r.Gates)
		}
		if r = run(t, group+change[0], group+change[1], review.Gates{Allow: []string{"no-common-strategy"}}); r.Verdict != review.Pass {
			t.Errorf("%v: %s although the finding is allowed", change, r.Verdict)
		}
	}
	r := run(t, group+"range", six+"consumers: [{id: a, strategy: range}, {id: b, strategy: sticky}]", review.Gates{FailOn: "never"})
	if find(t, r.Findings, "no-common-strategy"); r.Verdict != review.Fail {
		t.Errorf("a group that cannot form got %s", r.Verdict)
	}
}

func TestAPatternThatStopsMatching(t *testing.T) {
	const group = "client: librdkafka, consumers: [{id: c}], topics: [{name: topic-1, partitions: 1}, {name: topic-2, partitions: 1}"
	for _, topics := range []string{"], ", ", {name: topic, partitions: 1}], "} {
		old := group + topics + "pattern: ^topic, strategy: range"
		r := run(t, old, group+topics+"pattern: ^topic, strategy: uniform", review.Gates{})
		if f := find(t, r.Findings, "topics-unmatched"); r.Verdict != review.Fail || !strings.Contains(f.Fix, `"^topic.*"`) {
			t.Errorf("%s: %+v", r.Verdict, f)
		}
		if r = run(t, old, group+topics+"pattern: ^topic.*, strategy: uniform", review.Gates{}); r.Verdict != review.Pass {
			t.Errorf("the suggested pattern got %s: %+v", r.Verdict, r.Findings)
		}
	}
}

func TestAPatternMissesTopicsThatTheProposalDoesNotList(t *testing.T) {
	const group = "client: librdkafka, consumers: [{id: c}], pattern: ^topic, topics: [{name: topic, partitions: 1}"
	r := run(t, group+", {name: topic-1, partitions: 1}], strategy: range", group+"], strategy: uniform", review.Gates{})
	if find(t, r.Findings, "topics-unmatched"); r.Verdict != review.Fail {
		t.Errorf("got %s", r.Verdict)
	}
}

func TestGates(t *testing.T) {
	const two, three = "consumers: [{id: c, replicas: 2, capacity: 200}], ", "consumers: [{id: c, replicas: 3, capacity: 200}], "
	for name, c := range map[string]struct {
		group string
		gates review.Gates
		want  review.Judgement
	}{
		"moves at the limit":       {"strategy: range, static: true", review.Gates{MaxMoves: new(3)}, review.Pass},
		"moves over it":            {"strategy: range, static: true", review.Gates{MaxMoves: new(2)}, review.Fail},
		"random ids may move more": {"strategy: range", review.Gates{MaxMoves: new(5)}, review.Fail},
		"sticky moves the fewest":  {"strategy: cooperative-sticky", review.Gates{MaxMoves: new(2)}, review.Pass},
		"imbalance":                {"strategy: range", review.Gates{MaxImbalance: new(1.5)}, review.Fail},
		"balance":                  {"strategy: roundrobin", review.Gates{MaxImbalance: new(1.5)}, review.Pass},
		"utilisation at the limit": {"strategy: range", review.Gates{MaxUtilisation: new(0.55)}, review.Pass},
		"the bad case counts":      {"strategy: uniform", review.Gates{MaxUtilisation: new(0.54)}, review.Fail},
	} {
		if r := run(t, six+two+c.group, six+three+c.group, c.gates); r.Verdict != c.want {
			t.Errorf("%s: %s, want %s: %+v", name, r.Verdict, c.want, r.Gates)
		}
	}
}

func TestAGateNeverPassesOnTheUnknown(t *testing.T) {
	const group = six + "consumers: [{id: a, weight: 1, capacity: 900}, {id: b}]"
	lax := review.Gates{MaxMoves: new(100), MaxImbalance: new(100.0)}
	for name, r := range map[string]*review.Assessment{
		"no baseline":           against(t, review.Baseline{Unread: "timeout"}, group, lax),
		"no baseline, no gates": against(t, review.Baseline{Unread: "timeout"}, group, review.Gates{FailOn: "never"}),
		"an invalid baseline":   run(t, six, group, lax),
		"moves from nowhere":    against(t, review.Baseline{}, group, lax),
		"a capacity is missing": run(t, group, group, review.Gates{MaxUtilisation: new(1.0)}),
		"a leader is down":      against(t, review.Baseline{Scenario: scenario(t, group), TrafficUnread: "t-2 has no leader"}, group, lax),
	} {
		if r.Verdict != review.Unknown || r.After == nil {
			t.Errorf("%s: %s, want unknown with the rest of the report: %+v", name, r.Verdict, r.Gates)
		}
	}
}

func TestAProposalAlone(t *testing.T) {
	const group = six + "strategy: modulo, consumers: [{id: a}, {id: b}], previous: {a: {t: [0, 1, 2]}, b: {t: [3, 4, 5]}}"
	if r := against(t, review.Baseline{}, group, review.Gates{MaxMoves: new(2)}); r.Verdict != review.Pass || r.Moves.Load != 50+20 {
		t.Errorf("t-1 and t-4 move; got %s, %+v", r.Verdict, r.Moves)
	}
}

func TestOnlyNewFindingsCount(t *testing.T) {
	group := func(capacity int) string { return fmt.Sprintf("%sconsumers: [{id: a, capacity: %d}]", six, capacity) }
	for change, want := range map[[2]int]review.Judgement{{100, 101}: review.Pass, {220, 100}: review.Fail, {100, 900}: review.Pass} {
		if r := run(t, group(change[0]), group(change[1]), review.Gates{}); r.Verdict != want {
			t.Errorf("capacity %v: %s, want %s", change, r.Verdict, want)
		}
	}
	find(t, run(t, group(100), group(900), review.Gates{}).Resolved, "over-capacity")
}

// running is a group of two on six partitions of t, whose scenario has the strategy that an import would give it.
func running(t *testing.T, assignor, strategy string) review.Baseline {
	t.Helper()
	group := &live.Group{Kind: live.Classic, Assignor: assignor}
	for id, numbers := range map[string][]int{"m1": {3, 4, 5}, "m2": {0, 1, 2}} {
		set, _ := planner.NewPartitions(map[string][]int{"t": numbers})
		group.Members = append(group.Members, live.Member{ID: id, Topics: []string{"t"}, Partitions: set})
	}
	return review.Baseline{Live: group, Scenario: scenario(t, "strategy: "+strategy+`, topics: [{name: t, partitions: 6}],
		consumers: [{id: m1}, {id: m2}], previous: {m1: {t: [3, 4, 5]}, m2: {t: [0, 1, 2]}}`)}
}

func TestWhatALiveGroupHasAlreadyIsNotNew(t *testing.T) {
	r := against(t, running(t, "range", "range"), six+"strategy: range, consumers: [{id: c, replicas: 2, capacity: 100}]", review.Gates{})
	if len(r.Findings)+len(r.Resolved) > 0 {
		t.Errorf("new: %+v; resolved: %+v", r.Findings, r.Resolved)
	}
}

func TestTheWayRoundAClashCanBeTaken(t *testing.T) {
	const two, stop = six + "consumers: [{id: c, replicas: 2}], ", "stop every old member"
	for _, c := range []struct {
		base          review.Baseline
		proposed, fix string
	}{
		{running(t, "range", "range"), "strategy: cooperative-sticky", "first deploy members that offer both cooperative-sticky and range"},
		{running(t, "range", "range"), "strategy: cooperative-sticky, client: librdkafka", stop},
		{running(t, "RoundRobinAssigner", "weighted"), "strategy: roundrobin, client: librdkafka", stop},
	} {
		r := against(t, c.base, two+c.proposed, review.Gates{})
		if f := find(t, r.Findings, "no-common-strategy"); !strings.HasPrefix(f.Fix, c.fix) || string(r.Before.Strategy) != c.base.Live.Assignor {
			t.Errorf("from %s to %s: %s", r.Before.Strategy, c.proposed, f.Fix)
		}
	}
}

func TestAgainstALiveGroup(t *testing.T) {
	base := running(t, "range", "range")
	const two = six + "consumers: [{id: c, replicas: 2, capacity: 200}], "

	r := against(t, base, two+"strategy: range", review.Gates{MaxMoves: new(0)})
	if r.Verdict != review.Pass || len(r.Changes) > 0 || *r.Before.PeakUtilisation != 0.75 {
		t.Errorf("the same group got %s, %+v, %+v", r.Verdict, r.Changes, r.Before)
	}
	// 150 and 60 become 110 and 100 by moving t-1 or t-2.
	r = against(t, base, two+"strategy: [weighted, range]", review.Gates{})
	if r.Verdict != review.Pass || !r.Moves.Exact || r.Moves.Partitions != 1 || r.After.PeakLoad != 110 {
		t.Errorf("weighted got %s, %+v, %+v", r.Verdict, r.Moves, r.After)
	}
}

// Static ids in a random order stand for the orders that random member ids can take.
func TestTheRangeOfMovesHoldsInEveryOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 600 {
		strategy := []planner.Strategies{"range", "roundrobin", "cooperative-sticky"}[round%3]
		rank := random.Perm(6)
		group := func(first, last, partitions int, static bool) *planner.Scenario {
			s := &planner.Scenario{Topics: []planner.Topic{{Name: "t", Partitions: partitions}}}
			s.Strategy, s.Static = strategy, static
			for i := first; i <= last; i++ {
				s.Consumers = append(s.Consumers, planner.Consumer{ID: fmt.Sprint(map[bool]int{false: i, true: rank[i]}[static])})
			}
			return s
		}
		old, first, last, size := random.IntN(6), random.IntN(3), 2+random.IntN(4), 1+random.IntN(14)
		grown := size + random.IntN(3)
		r, err := review.Run(t.Context(), group(first, last, grown, false), review.Baseline{Scenario: group(0, old, size, false)}, review.Gates{})
		if err != nil {
			t.Fatal(err)
		}
		before, err := simulate.Run(t.Context(), group(0, old, size, true))
		if err != nil {
			t.Fatal(err)
		}
		next := group(first, last, grown, true)
		next.Previous = before.Assignment()
		after, err := simulate.Run(t.Context(), next)
		if err != nil {
			t.Fatal(err)
		}
		if moves := after.Summary.Moves; moves < r.Moves.AtLeast || moves > r.Moves.Partitions {
			t.Fatalf("%s, members 0-%d to %d-%d, %d to %d partitions: %v is not within %+v",
				strategy, old, first, last, size, grown, diff.Moves(next.Previous, after.Assignment()), r.Moves)
		}
	}
}

func TestBadInputNamesItsSide(t *testing.T) {
	const good, bad = six + "consumers: [{id: a}]", "topics: [{name: t, partitions: 0}], consumers: [{id: a}]"
	for path, c := range map[string]struct {
		before, after string
		gates         review.Gates
	}{
		"scenario.topics[0].partitions": {good, bad, review.Gates{}},
		"gates.max_utilisation":         {good, good, review.Gates{MaxUtilisation: new(80.0)}},
		"gates.max_imbalance":           {good, good, review.Gates{MaxImbalance: new(0.2)}},
		"gates.max_moves":               {good, good, review.Gates{MaxMoves: new(-1)}},
		"gates.fail_on":                 {good, good, review.Gates{FailOn: "fatal"}},
	} {
		_, err := review.Run(t.Context(), scenario(t, c.after), review.Baseline{Scenario: scenario(t, c.before)}, c.gates)
		if faults, ok := errors.AsType[planner.Invalid](err); !ok || faults[0].Path != path {
			t.Errorf("got %v, want a fault at %s", err, path)
		}
	}
}

func TestAnOverloadThatGrowsIsNew(t *testing.T) {
	group := func(n int) string { return fmt.Sprintf("%sconsumers: [{id: c, replicas: %d, capacity: 50}]", six, n) }
	worse, better := run(t, group(2), group(1), review.Gates{}), run(t, group(1), group(2), review.Gates{})
	if find(t, worse.Findings, "over-capacity"); worse.Verdict != review.Fail || better.Verdict != review.Pass {
		t.Errorf("with one consumer fewer: %s; with one more: %s", worse.Verdict, better.Verdict)
	}
}

func TestSlipsInNamesAndSizesAreFound(t *testing.T) {
	const group = "consumers: [{id: c}], name: %s, topics: [{name: %s, partitions: %d}]"
	for code, after := range map[string]string{
		"group-renamed":  fmt.Sprintf(group, "payment", "orders", 12),
		"topics-dropped": fmt.Sprintf(group, "payments", "order", 12),
		"topic-shrinks":  fmt.Sprintf(group, "payments", "orders", 6),
	} {
		r := run(t, fmt.Sprintf(group, "payments", "orders", 12), after, review.Gates{})
		if find(t, r.Findings, code); (r.Verdict == review.Fail) != (code == "topic-shrinks") {
			t.Errorf("%s: got %s", code, r.Verdict)
		}
	}
}
