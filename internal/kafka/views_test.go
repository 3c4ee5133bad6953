package kafka_test

import (
	"errors"
	"net"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/internal/kafka"
	"planner/planner/live"
)

func TestManyGroupsAreBatchedAndFailAlone(t *testing.T) {
	f := newFake(t)
	ids := make([]string, 1000)
	for i := range ids {
		ids[i] = strconv.Itoa(i)
	}
	f.fill("a", ids...)
	f.Fault(
		kfake.Fault{Group: "1", Err: kerr.GroupAuthorizationFailed, Count: -1},
		kfake.Fault{Group: "2", Keys: []kmsg.Key{kmsg.OffsetFetch}, Count: -1})
	var requests atomic.Int32
	f.Control(func(kmsg.Request) (kmsg.Response, error, bool) {
		requests.Add(1)
		return nil, nil, false
	})
	readings := f.reader.Views(t.Context(), ids)
	wantError(t, readings["1"].Err, "Describe ACL on the group")
	wantError(t, readings["2"].Err, "read the offsets")
	for _, id := range ids[3:] {
		if r := readings[id]; r.Err != nil || *r.View.TotalLag != 18 {
			t.Fatalf("group %s: got %+v", id, r)
		}
	}
	if n := requests.Load(); n > 50 {
		t.Errorf("%d requests to three brokers", n)
	}
}

func TestOneGroupTouchesOnlyItsOwn(t *testing.T) {
	f := newFake(t)
	f.fill("a", "mine")
	f.fill("b", "other")
	everything := func(request kmsg.Request) bool {
		metadata, ok := request.(*kmsg.MetadataRequest)
		return ok && metadata.Topics == nil || request.Key() == kmsg.ListGroups.Int16()
	}
	strays := f.Fault(kfake.Fault{Topic: "b", Count: -1}, kfake.Fault{Group: "other", Count: -1}, kfake.Fault{When: everything, Count: -1})
	view, err := f.reader.View(t.Context(), "mine")
	check(t, err)
	if strays.Hits() > 0 || *view.TotalLag != 18 || view.Partitions[0].Seconds == nil {
		t.Errorf("%d stray requests, and %+v", strays.Hits(), view)
	}
}

func TestLeaderlessPartitionIsAHole(t *testing.T) {
	f := newFake(t)
	f.fill("a", "g")
	request := kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{{Topic: new("a")}}
	metadata, err := request.RequestWith(t.Context(), f.client())
	check(t, err)
	down := &metadata.Topics[0].Partitions[1]
	down.Leader, down.ErrorCode = live.NoLeader, kerr.LeaderNotAvailable.Code
	f.ControlKey(kmsg.Metadata.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		f.KeepControl()
		return metadata, nil, true
	})
	view, err := f.reader.View(t.Context(), "g")
	check(t, err)
	if view.TotalLag != nil || view.KnownLag != 12 || view.Partitions[down.Partition].Status != live.Leaderless {
		t.Errorf("got %+v", view)
	}
	topics, err := f.reader.Topics(t.Context(), []string{"a"})
	check(t, err)
	if _, err := f.reader.Measure(t.Context(), topics, live.Periods{}); !errors.Is(err, live.ErrNoLeader) {
		t.Errorf("measuring gave %v", err)
	}
}

func TestHungLeaderCostsOnlyItsPartitions(t *testing.T) {
	f := newFake(t)
	f.fill("a", "g")
	for p := range int32(3) {
		check(t, f.MoveTopicPartition("a", p, p))
	}
	f.ControlKey(kmsg.ListOffsets.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		f.KeepControl()
		return nil, nil, f.CurrentNode() == 2
	})
	view, err := f.open(kafka.Config{Timeout: time.Second}).View(t.Context(), "g")
	check(t, err)
	if view.TotalLag != nil || view.KnownLag != 12 || view.Partitions[2].Status != live.Unreadable {
		t.Errorf("got %+v", view)
	}
}

func TestSilentBrokerTimesOut(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer silent.Close()
	reader, err := kafka.Open(kafka.Config{Brokers: []string{silent.Addr().String()}, Timeout: 100 * time.Millisecond})
	check(t, err)
	defer reader.Close()
	_, err = reader.Group(t.Context(), "g")
	wantError(t, err, "the timeout is 100ms")
}

func TestMeasureCountsOneReplica(t *testing.T) {
	f := newFake(t)
	f.fill("a")
	topics, err := f.reader.Topics(t.Context(), []string{"a"})
	check(t, err)
	load, err := f.reader.Measure(t.Context(), topics, live.Periods{Window: time.Minute, Sample: live.MinSample})
	check(t, err)
	topic := load.Topics[0]
	got, want := topic.Bytes[0]/topic.Load[0], float64(f.PartitionInfo("a", 0).NumBytes)/10
	if !(got > 0.99*want && got < 1.01*want) {
		t.Errorf("%g bytes a record, want %g", got, want)
	}
}
