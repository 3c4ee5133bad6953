package diff

import (
	"fmt"

	"planner/planner"
	"planner/planner/live"
)

// Versions reports what changes from one plan to another, at the lower of their certainties.
func Versions(before, after *planner.Plan) (*Report, error) {
	base, err := planner.Compile(&before.Inputs)
	if err != nil {
		return nil, err
	}
	other, err := planner.Compile(&after.Inputs)
	if err != nil {
		return nil, err
	}
	c := comparison{
		Report: &Report{Verdict: InSync, ComparedAt: planner.Weaker(before.Certainty, after.Certainty)},
		model:  base, planned: &before.Result, topics: map[string]live.Topic{},
		base: fmt.Sprintf("version %d", before.Version), other: fmt.Sprintf("version %d", after.Version),
	}
	for _, topic := range other.Topics {
		c.topics[topic.Name] = live.Topic{Partitions: topic.Partitions}
	}
	members := make([]live.Member, len(after.Consumers))
	for i, share := range after.Consumers {
		members[i] = live.Member{ID: share.ID, Follower: share.ID, Partitions: share.Partitions, Topics: other.Layout.Topics}
		if topics := other.Members[i].Entry.Topics; len(topics) > 0 {
			members[i].Topics = topics
		}
	}
	if before.Strategy != after.Strategy {
		c.add(Difference{Kind: StrategyDiffers}, "%s uses %s, and %s uses %s", c.base, before.Strategy, c.other, after.Strategy)
	}
	x := newMatching(base, base.Project(before.Assignment()), observe(base.Layout, members))
	x.byName()
	c.compareTopics(other.Layout.Topics)
	c.compareMembers(x)
	c.compareOwners(x)
	return c.Report, nil
}
