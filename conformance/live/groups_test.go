package live

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/client/follow"
	"planner/planner/live"
)

func TestClassicGroup(t *testing.T) {
	const id = "dc-1/pending #1"
	fill(t, "classic", 10, 20, 30, 40)
	fill(t, "classic-dropped", 50)
	commit(t, id, "classic", 1, 2, 3, 4)
	commit(t, id, "classic-dropped", 5)
	join(t, id, "classic-a", "classic", classic, "group.instance.id=a", "client.rack=east")
	settled(t, id, 1, 4)
	join(t, id, "classic-b", "classic", classic, "group.instance.id=b")
	view := settled(t, id, 2, 4)

	generation, _ := reported("classic-a")
	if view.Kind != live.Classic || view.Assignor != "range" || view.Epoch != generation {
		t.Errorf("in generation %d, got %+v", generation, view.Group)
	}
	a := view.Members[0]
	if a.InstanceID != "a" || a.Rack != "east" || a.Host != "127.0.0.1" || !slices.Equal(a.Topics, []string{"classic"}) {
		t.Errorf("got %+v", a)
	}
	lags := []*int64{view.TotalLag, view.Consumers[0].Lag, view.Consumers[1].Lag}
	if diff := cmp.Diff([]*int64{new(int64(90)), new(int64(9 + 18)), new(int64(27 + 36))}, lags); diff != "" {
		t.Error(diff)
	}
	if len(view.Leftovers) != 1 || view.Leftovers[0].Topic != "classic-dropped" {
		t.Errorf("leftover offsets: %+v", view.Leftovers)
	}
}

// kafka-go's subscription claims a version whose fields it does not write.
func TestKafkaGoGroup(t *testing.T) {
	fill(t, "kafka-go", 0, 0, 0)
	consumer := kafkago.NewReader(kafkago.ReaderConfig{
		Brokers: []string{broker.Addr}, GroupID: "kafka-go", Topic: "kafka-go", MaxWait: 100 * time.Millisecond,
	})
	defer consumer.Close()
	view := await(t, "kafka-go", func(v *live.View) bool { return v.State == "Stable" })
	if m := view.Members[0]; !slices.Equal(m.Topics, []string{"kafka-go"}) || m.Partitions.Len() != 3 {
		t.Errorf("got %+v", m)
	}
}

// The review fails a rolling move from a plan follower to KIP-848 on these grounds.
func TestFollowersCannotBeConverted(t *testing.T) {
	fill(t, "unconverted", 0)
	service := httptest.NewServer(http.NotFoundHandler())
	defer service.Close()
	balancer, err := follow.NewBalancer(follow.Service{URL: service.URL}, "a")
	check(t, err)
	for id, option := range map[string]kgo.GroupBalancer{"unconverted": balancer, "converted": kgo.RangeBalancer()} {
		consumer, err := kgo.NewClient(kgo.SeedBrokers(broker.Addr), kgo.ConsumerGroup(id), kgo.ConsumeTopics("unconverted"), kgo.Balancers(option))
		check(t, err)
		t.Cleanup(consumer.Close)
		await(t, id, func(v *live.View) bool { return v.State == "Stable" })

		newcomer := kmsg.NewPtrConsumerGroupHeartbeatRequest()
		newcomer.Group, newcomer.MemberID, newcomer.RebalanceTimeoutMillis = id, "newcomer", 60_000
		newcomer.SubscribedTopicNames, newcomer.Topics = []string{"unconverted"}, []kmsg.ConsumerGroupHeartbeatRequestTopic{}
		beat, err := newcomer.RequestWith(t.Context(), broker.Client)
		check(t, err)
		if err := kerr.ErrorForCode(beat.ErrorCode); (err == nil) != (id == "converted") {
			t.Errorf("%s: got %v", id, err)
		}
	}
}

func TestConsumerProtocolGroupOfSeven(t *testing.T) {
	fill(t, "seven", slices.Repeat([]int{3}, 14)...)
	commit(t, "seven", "seven", slices.Repeat([]int64{1}, 14)...)
	for i := range 7 {
		join(t, "seven", fmt.Sprint("seven-", i), "/sev.n", kip848)
	}
	view := settled(t, "seven", 7, 14)
	if view.Kind != live.Consumer || view.Assignor != "uniform" || view.TotalLag == nil || *view.TotalLag != 28 {
		t.Errorf("got %+v", view)
	}
	for _, member := range view.Members {
		if member.Pattern != "sev.n" || member.Partitions.Len() != 2 || !member.Target.Equal(member.Partitions) {
			t.Errorf("got %+v", member)
		}
	}
}

