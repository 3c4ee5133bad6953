package apitest

import (
	"context"
	"maps"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"planner/internal/kafka"
	"planner/internal/service"
)

// Broker is an in-process stand-in for Kafka. It serves quick tests and faults, and is no judge of what Kafka does.
type Broker struct {
	*kfake.Cluster
	t testing.TB
	// Client produces to the partition that a record names.
	Client *kgo.Client
	Admin  *kadm.Client
}

// StartBroker runs a broker with topics of these sizes until the test ends.
func StartBroker(t testing.TB, topics map[string]int32) *Broker {
	t.Helper()
	options := []kfake.Opt{kfake.NumBrokers(1)}
	for name, partitions := range topics {
		options = append(options, kfake.SeedTopics(partitions, name))
	}
	cluster, err := kfake.NewCluster(options...)
	must(t, err)
	t.Cleanup(cluster.Close)
	client, err := kgo.NewClient(kgo.SeedBrokers(cluster.ListenAddrs()...), kgo.RecordPartitioner(kgo.ManualPartitioner()))
	must(t, err)
	t.Cleanup(client.Close)
	return &Broker{cluster, t, client, kadm.NewClient(client)}
}

func (b *Broker) asDefault(clusters map[string]kafka.Config) map[string]kafka.Config {
	all := map[string]kafka.Config{service.DefaultCluster: {Brokers: b.ListenAddrs(), Timeout: time.Second}}
	maps.Copy(all, clusters)
	return all
}

// Join adds a consumer to a group until the test ends. It uses range unless an option says otherwise.
func (b *Broker) Join(group string, options ...kgo.Opt) *kgo.Client {
	b.t.Helper()
	client, err := kgo.NewClient(append([]kgo.Opt{
		kgo.SeedBrokers(b.ListenAddrs()...), kgo.ConsumerGroup(group), kgo.Balancers(kgo.RangeBalancer()),
		kgo.HeartbeatInterval(100 * time.Millisecond), kgo.RetryTimeout(100 * time.Millisecond),
	}, options...)...)
	must(b.t, err)
	b.t.Cleanup(client.Close)
	return client
}

// Settle waits until a group is stable with this many members.
func (b *Broker) Settle(group string, members int) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.t.Context(), time.Minute)
	defer cancel()
	_, err := b.WaitGroupStable(ctx, group, members)
	must(b.t, err)
}

// Grow raises a topic to this many partitions.
func (b *Broker) Grow(topic string, partitions int) {
	b.t.Helper()
	responses, err := b.Admin.UpdatePartitions(b.t.Context(), partitions, topic)
	must(b.t, err)
	must(b.t, responses.Error())
}
