package kafka

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"

	"planner/planner"
	"planner/planner/live"
)

// Measure reads the rate of every partition of the topics, which come from [Cluster.Topics]. It takes
// periods.Sample and a few round trips. A partition that cannot be read is an error, since its load is unknown.
func (c *Cluster) Measure(ctx context.Context, topics map[string]live.Topic, periods live.Periods) (*live.Load, error) {
	var partitions []planner.Partition
	for _, name := range slices.Sorted(maps.Keys(topics)) {
		for number, leader := range topics[name].Leaders {
			p := partition(name, int32(number))
			if leader == live.NoLeader {
				return nil, fmt.Errorf("measure %s: %w", p, live.ErrNoLeader)
			}
			partitions = append(partitions, p)
		}
	}
	first, err := c.sample(ctx, topics, partitions)
	if err != nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(time.Until(first.At.Add(periods.Sample))):
	}
	second, err := c.sample(ctx, topics, partitions)
	if err != nil {
		return nil, err
	}
	load, err := live.MeasureLoad(periods, topics, first, second, c.lookup(ctx))
	return load, cmp.Or(ctx.Err(), err)
}

func (c *Cluster) sample(ctx context.Context, topics map[string]live.Topic, partitions []planner.Partition) (s live.Sample, err error) {
	if s.Starts, err = c.everyOffset(ctx, partitions, earliest); err != nil {
		return s, err
	}
	s.Sizes, s.SizesErr = c.sizes(ctx, topics, partitions)
	asked := time.Now()
	s.Ends, err = c.everyOffset(ctx, partitions, latest)
	s.At = asked.Add(time.Since(asked) / 2).UTC()
	return s, err
}

func (c *Cluster) everyOffset(ctx context.Context, partitions []planner.Partition, at int64) (map[planner.Partition]int64, error) {
	answers := c.listOffsets(ctx, allAt(partitions, at), readUncommitted)
	offsets := make(map[planner.Partition]int64, len(partitions))
	for _, p := range partitions {
		if err := answers[p].err; err != nil {
			return nil, fmt.Errorf("measure %s: %w", p, err)
		}
		offsets[p] = answers[p].Offset
	}
	return offsets, nil
}

// sizes reads the bytes in each partition's log on its leader. Every replica reports a size, so the others are ignored.
func (c *Cluster) sizes(
	ctx context.Context, topics map[string]live.Topic, partitions []planner.Partition,
) (map[planner.Partition]int64, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	wanted := kadm.TopicsSet{}
	for _, p := range partitions {
		wanted.Add(p.Topic, int32(p.Number))
	}
	// A broker that fails matters only if it leads one of the partitions.
	brokers, err := c.admin.DescribeAllLogDirs(ctx, wanted)
	sizes := make(map[planner.Partition]int64, len(partitions))
	for _, dirs := range brokers {
		dirs.EachPartition(func(replica kadm.DescribedLogDirPartition) {
			leaders := topics[replica.Topic].Leaders
			if !replica.IsFuture && int(replica.Partition) < len(leaders) && leaders[replica.Partition] == replica.Broker {
				sizes[partition(replica.Topic, replica.Partition)] = replica.Size
			}
		})
	}
	if len(sizes) < len(partitions) {
		return nil, fmt.Errorf("read log sizes: %w", cmp.Or(c.explain(err), errNoAnswer))
	}
	return sizes, nil
}
