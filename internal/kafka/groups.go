package kafka

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"

	"planner/planner"
	"planner/planner/live"
)

// Group reads a group's membership. Where there is no such group, its Kind is [live.Absent].
func (c *Cluster) Group(ctx context.Context, id string) (*live.Group, error) {
	found := c.describe(ctx, []string{id})[id]
	return found.group, found.err
}

// described is a group or the reason why it could not be read.
type described struct {
	group *live.Group
	err   error
}

// describe reads many groups with a few requests to each coordinator. Every id has an entry in the result.
func (c *Cluster) describe(ctx context.Context, ids []string) map[string]described {
	found := make(map[string]described, len(ids))
	// This proves the cluster's id, and fails once rather than at length when no broker can be reached.
	if _, err := c.metadata(ctx, []kmsg.MetadataRequestTopic{}); err != nil {
		fail(found, ids, err)
	} else {
		fail(found, ids, errNoAnswer)
		request := kmsg.NewPtrDescribeGroupsRequest()
		request.Groups = slices.Sorted(maps.Keys(found))
		for _, shard := range c.askEach(ctx, request) {
			c.describeShard(ctx, shard, found)
		}
	}
	for id, d := range found {
		if d.err != nil {
			found[id] = described{err: fmt.Errorf("describe group %q: %w", id, d.err)}
			continue
		}
		slices.SortFunc(d.group.Members, func(a, b live.Member) int { return planner.NaturalCompare(a.Name(), b.Name()) })
	}
	return found
}

func fail(found map[string]described, ids []string, err error) {
	for _, id := range ids {
		found[id] = described{err: err}
	}
}

// describeShard takes one coordinator's answer about classic groups. That call shows every other type of group as
// dead or not found, so the coordinator is asked again about those.
func (c *Cluster) describeShard(ctx context.Context, shard kgo.ResponseShard, found map[string]described) {
	if shard.Err != nil {
		fail(found, shard.Req.(*kmsg.DescribeGroupsRequest).Groups, shard.Err)
		return
	}
	var others []string
	for _, answer := range shard.Resp.(*kmsg.DescribeGroupsResponse).Groups {
		switch err := c.errorFor(answer.ErrorCode); {
		case err != nil && !notOfType(err):
			found[answer.Group] = described{err: err}
		case err != nil || answer.State == "Dead":
			found[answer.Group] = described{group: &live.Group{Name: answer.Group, Kind: live.Absent, State: "Dead", Members: []live.Member{}}}
			others = append(others, answer.Group)
		default:
			group, err := classicGroup(answer)
			found[answer.Group] = described{group, err}
			if len(answer.Members) == 0 {
				// Some brokers that speak Kafka's protocol show a KIP-848 group as a classic one with no members.
				others = append(others, answer.Group)
			}
		}
	}
	if len(others) > 0 {
		c.describeNewer(ctx, c.client.Broker(int(shard.Meta.NodeID)), others, found)
	}
}

// notOfType reports whether an error says only that the id names no group of the type asked about.
func notOfType(err error) bool {
	return errors.Is(err, kerr.GroupIDNotFound) || errors.Is(err, kerr.UnsupportedVersion) || errors.Is(err, kerr.InvalidGroupID)
}

// describeNewer tries each newer type of group that the coordinator knows, until every id is accounted for.
func (c *Cluster) describeNewer(ctx context.Context, coordinator *kgo.Broker, ids []string, found map[string]described) {
	request := kmsg.NewPtrApiVersionsRequest()
	request.ClientSoftwareName, request.ClientSoftwareVersion = "planner", "1"
	response, err := ask[*kmsg.ApiVersionsResponse](ctx, c, coordinator, request)
	if err == nil {
		err = c.errorFor(response.ErrorCode)
	}
	if err != nil {
		fail(found, ids, err)
		return
	}
	known := kversion.FromApiVersionsResponse(response)
	for _, kind := range []struct {
		key      kmsg.Key
		describe func(context.Context, *kgo.Broker, []string) (map[string]described, error)
	}{
		{kmsg.ConsumerGroupDescribe, c.describeConsumer},
		{kmsg.ShareGroupDescribe, c.describeShare},
		{kmsg.StreamsGroupDescribe, c.describeStreams},
	} {
		if len(ids) == 0 || !known.HasKey(kind.key.Int16()) {
			continue
		}
		answers, err := kind.describe(ctx, coordinator, ids)
		if err != nil {
			fail(found, ids, err)
			return
		}
		var rest []string
		for _, id := range ids {
			if answer, ok := answers[id]; ok && !notOfType(answer.err) {
				found[id] = answer
			} else {
				rest = append(rest, id)
			}
		}
		ids = rest
	}
}
