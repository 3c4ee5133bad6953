package simulate

import (
	"context"

	"planner/planner"
	"planner/planner/check"
	"planner/planner/predict"
)

// standing is a group with its partitions assigned.
type standing struct {
	model   *planner.Model
	outcome planner.Outcome
}

func (s standing) assignment() *planner.Assignment { return s.model.Assignment(s.outcome.Owners) }

// player takes a group through the scenes of a script.
type player struct {
	now standing
	// snapshot is the state from which a Flink job last changed its parallelism, or started.
	snapshot flinkSnapshot
}

type flinkSnapshot struct {
	owners *planner.Assignment
	// parallelism is 0 where owners must show it.
	parallelism int
	// certainty is the most that a restore from it can claim.
	certainty planner.Certainty
}

func play(ctx context.Context, start standing, scenes []scene) ([]planner.Step, error) {
	p := &player{start, flinkSnapshot{start.model.Scenario.Previous, 0, planner.Exact}}
	steps := make([]planner.Step, len(scenes))
	for i := range scenes {
		sc, before := &scenes[i], p.now
		meter := newMeter(before)
		if err := p.playScene(ctx, sc, meter); err != nil {
			return nil, sc.blame(err)
		}
		m := follows(p.now.model, before.assignment())
		r := m.Score(p.now.outcome)
		steps[i] = planner.Step{
			Event: sc.title, Strategy: r.Strategy, Certainty: r.Certainty, Consumers: r.Consumers, Candidates: r.Candidates,
			Summary: r.Summary, Moved: moved(m, p.now.outcome.Owners), Paused: meter.pausedSet(), Disruption: meter.total,
			Findings: check.Sorted(append(check.Scenario(m, p.now.outcome, r), sc.findings...)),
		}
	}
	return steps, nil
}

// follows returns a copy of the model with other previous owners.
func follows(m *planner.Model, previous *planner.Assignment) *planner.Model {
	next, scenario := *m, *m.Scenario
	next.Scenario, scenario.Previous, next.Previous = &scenario, previous, m.Project(previous)
	return &next
}

func (p *player) playScene(ctx context.Context, sc *scene, meter *meter) error {
	switch {
	case sc.idle:
		p.now.model = sc.model
	case sc.model.Strategy == planner.Flink:
		p.restore(sc.model)
		meter.change(p.now, !sc.discovery)
	case sc.restarts == nil:
		return p.rebalance(ctx, sc.model, meter)
	}
	for _, member := range sc.restarts {
		if err := p.restart(ctx, sc.model, member, meter); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// rebalance assigns the partitions of m, whose members claim what they own now.
func (p *player) rebalance(ctx context.Context, m *planner.Model, meter *meter) error {
	m = follows(m, p.now.assignment())
	o, err := Assign(ctx, m)
	if err != nil {
		return err
	}
	switch {
	case p.now.outcome.Certainty == planner.Exact:
	case m.Strategy.IsSticky():
		o = predict.FromSample(m, o, planner.Counts)
	case m.Strategy == planner.Weighted:
		o = predict.FromSample(m, o, planner.Estimate)
	}
	p.now = standing{m, o}
	meter.total.Rounds += o.Rounds
	// Hand-written assignment has no group: a change reaches it through a restart of every consumer.
	meter.change(p.now, o.Eager || m.Strategy == planner.Modulo)
	return nil
}

// restart stops one member of m and brings it back with no memory of what it owned.
func (p *player) restart(ctx context.Context, m *planner.Model, member int, meter *meter) error {
	switch {
	case m.Members[member].Static || m.Strategy == planner.Modulo:
		// Back within its session timeout, it gets its partitions again, and the others notice nothing.
		meter.pauseMember(member)
		return nil
	case len(m.Members) == 1:
		meter.pauseMember(member)
		meter.total.Rounds++
		return nil
	case m.Strategy == planner.Weighted:
		// The plan stands. The others cover for the member in one round, and hand its partitions back in two.
		meter.lend(member)
		return nil
	}
	rest := *m.Scenario
	// The member may be the only reader of a joined topic, and these strategies ignore the rule anyway.
	rest.Consumers, rest.Copartition = without(rest.Consumers, m.Members[member].ID), nil
	away, err := planner.Compile(&rest)
	if err != nil {
		return err
	}
	if err := p.rebalance(ctx, away, meter); err != nil {
		return err
	}
	return p.rebalance(ctx, m, meter)
}

// restore moves a Flink job to m. At an unchanged parallelism the readers keep what they hold, which is the same as
// making the last restore again with the new partitions; so its candidates stay valid.
func (p *player) restore(m *planner.Model) {
	if old := len(p.now.model.Members); old != len(m.Members) && m.Scenario.Source != planner.LegacySource {
		certainty := p.snapshot.certainty
		if p.now.outcome.Certainty != planner.Exact {
			certainty = planner.Weaker(certainty, planner.Counts)
		}
		if p.now.holdsUnknownSplits(p.snapshot.owners) {
			certainty = planner.Estimate
		}
		p.snapshot = flinkSnapshot{p.now.assignment(), old, certainty}
	}
	m = follows(m, p.snapshot.owners)
	p.now = standing{m, predict.FromSample(m, predict.FlinkRestore(m, p.snapshot.parallelism), p.snapshot.certainty)}
}

// holdsUnknownSplits reports whether the state has partitions that the model lacks, whose owners are not followed.
func (s standing) holdsUnknownSplits(state *planner.Assignment) bool {
	if state == nil {
		return false
	}
	for t, topic := range state.Layout.Topics {
		lo, hi := state.Layout.Span(t)
		if _, known := s.model.Layout.Index(topic, hi-lo-1); !known {
			return true
		}
	}
	return false
}
