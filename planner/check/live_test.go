package check_test

import (
	"fmt"
	"slices"
	"testing"

	"planner/planner"
	"planner/planner/check"
	"planner/planner/live"
	"planner/planner/track"
	"planner/planner/track/tracktest"
)

type (
	moment  = tracktest.Moment
	offsets = tracktest.Offsets
)

// every returns a moment for each minute, in which two members share the partitions that the function gives.
func every(minutes int, partitions func(minute int64) []offsets) []moment {
	var moments []moment
	for minute := range minutes + 1 {
		moments = append(moments, moment{Second: 60 * minute, Members: "x y", Epoch: 1, Partitions: partitions(int64(minute))})
	}
	return moments
}

// lagging has both partitions read at a steady pace, with the lag that the function gives.
func lagging(minutes int, lag func(minute int64) int64) []moment {
	return every(minutes, func(m int64) []offsets { return slices.Repeat([]offsets{{Commit: 9000 * m, End: 9000*m + lag(m)}}, 2) })
}

func resting(minutes int, partitions ...offsets) []moment {
	return every(minutes, func(int64) []offsets { return partitions })
}

func TestLiveRules(t *testing.T) {
	read := offsets{Commit: 10, End: 10}
	churning := func(change func(*moment, int)) []moment {
		moments := resting(4, read, read)
		for i := range moments {
			change(&moments[i], i)
		}
		return moments
	}
	alone := func(m moment) []moment { return []moment{m} }
	for _, c := range []struct {
		name, config string
		moments      []moment
		want         []string
	}{
		{"healthy", "consumers: [{id: c, replicas: 2}]", lagging(10, func(m int64) int64 { return 300 + m }), nil},
		{"high lag, seen once", "", lagging(0, func(int64) int64 { return 20_000 }), []string{"info high-lag: no trend known"}},
		{"high and level", "", lagging(1, func(int64) int64 { return 10_001 }), []string{"warning high-lag: lag of 10001"}},
		{"high and falling", "", lagging(9, func(m int64) int64 { return 90_000 - 5000*m }), []string{"info high-lag: falling"}},
		{"a group's own limit", "thresholds: {lag: 1000}", lagging(1, func(int64) int64 { return 1001 }), []string{"warning high-lag"}},
		{
			"4,000 messages/s, committed every 5 s", "",
			every(6, func(m int64) []offsets { return []offsets{{Commit: 240_000 * m, End: 240_000*m + 13_000 + 1000*m}} }),
			[]string{"info high-lag: between two commits"},
		},
		{
			"the same, but 20 s behind", "",
			every(6, func(m int64) []offsets { return []offsets{{Commit: 240_000 * m, End: 240_000*m + 80_000}} }),
			[]string{"warning high-lag: speed up"},
		},
		{
			"a checkpoint every three minutes", "",
			every(8, func(m int64) []offsets { return []offsets{{Commit: m / 3 * 90_000, End: 30_000*m + 500}} }),
			[]string{"info high-lag: between two commits"},
		},
		{"lag behind a transaction", "", resting(1, offsets{Commit: 200, End: 20_200, Open: 20_000}), []string{
			"warning high-lag: open transaction",
		}},
		{"a hole in another's lag", "", resting(1, offsets{End: 100}, offsets{End: 9000}, offsets{Commit: -1, End: 20_000}), []string{"no uneven-lag"}},
		{"retention removes a marker", "", resting(0, offsets{Commit: 11, Start: 12, End: 12}), []string{"no records-lost"}},
		{"over 5,000 for 4 minutes", "", lagging(4, func(int64) int64 { return 6000 }), nil},
		{"over 5,000 for 5 minutes", "", lagging(5, func(int64) int64 { return 6000 }), []string{"warning sustained-lag: for 5 minutes"}},
		{"a dip starts the clock again", "", lagging(6, func(m int64) int64 { return 6000 * min(1, (m-3)*(m-3)) }), nil},
		{
			"lag falls at each checkpoint and rises between", "",
			every(8, func(m int64) []offsets { return []offsets{{Commit: m / 3 * 9000, End: 50_000 + 1000*m}} }),
			[]string{"info high-lag: falling"},
		},
		{"uneven", "", every(1, func(m int64) []offsets { return []offsets{{Commit: m, End: 7000 + m}, read} }), []string{
			"warning uneven-lag: x has a lag of 7000",
		}},
		{"stalled", "", resting(5, read, offsets{Commit: 70, End: 90}), []string{"error stalled-consumer: y has committed nothing on a-1"}},
		{"not stalled yet", "", resting(4, read, offsets{Commit: 70, End: 90}), nil},
		{"a quiet partition wakes", "", every(9, func(m int64) []offsets { return []offsets{{Commit: 5, End: 5 + m/9*50}} }), nil},
		{"a marker is no backlog", "", resting(20, offsets{Commit: 9, End: 10}, offsets{Commit: 4, End: 5}), []string{"no stalled-consumer"}},
		{"a transaction opens", "", resting(0, offsets{Commit: 200, End: 1663, Open: 1463}), []string{"info open-transaction: from offset 200"}},
		{"a transaction hangs", "", resting(6, offsets{Commit: 200, End: 1663, Open: 1463}), []string{
			"warning open-transaction: lag of 1463", "no stalled-consumer",
		}},
		{"no commit", "", resting(0, offsets{Commit: -1, End: 29}), []string{"info unknown-lag: no offset", "no high-lag"}},
		{"past the end", "", resting(0, offsets{Commit: 144_424, End: 136_204}), []string{"warning commit-past-end: 144424 against 136204"}},
		{"retention", "", resting(0, offsets{Commit: 5, Start: 12, End: 20}), []string{"warning records-lost: 7 offsets"}},
		{"no leader", "", resting(0, read, offsets{Err: live.ErrNoLeader}), []string{"warning unknown-lag: a-1 is unknown"}},
		{"too few", "consumers: [{id: c, replicas: 3}]", resting(0, read), []string{"warning missing-members: 2 of 3"}},
		{"scaled in", "consumers: [{id: c, replicas: 3, min_replicas: 2}]", resting(0, read), nil},
		{"nine of ten", "consumers: [{id: c, replicas: 10}]", alone(moment{Members: "a b c d e f g h i"}), nil},
		{"nobody reads", "consumers: [{id: c}]", alone(moment{Partitions: []offsets{{End: 20_000}}}), []string{
			"error missing-members", "warning high-lag: start the consumers",
		}},
		{"Flink shows no members", "parallelism: 4", alone(moment{Kind: live.OffsetsOnly, Partitions: []offsets{read}}), []string{
			"info owners-unseen",
		}},
		{"three rebalances", "", churning(func(m *moment, i int) { m.Epoch = 1 + min(i, 3) }), nil},
		{"four", "", churning(func(m *moment, i int) { m.Epoch = 1 + i }), []string{"warning frequent-rebalances: 4 rebalances"}},
		{"four or more", "", churning(func(m *moment, i int) { m.Epoch, m.Members = 0, fmt.Sprint("x y", i) }), []string{
			"warning frequent-rebalances: at least 4",
		}},
		{"fencing", "", churning(func(m *moment, i int) { m.Members = fmt.Sprint("x y/", i) }), []string{"warning duplicate-instance-id: y"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := decode[planner.Group](t, c.config)
			var memory track.Memory
			var view *live.View
			for _, m := range c.moments {
				view = m.View()
				memory.Observe(view, g, nil)
			}
			expect(t, check.Live(g, view, &memory), c.want...)
		})
	}
}

