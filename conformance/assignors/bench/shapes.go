package main

import (
	"context"
	"fmt"

	"planner/planner"
	"planner/planner/simulate"
)

// A shape is the size of a group of dynamic members without racks.
type shape struct {
	topics, partitions, members int
	// buckets splits the members and the topics into so many sets that share nothing; 1 is equal subscriptions.
	buckets int
}

var shapes = []shape{{10, 100, 100, 1}, {50, 100, 100, 5}, {100, 1000, 1000, 1}, {1000, 100, 10_000, 1}, {500, 2000, 2000, 1}}

// Ten times the partitions and the members, for the test of scale.
var smaller, larger = shape{100, 1000, 1000, 1}, shape{1000, 1000, 10_000, 1}

// largeUnequal takes Java's sticky many minutes, so only the planner is timed on it.
var largeUnequal = shape{100, 1000, 1000, 5}

func (s shape) String() string {
	text := fmt.Sprintf("%d x %d, %d", s.topics, s.partitions, s.members)
	if s.buckets > 1 {
		text += ", unequal"
	}
	return text
}

// A change is what the assignor is asked to do: assign from nothing, or add one member to the settled group.
type change struct {
	strategy planner.Strategy
	join     bool
}

var changes = []change{
	{planner.Range, false}, {planner.RoundRobin, false}, {planner.Sticky, false}, {planner.CooperativeSticky, false},
	{planner.CooperativeSticky, true}, {planner.Uniform, false}, {planner.Uniform, true}, {planner.ServerRange, false},
}

func (c change) String() string {
	if c.join {
		return string(c.strategy) + ", join"
	}
	return string(c.strategy)
}

// scenario lists every member as a consumer of its own, which is dearer for the planner than replicas.
func (s shape) scenario(c change) (*planner.Scenario, error) {
	scenario := &planner.Scenario{Group: planner.Group{Strategy: planner.Strategies(c.strategy)}}
	bucketTopics := make([][]string, s.buckets)
	for t := range s.topics {
		name := fmt.Sprint("topic-", t)
		scenario.Topics = append(scenario.Topics, planner.Topic{Name: name, Partitions: s.partitions})
		if s.buckets > 1 {
			bucketTopics[t%s.buckets] = append(bucketTopics[t%s.buckets], name)
		}
	}
	consumer := func(i int) planner.Consumer {
		return planner.Consumer{ID: fmt.Sprint("consumer-", i), Topics: bucketTopics[i%s.buckets]}
	}
	for i := range s.members {
		scenario.Consumers = append(scenario.Consumers, consumer(i))
	}
	if !c.join {
		return scenario, nil
	}
	settled, err := simulate.Run(context.Background(), scenario)
	if err != nil {
		return nil, err
	}
	scenario.Previous, scenario.Consumers = settled.Assignment(), append(scenario.Consumers, consumer(s.members))
	return scenario, nil
}
