package diff

import (
	"context"
	"slices"

	"planner/planner"
	"planner/planner/live"
	"planner/planner/simulate"
)

// Live holds a plan against a group as it runs now. The topics are those that the broker has among
// [TopicsToRead] and, for a pattern, among its matches.
func Live(ctx context.Context, plan *planner.Plan, group *live.Group, topics map[string]live.Topic) (*Report, error) {
	m, err := planner.Compile(&plan.Inputs)
	if err != nil {
		return nil, err
	}
	c := comparison{Report: &Report{Verdict: InSync}, model: m, planned: &plan.Result, topics: topics, base: "the plan", other: "the live group"}
	c.compareTopics(topicsInUse(group, topics))
	if reason := hidden(plan.Strategy, group); reason != "" {
		// A topic's size is a fact whoever owns its partitions, but a rebalance may be the group catching up with it.
		if c.Verdict == InSync || group.Rebalancing {
			c.Verdict = Unknown
		}
		c.Reasons = append(c.Reasons, reason)
		return c.Report, nil
	}
	if running := RunningStrategy(group); len(group.Members) > 0 && running != plan.Strategy && !slices.Contains(m.Tied, running) {
		c.add(Difference{Kind: StrategyDiffers}, "the plan is for %s, and the group runs %s", plan.Strategy, running)
	}
	if anyLeft, err := c.followAutoscaler(ctx, observe(m.Layout, group.Members)); err != nil || !anyLeft {
		return c.Report, err
	}
	c.ComparedAt = c.lastingCertainty()
	x := newMatching(c.model, c.model.Project(c.planned.Assignment()), observe(c.model.Layout, group.Members)).byIdentity()
	c.compareMembers(x)
	c.compareValidity(x)
	c.compareOwners(x)
	return c.Report, nil
}

// TopicsToRead names the topics whose sizes [Live] needs: the plan's, and any that a member reads.
func TopicsToRead(plan *planner.Plan, group *live.Group) []string {
	named := map[string]int{}
	for _, share := range plan.Consumers {
		for p := range share.Partitions.All() {
			named[p.Topic] = 0
		}
	}
	for _, topic := range group.TopicsRead(nil) {
		named[topic] = 0
	}
	return planner.NewLayout(named).Topics
}

// topicsInUse names the topics that the members read, less those that a consumer only waits for. A Flink job shows
// only what it does read, though under a name that the broker may not know: its metrics spell a.b as a_b.
func topicsInUse(group *live.Group, topics map[string]live.Topic) []string {
	return slices.DeleteFunc(group.TopicsRead(nil), func(name string) bool {
		_, exists := topics[name]
		return !exists && group.Kind != live.FlinkJob
	})
}

// hidden says why a group's owners cannot be compared now, or returns "".
func hidden(strategy planner.Strategy, group *live.Group) string {
	manual := strategy == planner.Flink || strategy == planner.Modulo
	switch {
	case group.Kind == live.OffsetsOnly, manual && len(group.Members) == 0:
		return "owners cannot be seen: Flink and assign() take partitions without joining the group, and the broker shows no members"
	case group.Rebalancing, !group.Kind.Plannable() && group.Kind != live.Absent:
		return group.Caveat()
	}
	return ""
}

// RunningStrategy returns the strategy that a group with members runs, or its assignor's name where that is none of ours.
func RunningStrategy(group *live.Group) planner.Strategy {
	switch {
	case group.Kind == live.FlinkJob:
		return planner.Flink
	case group.Kind == live.Consumer && group.Assignor == string(planner.Range):
		return planner.ServerRange
	case group.Assignor == planner.PlanProtocol:
		return planner.Weighted
	}
	return planner.Strategy(group.Assignor)
}

// followAutoscaler moves the plan to the live replica counts, where those are within range. A stock strategy is
// predicted afresh. A weighted plan stays as it is, as its followers keep it. It reports whether any consumer is left.
func (c *comparison) followAutoscaler(ctx context.Context, o *observed) (bool, error) {
	counts, weighted := liveReplicas(c.model, o), c.model.Strategy == planner.Weighted
	c.spare = map[string]int{}
	scaled, changed := rescaled(c.model.Scenario, func(entry string, planned int) int {
		if weighted && counts[entry] < planned {
			c.spare[entry] = planned - counts[entry]
			return planned
		}
		return counts[entry]
	})
	if changed && len(scaled.Consumers) == 0 && len(o.members) > 0 {
		return true, nil // no member looks like any consumer, which is not a group scaled to zero
	}
	if changed || len(c.spare) > 0 {
		c.Reasons = append(c.Reasons, "autoscaled consumers were compared at their live count, as far as their range allows")
	}
	if !changed {
		return true, nil
	}
	if len(scaled.Consumers) == 0 {
		return false, nil
	}
	scaled.Copartition = nil // it can name a topic that nobody is left to read, and it changes no prediction
	var err error
	if c.model, err = planner.Compile(scaled); err != nil || weighted {
		return true, err
	}
	outcome, err := simulate.Assign(ctx, c.model)
	if err == nil {
		c.planned = c.model.Score(outcome)
	}
	return true, err
}

// lastingCertainty is how much of the plan must still hold, whatever the group has been through since.
func (c *comparison) lastingCertainty() planner.Certainty {
	switch strategy := c.model.Strategy; {
	case strategy.IsSticky():
		if !c.model.EqualSubscriptions() {
			return planner.Estimate
		}
		return planner.Weaker(c.planned.Certainty, planner.Counts)
	case strategy == planner.Flink && len(c.planned.Candidates) > 0:
		return planner.Exact // but for the open partitions, each of which is held against its candidates
	}
	return c.planned.Certainty
}
