package optimise

import (
	"context"
	"fmt"
	"math"
	"slices"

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
		b.polish(b.effort, b.limitsAt(b.peak()), len(m.Topics))
		b.placeIdle()
	case m.Load == nil && len(m.Copartition) == 0:
		final, o.Findings = p.replanCounts(m, b)
	default:
		final, o.Findings = p.replanLoads(m, b)
	}
	if err := ctx.Err(); err != nil {
		return planner.Outcome{}, err
	}
	o.Owners = final.partitionOwners()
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

// LowerBound returns an imbalance that no assignment goes below, without a search. That of [Assign] can be higher.
func LowerBound(ctx context.Context, m *planner.Model) (float64, error) {
	b, _, err := begin(ctx, m)
	if err != nil {
		return 0, err
	}
	return b.provedImbalance(m), ctx.Err()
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
		b.polish(b.effort, b.limitsAt(b.peak()), len(m.Topics)) // it can lower the peak by chance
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

func maxMoves(m *planner.Model) int {
	if m.Scenario.MaxMoves == nil {
		return anyMoves
	}
	return min(*m.Scenario.MaxMoves, anyMoves)
}

func (p *problem) replanCounts(m *planner.Model, fresh *balancer) (*plan, []planner.Finding) {
	net, needed := p.recount(fresh.ctx, fresh.flow, maxMoves(m))
	if net.left > 0 {
		return nil, nil // cancelled
	}
	pl := p.deal(net)
	pl.polish(fresh.effort, &limits{caps: net.count, floors: net.count}, len(m.Topics))
	return pl, p.shortfall(m, pl.peak(), fresh.peak(), needed)
}

func (p *problem) replanLoads(m *planner.Model, fresh *balancer) (*plan, []planner.Finding) {
	tolerance := m.Tolerance()
	if isSilent(m) {
		tolerance = math.Inf(1) // every plan has an imbalance of 1
	}
	g := newGoal(fresh.plan, tolerance)
	r := p.newReplanner(fresh.effort, g)
	var best result
	needed := 0
	if m.Scenario.MaxMoves != nil {
		needed = p.newTree(r.effort, p.limitsFor(g.peak(), nil, anyMoves)).leastMoves()
	}
	if needed <= maxMoves(m) {
		best = r.cheapest()
		needed = best.spent.moves
	}
	if needed > maxMoves(m) {
		pl := r.complete(r.bestWithin(maxMoves(m)), len(m.Topics))
		return pl, p.shortfall(m, pl.peak(), g.peak(), needed)
	}
	pl := r.complete(best, len(m.Topics))
	// A member that is left with nothing is a newcomer to the next plan. So plan again now, until that moves nothing.
	for again := 0; again < 4 && m.Scenario.MaxMoves == nil && slices.Contains(pl.partitionCounts(), 0); again++ {
		next := *p
		next.settle(pl.owner)
		r = next.newReplanner(fresh.effort, g)
		if best = r.cheapest(); best.spent.moves == 0 {
			break
		}
		pl = r.complete(best, len(m.Topics))
	}
	return pl, nil
}

// shortfall returns the finding for a peak that max_moves keeps above the wanted one.
func (p *problem) shortfall(m *planner.Model, peak, wanted float64, needed int) []planner.Finding {
	if needed <= maxMoves(m) {
		return nil
	}
	got, goal := p.imbalanceAt(peak), p.imbalanceAt(wanted)
	f := planner.Finding{
		Code: "max-moves-binds", Severity: planner.Info, Subject: "max_moves",
		Message: fmt.Sprintf("max_moves (%d) is too few to give every consumer about its share", maxMoves(m)),
		Fix:     fmt.Sprintf("raise max_moves to %d or more", needed),
		Numbers: map[string]float64{"max_moves": float64(maxMoves(m)), "moves_needed": float64(needed)},
	}
	if peak > wanted {
		f.Severity, f.Numbers["reachable_imbalance"] = planner.Warning, goal
		f.Message = fmt.Sprintf("max_moves (%d) holds the imbalance at %.5g; without it, it would be at most %.5g", maxMoves(m), got, goal)
	}
	return []planner.Finding{f}
}
