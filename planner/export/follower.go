// Package export puts a plan's owners into the forms that consumers use: a list for assign() or Flink's
// setPartitions, and the compact document that the plan followers poll.
package export

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"planner/planner"
)

// MeanLoad is the load of an average partition in a [FollowerPlan].
const MeanLoad = 1000

// FollowerPlan is all that a group's leader needs to follow a plan, and to cope when the group differs from it.
type FollowerPlan struct {
	Group     string             `json:"group"`
	Version   int                `json:"version"`
	Consumers []FollowerConsumer `json:"consumers"`
	Topics    []FollowerTopic    `json:"topics"`
}

// FollowerConsumer is one planned member.
type FollowerConsumer struct {
	ID string `json:"id"`
	// The id of the consumer entry, where this is one of its replicas.
	Entry  string   `json:"entry,omitempty"`
	Weight float64  `json:"weight"`
	Routes []string `json:"routes,omitempty"`
}

// FollowerTopic is one planned topic.
type FollowerTopic struct {
	Name string `json:"name"`
	// Each partition's owner, as an index into consumers.
	Owners []int `json:"owners"`
	// Each partition's load, in thousandths of the plan's mean, and at least 1.
	Loads  []int           `json:"loads"`
	Routes []planner.Route `json:"routes,omitempty"`
	// Topics with the same number here are co-partitioned.
	Copartition int `json:"copartition,omitempty"`
}

// ForFollowers returns the followers' form of a plan.
func ForFollowers(group string, stored *planner.Plan) (*FollowerPlan, error) {
	m, err := planner.Compile(&stored.Inputs)
	if err != nil {
		return nil, fmt.Errorf("inputs of plan %d: %w", stored.Version, err)
	}
	plan := &FollowerPlan{Group: group, Version: stored.Version}
	for _, member := range m.Members {
		consumer := FollowerConsumer{ID: member.ID, Weight: member.Weight, Routes: member.Entry.Routes}
		if member.Entry.Replicas != nil {
			consumer.Entry = member.Entry.ID
		}
		plan.Consumers = append(plan.Consumers, consumer)
	}
	owners, loads := m.Project(stored.Assignment()), relativeLoads(m)
	for t, topic := range m.Topics {
		lo, hi := m.Layout.Span(t)
		planned := FollowerTopic{Name: topic.Name, Loads: loads[lo:hi], Routes: topic.RouteMapping()}
		for _, owner := range owners[lo:hi] {
			planned.Owners = append(planned.Owners, int(owner))
		}
		plan.Topics = append(plan.Topics, planned)
	}
	for i, topics := range m.Copartition {
		for _, t := range topics {
			plan.Topics[t].Copartition = i + 1
		}
	}
	return plan, plan.Validate()
}

// relativeLoads rounds to whole numbers, which add up to the same sum in any order and any language.
func relativeLoads(m *planner.Model) []int {
	loads, total := slices.Repeat([]int{MeanLoad}, m.Layout.Len()), 0.0
	for _, load := range m.Load {
		total += load
	}
	if total > 0 {
		for p, load := range m.Load {
			loads[p] = max(1, int(math.Round(load/total*float64(MeanLoad*len(loads)))))
		}
	}
	return loads
}

// Validate checks everything that a follower relies on.
func (p *FollowerPlan) Validate() error {
	if p.Version < 1 || p.Version > math.MaxInt32 || len(p.Consumers) == 0 || len(p.Topics) == 0 {
		return errors.New("a plan needs a version, consumers and topics")
	}
	for _, consumer := range p.Consumers {
		if consumer.ID == "" || consumer.Weight <= 0 {
			return fmt.Errorf("consumer %.100q needs an id and a positive weight", consumer.ID)
		}
	}
	for _, topic := range p.Topics {
		if len(topic.Owners) == 0 || len(topic.Loads) != len(topic.Owners) ||
			!within(topic.Owners, 0, len(p.Consumers)) || !within(topic.Loads, 1, math.MaxInt32) {
			return fmt.Errorf("topic %.100q needs an owner and a load for each partition", topic.Name)
		}
		for _, route := range topic.Routes {
			if !within(route.Partitions, 0, len(topic.Owners)) {
				return fmt.Errorf("route %.100q has a partition that %.100q lacks", route.Name, topic.Name)
			}
		}
	}
	return nil
}

func within(numbers []int, least, limit int) bool {
	return !slices.ContainsFunc(numbers, func(n int) bool { return n < least || n >= limit })
}
