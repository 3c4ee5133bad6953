package kafka_test

import (
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/internal/kafka"
)

// fake is an in-process cluster of three brokers with the topics a and b, of three partitions each.
type fake struct {
	*kfake.Cluster
	t      *testing.T
	reader *kafka.Cluster
}

func newFake(t *testing.T, options ...kfake.Opt) *fake {
	t.Helper()
	options = append(options, kfake.SeedTopics(3, "a", "b"), kfake.ClusterID("the-id"), kfake.AllowAutoTopicCreation(),
		kfake.BrokerConfigs(map[string]string{"group.consumer.heartbeat.interval.ms": "100"}))
	cluster, err := kfake.NewCluster(options...)
	check(t, err)
	t.Cleanup(cluster.Close)
	f := &fake{Cluster: cluster, t: t}
	f.reader = f.open(kafka.Config{})
	return f
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want an error about %q", err, part)
	}
}

func (f *fake) open(config kafka.Config) *kafka.Cluster {
	f.t.Helper()
	config.Brokers = f.ListenAddrs()
	reader, err := kafka.Open(config)
	check(f.t, err)
	f.t.Cleanup(reader.Close)
	return reader
}

func (f *fake) client(options ...kgo.Opt) *kgo.Client {
	f.t.Helper()
	options = append(options, kgo.SeedBrokers(f.ListenAddrs()...), kgo.RecordPartitioner(kgo.ManualPartitioner()),
		kgo.FetchMaxWait(50*time.Millisecond))
	client, err := kgo.NewClient(options...)
	check(f.t, err)
	f.t.Cleanup(client.Close)
	return client
}

// fill writes ten records to each partition of a topic, and commits offset 4 there for each group.
func (f *fake) fill(topic string, groups ...string) {
	f.t.Helper()
	client, offsets := f.client(), kadm.Offsets{}
	var records []*kgo.Record
	for i := range int32(30) {
		records = append(records, &kgo.Record{Topic: topic, Partition: i % 3})
		offsets.AddOffset(topic, i%3, 4, -1)
	}
	check(f.t, client.ProduceSync(f.t.Context(), records...).FirstErr())
	for _, group := range groups {
		check(f.t, kadm.NewClient(client).CommitAllOffsets(f.t.Context(), group, offsets))
	}
}

// answer makes the brokers describe one classic group so.
func (f *fake) answer(group kmsg.DescribeGroupsResponseGroup) {
	f.ControlKey(kmsg.DescribeGroups.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		response := request.ResponseKind().(*kmsg.DescribeGroupsResponse)
		response.Groups = append(response.Groups, group)
		return response, nil, true
	})
}
