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
	partitions, members := 0.0, 0.0
	for i := range s.Topics {
		partitions += float64(s.Topics[i].Partitions)
	}
	for i := range s.Consumers {
		if members++; s.Consumers[i].Replicas != nil {
			members += float64(*s.Consumers[i].Replicas - 1)
		}
	}
	if s.Parallelism != nil {
		members += float64(*s.Parallelism)
	}
	work := (partitions + members*partitionsPerMember) * float64(runs)
	// An event can grow a topic to any size.
	if len(s.Events) == 0 && work <= heavyPartitions || partitions > planner.MaxPartitions || members > planner.MaxMembers {
		return nil
	}
	return Heavy(ctx)
}
