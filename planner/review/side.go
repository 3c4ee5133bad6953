package review

import (
	"cmp"
	"context"
	"slices"

	"planner/planner"
	"planner/planner/check"
	"planner/planner/diff"
	"planner/planner/live"
	"planner/planner/predict"
	"planner/planner/simulate"
)

// side is the group before or after the change.
type side struct {
	model  *planner.Model
	result *planner.Result
	// worst has the highest load that each member can get, or is nil.
	worst []float64
	eager bool
	// live is set where the owners were read from a running group.
	live *live.Group
}

func scored(m *planner.Model, o planner.Outcome) *side {
	s := &side{model: m, result: m.Score(o), worst: o.Worst, eager: o.Eager}
	s.result.Findings = check.Scenario(m, o, s.result)
	return s
}

// compileFrom compiles a scenario with other previous owners.
func compileFrom(s *planner.Scenario, previous *planner.Assignment) (*planner.Model, error) {
	from := *s
	from.Previous, from.Events = previous, nil
	return planner.Compile(&from)
}

func simulated(ctx context.Context, s *planner.Scenario, previous *planner.Assignment) (*planner.Model, planner.Outcome, error) {
	m, err := compileFrom(s, previous)
	if err != nil {
		return nil, planner.Outcome{}, err
	}
	o, err := simulate.Assign(ctx, m)
	return m, o, err
}

// baselineSide returns nil where there is no baseline.
func baselineSide(ctx context.Context, base Baseline) (*side, error) {
	switch s := base.Scenario; {
	case s == nil:
		return nil, nil
	case base.Live != nil:
		return observed(s, base.Live)
	case base.Result != nil && base.Result.Strategy == planner.Weighted:
		// A stored plan's owners hold, whatever the optimiser would make of its inputs today.
		m, err := compileFrom(s, s.Previous)
		if err != nil {
			return nil, err
		}
		return scored(m, planner.Outcome{Owners: m.Project(base.Result.Assignment()), Certainty: planner.Exact}), nil
	default:
		m, o, err := simulated(ctx, s, s.Previous)
		if err != nil {
			return nil, err
		}
		return scored(m, o), nil
	}
}

// observed scores the owners that a running group has.
func observed(s *planner.Scenario, group *live.Group) (*side, error) {
	m, err := compileFrom(s, s.Previous)
	if err != nil {
		return nil, err
	}
	owners := planner.Unowned(m.Layout.Len())
	for p, owner := range m.Previous {
		owners[p] = max(owner, planner.NoOwner)
	}
	return &side{model: m, result: check.Observed(m, owners), live: group}, nil
}

// proposedSide runs the proposal from the baseline's owners, and claims no more than those allow.
func proposedSide(ctx context.Context, proposed *planner.Scenario, before *side) (*side, error) {
	previous := proposed.Previous
	if before != nil {
		previous = before.result.Assignment()
	}
	if before != nil && before.live != nil {
		// Live members go by other names. A first run shows which consumer each is most like.
		m, o, err := simulated(ctx, proposed, nil)
		if err != nil {
			return nil, err
		}
		previous = diff.Owners(m, m.Score(o), before.live)
	}
	m, o, err := simulated(ctx, proposed, previous)
	switch {
	case err != nil || before == nil || !m.Strategy.HasHistory():
	case before.exact() && (before.model.Strategy == m.Strategy || m.Strategy == planner.Weighted || m.Strategy == planner.Flink):
	case m.Strategy == planner.Weighted:
		// The baseline's owners are only a sample, which it would be pointless to stay close to.
		_, o, err = simulated(ctx, proposed, nil)
	case sameGroup(before, m):
		// Nothing that the assignor reads has changed, so the baseline's prediction stands, at the new traffic.
		_, o, err = simulated(ctx, proposed, before.model.Scenario.Previous)
	default:
		// The members start from a sample, or from owners that the new strategy does not inherit.
		o = predict.FromSample(m, o, planner.Counts)
	}
	if err != nil {
		return nil, err
	}
	return scored(m, o), nil
}

// strategy is, for a running group, the one that it runs: its model has a stand-in for one that cannot be predicted.
func (s *side) strategy() planner.Strategy {
	if s.live != nil {
		return diff.RunningStrategy(s.live)
	}
	return s.model.Strategy
}

func (s *side) exact() bool {
	return s.result.Certainty == planner.Exact && len(s.result.Candidates) == 0
}

