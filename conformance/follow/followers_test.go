package follow_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"planner/conformance/rig"
	"planner/planner"
)

const (
	planAssignor   = "planner.kafka.PlanAssignor"
	rangeAssignor  = "org.apache.kafka.clients.consumer.RangeAssignor"
	stickyAssignor = "org.apache.kafka.clients.consumer.CooperativeStickyAssignor"
)

var (
	skewed   = []float64{90, 80, 70, 40, 30, 30, 20, 20, 10, 10, 10, 10}
	reversed = []float64{10, 10, 10, 10, 20, 20, 30, 30, 40, 70, 80, 90}
)

// replan approves a plan for a settled group, and checks that one cooperative rebalance makes its moves and no others.
func (g *group) replan(load []float64, consumers ...planner.Consumer) *planner.Plan {
	g.Helper()
	before := g.history()
	plan := g.approve(load, consumers...)
	approved := time.Now()
	g.await("the new plan", func(h *history) bool { return follows(plan, h) })
	g.Logf("plan %d took effect %.1f s after its approval", plan.Version, time.Since(approved).Seconds())
	g.awaitPlan(plan)
	time.Sleep(2*time.Second + 2*g.heartbeat) // long enough for a needless rebalance to show
	after := g.history()

	var moved []int
	for p, owner := range after.owners {
		if before.owners[p] != owner {
			moved = append(moved, p)
		}
	}
	paused := slices.Sorted(slices.Values(after.revoked[len(before.revoked):]))
	if slices.Sort(moved); len(moved) == 0 || len(moved) > plan.Summary.Moves || !slices.Equal(moved, paused) {
		g.Errorf("the plan has %d moves; %v moved and %v paused", plan.Summary.Moves, moved, paused)
	}
	if generations := after.generation - before.generation; generations != 2 {
		g.Errorf("the plan took %d generations", generations)
	}
	return plan
}

// The timers that decide how soon a plan takes effect are at their defaults here.
func TestMixedGroup(t *testing.T) {
	g := newGroup(t, "mixed", 12, 3*time.Second)
	consumers := []planner.Consumer{{ID: "big", Weight: new(3.0)}, {ID: "mid", Weight: new(2.0)}, {ID: "pod", Replicas: new(2)}}

	t.Log("with no plan the group balances evenly; a static Java member leads it")
	big := g.startJava("big", java4, planAssignor, "group.instance.id=big")
	g.awaitOwners("big")
	g.startGo("mid", "mid", nil)
	g.startGo("pod-go", "pod", nil)
	pod := g.startJava("pod-java", java3, planAssignor, "planner.id=pod")
	g.await("three partitions each", func(h *history) bool {
		counts := map[string]int{}
		for _, owner := range h.owners {
			counts[owner]++
		}
		return maps.Equal(counts, map[string]int{"big": 3, "mid": 3, "pod-go": 3, "pod-java": 3})
	})

	t.Log("approve a plan")
	first := g.approve(skewed, consumers...)
	g.awaitPlan(first)

	t.Log("restart the leader, which causes no rebalance, and approve another")
	big.close()
	big = g.startJava("big-again", java4, planAssignor, "group.instance.id=big")
	g.awaitPlan(first)
	plan := g.replan(reversed, consumers...)
	eventually(t, func(ctx context.Context) error {
		view, err := g.service.Live(ctx, g.name)
		check(t, err)
		for _, member := range view.Members {
			if member.PlanVersion != plan.Version || len(view.Members) != 4 {
				return fmt.Errorf("the live view shows %+v", view.Members)
			}
		}
		return nil
	})

	t.Log("kill the leader: only its partitions move")
	before := g.history()
	big.kill()
	if after := g.awaitOwners("mid", "pod-go", "pod-java"); len(after.revoked) != len(before.revoked) {
		t.Errorf("the survivors lost %v", after.revoked[len(before.revoked):])
	}

	t.Log("stop the service: a member that never had the plan still gets its share")
	g.stopService()
	g.startGo("big-go", "big", nil)
	before = g.await("the last plan", func(h *history) bool { return follows(plan, h) })

	t.Log("grow the topic")
	check(t, kafka.GrowTopic(t.Context(), g.name, 16))
	g.partitions.Store(16)
	after := g.await("records from a new partition", func(h *history) bool { return len(h.owners) == 16 && h.read[15] > 0 })
	if len(after.revoked) != len(before.revoked) {
		t.Errorf("growth moved %v", after.revoked[len(before.revoked):])
	}
	g.drain()
	pod.close()
}

var pair = []planner.Consumer{{ID: "a", Weight: new(3.0)}, {ID: "b"}}

// roll restarts the members one at a time, as the step's function starts them.
func (g *group) roll(members map[string]member, step int, start func(name, id string) member) {
	g.Helper()
	names := map[string]string{"a": fmt.Sprint("a-", step-1), "b": fmt.Sprint("b-", step-1)}
	for _, id := range []string{"a", "b"} {
		if old, ok := members[id]; ok {
			old.close()
		}
		names[id] = fmt.Sprint(id, "-", step)
		if members[id] = start(names[id], id); len(members) == 2 {
			g.awaitOwners(names["a"], names["b"])
		}
	}
}

func (g *group) expectProtocol(want string) {
	g.Helper()
	eventually(g.T, func(ctx context.Context) error {
		described, err := kafka.Admin.DescribeGroups(ctx, g.name)
		if got := described[g.name]; err == nil && (got.State != "Stable" || got.Protocol != want) {
			err = fmt.Errorf("the group is %s under %q, want %s", got.State, got.Protocol, want)
		}
		return err
	})
}

func TestUpgradeFromRangeAndBack(t *testing.T) {
	g, members := newGroup(t, "eager", 12, 500*time.Millisecond), map[string]member{}
	plan := g.approve(skewed, pair...)
	for step, strategy := range []string{
		rangeAssignor, planAssignor + "," + rangeAssignor, planAssignor, rangeAssignor + "," + planAssignor, rangeAssignor,
	} {
		g.roll(members, step, func(name, id string) member {
			return g.startJava(name, map[string]rig.ClassPath{"a": java3, "b": java4}[id], strategy, "planner.id="+id)
		})
		if step == 1 || step == 2 {
			g.awaitPlan(plan)
		} else {
			g.expectProtocol("range")
		}
		if step == 2 {
			g.replan(reversed, pair...) // The leader is a, on kafka-clients 3.9.
		}
	}
	g.drain()
}

func TestUpgradeFromCooperativeStickyAndBack(t *testing.T) {
	g, members := newGroup(t, "cooperative", 12, 500*time.Millisecond), map[string]member{}
	plan, sticky := g.approve(skewed, pair...), kgo.CooperativeStickyBalancer()
	balancers := [][]kgo.GroupBalancer{{sticky}, {nil, sticky}, {sticky, nil}, {sticky}}
	for step, strategy := range []string{
		stickyAssignor, planAssignor + "," + stickyAssignor, stickyAssignor + "," + planAssignor, stickyAssignor,
	} {
		g.roll(members, step, func(name, id string) member {
			if id == "a" {
				return g.startGo(name, id, balancers[step]...)
			}
			return g.startJava(name, java4, strategy, "planner.id="+id)
		})
		if step == 1 {
			g.awaitPlan(plan)
			g.replan(reversed, pair...) // The leader is a, in Go.
		} else {
			g.expectProtocol("cooperative-sticky")
		}
	}
	g.drain()
}
