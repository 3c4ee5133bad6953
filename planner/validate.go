package planner

import (
	"fmt"
	"maps"
	"slices"
)

// Validate checks a topic config.
func (t *Topic) Validate() error {
	var bad Invalid
	t.validate(&bad)
	return bad.Err()
}

func (t *Topic) validate(bad *Invalid) {
	if err := CheckTopicName(t.Name); err != nil {
		bad.Add("name", "%v", err)
	}
	if t.Partitions < 1 || t.Partitions > MaxPartitions {
		bad.Add("partitions", "must be from 1 to %d, not %d", MaxPartitions, t.Partitions)
		return
	}
	t.validateLoads("load", "messages/s", t.Load, bad)
	t.validateLoads("bytes", "bytes/s", t.Bytes, bad)
	if t.Rate != nil && !validLoad(*t.Rate) {
		bad.Add("rate", "must be from 0 to %g messages/s, not %g", MaxLoad, *t.Rate)
	}
	if t.Rate != nil && len(t.Load) > 0 {
		bad.Add("rate", "cannot be set together with load")
	}
	if len(t.Racks) > 0 && len(t.Racks) != t.Partitions {
		bad.Add("racks", "has %d entries for %d partitions", len(t.Racks), t.Partitions)
	}
	t.validateRoutes("routes", bad)
}

func (t *Topic) validateLoads(field, unit string, loads []float64, bad *Invalid) {
	if len(loads) > 0 && len(loads) != t.Partitions {
		bad.Add(field, "has %d values for %d partitions", len(loads), t.Partitions)
	}
	for i, load := range loads {
		if !validLoad(load) && len(*bad) < MaxFieldErrors {
			bad.Add(fmt.Sprintf("%s[%d]", field, i), "must be from 0 to %g %s, not %g", MaxLoad, unit, load)
		}
	}
}

func validLoad(load float64) bool     { return load >= 0 && load <= MaxLoad }
func validWeight(weight float64) bool { return weight >= MinWeight && weight <= MaxWeight }

// Validate checks a stored group config as far as that is possible without its topics.
func (g *Group) Validate() error {
	var bad Invalid
	g.validate(g.ResolveStrategy(&bad), &bad)
	if len(g.Subscribe) == 0 && g.Pattern == "" {
		bad.Add("subscribe", "a stored group needs subscribe or pattern")
	}
	if len(bad) == 0 {
		g.members(&bad)
	}
	return bad.Err()
}

func (g *Group) validate(strategy Strategy, bad *Invalid) {
	if g.Name != "" {
		if err := CheckID(g.Name); err != nil {
			bad.Add("name", "%v", err)
		}
	}
	if g.Client != "" && !slices.Contains(AllClients, g.Client) {
		bad.Add("client", "unknown client %q: use %s", g.Client, oneOf(AllClients))
	}
	if g.BalanceOn != "" && g.BalanceOn != Messages && g.BalanceOn != Bytes {
		bad.Add("balance_on", "must be %s or %s, not %q", Messages, Bytes, g.BalanceOn)
	}
	if g.Pattern != "" && g.Matcher(bad) != nil && len(g.Subscribe) > 0 {
		bad.Add("pattern", "cannot be set together with subscribe")
	}
	for i, topic := range g.Subscribe {
		if err := CheckTopicName(topic); err != nil {
			bad.Add(fmt.Sprintf("subscribe[%d]", i), "%v", err)
		}
	}
	for _, topic := range slices.Sorted(maps.Keys(g.Cost)) {
		if cost := g.Cost[topic]; !validWeight(cost) {
			bad.Add("cost."+topic, "must be a positive factor, not %g", cost)
		}
	}
	if tolerance := valueOr(g.Tolerance, 0); !(tolerance >= 0 && tolerance <= MaxWeight) {
		bad.Add("tolerance", "must be a share of 0 or more, such as 0.05, not %g", tolerance)
	}
	if moves := valueOr(g.MaxMoves, 0); moves < 0 {
		bad.Add("max_moves", "must be 0 or more, not %d", moves)
	}
	if strategy != Flink && g.Parallelism == nil && len(g.Consumers) == 0 {
		bad.Add("consumers", "at least one is required")
	}
	g.validateFlink(strategy, bad)
	g.validateConsumers(bad)
	g.Settings.validate(bad)
	g.Thresholds.validate(bad)
	g.Watch.validate(bad)
}

func (g *Group) validateConsumers(bad *Invalid) {
	members, byCapacity := 0, g.weighsByCapacity()
	for i := range g.Consumers {
		c, from := &g.Consumers[i], len(*bad)
		c.validate(bad)
		if byCapacity && c.Capacity == nil {
			bad.Add("capacity", "is required: with no weights, capacities serve as weights")
		}
		bad.under("consumers", i, from)
		if replicas := valueOr(c.Replicas, 1); replicas > 0 && replicas <= MaxMembers {
			members += replicas
		}
	}
	if members > MaxMembers {
		bad.Add("consumers", "has %d members, replicas included; the limit is %d", members, MaxMembers)
	}
}

func (c *Consumer) validate(bad *Invalid) {
	if err := CheckID(c.ID); err != nil {
		bad.Add("id", "%v", err)
	}
	if weight := valueOr(c.Weight, 1); !validWeight(weight) {
		bad.Add("weight", "must be positive (from %g to %g), not %g", MinWeight, MaxWeight, weight)
	}
	if capacity := valueOr(c.Capacity, 1); !validWeight(capacity) {
		bad.Add("capacity", "must be positive (from %g to %g messages/s), not %g", MinWeight, MaxWeight, capacity)
	}
	if c.Replicas == nil {
		if c.MinReplicas != nil || c.MaxReplicas != nil {
			bad.Add("replicas", "is required with min_replicas or max_replicas")
		}
		return
	}
	replicas := *c.Replicas
	if replicas < 1 || replicas > MaxMembers {
		bad.Add("replicas", "must be from 1 to %d, not %d", MaxMembers, replicas)
		return
	}
	if least := valueOr(c.MinReplicas, replicas); least < 0 || least > replicas {
		bad.Add("min_replicas", "must be from 0 to replicas (%d), not %d", replicas, least)
	}
	if most := valueOr(c.MaxReplicas, replicas); most < replicas || most > MaxMembers {
		bad.Add("max_replicas", "must be from replicas (%d) to %d, not %d", replicas, MaxMembers, most)
	}
	if replicas > 1 && len(c.Pins) > 0 {
		bad.Add("pins", "cannot be shared by %d replicas: give the pinned partitions a consumer entry of their own", replicas)
	}
}

// ValidateTopics checks a scenario's topics alone.
func (s *Scenario) ValidateTopics() error {
	var bad Invalid
	s.sortedTopics(&bad)
	return bad.Err()
}