// sameGroup reports whether m gives a stock assignor the input that it had before.
func sameGroup(before *side, m *planner.Model) bool {
	old := before.model
	alike := func(a, b planner.Member) bool {
		return a.Static == b.Static && (before.live != nil || a.ID == b.ID && a.Entry.Rack == b.Entry.Rack)
	}
	sameTopic := func(a, b *planner.Topic) bool {
		return a.Name == b.Name && a.Partitions == b.Partitions && (before.live != nil || slices.EqualFunc(a.Racks, b.Racks, slices.Equal))
	}
	if before.strategy() != m.Strategy || before.live == nil && old.Client != m.Client ||
		!slices.EqualFunc(old.Members, m.Members, alike) || !slices.EqualFunc(old.Topics, m.Topics, sameTopic) {
		return false
	}
	for t := range m.Topics {
		a, b := old.Subscribers(t), m.Subscribers(t)
		if len(a) != len(b) || before.live == nil && len(a) < len(m.Members) && !slices.Equal(a, b) {
			return false
		}
	}
	return true
}

// borrowFrom scores a running group again with what a broker does not show and the proposal does: the traffic, where
// the proposal has it for every partition, and each member's weight and capacity, where it has none from a stored config.
func (s *side) borrowFrom(after *side) error {
	known, proposed := *s.model.Scenario, after.model.Scenario
	if topics, ok := withTraffic(s.model, after.model); ok {
		known.Topics, known.Subscribe, known.BalanceOn, known.Cost = topics, nil, proposed.BalanceOn, map[string]float64{}
		for _, topic := range topics {
			known.Cost[topic.Name] = proposed.CostOf(topic.Name)
		}
	}
	known.Thresholds = proposed.Thresholds
	if known.Parallelism == nil {
		sized := slices.ContainsFunc(known.Consumers, func(c planner.Consumer) bool { return c.Weight != nil || c.Capacity != nil })
		known.Consumers = make([]planner.Consumer, len(s.model.Members))
		for i, member := range s.model.Members {
			// A member that is to leave is taken to be like the first that stays.
			c, like := *member.Entry, after.model.Members[max(0, s.heir(i, after))]
			c.ID, c.Replicas, c.MinReplicas, c.MaxReplicas = member.ID, nil, nil, nil
			if c.Weight, c.Capacity = &like.Weight, cmp.Or(c.Capacity, like.Entry.Capacity); sized {
				c.Weight = &member.Weight
			}
			known.Consumers[i] = c
		}
	}
	rescored, err := observed(&known, s.live)
	if err == nil {
		*s = *rescored
	}
	return err
}

// heir returns the proposed member that a live one was matched with, or a negative index.
func (s *side) heir(member int, after *side) int32 {
	for p := range s.result.Consumers[member].Partitions.All() {
		if index, ok := after.model.Layout.Index(p.Topic, p.Number); ok {
			return after.model.Previous[index]
		}
	}
	return planner.NoOwner
}

// withTraffic returns m's topics with the traffic that they have in the other model, unless m has its own or one would lack it.
func withTraffic(m, other *planner.Model) (topics []planner.Topic, ok bool) {
	for _, topic := range m.Topics {
		t, found := other.Layout.Find(topic.Name)
		if m.Measured || !found {
			return nil, false
		}
		with, from := *topic, other.Topics[t]
		// A rate is spread evenly at any size; loads belong to their partitions.
		if with.Rate = from.Rate; from.Partitions == topic.Partitions {
			with.Load, with.Bytes = from.Load, from.Bytes
		}
		if other.Measured && with.Traffic(other.Scenario.BalanceOn) == nil {
			return nil, false
		}
		topics = append(topics, with)
	}
	return topics, true
}

func (s *side) topics() []planner.Topic {
	topics := make([]planner.Topic, len(s.model.Topics))
	for t, topic := range s.model.Topics {
		topics[t] = *topic
	}
	return topics
}

func (s *side) figures() *Side {
	sum := &s.result.Summary
	f := &Side{
		Strategy: s.strategy(), Certainty: s.result.Certainty, Consumers: len(s.result.Consumers), Idle: sum.Idle,
		Partitions: sum.Partitions, TotalLoad: sum.TotalLoad, Imbalance: *cmp.Or(sum.WorstImbalance, &sum.Imbalance),
		PeakLoad: slices.Max(append([]float64{0}, s.worst...)), PeakUtilisation: cmp.Or(sum.WorstUtilisation, sum.PeakUtilisation),
	}
	if s.model.Measured {
		f.Unit = cmp.Or(s.model.Scenario.BalanceOn, planner.Messages)
	}
	for _, share := range s.result.Consumers {
		if f.PeakLoad = max(f.PeakLoad, share.Load); share.Utilisation == nil {
			f.PeakUtilisation = nil
		}
	}
	return f
}
