package optimise

import (
	"context"
	"fmt"

	"planner/planner"
)

// Assign plans the model's group. Rules that clash give a [planner.Invalid].
func Assign(ctx context.Context, m *planner.Model) (planner.Outcome, error) {
	b, p, err := begin(ctx, m)
	if err != nil {
		return planner.Outcome{}, err
	}
	b.finish(m)
	o := planner.Outcome{Certainty: planner.Exact, LowerBound: b.provedImbalance(m), Rounds: 1}
	if err := ctx.Err(); err != nil {
		return planner.Outcome{}, err
	}
	final := b.plan
	switch {
	case p.home == nil:
		b.polishFresh(len(m.Topics))
		b.placeIdle()
		if !b.sizesAreEqual() {
			final = p.steady(m, b.effort, final, newGoal(final, m))
		}
	case m.Load == nil && len(m.Copartition) == 0:
		final, o.Findings = p.replanCounts(m, b)
	default:
		final, o.Findings = p.replanLoads(m, b)
	}
	if err := ctx.Err(); err != nil {
		return planner.Outcome{}, err
	}
	o.Owners = gather(final.owner, p.itemOf)
	if err := verify(m, o.Owners, p.priceOf(final.owner).moves); err != nil {
		return planner.Outcome{}, fmt.Errorf("weighted broke a rule: %w", err)
	}
	for partition, old := range m.Previous {
		if old >= 0 && old != o.Owners[partition] {
			o.Rounds = 2
			break
		}
	}
	return o, nil
}

// Reaches reports whether a fresh plan would have at most this imbalance. It runs the search of [Assign], but only until
// that gets there or the bound rules it out.
func Reaches(ctx context.Context, m *planner.Model, imbalance float64) (bool, error) {
	b, p, err := begin(ctx, m)
	if err != nil {
		return false, err
	}
	reached := func(peak float64) bool { return isSilent(m) || p.imbalanceAt(peak) <= imbalance*(1+1e-12) }
	b.settled = func(peak, lowest float64) bool { return reached(peak) || !reached(lowest) }
	if b.finish(m); !b.isSettled() {
		b.polishFresh(len(m.Topics)) // it can lower the peak by chance
	}
	return imbalance >= 1 && reached(b.peak()), ctx.Err()
}

func begin(ctx context.Context, m *planner.Model) (*balancer, *problem, error) {
	p, err := newProblem(m)
	if err != nil {
		return nil, nil, err
	}
	return p.start(&effort{ctx: ctx}), p, ctx.Err()
}