func TestOfflineStaticMemberIsNotActive(t *testing.T) {
	g, view := decode[planner.Group](t, "consumers: [{id: x}, {id: y}]"), moment{Members: "x y/1", Kind: live.Consumer}.View()
	view.Members[1].Offline = true
	var memory track.Memory
	memory.Observe(view, g, nil)
	expect(t, check.Live(g, view, &memory), "warning offline-member: y stopped", "warning missing-members: 1 of 2")
}

func TestMemoryFromAFasterClockIsNotUsed(t *testing.T) {
	var memory track.Memory
	for _, m := range resting(9, offsets{Commit: 70, End: 90}) {
		memory.Observe(m.View(), &planner.Group{}, nil)
	}
	view := moment{Second: 530, Members: "x", Partitions: []offsets{{Commit: 90, End: 90}, {}}}.View()
	memory.Observe(view, &planner.Group{}, nil)
	expect(t, check.Live(&planner.Group{}, view, &memory), "no stalled-consumer")
}

func TestAPartitionThatNoSubtaskReads(t *testing.T) {
	view, memory := moment{Kind: live.FlinkJob, Members: "0 1", Partitions: make([]offsets, 2)}.View(), track.Memory{}
	view.Partitions[1].Owner = ""
	memory.Observe(view, &planner.Group{}, nil)
	expect(t, check.Live(&planner.Group{}, view, &memory), "warning unowned-partitions: discovery")
}

func TestAShareGroupMissesNoTopic(t *testing.T) {
	if found := check.Subscriptions([]string{"a"}, moment{Kind: live.Share, Members: "x"}.View()); len(found) > 0 {
		t.Errorf("got %+v", found)
	}
}

func TestASubscriptionToATopicThatIsNotThere(t *testing.T) {
	group, p := &live.Group{Kind: live.Classic, Members: []live.Member{{ID: "x", Topics: []string{"a", "ghost"}}}}, planner.Partition{Topic: "a"}
	view := live.NewView(group, live.Commits{p: 0}, &live.Logs{Topics: map[string]live.Topic{"a": {Partitions: 1}}})
	expect(t, check.Subscriptions([]string{"a"}, view), "info topic-absent: ghost")
}

func TestRoutesAgainstTraffic(t *testing.T) {
	topic := decode[planner.Topic](t, "name: a, partitions: 2, routes: [{name: p, weight: 3, partitions: [0]}, {name: q, weight: 1, partitions: [1]}]")
	expect(t, check.Routes(&planner.Group{}, topic, []float64{70, 30}))
	expect(t, check.Routes(&planner.Group{}, topic, []float64{50, 50}), "warning route-share: route p has 50% of the traffic of a")
	expect(t, check.Routes(&planner.Group{}, topic, []float64{72, 23, 5}), "warning unrouted-traffic: 5%")
}
