package kafka

import (
	"slices"
	"testing"

	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/client/follow/wire"
	"planner/planner"
	"planner/planner/document"
	"planner/planner/live"
)

// The broker stores whatever bytes the members send.
func FuzzMemberBytes(f *testing.F) {
	subscription := kmsg.ConsumerMemberMetadata{
		Version: 3, Topics: []string{"b", "a"}, UserData: wire.Member{ID: "big"}.Encode(), Generation: 7, Rack: new("r"),
		OwnedPartitions: []kmsg.ConsumerMemberMetadataOwnedPartition{{Topic: "a", Partitions: []int32{0, 1}}},
	}
	assignment := kmsg.ConsumerMemberAssignment{Topics: []kmsg.ConsumerMemberAssignmentTopic{{Topic: "a", Partitions: []int32{1}}}}
	f.Add(subscription.AppendTo(nil), assignment.AppendTo(nil))
	f.Fuzz(func(t *testing.T, subscription, assignment []byte) {
		group, err := classicGroup(kmsg.DescribeGroupsResponseGroup{
			State: "Stable", ProtocolType: "consumer", Protocol: planner.PlanProtocol,
			Members: []kmsg.DescribeGroupsResponseGroupMember{{MemberID: "m", ProtocolMetadata: subscription, MemberAssignment: assignment}},
		})
		if err != nil {
			return
		}
		view := live.NewView(group, nil, &live.Logs{})
		text, err := document.JSON(view)
		if err == nil {
			err = document.ReadBack(text, new(live.View))
		}
		if err != nil || view.Epoch < 0 || !slices.IsSorted(view.Reads) {
			t.Errorf("got %s, %v", text, err)
		}
	})
}
