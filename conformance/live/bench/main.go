// Command bench times planner diff against Kafka's own kafka-consumer-groups --describe, each as a whole command,
// on a broker that holds many other groups. It also times one batched read of all those groups.
// It exits with 2 if the target is missed.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"planner/conformance/rig"
	"planner/internal/kafka"
)

const (
	target     = 10
	topic      = "orders"
	partitions = 96
	members    = 12
)

var (
	otherGroups = flag.Int("groups", 1000, "how many other groups the broker holds")
	runs        = flag.Int("runs", 5, "how many times each command is timed")
)

func main() {
	flag.Parse()
	least, err := run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("\nplanner diff is at least %.0fx faster; the target is %dx.\n", least, target)
	if least < target {
		os.Exit(2)
	}
}

// run returns the lowest ratio of Kafka's time to the planner's.
func run(ctx context.Context) (float64, error) {
	broker, err := rig.StartKafka(rig.KafkaOptions{})
	if err != nil {
		return 0, err
	}
	defer broker.Stop()
	others, err := populate(ctx, broker)
	if err != nil {
		return 0, err
	}
	planner, err := rig.StartPlanner("--brokers", broker.Addr)
	if err != nil {
		return 0, err
	}
	defer planner.Stop()

	fmt.Printf("Median of %d runs. %d members on %d partitions, beside %d other groups.\n\n", *runs, members, partitions, len(others))
	classic, err := compare(ctx, broker, planner, "classic", kgo.Balancers(kgo.RangeBalancer()))
	if err != nil {
		return 0, err
	}
	newer, err := compare(ctx, broker, planner, "kip-848", kgo.ServerSideBalancer())
	if err != nil {
		return 0, err
	}
	return min(classic, newer), timePass(ctx, broker, others)
}

// populate makes the topic, and the other groups with a commit on each of its partitions.
func populate(ctx context.Context, broker *rig.Kafka) (ids []string, err error) {
	if err := broker.CreateTopic(ctx, topic, partitions); err != nil {
		return nil, err
	}
	for i := range *otherGroups {
		ids = append(ids, "other-"+strconv.Itoa(i))
		if err := commit(ctx, broker, ids[i]); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

func commit(ctx context.Context, broker *rig.Kafka, group string) error {
	offsets := kadm.Offsets{}
	for p := range int32(partitions) {
		offsets.AddOffset(topic, p, 0, -1)
	}
	return broker.Admin.CommitAllOffsets(ctx, group, offsets)
}

// compare runs a group, plans it, and prints the time of each command on it.
func compare(ctx context.Context, broker *rig.Kafka, planner *rig.Planner, group string, protocol kgo.Opt) (ratio float64, _ error) {
	if err := commit(ctx, broker, group); err != nil {
		return 0, err
	}
	for i := range members {
		member, err := kgo.NewClient(kgo.SeedBrokers(broker.Addr), kgo.ConsumerGroup(group), kgo.ConsumeTopics(topic),
			kgo.InstanceID(strconv.Itoa(i)), kgo.DisableAutoCommit(), protocol)
		if err != nil {
			return 0, err
		}
		defer member.Close()
	}
	if err := rig.Eventually(func(ctx context.Context) error {
		view, err := planner.Client.Live(ctx, group)
		if err == nil && (view.State != "Stable" || len(view.Members) < members) {
			err = errors.New("the group has not settled")
		}
		return err
	}); err != nil {
		return 0, err
	}
	command := func(args ...string) error {
		if output, code := planner.Run("", args...); code != 0 {
			return fmt.Errorf("planner %s exits %d:\n%s", args[0], code, output)
		}
		return nil
	}
	err := errors.Join(command("import", group, "--sample=100ms"), command("plan", group), command("approve", group, "latest"))
	if err != nil {
		return 0, err
	}
	diff, diffErr := median(func() error { return command("diff", group) })
	live, liveErr := median(func() error { return command("live", group, "--brokers", broker.Addr) })
	theirs, theirErr := median(func() error { return describe(broker, group) })
	if err := errors.Join(diffErr, liveErr, theirErr); err != nil {
		return 0, err
	}
	fmt.Printf("%-8s kafka-consumer-groups %5.0f ms   planner diff %4.0f ms (%.0fx)   planner live --brokers %4.0f ms (%.0fx)\n",
		group, theirs, diff, theirs/diff, live, theirs/live)
	return theirs / diff, nil
}

// describe runs kafka-consumer-groups with the JVM flags that start it soonest.
func describe(broker *rig.Kafka, group string) error {
	const tool = "org.apache.kafka.tools.consumer.group.ConsumerGroupCommand"
	output, err := broker.Jars.Java(tool, "--bootstrap-server", broker.Addr, "--describe", "--group", group).CombinedOutput()
	if rows := strings.Count(string(output), " "+topic+" "); err != nil || rows != partitions {
		return errors.Join(err, fmt.Errorf("kafka-consumer-groups shows %d partitions:\n%s", rows, output))
	}
	return nil
}

func timePass(ctx context.Context, broker *rig.Kafka, ids []string) error {
	reader, err := kafka.Open(kafka.Config{Brokers: []string{broker.Addr}})
	if err != nil {
		return err
	}
	defer reader.Close()
	took, err := median(func() error {
		for id, reading := range reader.Views(ctx, ids) {
			if reading.Err != nil || reading.View.TotalLag == nil {
				return errors.Join(reading.Err, fmt.Errorf("the lag of group %s is unknown", id))
			}
		}
		return nil
	})
	fmt.Printf("One read of the members and lag of all %d other groups: %.0f ms\n", len(ids), took)
	return err
}

// median returns the middle time of a call in milliseconds, after one run to warm up.
func median(call func() error) (float64, error) {
	var times []float64
	for range 1 + max(*runs, 1) {
		start := time.Now()
		if err := call(); err != nil {
			return 0, err
		}
		times = append(times, time.Since(start).Seconds()*1000)
	}
	return slices.Sorted(slices.Values(times[1:]))[(len(times)-1)/2], nil
}