func TestOfflineStaticMemberIsNoRebalance(t *testing.T) {
	fill(t, "offline", 0, 0, 0, 0, 0, 0)
	join(t, "offline", "offline-a", "offline", kip848, "group.instance.id=a")
	join(t, "offline", "offline-b", "offline", kip848, "group.instance.id=b")
	settled(t, "offline", 2, 6)
	order(t, "stop", "offline-b")
	view := await(t, "offline", func(v *live.View) bool { return v.Members[1].Offline })
	if view.State != "Reconciling" || view.Rebalancing || view.Members[0].Offline || view.Members[1].Partitions.Len() != 3 {
		t.Errorf("got %+v", view.Group)
	}
}

func TestRebalanceIsSeen(t *testing.T) {
	for id, protocol := range map[string]string{"stuck-classic": classic, "stuck-848": kip848} {
		fill(t, id, 0, 0)
		join(t, id, id+"-a", id, protocol)
		settled(t, id, 1, 2)
		// A consumer that has stopped polling holds the next rebalance open.
		order(t, "freeze", id+"-a")
		check(t, members.Await(func(context.Context) error {
			if !strings.Contains(members.Log(), "frozen\t"+id) {
				return errors.New("the consumer still polls")
			}
			return nil
		}))
		join(t, id, id+"-b", id, protocol)
		// Only a classic rebalance hides the subscriptions, and with them the total.
		view := await(t, id, func(v *live.View) bool { return len(v.Members) == 2 })
		if !view.Rebalancing || (view.TotalLag == nil) != (protocol == classic) {
			t.Errorf("got %+v", view)
		}
	}
}

func TestOtherKindsAreNamed(t *testing.T) {
	fill(t, "kinds", 1)
	order(t, "share", "kinds-share", "kinds", "group.id=share")
	t.Cleanup(func() { order(t, "stop", "kinds-share") })

	// Connect and Streams are stood in for by the requests that they join with.
	worker := kmsg.NewPtrJoinGroupRequest()
	worker.Group, worker.InstanceID, worker.ProtocolType = "connect", new("worker"), "connect"
	worker.SessionTimeoutMillis, worker.RebalanceTimeoutMillis = 600_000, 600_000
	worker.Protocols = []kmsg.JoinGroupRequestProtocol{{Name: "sessioned", Metadata: []byte{1}}}
	joined, err := worker.RequestWith(t.Context(), broker.Client)
	check(t, err)
	check(t, kerr.ErrorForCode(joined.ErrorCode))

	thread := kmsg.NewPtrStreamsGroupHeartbeatRequest()
	thread.Group, thread.MemberID, thread.ProcessID, thread.RebalanceTimeoutMillis = "streams", "thread", new("process"), 60_000
	thread.ActiveTasks, thread.StandbyTasks, thread.WarmupTasks = []kmsg.TaskIDs{}, []kmsg.TaskIDs{}, []kmsg.TaskIDs{}
	thread.Topology = &kmsg.StreamsGroupHeartbeatRequestTopology{
		Subtopologies: []kmsg.StreamsGroupHeartbeatRequestTopologySubtopology{{SubtopologyID: "0", SourceTopics: []string{"kinds"}}},
	}
	beat, err := thread.RequestWith(t.Context(), broker.Client.Broker(1))
	check(t, err)
	check(t, kerr.ErrorForCode(beat.ErrorCode))

	for _, kind := range []live.Kind{live.Connect, live.Streams, live.Share} {
		view := await(t, string(kind), func(v *live.View) bool { return len(v.Members) == 1 })
		if view.Kind != kind || view.TotalLag != nil || view.Consumers[0].Lag != nil {
			t.Errorf("%s: got %+v", kind, view)
		}
	}
	if view := await(t, "nobody", anyhow); view.Kind != live.Absent || view.TotalLag != nil {
		t.Errorf("got %+v", view)
	}
}

func anyhow(*live.View) bool { return true }
