package health_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"planner/planner"
	"planner/planner/document"
	"planner/planner/health"
	"planner/planner/live"
	"planner/planner/track"
	"planner/planner/track/tracktest"
)

type (
	moment  = tracktest.Moment
	offsets = tracktest.Offsets
)

func scenario(t *testing.T, fields string) *planner.Scenario {
	t.Helper()
	var s planner.Scenario
	if err := document.Decode([]byte("{"+fields+"}"), &s); err != nil {
		t.Fatal(err)
	}
	return &s
}

// assess judges the last moment. The config may be empty.
func assess(t *testing.T, config string, moments ...moment) *health.Health {
	t.Helper()
	s := scenario(t, config)
	m, _ := planner.Compile(s)
	var memory track.Memory
	var e health.Evidence
	for _, moment := range moments {
		e = health.Evidence{Group: &s.Group, Model: m, View: moment.View(), Memory: &memory, Predicted: func() []planner.Finding { return nil }}
		if m != nil {
			e.Consumers = health.Consumers(m, nil, &e.View.Group)
		}
		e.Observe()
	}
	return e.Assess(time.Time{})
}

func has(h *health.Health, code string) bool {
	return slices.ContainsFunc(h.Findings, func(f planner.Finding) bool { return f.Code == code })
}

// keptUp is a group with no lag, whose partitions have these ends.
func keptUp(second int, members string, ends ...int64) moment {
	m := moment{Second: second, Members: members, Epoch: 1}
	for _, end := range ends {
		m.Partitions = append(m.Partitions, offsets{Commit: end, End: end})
	}
	return m
}

func TestImbalanceIsThatOfTheLiveOwnersOnTheBestLoads(t *testing.T) {
	const stored = "topics: [{name: a, partitions: 4, load: [2, 1, 2, 1]}], consumers: [{id: c, replicas: 2}]"
	start := keptUp(0, "x y", 0, 0, 0, 0)
	for _, c := range []struct {
		config    string
		last      moment
		origin    health.LoadOrigin
		imbalance float64
	}{
		{"", keptUp(60, "x y", 9, 0, 0, 0), health.NoLoad, 1},
		{stored, keptUp(60, "x y", 9, 0, 0, 0), health.StoredLoad, 4.0 / 3},
		{stored, keptUp(60, "x y", 7000, 1000, 1000, 1000), health.MeasuredLoad, 1.6},
	} {
		h := assess(t, c.config, start, c.last)
		if h.LoadFrom != c.origin || math.Abs(*h.Imbalance-c.imbalance) > 1e-9 || has(h, "hot-partition") != (c.origin == health.MeasuredLoad) {
			t.Errorf("got %g from %s with %+v, want %g from %s", *h.Imbalance, h.LoadFrom, h.Findings, c.imbalance, c.origin)
		}
	}
}

func TestOnlyANamedMemberGetsAConsumersCapacity(t *testing.T) {
	const config = "topics: [{name: a, partitions: 2, rate: 100}], consumers: [{id: big, capacity: 90}, {id: small, capacity: 30}]"
	if h := assess(t, config, keptUp(0, "big/1 small/1", 0, 0)); !has(h, "over-capacity") || h.Status != health.Failing {
		t.Errorf("named members: got %+v", h.Findings)
	}
	const alike = "topics: [{name: a, partitions: 1, rate: 100}], consumers: [{id: c, capacity: 30}]"
	if h := assess(t, alike, keptUp(0, "random-id", 0)); h.Findings[0].Subject != "c" {
		t.Errorf("a matched member goes by its consumer's id: got %+v", h.Findings)
	}
	if h := assess(t, config, keptUp(0, "x y", 0, 0)); has(h, "over-capacity") {
		t.Errorf("nameless members: got %+v", h.Findings)
	}
}

func TestWhatCannotBeSeenIsNeverHealthy(t *testing.T) {
	read := []offsets{{Commit: 5, End: 5}}
	for name, m := range map[string]moment{
		"rebalancing":    {Members: "x", Rebalancing: true, Partitions: read},
		"no commit":      {Members: "x", Partitions: []offsets{{Commit: -1, End: 29}}},
		"no leader":      {Members: "x", Partitions: []offsets{{Err: live.ErrNoLeader}}},
		"no trend":       {Members: "x", Partitions: []offsets{{End: 20_000}}},
		"Connect worker": {Members: "x", Kind: live.Connect},
	} {
		if h := assess(t, "", m); h.Status == health.Healthy || len(h.Reasons) == 0 {
			t.Errorf("%s: got %+v", name, h.Checklist)
		}
	}
	const config = "topics: [{name: a, partitions: 1}], consumers: [{id: c}]"
	if h := assess(t, config, moment{Kind: live.OffsetsOnly, Partitions: read}); h.Status != health.Unknown {
		t.Errorf("consumers that never joined: got %+v", h.Checklist)
	}
	h := assess(t, "", moment{Kind: live.OffsetsOnly, Partitions: read})
	if h.Status != health.Healthy || h.ActiveMembers != nil || h.AssignedPartitions != nil || h.Imbalance != nil || *h.TotalLag != 0 {
		t.Errorf("a group that only commits has its lag and no other figure: got %+v", h)
	}
}

func TestAGroupWithNoConfigIsNotTakenToRunRange(t *testing.T) {
	for _, kind := range []live.Kind{live.OffsetsOnly, live.Consumer, live.Connect} {
		if h := assess(t, "", moment{Kind: kind, Partitions: []offsets{{}}}); has(h, "eager-rebalance") {
			t.Errorf("%s: got %+v", kind, h.Findings)
		}
	}
}

func TestCommitsOnADroppedTopicAreNoStall(t *testing.T) {
	s := scenario(t, "parallelism: 1, topics: [{name: a, partitions: 1}]")
	m, err := planner.Compile(s)
	if err != nil {
		t.Fatal(err)
	}
	read, dropped := planner.Partition{Topic: "a"}, planner.Partition{Topic: "old"}
	e := health.Evidence{Group: &s.Group, Model: m, Memory: &track.Memory{}, Predicted: func() []planner.Finding { return nil }}
	for minute := range int64(10) {
		e.View = live.NewView(&live.Group{Kind: live.OffsetsOnly}, live.Commits{read: 9, dropped: 5}, &live.Logs{
			At:         time.Unix(1e9+60*minute, 0),
			Topics:     map[string]live.Topic{"a": {Partitions: 1}, "old": {Partitions: 1}},
			Partitions: map[planner.Partition]live.Log{read: {Stable: 9, End: 9}, dropped: {Start: 100, Stable: 50_000, End: 50_000}},
		})
		e.Observe()
	}
	if h := e.Assess(time.Time{}); h.Status != health.Healthy || *h.TotalLag != 0 || !has(h, "leftover-offsets") {
		t.Errorf("got %+v", h.Checklist)
	}
}

func TestNoCommonStrategyIsAFinding(t *testing.T) {
	list, err := health.OfScenario(t.Context(), scenario(t,
		"topics: [{name: a, partitions: 4}], strategy: range, consumers: [{id: x}, {id: y, strategy: roundrobin}]"))
	if err != nil || list.Status != health.Failing || list.Findings[0].Code != "no-common-strategy" {
		t.Errorf("got %+v, %v", list, err)
	}
}
