package kafka

import (
	"context"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/planner/live"
)

// Share groups and Streams groups do not give each partition to one consumer.
// They are read only far enough to say what they are and who is in them.

func (c *Cluster) describeShare(ctx context.Context, coordinator *kgo.Broker, ids []string) (map[string]described, error) {
	request := kmsg.NewPtrShareGroupDescribeRequest()
	request.GroupIDs = ids
	response, err := ask[*kmsg.ShareGroupDescribeResponse](ctx, c, coordinator, request)
	if err != nil {
		return nil, err
	}
	found := map[string]described{}
	for _, answer := range response.Groups {
		group := &live.Group{Name: answer.GroupID, Kind: live.Share, State: answer.GroupState, Members: []live.Member{}}
		for _, m := range answer.Members {
			member := newMember(m.MemberID, nil, m.ClientID, m.ClientHost)
			member.Topics = sortedSet(m.SubscribedTopicNames)
			group.Members = append(group.Members, member)
		}
		found[group.Name] = described{group, c.errorFor(answer.ErrorCode)}
	}
	return found, nil
}

func (c *Cluster) describeStreams(ctx context.Context, coordinator *kgo.Broker, ids []string) (map[string]described, error) {
	request := kmsg.NewPtrStreamsGroupDescribeRequest()
	request.Groups = ids
	response, err := ask[*kmsg.StreamsGroupDescribeResponse](ctx, c, coordinator, request)
	if err != nil {
		return nil, err
	}
	found := map[string]described{}
	for _, answer := range response.Groups {
		group := &live.Group{Name: answer.Group, Kind: live.Streams, State: answer.State, Members: []live.Member{}}
		for _, m := range answer.Members {
			group.Members = append(group.Members, newMember(m.MemberID, m.InstanceID, m.ClientID, m.ClientHost))
		}
		found[group.Name] = described{group, c.errorFor(answer.ErrorCode)}
	}
	return found, nil
}
