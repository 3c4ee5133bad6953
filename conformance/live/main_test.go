// Package live holds the planner's reading of groups, lag and load against a real broker and real Java consumers.
package live

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"planner/conformance/rig"
	"planner/internal/kafka"
	"planner/planner/live"
)

// The tests share one broker, one JVM of consumers and one reader. Each has topics and groups of its own.
var (
	broker  *rig.Kafka
	secured *securedListener
	members *rig.Process
	orders  io.Writer
	reader  *kafka.Cluster
)

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		log.Fatal(err)
	}
}

func run(m *testing.M) error {
	dir, err := os.MkdirTemp("", "live-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if secured, err = newSecuredListener(dir); err != nil {
		return err
	}
	options := secured.options()
	// A careless request would now create a topic, and the tests would see it.
	options.Properties = append(options.Properties, "auto.create.topics.enable=true", "broker.rack=r1",
		"share.coordinator.state.topic.replication.factor=1", "share.coordinator.state.topic.min.isr=1",
		"share.coordinator.state.topic.num.partitions=1")
	if broker, err = rig.StartKafka(options); err != nil {
		return err
	}
	defer broker.Stop()
	classes, err := broker.Jars.Compile("live/Members.java")
	if err != nil {
		return err
	}
	cmd := classes.Java("Members", broker.Addr)
	if orders, err = cmd.StdinPipe(); err != nil {
		return err
	}
	if members, err = rig.Start(cmd); err != nil {
		return err
	}
	defer members.Stop()
	if reader, err = kafka.Open(kafka.Config{Brokers: []string{broker.Addr}, ClusterID: rig.ClusterID}); err != nil {
		return err
	}
	defer reader.Close()
	m.Run()
	return nil
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func order(t *testing.T, words ...string) {
	t.Helper()
	_, err := fmt.Fprintln(orders, strings.Join(words, "\t"))
	check(t, err)
}

// The properties that choose a group protocol.
const (
	classic = "heartbeat.interval.ms=300"
	kip848  = "group.protocol=consumer"
)

// join starts a Java consumer whose client id is name, until the test ends.
func join(t *testing.T, group, name, topics string, properties ...string) {
	t.Helper()
	order(t, append([]string{"consume", name, topics, "group.id=" + group}, properties...)...)
	t.Cleanup(func() { order(t, "stop", name) })
}

// reported returns what a consumer last said about itself.
func reported(name string) (generation int, partitions string) {
	for line := range strings.Lines(members.Log()) {
		if words := strings.Split(strings.TrimSuffix(line, "\n"), "\t"); len(words) == 4 && words[1] == name {
			generation, _ = strconv.Atoi(words[2])
			partitions = words[3]
		}
	}
	return generation, partitions
}

// await reads a group until it passes a check.
func await(t *testing.T, id string, wanted func(*live.View) bool) (view *live.View) {
	t.Helper()
	check(t, members.Await(func(ctx context.Context) (err error) {
		if view, err = reader.View(ctx, id); err == nil && !wanted(view) {
			err = fmt.Errorf("the group reads as %+v", view.Group)
		}
		return err
	}))
	return view
}

// settled waits until a group reads as stable, with each member owning what the consumer itself says it owns.
func settled(t *testing.T, id string, size, partitions int) *live.View {
	t.Helper()
	return await(t, id, func(view *live.View) bool {
		total := 0
		for _, member := range view.Members {
			var names []string
			for p := range member.Partitions.All() {
				names = append(names, p.String())
			}
			slices.Sort(names)
			if _, says := reported(member.ClientID); says != strings.Join(names, ",") {
				return false
			}
			total += len(names)
		}
		return view.State == "Stable" && !view.Rebalancing && len(view.Members) == size && total == partitions
	})
}

// fill creates a topic with so many records in each partition.
func fill(t *testing.T, topic string, counts ...int) {
	t.Helper()
	check(t, broker.CreateTopic(t.Context(), topic, len(counts)))
	var records []*kgo.Record
	for p, count := range counts {
		for range count {
			records = append(records, &kgo.Record{Topic: topic, Partition: int32(p), Value: []byte("x")})
		}
	}
	check(t, broker.Client.ProduceSync(t.Context(), records...).FirstErr())
}

// commit stores offsets for the first partitions of a topic.
func commit(t *testing.T, group, topic string, offsets ...int64) {
	t.Helper()
	all := kadm.Offsets{}
	for p, offset := range offsets {
		all.AddOffset(topic, int32(p), offset, -1)
	}
	check(t, broker.Admin.CommitAllOffsets(t.Context(), group, all))
}
