package kafka

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/planner"
	"planner/planner/live"
)

// offlineEpoch is the epoch of a static member that has left and means to come back (KIP-848).
const offlineEpoch = -2

// describeConsumer reads groups on the KIP-848 protocol.
func (c *Cluster) describeConsumer(ctx context.Context, coordinator *kgo.Broker, ids []string) (map[string]described, error) {
	request := kmsg.NewPtrConsumerGroupDescribeRequest()
	request.Groups = ids
	response, err := ask[*kmsg.ConsumerGroupDescribeResponse](ctx, c, coordinator, request)
	if err != nil {
		return nil, err
	}
	names, err := c.topicNamesByID(ctx, response.Groups)
	if err != nil {
		return nil, err
	}
	found := map[string]described{}
	for _, answer := range response.Groups {
		d := described{err: c.errorFor(answer.ErrorCode)}
		if d.err == nil {
			d.group, d.err = consumerGroup(answer, names)
		}
		found[answer.Group] = d
	}
	return found, nil
}

// topicNamesByID names the assigned topics that the answer gives only by id. Apache Kafka names them all itself.
func (c *Cluster) topicNamesByID(ctx context.Context, groups []kmsg.ConsumerGroupDescribeResponseGroup) (map[[16]byte]string, error) {
	names := map[[16]byte]string{}
	var unnamed []kmsg.MetadataRequestTopic
	for _, group := range groups {
		for _, m := range group.Members {
			for _, topic := range append(m.Assignment.TopicPartitions, m.TargetAssignment.TopicPartitions...) {
				if _, seen := names[topic.TopicID]; !seen && topic.Topic == "" {
					unnamed = append(unnamed, kmsg.MetadataRequestTopic{TopicID: topic.TopicID})
				}
				names[topic.TopicID] = topic.Topic
			}
		}
	}
	if len(unnamed) == 0 {
		return names, nil
	}
	response, err := c.metadata(ctx, unnamed)
	if err != nil {
		return nil, err
	}
	for _, topic := range response.Topics {
		names[topic.TopicID] = text(topic.Topic)
	}
	return names, nil
}

func consumerGroup(answer kmsg.ConsumerGroupDescribeResponseGroup, names map[[16]byte]string) (*live.Group, error) {
	group := &live.Group{
		Name: answer.Group, Kind: live.Consumer, State: answer.State, Assignor: answer.AssignorName,
		Epoch: int(answer.Epoch), Members: []live.Member{},
	}
	for _, m := range answer.Members {
		member := newMember(m.MemberID, m.InstanceID, m.ClientID, m.ClientHost)
		member.Rack, member.Offline = text(m.RackID), m.MemberEpoch == offlineEpoch
		member.Topics, member.Pattern = sortedSet(m.SubscribedTopics), text(m.SubscribedTopicRegex)
		current, err := partitionsOf(m.Assignment, names)
		if err != nil {
			return nil, fmt.Errorf("member %q: %w", m.MemberID, err)
		}
		target, err := partitionsOf(m.TargetAssignment, names)
		if err != nil {
			return nil, fmt.Errorf("member %q: %w", m.MemberID, err)
		}
		member.Partitions, member.Target = current, &target
		group.Members = append(group.Members, member)
	}
	group.Rebalancing = answer.State == "Assigning" || answer.State == "Reconciling" && !onlyWaitsForOffline(group.Members)
	return group, nil
}

func partitionsOf(assignment kmsg.Assignment, names map[[16]byte]string) (planner.Partitions, error) {
	owned := numbersByTopic{}
	for _, topic := range assignment.TopicPartitions {
		if names[topic.TopicID] == "" {
			return planner.Partitions{}, fmt.Errorf("the broker does not name its topic with id %x", topic.TopicID)
		}
		owned.add(names[topic.TopicID], topic.Partitions)
	}
	return planner.NewPartitions(owned)
}

// onlyWaitsForOffline reports whether some member is offline, and every other one has come as near to its
// target as it can without that member. Such a group reads Reconciling, but nothing is changing hands.
func onlyWaitsForOffline(members []live.Member) bool {
	anyOffline, stuck := false, map[planner.Partition]bool{}
	for _, member := range members {
		if member.Offline {
			anyOffline = true
			for p := range member.Partitions.All() {
				stuck[p] = true
			}
		}
	}
	for _, member := range members {
		if member.Offline {
			continue
		}
		reachable := numbersByTopic{}
		for p := range member.Target.All() {
			if !stuck[p] {
				reachable[p.Topic] = append(reachable[p.Topic], p.Number)
			}
		}
		if !maps.EqualFunc(reachable, member.Partitions.Map(), slices.Equal) {
			return false
		}
	}
	return anyOffline
}
