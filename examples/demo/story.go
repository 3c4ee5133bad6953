package main

import (
	"context"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"golang.org/x/sync/errgroup"

	"planner/client"
	"planner/planner"
	"planner/planner/diff"
)

const group = "payments"

// The traffic that is really sent, and the speeds at which the consumers really work, in messages/s.
var (
	topics = []planner.Topic{
		{Name: "orders", Partitions: 12, Load: []float64{95, 45, 190, 70, 30, 135, 55, 25, 80, 40, 20, 50}},
		{Name: "refunds", Partitions: 3, Load: []float64{85, 35, 65}},
	}
	consumers = []planner.Consumer{
		{ID: "large", Capacity: new(950.0)}, {ID: "medium", Capacity: new(600.0)}, {ID: "small", Capacity: new(300.0)},
	}
)

type demo struct {
	broker  *kfake.Cluster
	service *client.Client
	tasks   *errgroup.Group
}

// play starts the group on a plan that only counts partitions, proposes one that knows the traffic, and reports the lag.
func (d *demo) play(ctx context.Context) error {
	if err := d.planByCount(ctx); err != nil {
		return err
	}
	for _, c := range consumers {
		d.tasks.Go(func() error { return d.consume(ctx, c.ID, *c.Capacity) })
	}
	d.tasks.Go(func() error { return d.produce(ctx) })
	if err := d.awaitFirstPlan(ctx); err != nil {
		return err
	}
	plan, err := d.propose(ctx, topics, consumers, "Balance on each partition's traffic and each consumer's capacity.")
	if err != nil {
		return err
	}
	fmt.Printf("\nThe consumer small has more traffic than it can process, and falls behind.\n"+
		"Open %s, review version %d of %s and approve it. Ctrl-C ends the demo.\n\n", d.service.URL, plan.Version, group)
	return d.report(ctx)
}

func (d *demo) planByCount(ctx context.Context) error {
	var sizes []planner.Topic
	for _, topic := range topics {
		sizes = append(sizes, planner.Topic{Name: topic.Name, Partitions: topic.Partitions})
	}
	var equals []planner.Consumer
	for _, c := range consumers {
		equals = append(equals, planner.Consumer{ID: c.ID})
	}
	_, err := d.propose(ctx, sizes, equals, "The same number of partitions for each consumer.")
	if err == nil {
		_, err = d.service.Approve(ctx, group, "latest")
	}
	return err
}

// propose stores the configs, and asks for a plan on them.
func (d *demo) propose(ctx context.Context, topics []planner.Topic, members []planner.Consumer, note string) (*planner.Plan, error) {
	for _, topic := range topics {
		if _, err := d.service.PutTopic(ctx, topic); err != nil {
			return nil, err
		}
	}
	if _, err := d.service.PutGroup(ctx, planner.Group{Name: group, Subscribe: topicNames(), Consumers: members}); err != nil {
		return nil, err
	}
	plan, _, err := d.service.Propose(ctx, group, planner.PlanRequest{Note: note})
	return plan, err
}

func topicNames() (names []string) {
	for _, topic := range topics {
		names = append(names, topic.Name)
	}
	return names
}

func (d *demo) awaitFirstPlan(ctx context.Context) error {
	for sleep(ctx, 200*time.Millisecond) {
		if report, err := d.service.Diff(ctx, group, "approved", "live"); err != nil || report.Verdict == diff.InSync {
			return err
		}
	}
	return ctx.Err()
}

// report prints the lag that the broker shows, until the demo ends.
func (d *demo) report(ctx context.Context) error {
	for sleep(ctx, 3*time.Second) {
		plan, err := d.service.Plan(ctx, group, "approved")
		if err != nil {
			return err
		}
		view, err := d.service.Live(ctx, group)
		if err != nil {
			return err
		}
		if view.TotalLag != nil {
			fmt.Printf("%s  approved version %d  lag %6d\n", time.Now().Format(time.TimeOnly), plan.Version, *view.TotalLag)
		}
	}
	return nil
}

// sleep waits, and reports whether the demo is still on.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
