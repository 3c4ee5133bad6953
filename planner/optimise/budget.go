package optimise

import (
	"fmt"
	"slices"

	"planner/planner"
)

func maxMoves(m *planner.Model) int {
	if m.Scenario.MaxMoves == nil {
		return anyMoves
	}
	return min(*m.Scenario.MaxMoves, anyMoves)
}

// bestWithin returns the best balance that so many moves buy. Moves that the balance has no use for go to newcomers.
func (r *replanner) bestWithin(maxMoves int) result {
	b := &balancer{plan: r.atHome(r.capsAt(r.level)), effort: r.effort, lowest: r.highest(), maxMoves: maxMoves}
	r.buy(b)
	if h, ok := r.host(r.problem, b.owner, 0); ok && len(r.hot) > 0 && b.peak() <= r.highest() && h.allowsAll(b.owner) {
		b = &balancer{plan: h.planOf(b.owner), effort: r.effort, lowest: r.level, maxMoves: maxMoves, hosts: h.hosts}
		r.buy(b)
	}
	level := max(b.peak(), r.level)
	if b.hosts == nil {
		level = max(level, r.highest())
	}
	l := b.limitsAt(level)
	r.cheapen(b.plan, l)
	l.moves = maxMoves
	targets := r.targets(r.problem, l.caps)
	b.fill(r.effort, targets, l)
	for c, target := range targets {
		l.floors[c] = min(max(target, 1), b.load[c])
	}
	return result{b.plan, l}
}

func (p *problem) allowsAll(owner []int32) bool {
	return !slices.ContainsFunc(p.order, func(i int32) bool { return !p.allows(i, owner[i]) })
}

// buy lowers the peak within the balancer's moves: by bisection with evict, and then by search.
func (r *replanner) buy(b *balancer) {
	home := b.atHome(b.limitsAt(b.lowest).caps)
	t := b.newTree(r.effort, b.limitsAt(b.lowest))
	b.lowest = b.raise(b.lowest, func(level float64) bool {
		t.limits = b.limitsAt(level)
		return t.leastMoves() <= b.maxMoves
	})
	start := slices.Clone(home.owner)
	for low, high, level := b.lowest, b.peak(), b.lowest; high > low*1.001 && r.within(anySteps); level = (low + high) / 2 {
		home.adopt(start)
		home.evict(b.limitsAt(level))
		peak := home.peakApartFrom(b.hosts)
		if peak < high && home.spent.moves <= b.maxMoves {
			b.adopt(home.owner)
			high = peak
		}
		if peak > level {
			low = level
		}
	}
	b.lower(r.replanSteps())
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
