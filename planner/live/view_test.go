package live_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"planner/planner"
	"planner/planner/live"
)

func logsOf(logs ...live.Log) *live.Logs {
	all := &live.Logs{At: now, Topics: map[string]live.Topic{"t": {Partitions: len(logs)}}, Partitions: map[planner.Partition]live.Log{}}
	for number, l := range logs {
		all.Partitions[at(number)] = l
	}
	return all
}

// groupOf has one member, a, b and so on, for each list of partitions.
func groupOf(t *testing.T, owned ...[]int) *live.Group {
	t.Helper()
	group := &live.Group{Kind: live.Classic}
	for m, numbers := range owned {
		partitions, err := planner.NewPartitions(map[string][]int{"t": numbers})
		if err != nil {
			t.Fatal(err)
		}
		group.Members = append(group.Members, live.Member{ID: string(rune('a' + m)), Topics: []string{"t"}, Partitions: partitions})
	}
	return group
}

func TestPartitionLag(t *testing.T) {
	const none = -1
	for name, c := range map[string]struct {
		commit    int64
		log       live.Log
		status    live.LagStatus
		lag, lost int64
	}{
		"behind":               {10, live.Log{Stable: 29, End: 29}, live.LagOK, 19, 0},
		"no commit":            {none, live.Log{Stable: 29, End: 29}, live.NoCommit, none, 0},
		"no commit, empty log": {none, live.Log{Start: 7, Stable: 7, End: 7}, live.NoCommit, 0, 0},
		"past the end":         {144424, live.Log{Stable: 136204, End: 136204}, live.CommitPastEnd, 0, 0},
		"before the start":     {10, live.Log{Start: 40, Stable: 100, End: 100}, live.CommitBeforeStart, 60, 30},
		"a commit marker":      {199, live.Log{Stable: 200, End: 200}, live.LagOK, 1, 0},
		"an open transaction":  {200, live.Log{Stable: 200, End: 1663}, live.OpenTransaction, 1463, 0},
		"no leader":            {10, live.Log{Err: live.ErrNoLeader}, live.Leaderless, none, 0},
		"a failed broker":      {10, live.Log{Err: errors.New("refused")}, live.Unreadable, none, 0},
	} {
		commits := live.Commits{}
		if c.commit != none {
			commits[at(0)] = c.commit
		}
		var want *int64
		if c.lag != none {
			want = &c.lag
		}
		view := live.NewView(groupOf(t, []int{0}), commits, logsOf(c.log))
		got := view.Partitions[0]
		if got.Status != c.status || got.Lost != c.lost || (got.Reason == "") != (c.status == live.LagOK) {
			t.Errorf("%s: got %+v", name, got)
		}
		if diff := cmp.Diff([]*int64{want, want, want}, []*int64{got.Lag, view.Consumers[0].Lag, view.TotalLag}); diff != "" {
			t.Errorf("%s: lag of the partition, the member and the group: %s", name, diff)
		}
	}
}

func TestHoleLeavesTheRestKnown(t *testing.T) {
	logs := logsOf(live.Log{Stable: 9, End: 9}, live.Log{Err: live.ErrNoLeader})
	view := live.NewView(groupOf(t, []int{0}, []int{1}, nil), live.Commits{at(0): 2, at(1): 2}, logs)
	want := []live.MemberLag{{ID: "a", Lag: new(int64(7))}, {ID: "b"}, {ID: "c", Lag: new(int64(0)), Seconds: new(0.0)}}
	if diff := cmp.Diff(want, view.Consumers); diff != "" {
		t.Error(diff)
	}
	if view.TotalLag != nil || view.KnownLag != 7 || !strings.Contains(strings.Join(view.Notes, ""), "1 of 2") {
		t.Errorf("got %+v", view)
	}
}

func TestLeftoverOffsetsAreNoLag(t *testing.T) {
	old := planner.Partition{Topic: "old"}
	commits, logs := live.Commits{at(0): 2, old: 5}, logsOf(live.Log{Stable: 9, End: 9})
	for deleted, group := range map[bool]*live.Group{false: groupOf(t, []int{0}), true: {Kind: live.OffsetsOnly}} {
		view := live.NewView(group, commits, logs)
		if *view.TotalLag != 7 || !cmp.Equal(view.Leftovers, []live.Leftover{{Partition: old, Commit: 5, Deleted: deleted}}) {
			t.Errorf("%s: got %+v", group.Kind, view)
		}
	}
}

