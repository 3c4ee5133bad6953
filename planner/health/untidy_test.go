package health_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"planner/planner"
	"planner/planner/diff"
	"planner/planner/document"
	"planner/planner/health"
	"planner/planner/live"
	"planner/planner/simulate"
	"planner/planner/track"
)

func oneOf[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

// untidyView has what real groups show now and then: holes, double owners, strangers, and topics that are gone or denied.
func untidyView(random *rand.Rand, second int64) (*live.View, map[string]live.Topic) {
	group := &live.Group{
		Kind:     oneOf(random, live.Classic, live.Classic, live.Classic, live.Consumer, live.OffsetsOnly, live.Streams, live.Absent),
		Assignor: oneOf(random, "range", "cooperative-sticky", planner.PlanProtocol, "custom"), Rebalancing: random.IntN(8) == 0,
	}
	logs := &live.Logs{At: time.Unix(second, 0), Topics: map[string]live.Topic{}, Partitions: map[planner.Partition]live.Log{}}
	commits, owned := live.Commits{}, make([]map[string][]int, random.IntN(4))
	if group.Kind == live.OffsetsOnly || group.Kind == live.Absent {
		owned = nil
	}
	for i := range owned {
		owned[i] = map[string][]int{}
	}
	for _, topic := range oneOf(random, []string{"a", "b"}, []string{"a", "b"}, []string{"a"}, []string{"a", "b", "c"}) {
		size := oneOf(random, 2, 2, 2, 1, 3)
		logs.Topics[topic] = live.Topic{Partitions: size}
		for number := range size + oneOf(random, 0, 0, 0, 0, 1) {
			p, end := planner.Partition{Topic: topic, Number: number}, second*oneOf[int64](random, 0, 90, 100)
			logs.Partitions[p] = oneOf(random, live.Log{Stable: end, End: end}, live.Log{Start: end / 2, Stable: end / 2, End: end})
			if commits[p] = oneOf(random, end, end, end/2, 7); random.IntN(30) == 0 {
				delete(commits, p)
			} else if random.IntN(30) == 0 {
				logs.Partitions[p] = live.Log{Err: live.ErrNoLeader}
			}
			for range min(len(owned), oneOf(random, 1, 1, 1, 1, 1, 1, 1, 1, 0, 2)) {
				member := oneOf(random, owned...)
				member[topic] = append(member[topic], number)
			}
		}
	}
	for i := range owned {
		member := live.Member{ID: fmt.Sprint("m", i), ClientID: oneOf(random, "app", "c-0", "x"), Offline: random.IntN(20) == 0}
		member.InstanceID, member.Follower = oneOf(random, "", fmt.Sprint("c-", i)), oneOf(random, "", "", "c", "c-1", "x")
		member.Topics = oneOf(random, []string{"a", "b"}, []string{"a", "b"}, []string{"a", "b"}, []string{"a"}, []string{"gone"}, nil)
		member.Partitions, _ = planner.NewPartitions(owned[i])
		group.Members = append(group.Members, member)
	}
	return live.NewView(group, commits, logs), logs.Topics
}

func TestUntidyGroupsAreNeverCalledFine(t *testing.T) {
	const topics = "topics: [{name: a, partitions: 2, load: [9, 1]}, {name: b, partitions: 2, rate: 0}], "
	random, inSync := rand.New(rand.NewPCG(1, 2)), 0
	for _, config := range []string{
		"strategy: range, consumers: [{id: c, replicas: 2, min_replicas: 0, max_replicas: 3}]",
		"strategy: cooperative-sticky, static: true, consumers: [{id: c, replicas: 2, capacity: 5}]",
		"consumers: [{id: c, replicas: 2, min_replicas: 1, max_replicas: 3}], copartition: [[a, b]], cost: {b: 2}",
		"consumers: [{id: c, replicas: 1, min_replicas: 0, topics: [b]}, {id: x, weight: 2, topics: [a]}]",
		"parallelism: 3",
	} {
		s := scenario(t, topics+config)
		m, _ := planner.Compile(s)
		result, err := simulate.Run(t.Context(), s)
		if err != nil {
			t.Fatal(err)
		}
		plan, memory := &planner.Plan{Computation: planner.Computation{Result: *result, Inputs: *s}}, &track.Memory{}
		for pass := range int64(2000) {
			view, seen := untidyView(random, 100*(pass+1))
			shown, _ := document.JSON(view)
			report, err := diff.Live(t.Context(), plan, &view.Group, seen)
			if err != nil {
				t.Fatalf("%s: %s: %v", config, shown, err)
			}
			if report.Verdict == diff.InSync && len(view.Members) > 0 {
				if inSync++; view.Rebalancing || slices.ContainsFunc(view.Partitions, func(p live.PartitionLag) bool { return p.Owner == "" }) {
					t.Fatalf("%s: in sync with %s", config, shown)
				}
			}
			e := health.Evidence{Group: &s.Group, Model: m, View: view, Memory: memory, Predicted: func() []planner.Finding { return nil }}
			e.Consumers = health.Consumers(m, plan, &view.Group)
			e.Observe()
			h := e.Assess(time.Time{})
			if text, err := document.JSON(h); err != nil || h.Status == health.Healthy && (h.TotalLag == nil || view.Rebalancing) {
				t.Fatalf("%s: %s gives %s, %v", config, shown, text, err)
			}
		}
	}
	if inSync == 0 {
		t.Error("no group was in sync")
	}
}
