package health

import (
	"cmp"
	"errors"
	"slices"

	"planner/planner"
	"planner/planner/check"
	"planner/planner/diff"
	"planner/planner/live"
	"planner/planner/track"
)

// LoadOrigin says where the loads of a live layout come from.
type LoadOrigin string

// The origins of loads, best first.
const (
	MeasuredLoad LoadOrigin = "measured"
	StoredLoad   LoadOrigin = "config"
	NoLoad       LoadOrigin = "partition-counts"
)

// layout scores and checks the live owners as an exact outcome. It returns nil where there is no whole layout to see.
func (e *Evidence) layout(speeds []track.ConsumerSpeed) (*planner.Result, LoadOrigin, error) {
	v := e.View
	unowned := slices.ContainsFunc(v.Partitions, func(p live.PartitionLag) bool { return p.Owner == "" })
	if !e.showsOwners() || len(v.Partitions) == 0 || unowned {
		return nil, "", nil
	}
	if *e.assigned() != len(v.Partitions) {
		return nil, "", errors.New("the members own partitions that could not be read, or own some twice")
	}
	s := &planner.Scenario{Group: planner.Group{
		Client: e.Group.Client, Source: e.Group.Source, Settings: e.Group.Settings, Thresholds: e.thresholds(speeds),
		Strategy: planner.Strategies(planner.Weighted), Cost: map[string]float64{},
	}}
	if running := diff.RunningStrategy(&v.Group); slices.Contains(planner.AllStrategies, running) {
		s.Strategy = planner.Strategies(running)
	}
	origin := e.addTopics(s)
	owned := e.addConsumers(s)
	m, err := planner.Compile(s)
	if err != nil {
		return nil, "", err
	}
	owners, err := planner.NewAssignment(owned)
	if err != nil {
		return nil, "", err
	}
	projected := m.Project(owners)
	if slices.Min(projected) < 0 {
		return nil, "", nil // Flink subtasks under other names than their indices.
	}
	return check.Observed(m, projected), origin, nil
}

// thresholds takes the time for a record from the slowest measured speed, unless the group states it.
func (e *Evidence) thresholds(speeds []track.ConsumerSpeed) *planner.Thresholds {
	t := *cmp.Or(e.Group.Thresholds, &planner.Thresholds{})
	slowest := 0.0
	for _, speed := range speeds {
		if speed.Saturated {
			slowest = max(slowest, 1000/speed.Rate)
		}
	}
	t.RecordMS = cmp.Or(t.RecordMS, &slowest)
	return &t
}

// addTopics gives the scenario the live topics, with the best loads that all of them have.
func (e *Evidence) addTopics(s *planner.Scenario) LoadOrigin {
	names, sizes := e.Topics(), map[string]int{}
	for i := range e.View.Partitions {
		sizes[e.View.Partitions[i].Topic]++
	}
	all := func(loads func(string) []float64) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return len(loads(name)) != sizes[name] })
	}
	origin, loads := NoLoad, func(string) []float64 { return nil }
	measured := func(topic string) []float64 { return e.Rates[topic] }
	// Offsets tell nothing of bytes.
	if all(e.storedLoad) && (e.Group.BalanceOn == planner.Bytes || !all(measured)) {
		origin, loads, s.BalanceOn = StoredLoad, e.storedLoad, e.Group.BalanceOn
	} else if all(measured) {
		origin, loads = MeasuredLoad, measured
	}
	for _, name := range names {
		topic := planner.Topic{Name: name, Partitions: sizes[name], Load: loads(name)}
		if s.BalanceOn == planner.Bytes {
			topic.Bytes = topic.Load
		}
		s.Topics, s.Cost[name] = append(s.Topics, topic), e.Group.CostOf(name)
	}
	for _, joined := range e.Group.Copartition {
		if !slices.ContainsFunc(joined, func(name string) bool { return sizes[name] == 0 }) {
			s.Copartition = append(s.Copartition, joined)
		}
	}
	return origin
}

func (e *Evidence) storedLoad(topic string) []float64 {
	if e.Model != nil {
		if t, ok := e.Model.Layout.Find(topic); ok {
			return e.Model.Topics[t].Traffic(e.Group.BalanceOn)
		}
	}
	return nil
}

// addConsumers gives the scenario the live members, and returns what each owns.
func (e *Evidence) addConsumers(s *planner.Scenario) map[string]map[string][]int {
	owned, usual := map[string]map[string][]int{}, e.meanWeight()
	sameUnit := s.BalanceOn.Same(e.Group.BalanceOn)
	for i := range e.View.Members {
		member := &e.View.Members[i]
		c := planner.Consumer{ID: member.Name(), Weight: &usual}
		partitions := member.Partitions.Map()
		if id, ok := e.Consumers[member.ID]; ok {
			index, _ := e.Model.FindMember(id)
			if c.ID, c.Weight = id, &e.Model.Members[index].Weight; sameUnit {
				c.Capacity = e.Model.Members[index].Entry.Capacity
			}
		}
		for _, topic := range s.Topics {
			if member.Pattern == "" && (partitions[topic.Name] != nil || slices.Contains(member.Topics, topic.Name)) {
				c.Topics = append(c.Topics, topic.Name)
			}
		}
		s.Consumers, owned[c.ID] = append(s.Consumers, c), partitions
	}
	if e.View.Kind == live.FlinkJob {
		s.Consumers, s.Parallelism = nil, new(len(e.View.Members))
	}
	return owned
}

// meanWeight is the weight of a member that matches no consumer.
func (e *Evidence) meanWeight() float64 {
	if e.Model == nil {
		return 1
	}
	total := 0.0
	for i := range e.Model.Members {
		total += e.Model.Members[i].Weight
	}
	return total / float64(len(e.Model.Members))
}
