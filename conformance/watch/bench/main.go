// Command bench times the watcher's pass over 1,000 groups with approved plans on a real broker, against asking
// the same service for each group's diff in turn, which does less: it reads no lag, runs no check and stores nothing.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"planner/conformance/rig"
	"planner/planner"
)

const (
	groups, topics, partitions = 1000, 100, 12
	passes                     = 5
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	broker, err := rig.StartKafka(rig.KafkaOptions{})
	if err != nil {
		return err
	}
	defer broker.Stop()
	service, err := rig.StartPlanner("--brokers", broker.Addr, "--watch-interval", "3s")
	if err != nil {
		return err
	}
	defer service.Stop()
	for i := range groups {
		member, err := addGroup(ctx, broker, service, i)
		if err != nil {
			return err
		}
		defer member.Close()
	}
	pass, err := medianPass(service)
	if err != nil {
		return err
	}
	start := time.Now()
	for i := range groups {
		if _, err := service.Client.Diff(ctx, fmt.Sprint("g", i), "approved", "live"); err != nil {
			return err
		}
	}
	each := time.Since(start).Seconds()
	fmt.Printf("%d groups of one member and %d partitions, all in sync\n", groups, partitions)
	fmt.Printf("one pass %.2f s (median of %d); a diff for each %.2f s; %.1fx\n", pass, passes, each, each/pass)
	return nil
}

// addGroup starts a group of one member, which fetches nothing, and approves its plan.
func addGroup(ctx context.Context, broker *rig.Kafka, service *rig.Planner, i int) (*kgo.Client, error) {
	name, topic := fmt.Sprint("g", i), fmt.Sprint("t", i%topics)
	if i < topics {
		if err := broker.CreateTopic(ctx, topic, partitions); err != nil {
			return nil, err
		}
	}
	member, err := kgo.NewClient(kgo.SeedBrokers(broker.Addr), kgo.ConsumerGroup(name), kgo.ConsumeTopics(topic),
		kgo.Balancers(kgo.RangeBalancer()), kgo.DisableAutoCommit(), kgo.HeartbeatInterval(14*time.Second))
	if err != nil {
		return nil, err
	}
	member.PauseFetchTopics(topic)
	config := planner.Group{Name: name, Strategy: "range", Subscribe: []string{topic}, Consumers: []planner.Consumer{{ID: "c"}}}
	_, putErr := service.Client.PutGroup(ctx, config)
	_, _, planErr := service.Client.Propose(ctx, name, planner.PlanRequest{})
	_, err = service.Client.Approve(ctx, name, "1")
	return member, errors.Join(putErr, planErr, err)
}

var (
	inSync   = regexp.MustCompile(`(?m)^planner_group_drift\{.*\} 0$`)
	duration = regexp.MustCompile(`(?m)^planner_watch_duration_seconds\{.*\} (.*)$`)
)

// medianPass waits for several passes that find every group in sync.
func medianPass(service *rig.Planner) (float64, error) {
	var seconds []float64
	err := service.Await(func(ctx context.Context) error {
		time.Sleep(time.Second) // A scrape takes processor time from the pass.
		text, err := service.Call(ctx, "GET /metrics", "")
		if found := len(inSync.FindAll(text, -1)); err != nil || found < groups {
			return errors.Join(err, fmt.Errorf("%d groups are in sync", found))
		}
		took, err := strconv.ParseFloat(string(duration.FindSubmatch(text)[1]), 64)
		if seconds = slices.Compact(append(seconds, took)); len(seconds) < passes {
			return errors.Join(err, errors.New("too few passes"))
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	slices.Sort(seconds)
	return seconds[passes/2], nil
}
