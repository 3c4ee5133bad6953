package kafka

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/planner/live"
)

// Topics reads the named topics afresh. A missing topic is left out; a denied or failed one is an error.
func (c *Cluster) Topics(ctx context.Context, names []string) (map[string]live.Topic, error) {
	topics, failed := c.EachTopic(ctx, names)
	if len(failed) > 0 {
		first := slices.Min(slices.Collect(maps.Keys(failed)))
		return nil, fmt.Errorf("read topic %q: %w", first, failed[first])
	}
	return topics, nil
}

// EachTopic is [Cluster.Topics] with an error for each topic that could not be read, so that one does not hide the rest.
func (c *Cluster) EachTopic(ctx context.Context, names []string) (topics map[string]live.Topic, failed map[string]error) {
	topics, failed = map[string]live.Topic{}, map[string]error{}
	wanted := []kmsg.MetadataRequestTopic{}
	for _, name := range sortedSet(names) {
		wanted = append(wanted, kmsg.MetadataRequestTopic{Topic: &name})
	}
	response, err := c.metadata(ctx, wanted)
	if err != nil {
		for _, name := range names {
			failed[name] = err
		}
		return topics, failed
	}
	racks := map[int32]string{}
	for _, broker := range response.Brokers {
		if rack := text(broker.Rack); rack != "" {
			racks[broker.NodeID] = rack
		}
	}
	for _, topic := range response.Topics {
		switch err := c.errorFor(topic.ErrorCode); {
		case err == nil:
			topics[text(topic.Topic)] = newTopic(topic.Partitions, racks)
		case !errors.Is(err, kerr.UnknownTopicOrPartition) && !errors.Is(err, kerr.InvalidTopicException):
			failed[text(topic.Topic)] = err
		}
	}
	return topics, failed
}

func newTopic(partitions []kmsg.MetadataResponseTopicPartition, racks map[int32]string) live.Topic {
	slices.SortFunc(partitions, func(a, b kmsg.MetadataResponseTopicPartition) int { return int(a.Partition - b.Partition) })
	topic := live.Topic{Partitions: len(partitions)}
	for _, p := range partitions {
		topic.Leaders = append(topic.Leaders, p.Leader)
		if len(racks) == 0 {
			continue
		}
		held := []string{}
		for _, broker := range append([]int32{p.Leader}, p.Replicas...) {
			if rack, ok := racks[broker]; ok && !slices.Contains(held, rack) {
				held = append(held, rack)
			}
		}
		topic.Racks = append(topic.Racks, held)
	}
	return topic
}

// TopicNames lists, in order, the topics that the ACLs let us see, less Kafka's internal ones.
func (c *Cluster) TopicNames(ctx context.Context) ([]string, error) {
	response, err := c.metadata(ctx, nil)
	if err != nil {
		return nil, fmt.Errorf("list topics: %w", err)
	}
	var names []string
	for _, topic := range response.Topics {
		if !topic.IsInternal {
			names = append(names, text(topic.Topic))
		}
	}
	slices.Sort(names)
	return names, nil
}

// metadata asks about the given topics, where nil means all and empty means none, and checks the cluster's id.
func (c *Cluster) metadata(ctx context.Context, topics []kmsg.MetadataRequestTopic) (*kmsg.MetadataResponse, error) {
	request := kmsg.NewPtrMetadataRequest()
	request.Topics, request.AllowAutoTopicCreation = topics, false
	response, err := ask[*kmsg.MetadataResponse](ctx, c, c.client, request)
	if err != nil {
		return nil, err
	}
	if id := text(response.ClusterID); c.id != "" && id != c.id {
		return nil, fmt.Errorf("the brokers belong to cluster %q, but cluster_id is %q", id, c.id)
	}
	return response, nil
}
