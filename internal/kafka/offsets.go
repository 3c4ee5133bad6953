package kafka

import (
	"cmp"
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/planner"
	"planner/planner/live"
)

// The times that ListOffsets takes in place of a record's, and its isolation levels.
const (
	latest   = -1
	earliest = -2

	readUncommitted = 0
	readCommitted   = 1
)

// listed is a partition's answer to ListOffsets.
type listed struct {
	live.Record
	err error
}

// listOffsets asks each partition's leader for the first record stamped at or after that partition's time, in
// Unix milliseconds. Every partition has an entry in the result.
func (c *Cluster) listOffsets(ctx context.Context, times map[planner.Partition]int64, isolation int8) map[planner.Partition]listed {
	found := make(map[planner.Partition]listed, len(times))
	if len(times) == 0 {
		return found
	}
	byTopic := map[string][]kmsg.ListOffsetsRequestTopicPartition{}
	for p, at := range times {
		wanted := kmsg.NewListOffsetsRequestTopicPartition()
		wanted.Partition, wanted.Timestamp = int32(p.Number), at
		byTopic[p.Topic] = append(byTopic[p.Topic], wanted)
		found[p] = listed{err: errNoAnswer}
	}
	request := kmsg.NewPtrListOffsetsRequest()
	request.IsolationLevel, request.TimeoutMillis = isolation, int32(c.timeout.Milliseconds())
	for topic, partitions := range byTopic {
		request.Topics = append(request.Topics, kmsg.ListOffsetsRequestTopic{Topic: topic, Partitions: partitions})
	}
	for _, shard := range c.askEach(ctx, request) {
		if shard.Err != nil {
			for _, topic := range shard.Req.(*kmsg.ListOffsetsRequest).Topics {
				for _, p := range topic.Partitions {
					found[partition(topic.Topic, p.Partition)] = listed{err: shard.Err}
				}
			}
			continue
		}
		for _, topic := range shard.Resp.(*kmsg.ListOffsetsResponse).Topics {
			for _, p := range topic.Partitions {
				record := live.Record{Offset: p.Offset, Stamp: time.UnixMilli(p.Timestamp)}
				found[partition(topic.Topic, p.Partition)] = listed{record, c.errorFor(p.ErrorCode)}
			}
		}
	}
	return found
}

func partition(topic string, number int32) planner.Partition {
	return planner.Partition{Topic: topic, Number: int(number)}
}

// allAt gives every partition the same time.
func allAt(partitions []planner.Partition, at int64) map[planner.Partition]int64 {
	times := make(map[planner.Partition]int64, len(partitions))
	for _, p := range partitions {
		times[p] = at
	}
	return times
}

// logs reads the bounds of every partition of the topics. Partitions with no leader are not asked about,
// and one that fails is not asked again, so a dead broker costs one timeout at most.
func (c *Cluster) logs(ctx context.Context, topics map[string]live.Topic) map[planner.Partition]live.Log {
	logs := map[planner.Partition]live.Log{}
	var readable []planner.Partition
	for name, topic := range topics {
		for number, leader := range topic.Leaders {
			if p := partition(name, int32(number)); leader == live.NoLeader {
				logs[p] = live.Log{Err: live.ErrNoLeader}
			} else {
				readable = append(readable, p)
			}
		}
	}
	read := func(at int64, isolation int8, set func(*live.Log, int64)) {
		answers := c.listOffsets(ctx, allAt(readable, at), isolation)
		readable = readable[:0]
		for p, answer := range answers {
			log := logs[p]
			if log.Err = answer.err; log.Err == nil {
				set(&log, answer.Offset)
				readable = append(readable, p)
			}
			logs[p] = log
		}
	}
	// In this order, records that arrive meanwhile look like neither a negative size nor an open transaction.
	read(earliest, readUncommitted, func(log *live.Log, offset int64) { log.Start = offset })
	read(latest, readUncommitted, func(log *live.Log, offset int64) { log.End = offset })
	read(latest, readCommitted, func(log *live.Log, offset int64) { log.Stable = min(offset, log.End) })
	return logs
}

// commits reads every offset that each group has committed. Every id has an entry in one of the results.
func (c *Cluster) commits(ctx context.Context, ids []string) (found map[string]live.Commits, failed map[string]error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	fetched := c.admin.FetchManyOffsets(ctx, ids...)
	found, failed = map[string]live.Commits{}, map[string]error{}
	for _, id := range ids {
		group, answered := fetched[id]
		if !answered {
			group.Err = errNoAnswer
		}
		if err := cmp.Or(group.Err, group.Fetched.Error()); err != nil {
			failed[id] = c.explain(err)
			continue
		}
		found[id] = live.Commits{}
		group.Fetched.Each(func(commit kadm.OffsetResponse) {
			if commit.At >= 0 {
				found[id][partition(commit.Topic, commit.Partition)] = commit.At
			}
		})
	}
	return found, failed
}
