// Package predicttest makes random groups, and holds a prediction against what a real assignor did.
package predicttest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"planner/planner"
	"planner/planner/predict"
)

// The names sort differently as text and as numbers, and some are the start of others.
var (
	topicNames = []string{"orders", "orders-1", "orders-eu", "Zones", "a.b", "t10", "t2", "pay"}
	stems      = []string{"c", "app-", "app-1-", "Z", "pod_"}
	rackNames  = []string{"a", "b", "c", "d"}
)

// Random returns the group for a seed. Most are small, so that every order of the members is tried; one in four is
// too large for that. They mix equal and unequal subscriptions, static and dynamic members, racks and old owners.
func Random(seed uint64, strategy planner.Strategy, client planner.Client) *planner.Scenario {
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	members, partitions := 1+g.IntN(6), 13
	if g.oneIn(4) {
		members, partitions = 7+g.IntN(18), 36
	}
	s := &planner.Scenario{Group: planner.Group{Strategy: planner.Strategies(strategy), Client: client, Static: g.oneIn(2)}}
	g.addTopics(s, partitions)
	g.addConsumers(s, members)
	if g.oneIn(3) {
		g.addRacks(s)
	}
	if strategy == planner.CooperativeSticky && client == planner.Java && g.oneIn(10) {
		// Partway through a move from range. The members that still list it are eager.
		for i := range 1 + g.IntN(members) {
			s.Consumers[i].Strategy = "cooperative-sticky,range"
		}
	}
	switch g.IntN(6) {
	case 0, 1:
	case 2:
		s.Previous = g.untidyOwners(s)
	default:
		s.Previous = g.ownersBeforeChange(s)
	}
	return s
}

type generator struct{ *rand.Rand }

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g generator) pick(names []string, n int) []string {
	picked := make([]string, n)
	for i, at := range g.Perm(len(names))[:n] {
		picked[i] = names[at]
	}
	return picked
}

func (g generator) addTopics(s *planner.Scenario, most int) {
	size, loaded := 0, g.oneIn(2)
	for _, name := range g.pick(topicNames, 1+g.IntN(4)) {
		if size == 0 || !g.oneIn(3) {
			size = 1 + g.IntN(most)
		}
		topic := planner.Topic{Name: name, Partitions: size}
		for n := 0; loaded && n < size; n++ {
			topic.Load = append(topic.Load, float64(g.IntN(10)*g.IntN(10)))
		}
		s.Topics = append(s.Topics, topic)
	}
}

func (g generator) addConsumers(s *planner.Scenario, n int) {
	var names []string
	for _, topic := range s.Topics {
		names = append(names, topic.Name)
	}
	mixed, shape, split := g.oneIn(6), g.IntN(6), g.IntN(len(names))
	for len(s.Consumers) < n {
		c := planner.Consumer{ID: fmt.Sprint(g.pick(stems, 1)[0], g.IntN(14))}
		if slices.ContainsFunc(s.Consumers, func(other planner.Consumer) bool { return other.ID == c.ID }) {
			continue
		}
		if mixed {
			c.Static = new(g.oneIn(2))
		}
		switch {
		case shape <= 1:
			c.Topics = g.pick(names, 1+g.IntN(len(names)))
		case shape == 2 && g.oneIn(2):
			c.Topics = names[:split]
		case shape == 2:
			c.Topics = names[split:]
		}
		s.Consumers = append(s.Consumers, c)
	}
}

func (g generator) addRacks(s *planner.Scenario) {
	racks := rackNames[:2+g.IntN(2)]
	for t := range s.Topics {
		topic, replicas := &s.Topics[t], 1+g.IntN(len(racks))
		if g.oneIn(10) {
			continue
		}
		for range topic.Partitions {
			topic.Racks = append(topic.Racks, g.pick(racks, replicas))
		}
	}
	choices := racks
	if g.oneIn(3) {
		choices = append([]string{""}, rackNames...)
	}
	for i := range s.Consumers {
		s.Consumers[i].Rack = g.pick(choices, 1)[0]
	}
}

// untidyOwners gives partitions to anyone: a member that does not subscribe, one that has left, or nobody.
func (g generator) untidyOwners(s *planner.Scenario) *planner.Assignment {
	owned := map[string]map[string][]int{"gone": {}}
	ids := []string{"gone"}
	for _, c := range s.Consumers[:1+g.IntN(len(s.Consumers))] {
		ids, owned[c.ID] = append(ids, c.ID), map[string][]int{}
	}
	for _, topic := range s.Topics {
		for n := range topic.Partitions {
			if id := g.pick(ids, 1)[0]; !g.oneIn(8) {
				owned[id][topic.Name] = append(owned[id][topic.Name], n)
			}
		}
	}
	return must(planner.NewAssignment(owned))
}

// ownersBeforeChange settles the group as it was before some joins, a leave, a topic's growth or a new subscription.
func (g generator) ownersBeforeChange(s *planner.Scenario) *planner.Assignment {
	old := *s
	old.Consumers, old.Topics = slices.Clone(s.Consumers), slices.Clone(s.Topics)
	for len(old.Consumers) > 1 && g.oneIn(2) {
		old.Consumers = old.Consumers[1:]
	}
	if g.oneIn(3) {
		old.Consumers = append(old.Consumers, planner.Consumer{ID: "gone"})
	}
	if g.oneIn(6) {
		old.Consumers[0].Topics = nil
	}
	if t := &old.Topics[0]; g.oneIn(4) {
		t.Partitions = 1 + g.IntN(t.Partitions)
		t.Load, t.Racks = t.Load[:min(len(t.Load), t.Partitions)], t.Racks[:min(len(t.Racks), t.Partitions)]
	}
	m := must(planner.Compile(&old))
	return m.Assignment(must(predict.Assign(context.Background(), m)).Owners)
}

// must stops at a group that the generator should not have made.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
