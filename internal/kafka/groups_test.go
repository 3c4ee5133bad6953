package kafka_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"

	"planner/client/follow/wire"
	"planner/internal/kafka"
	"planner/planner"
	"planner/planner/live"
)

func TestTopics(t *testing.T) {
	f := newFake(t)
	topics, err := f.reader.Topics(t.Context(), []string{"a", "missing", "a"})
	check(t, err)
	if len(topics) != 1 || topics["a"].Partitions != 3 || !cmp.Equal(topics["a"].Racks[0], []string{"krack"}) {
		t.Errorf("got %+v", topics)
	}
	names, err := f.reader.TopicNames(t.Context())
	check(t, err)
	if !cmp.Equal(names, []string{"a", "b"}) {
		t.Errorf("asking about a missing topic left %v", names)
	}
	check(t, f.CreateTopic("missing", 2, nil))
	if topics, err = f.reader.Topics(t.Context(), []string{"missing"}); err != nil || topics["missing"].Partitions != 2 {
		t.Errorf("a new topic reads as %+v, %v", topics, err)
	}
	f.Fault(kfake.Fault{Topic: "b", Err: kerr.TopicAuthorizationFailed})
	_, err = f.reader.Topics(t.Context(), []string{"a", "b"})
	wantError(t, err, `"b": needs the Describe ACL`)
}

func TestOtherClusterIsNotRead(t *testing.T) {
	f := newFake(t)
	_, err := f.open(kafka.Config{ClusterID: "the-id"}).Group(t.Context(), "g")
	check(t, err)
	other := f.open(kafka.Config{ClusterID: "another"})
	_, err = other.Group(t.Context(), "g")
	wantError(t, err, "the-id")
	_, err = other.Topics(t.Context(), []string{"a"})
	wantError(t, err, "the-id")
}

func TestBothProtocols(t *testing.T) {
	f := newFake(t)
	for kind, option := range map[live.Kind]kgo.Opt{
		live.Classic: kgo.Balancers(kgo.RangeBalancer()), live.Consumer: kgo.ServerSideBalancer(),
	} {
		f.client(kgo.ConsumerGroup(string(kind)), kgo.ConsumeTopics("b", "a"), kgo.InstanceID("one"), option)
		_, err := f.WaitGroupInfo(t.Context(), string(kind), func(g *kfake.GroupInfo) bool {
			return g != nil && g.State == "Stable" && g.NumAssigned() == 6
		})
		check(t, err)
		group, err := f.reader.Group(t.Context(), string(kind))
		check(t, err)
		if group.Kind != kind || group.Rebalancing || len(group.Members) != 1 {
			t.Fatalf("got %+v", group)
		}
		if m := group.Members[0]; m.Name() != "one" || m.Host != "127.0.0.1" || m.Partitions.String() != "a 0-2; b 0-2" {
			t.Errorf("%s: got %+v", kind, m)
		}
	}
}

func TestOldBrokers(t *testing.T) {
	for _, versions := range []*kversion.Versions{kversion.V2_8_0(), kversion.V3_5_0(), kversion.V3_9_0()} {
		f := newFake(t, kfake.MaxVersions(versions))
		f.fill("a", "g", "h")
		readings := f.reader.Views(t.Context(), []string{"g", "h", "none"})
		for _, reading := range readings {
			check(t, reading.Err)
		}
		if readings["none"].View.Kind != live.Absent || *readings["g"].View.TotalLag != 18 || *readings["h"].View.TotalLag != 18 {
			t.Errorf("%s: got %+v", versions.VersionGuess(), readings)
		}
	}
}

// classicMember subscribes to topic a. It held some partitions when it joined in generation 7, and has been given others.
func classicMember(id string, userData []byte, held, given []int32) kmsg.DescribeGroupsResponseGroupMember {
	subscription := kmsg.ConsumerMemberMetadata{
		Version: 3, Topics: []string{"a"}, UserData: userData, Generation: 7,
		OwnedPartitions: []kmsg.ConsumerMemberMetadataOwnedPartition{{Topic: "a", Partitions: held}},
	}
	assignment := kmsg.ConsumerMemberAssignment{Topics: []kmsg.ConsumerMemberAssignmentTopic{{Topic: "a", Partitions: given}}}
	return kmsg.DescribeGroupsResponseGroupMember{
		MemberID: id, ProtocolMetadata: subscription.AppendTo(nil), MemberAssignment: assignment.AppendTo(nil),
	}
}

func TestClassicAnswers(t *testing.T) {
	type members = []kmsg.DescribeGroupsResponseGroupMember
	type seen struct {
		Kind           live.Kind
		Rebalancing    bool
		Members, Epoch int
		Follower       string
		PlanVersion    int
	}
	all, garbled := []int32{0, 1, 2}, members{{MemberID: "m", MemberAssignment: []byte{9}}}
	follower := classicMember("m", wire.Member{ID: "big", PlanVersion: 4}.Encode(), all, all)
	trigger := classicMember("t", wire.Member{Trigger: true}.Encode(), nil, nil)
	// What kafka-go v0.4.50 writes: version 1, the topic a, no user data, and no list of owned partitions.
	kafkaGo := members{{MemberID: "m", ProtocolMetadata: []byte{0, 1, 0, 0, 0, 1, 0, 1, 'a', 255, 255, 255, 255}}}
	f := newFake(t)
	for name, c := range map[string]struct {
		state, protocolType, protocol string
		members                       members
		want                          seen
	}{
		"blank in a rebalance": {
			"PreparingRebalance", "consumer", "", members{{MemberID: "m"}, {MemberID: "t", ClientID: wire.TriggerClientID}},
			seen{live.Classic, true, 1, 0, "", 0},
		},
		"between cooperative rounds": {
			"Stable", "consumer", "cooperative-sticky", members{classicMember("m", nil, all, all[:2]), classicMember("n", nil, nil, nil)},
			seen{live.Classic, true, 2, 8, "", 0},
		},
		"kafka-go":  {"Stable", "consumer", "range", kafkaGo, seen{live.Classic, false, 1, 0, "", 0}},
		"connect":   {"Stable", "connect", "sessioned", garbled, seen{live.Connect, false, 1, 0, "", 0}},
		"streams":   {"Stable", "consumer", "stream", members{follower}, seen{live.Streams, false, 1, 8, "", 0}},
		"follower":  {"Stable", "consumer", planner.PlanProtocol, members{follower}, seen{live.Classic, false, 1, 8, "big", 4}},
		"triggered": {"Stable", "consumer", planner.PlanProtocol, members{trigger, follower}, seen{live.Classic, true, 1, 8, "big", 4}},
	} {
		f.answer(kmsg.DescribeGroupsResponseGroup{
			Group: "g", State: c.state, ProtocolType: c.protocolType, Protocol: c.protocol, Members: c.members,
		})
		g, err := f.reader.Group(t.Context(), "g")
		check(t, err)
		if got := (seen{g.Kind, g.Rebalancing, len(g.Members), g.Epoch, g.Members[0].Follower, g.Members[0].PlanVersion}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}

	f.answer(kmsg.DescribeGroupsResponseGroup{Group: "g", State: "Stable", ProtocolType: "consumer", Members: garbled})
	_, err := f.reader.Group(t.Context(), "g")
	wantError(t, err, "cannot be decoded")
}
