package kafka

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/client/follow/wire"
	"planner/planner"
	"planner/planner/live"
)

// classicGroup decodes a group on the classic protocol, where the broker only stores what the members sent.
func classicGroup(answer kmsg.DescribeGroupsResponseGroup) (*live.Group, error) {
	group := &live.Group{
		Name: answer.Group, Kind: classicKind(answer), State: answer.State, Assignor: answer.Protocol,
		Rebalancing: strings.HasSuffix(answer.State, "Rebalance"), Members: []live.Member{},
	}
	var claimed []kmsg.ConsumerMemberMetadataOwnedPartition
	for _, m := range answer.Members {
		member := newMember(m.MemberID, m.InstanceID, m.ClientID, m.ClientHost)
		if answer.ProtocolType == "consumer" {
			subscription, err := decodeMember(m, &member)
			if err != nil {
				return nil, fmt.Errorf("member %q: %w", m.MemberID, err)
			}
			if trigger := readFollower(answer.Protocol, subscription.UserData, &member); trigger {
				// It is there only to start a rebalance, and starts another as it leaves.
				group.Rebalancing = true
				continue
			}
			claimed = append(claimed, subscription.OwnedPartitions...)
			// A subscription carries the generation that its member held before this one.
			if subscription.Generation > 0 {
				group.Epoch = max(group.Epoch, int(subscription.Generation)+1)
			}
		}
		group.Members = append(group.Members, member)
	}
	if group.Assignor == string(planner.CooperativeSticky) || group.Assignor == planner.PlanProtocol {
		group.Rebalancing = group.Rebalancing || inHandover(group.Members, claimed)
	}
	return group, nil
}

func classicKind(answer kmsg.DescribeGroupsResponseGroup) live.Kind {
	switch {
	case answer.ProtocolType == "":
		return live.OffsetsOnly
	case answer.ProtocolType == "connect":
		return live.Connect
	case answer.ProtocolType != "consumer":
		return live.Other
	case answer.Protocol == "stream":
		return live.Streams
	}
	return live.Classic
}

// decodeMember fills in a member's subscription and partitions. The broker blanks either during a rebalance.
func decodeMember(m kmsg.DescribeGroupsResponseGroupMember, member *live.Member) (kmsg.ConsumerMemberMetadata, error) {
	subscription, err := decodeSubscription(m.ProtocolMetadata)
	if err != nil {
		return subscription, fmt.Errorf("its subscription cannot be decoded: %w", err)
	}
	member.Topics, member.Rack = sortedSet(subscription.Topics), text(subscription.Rack)

	var assignment kmsg.ConsumerMemberAssignment
	if len(m.MemberAssignment) > 0 {
		if err := assignment.ReadFrom(m.MemberAssignment); err != nil {
			return subscription, fmt.Errorf("its assignment cannot be decoded: %w", err)
		}
	}
	owned := numbersByTopic{}
	for _, topic := range assignment.Topics {
		owned.add(topic.Topic, topic.Partitions)
	}
	member.Partitions, err = planner.NewPartitions(owned)
	return subscription, err
}

func decodeSubscription(data []byte) (kmsg.ConsumerMemberMetadata, error) {
	subscription := kmsg.NewConsumerMemberMetadata()
	if len(data) == 0 {
		return subscription, nil
	}
	err := subscription.ReadFrom(data)
	// kafka-go calls its subscription version 1, and writes the fields of version 0.
	if fields, mislabelled := bytes.CutPrefix(data, []byte{0, 1}); err != nil && mislabelled {
		return decodeSubscription(append([]byte{0, 0}, fields...))
	}
	return subscription, err
}

// readFollower fills in what a plan follower says about itself, and reports whether it is only a trigger.
// User data that cannot be decoded leaves the member known by its instance id, like any other.
func readFollower(protocol string, userData []byte, member *live.Member) (trigger bool) {
	if follower, err := wire.Decode(userData); protocol == planner.PlanProtocol && err == nil {
		member.Follower, member.PlanVersion, trigger = follower.ID, follower.PlanVersion, follower.Trigger
	}
	return trigger || member.ClientID == wire.TriggerClientID
}

// inHandover reports whether a cooperative group is between its two rounds. It reads Stable then,
// but a partition that a member held when it joined has been taken away and not yet given out.
func inHandover(members []live.Member, claimed []kmsg.ConsumerMemberMetadataOwnedPartition) bool {
	owned, subscribed := map[planner.Partition]bool{}, map[string]bool{}
	for _, member := range members {
		for p := range member.Partitions.All() {
			owned[p] = true
		}
		for _, topic := range member.Topics {
			subscribed[topic] = true
		}
	}
	for _, claim := range claimed {
		for _, number := range claim.Partitions {
			if subscribed[claim.Topic] && !owned[planner.Partition{Topic: claim.Topic, Number: int(number)}] {
				return true
			}
		}
	}
	return false
}