func TestDeniedTopicLeavesTotalUnknown(t *testing.T) {
	group, logs := groupOf(t, []int{0}), logsOf(live.Log{Stable: 9, End: 9})
	group.Members[0].Topics = []string{"hidden", "t"}
	logs.Failed = map[string]error{"hidden": errors.New("denied")}
	if view := live.NewView(group, live.Commits{at(0): 2}, logs); view.TotalLag != nil || !strings.Contains(view.Notes[0], "hidden") {
		t.Errorf("got %+v", view)
	}
}

func TestSecondsAreTheAgeOfTheOldestUnreadRecord(t *testing.T) {
	logs := topic{
		{records: steady(10, 900, 0, 0)},
		{records: steady(10, 86400, 86000, 0)},
		{records: steady(10, 900, 0, 0)},
		{records: restamped(steady(10, 900, 0, 0), 3, -600)},
	}
	full, old := live.Log{Stable: 9000, End: 9000}, live.Log{Stable: 4000, End: 4000}
	commits := live.Commits{at(0): 8000, at(1): 2000, at(2): 9000, at(3): 8000}
	view := live.NewView(groupOf(t, []int{0, 1, 2}, []int{3}), commits, logsOf(full, old, full, full))
	view.EstimateSeconds(logs.lookup)
	for number, want := range []float64{100, 86200, 0} {
		if got := view.Partitions[number].Seconds; got == nil || math.Abs(*got-want) > 0.02*want {
			t.Errorf("partition %d: got %s, want %g", number, cmp.Diff(nil, got), want)
		}
	}
	if view.Consumers[0].Seconds == nil || *view.Consumers[0].Seconds != *view.Partitions[1].Seconds {
		t.Errorf("a member's seconds are not those of its oldest partition: %+v", view.Consumers[0])
	}
	if view.Partitions[3].Seconds != nil || view.Consumers[1].Seconds != nil {
		t.Error("an age was given behind a future stamp")
	}
}

func TestALagOfOneHasNoAge(t *testing.T) {
	logs := topic{{records: steady(1, 900, 890, 0)}}
	view := live.NewView(groupOf(t, []int{0}), live.Commits{at(0): 9}, logsOf(live.Log{Stable: 10, End: 10}))
	if view.EstimateSeconds(logs.lookup); view.Partitions[0].Seconds != nil || *view.Consumers[0].Seconds != 0 {
		t.Errorf("got %+v", view)
	}
}

// twoTopics has a lag of 7 on t, and a commit 500 behind on old.
func twoTopics() (live.Commits, *live.Logs) {
	old, logs := planner.Partition{Topic: "old"}, logsOf(live.Log{Stable: 9, End: 9})
	logs.Topics["old"], logs.Partitions[old] = live.Topic{Partitions: 1}, live.Log{Stable: 505, End: 505}
	return live.Commits{at(0): 2, old: 5}, logs
}

func TestHiddenSubscriptionsGiveNoTotal(t *testing.T) {
	commits, logs := twoTopics()
	// Kafka 4.4 shows the old assignment while a rebalance is prepared, and 3.9 shows none.
	for known, owned := range map[int64][]int{7: {0}, 0: nil} {
		group := groupOf(t, owned)
		group.Rebalancing, group.Members[0].Topics = true, nil
		view := live.NewView(group, commits, logs)
		if view.TotalLag != nil || view.KnownLag != known || len(view.Partitions) != 2 || len(view.Leftovers) > 0 || len(view.Notes) == 0 {
			t.Errorf("owning %v: got %+v", owned, view)
		}
	}
}

func TestPatternThatMatchesNothingHasNoLag(t *testing.T) {
	commits, logs := twoTopics()
	view := live.NewView(&live.Group{Kind: live.Consumer, Members: []live.Member{{ID: "a", Pattern: "new.*"}}}, commits, logs)
	if view.KnownLag != 0 || len(view.Leftovers) != 2 {
		t.Errorf("got %+v", view)
	}
}

func TestLagOfAFlinkJobIsOnItsOwnTopics(t *testing.T) {
	commits, logs := twoTopics()
	job := groupOf(t, []int{0})
	job.Kind = live.FlinkJob
	view := live.NewView(&live.Group{Kind: live.OffsetsOnly}, commits, logs)
	if view.TakeSubtasks(*job); *view.TotalLag != 7 || len(view.Leftovers) != 1 || view.Partitions[0].Owner != "a" {
		t.Errorf("with a dropped topic: got %+v", view)
	}
	job.Members[0].Topics = []string{"new", "t"}
	if view.TakeSubtasks(*job); view.TotalLag != nil || view.KnownLag != 7 || !strings.Contains(view.Notes[0], `"new"`) {
		t.Errorf("with a topic that has no commits: got %+v", view)
	}
}
