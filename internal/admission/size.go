package admission

import (
	"context"

	"planner/planner"
)

// The sizes from which work is heavy. Each takes some milliseconds and some megabytes.
const (
	HeavyBytes      = 256 << 10
	heavyPartitions = 50_000
	// A member costs about as much as this many partitions.
	partitionsPerMember = 20
)

// Document admits the reading of a document of this size.
func Document(ctx context.Context, bytes int) error {
	if bytes <= HeavyBytes {
		return nil
	}
	return Heavy(ctx)
}

// Scenario admits this many runs of a scenario, which need not be valid. One that is past a limit
// takes no place, since it is about to be refused.
func Scenario(ctx context.Context, s *planner.Scenario, runs int) error {
	partitions, members := 0.0, count(s.Parallelism, 0)
	for i := range s.Topics {
		partitions += count(&s.Topics[i].Partitions, 0)
	}
	for i := range s.Consumers {
		members += count(s.Consumers[i].Replicas, 1)
	}
	if partitions > planner.MaxPartitions || members > planner.MaxMembers {
		return nil
	}
	work := partitions + members*partitionsPerMember
	for _, e := range s.Events {
		// Every size that an event names is added, which can only overstate the group.
		members += count(e.Parallelism, 0)
		rebalances := 2.0
		switch {
		case e.Grow != nil:
			partitions += count(&e.Grow.Partitions, 0)
		case e.Join != nil:
			members += count(e.Join.Replicas, 1)
		case e.Scale != nil:
			members += count(&e.Scale.Replicas, 0)
		case e.RollingRestart:
			rebalances *= members
		}
		work += rebalances * (partitions + members*partitionsPerMember)
	}
	if work*float64(runs) <= heavyPartitions {
		return nil
	}
	return Heavy(ctx)
}

// count returns a size that may be left out, or be negative, as a number that no sum overflows.
func count(n *int, otherwise float64) float64 {
	if n == nil {
		return otherwise
	}
	return float64(max(*n, 0))
}
