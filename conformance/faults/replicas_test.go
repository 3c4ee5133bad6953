package faults

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"planner/client"
	"planner/conformance/rig"
	"planner/internal/postgres"
	"planner/planner"
	"planner/storage"
)

const callers, sharedGroups = 50, 5

// ledger holds every write that the service acknowledged.
type ledger struct {
	sync.Mutex
	// topics has the partition count last stored by each caller, in a topic of its own.
	topics map[string]int
	// revisions has, for each group and revision, the replica count that was stored.
	revisions map[string]map[int]int
	// plans has each plan's JSON, less its state; approved says which were approved.
	plans        map[string]map[int]string
	approved     map[string]map[int]bool
	acknowledged atomic.Int64
}

func computationOf(plan *planner.Plan) string {
	text, _ := json.Marshal(plan.Computation)
	return string(text)
}

// round edits, plans and approves once. It returns the first error.
func (l *ledger) round(ctx context.Context, t *testing.T, c *client.Client, caller, round int) error {
	name, own := fmt.Sprint("group-", caller%sharedGroups), fmt.Sprint("own-", caller)
	record := func(write func()) {
		l.Lock()
		defer l.Unlock()
		write()
		l.acknowledged.Add(1)
	}
	if _, err := c.PutTopic(ctx, planner.Topic{Name: own, Partitions: round + 1}); err != nil {
		return err
	}
	record(func() { l.topics[own] = round + 1 })
	if replicas := 1 + (caller+round)%7; (caller+round)%5 == 0 {
		stored, err := c.PutGroup(ctx, planner.Group{Name: name, Subscribe: []string{"orders"}, Consumers: []planner.Consumer{{ID: "c", Replicas: &replicas}}})
		if err != nil {
			return err
		}
		record(func() {
			if other, ok := l.revisions[name][stored.Revision]; ok && other != replicas {
				t.Errorf("%s: revision %d was given to two configs", name, stored.Revision)
			}
			l.revisions[name][stored.Revision] = replicas
		})
	}
	plan, created, err := c.Propose(ctx, name, planner.PlanRequest{})
	if err != nil {
		return err
	}
	record(func() {
		if other, ok := l.plans[name][plan.Version]; ok && other != computationOf(plan) {
			t.Errorf("%s: version %d (new: %t) was given to two plans", name, plan.Version, created)
		}
		l.plans[name][plan.Version] = computationOf(plan)
	})
	if _, err := c.Approve(ctx, name, strconv.Itoa(plan.Version)); err != nil {
		return err
	}
	record(func() { l.approved[name][plan.Version] = true })
	return nil
}

func TestTwoReplicasThroughAKillAndADatabaseRestart(t *testing.T) {
	options := postgres.Options{DataDir: t.TempDir()}
	database, err := postgres.Start(t.Context(), options)
	check(t, err)
	defer func() { database.Stop() }()
	address := "postgres:///postgres?user=planner&host=" + url.QueryEscape(filepath.Join(options.DataDir, "socket"))
	replicas := []*rig.Planner{startPlanner(t, "--database-url", address), startPlanner(t, "--database-url", address)}

	l := &ledger{topics: map[string]int{}, revisions: map[string]map[int]int{}, plans: map[string]map[int]string{}, approved: map[string]map[int]bool{}}
	call(t, replicas[0], "PUT /v1/clusters/default/topics/orders", "partitions: 12")
	for g := range sharedGroups {
		name := fmt.Sprint("group-", g)
		call(t, replicas[0], "PUT /v1/clusters/default/groups/"+name, "subscribe: [orders]\nconsumers: [{id: c}]")
		l.revisions[name], l.plans[name], l.approved[name] = map[int]int{}, map[int]string{}, map[int]bool{}
	}
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	for caller := range callers {
		running.Go(func() {
			for round := 0; ctx.Err() == nil && round < 100_000; round++ {
				switch err := l.round(ctx, t, replicas[(caller+round)%2].Client, caller, round); statusOf(err) {
				case 200, 409:
				case 0, 503:
					time.Sleep(50 * time.Millisecond)
				default:
					t.Errorf("caller %d: %v", caller, err)
				}
			}
		})
	}
	progress := func() {
		t.Helper()
		target := l.acknowledged.Load() + 1000
		check(t, rig.Eventually(func(context.Context) error {
			if l.acknowledged.Load() < target {
				return fmt.Errorf("only %d of %d writes were acknowledged", l.acknowledged.Load(), target)
			}
			return nil
		}))
	}

	progress()
	replicas[0].Kill()
	progress()
	check(t, replicas[0].Restart())
	progress()
	database.Stop()
	for request, want := range map[string]int{"GET /v1/clusters/default/groups": 503, "GET /readyz": 503, "GET /healthz": 200, oneLiner: 200} {
		if _, err := replicas[1].Call(t.Context(), request, ""); statusOf(err) != want {
			t.Errorf("%s with Postgres down: got %v, want %d", request, err, want)
		}
	}
	database, err = postgres.Start(t.Context(), options)
	check(t, err)
	progress()
	stop()
	running.Wait()
	l.verify(t, replicas[1])
}

func (l *ledger) verify(t *testing.T, service *rig.Planner) {
	for name, partitions := range l.topics {
		// A later write may have been stored without its answer arriving.
		if topic, err := service.Client.Topic(t.Context(), name); err != nil || topic.Partitions < partitions {
			t.Errorf("topic %s had %d partitions, and is now %+v, %v", name, partitions, topic, err)
		}
	}
	plans, approvals := 0, 0
	for name, acknowledged := range l.plans {
		group, err := service.Client.Group(t.Context(), name)
		check(t, err)
		for revision, replicas := range l.revisions[name] {
			if revision > group.Revision || revision == group.Revision && replicas != *group.Consumers[0].Replicas {
				t.Errorf("%s: revision %d was lost", name, revision)
			}
		}
		var page storage.Page[storage.PlanEntry]
		check(t, json.Unmarshal([]byte(call(t, service, "GET /v1/clusters/default/groups/"+name+"/plans?limit=1000", "")), &page))
		approved := 0
		for i, entry := range page.Items {
			if entry.Version != len(page.Items)-i {
				t.Fatalf("%s: place %d of %d holds version %d", name, i, len(page.Items), entry.Version)
			}
			if entry.State == planner.Approved {
				approved++
			} else if l.approved[name][entry.Version] && entry.State != planner.Superseded {
				t.Errorf("%s: version %d was approved, and is %s", name, entry.Version, entry.State)
			}
		}
		if approved != 1 {
			t.Errorf("%s has %d approved plans", name, approved)
		}
		for version, want := range acknowledged {
			if plan, err := service.Client.Plan(t.Context(), name, strconv.Itoa(version)); err != nil || computationOf(plan) != want {
				t.Errorf("%s: version %d was lost or changed: %v", name, version, err)
			}
		}
		plans, approvals = plans+len(acknowledged), approvals+len(l.approved[name])
	}
	t.Logf("%d acknowledged writes, with %d plans and %d approvals", l.acknowledged.Load(), plans, approvals)
}
