package optimise

import (
	"slices"

	"planner/planner"
)

// replanner goes from the previous owners to a goal.
type replanner struct {
	*problem
	*effort
	*goal
}

// result is a plan with the limits that it keeps within.
type result struct {
	*plan
	*limits
}

// replanLoads returns the plan that follows the previous owners, with a finding where max_moves holds it back.
func (p *problem) replanLoads(m *planner.Model, fresh *balancer) (*plan, []planner.Finding) {
	g := newGoal(fresh.plan, m)
	r := &replanner{p, fresh.effort, g}
	var best result
	needed := 0
	if m.Scenario.MaxMoves != nil {
		needed = p.newTree(r.effort, p.limitsFor(g.highest(), nil, anyMoves)).leastMoves()
	}
	if needed <= maxMoves(m) {
		best = r.cheapest()
		needed = best.spent.moves
	}
	if needed > maxMoves(m) {
		pl := r.complete(r.bestWithin(maxMoves(m)), len(m.Topics))
		return pl, p.shortfall(m, pl.peak(), g.highest(), needed)
	}
	return p.steady(m, r.effort, r.complete(best, len(m.Topics)), g), nil
}

// steady makes sure that planning again moves nothing. A member that is left with nothing would be a newcomer to the next
// plan, which might fill it; and among several hot items, that plan might choose other hosts. So that is done now.
func (p *problem) steady(m *planner.Model, e *effort, pl *plan, g *goal) *plan {
	const maxRounds = 4
	unsure := func() bool { return p.home != nil && len(g.hot) > 1 || slices.Contains(pl.partitionCounts(), 0) }
	for round := 0; round < maxRounds && m.Scenario.MaxMoves == nil && unsure(); round++ {
		next := *p
		next.settle(pl.owner)
		r := &replanner{&next, e, g}
		best := r.cheapest()
		if best.spent.moves == 0 {
			break
		}
		pl = r.complete(best, len(m.Topics))
	}
	return pl
}

// cheapest returns the plan with the lowest price that it finds among those that meet the goal.
func (r *replanner) cheapest() result {
	const maxHostings = 3
	var best result
	for skip := range maxHostings {
		h, ok := r.host(r.problem, r.home, skip)
		// Another host costs a move. That pays only where the first had to give up several items.
		if !ok || best.plan != nil && (best.spent.moves < 2 || len(r.order) > maxExactItems) {
			break
		}
		if found, ok := r.repair(h); ok && (best.plan == nil || found.spent.less(best.spent)) {
			best = found
		}
	}
	if best.plan == nil {
		best = r.fromFresh()
	}
	// The choice of hosts is a heuristic, and must not cost moves that buy nothing.
	if len(r.hot) > 1 && best.spent.moves > 0 && !slices.Contains(r.home[:len(r.order)], nobody) {
		if stay := r.planOf(r.home); slices.Compare(stay.levelsDown(), best.levelsDown()) <= 0 {
			return result{stay, &limits{caps: slices.Clone(stay.load), floors: slices.Clone(stay.load), moves: stay.spent.moves}}
		}
	}
	return best
}

// levelsDown returns the members' levels, highest first.
func (pl *plan) levelsDown() (levels []float64) {
	for _, c := range pl.byLevel() {
		levels = append(levels, pl.level(c))
	}
	return levels
}

// repair starts from the previous owners. It fails where the goal is so tight that the search does not find it again.
func (r *replanner) repair(h hosting) (result, bool) {
	l := h.limitsFor(r.level, h.hosts, anyMoves)
	pl := h.atHome(l.caps)
	targets := r.targets(r.problem, l.caps)
	pl.evict(l)
	pl.fill(r.effort, targets, l)
	r.setFloors(l, targets, pl)
	s := newSearch(pl, r.effort)
	for _, more := range []int{len(pl.load) / 2, 2 * len(pl.load), anyMoves} {
		l.moves = min(pl.spent.moves+more+2, anyMoves)
		steps := r.replanSteps() / 8
		if l.moves == anyMoves {
			steps = r.freshSteps()
		}
		if s.seek(l, steps) {
			r.cheapen(pl, l)
			return result{pl, l}, true
		}
	}
	return result{}, false
}

// setFloors holds each newcomer to its target or, where it fell short of that, to what every member has in the fresh plan.
// The others keep something too, or the next plan would take them for newcomers.
func (r *replanner) setFloors(l *limits, targets []int64, filled *plan) {
	for c, target := range targets {
		l.floors[c] = min(target, max(filled.load[c], r.capAt(r.least*aboutShare, int32(c))))
	}
	filling := slices.Max(l.floors) > 0
	for c, load := range filled.load {
		if r.least > 0 || filling && load > 0 {
			l.floors[c] = max(l.floors[c], 1)
		}
	}
	for i, c := range r.home {
		if c != nobody && r.size[i] == 0 {
			l.floors[c] = 0
		}
	}
}

// fromFresh starts from the fresh plan, which always meets the goal.
func (r *replanner) fromFresh() result {
	renamed := r.planOf(r.fresh.owner)
	renamed.rename()
	h, _ := r.host(r.problem, renamed.owner, 0)
	pl, l := h.planOf(renamed.owner), h.limitsFor(r.level, h.hosts, anyMoves)
	r.setFloors(l, r.targets(r.problem, l.caps), pl)
	r.cheapen(pl, l)
	return result{pl, l}
}

// rename lets members of equal weight swap all their items, where that saves moves.
func (pl *plan) rename() {
	pinned, kept := pl.pinnedLoads(), make([]int, len(pl.load))
	cost := func(from, to int32) (moves int) {
		for _, i := range pl.held[from] {
			if moves += pl.extra(i, to).moves; !pl.allows(i, to) {
				return anyMoves
			}
		}
		return moves
	}
	for k := range 3 * len(pl.load) {
		a := int32(k % len(pl.load))
		b := a
		for _, i := range pl.held[a] {
			if c := pl.home[i]; c != nobody && pl.weight[c] == pl.weight[a] && pinned[c]+pinned[a] == 0 {
				if kept[c]++; kept[c] > kept[b] {
					b = c
				}
			}
		}
		for _, i := range pl.held[a] {
			kept[max(0, pl.home[i])] = 0
		}
		if cost(a, b)+cost(b, a) < 0 {
			for _, i := range slices.Concat(pl.held[a], pl.held[b]) {
				pl.give(i, a+b-pl.owner[i])
			}
		}
	}
}

// cheapen lowers the price of a plan that is within the limits.
func (r *replanner) cheapen(pl *plan, l *limits) {
	l.moves = pl.spent.moves
	t := pl.newTree(r.effort, l)
	least, s := t.leastMoves(), newSearch(pl, r.effort)
	descend := func(steps int) {
		best, fewer := slices.Clone(pl.owner), *l
		for limit := r.steps + steps; pl.spent.moves > least; {
			if fewer.moves = pl.spent.moves - 1; !s.seek(&fewer, limit-r.steps) {
				pl.adopt(best)
				return
			}
			copy(best, pl.owner)
			r.steps += len(best) / 8
		}
	}
	descend(r.replanSteps() / 16)
	t.best = pl.spent
	if pl.spent.moves > 0 && !t.run(r.replanSteps()/4, func() { pl.adopt(t.owner); t.best = pl.spent }) {
		descend(r.replanSteps())
	}
	l.moves = pl.spent.moves
}

// complete serves the lesser goals. The items that move anyway are placed as evenly as they can be.
func (r *replanner) complete(found result, topics int) *plan {
	found.holdOnly(func(i int32) bool { return found.priceAt(i, found.owner[i]) == found.leave[i] })
	newExchanger(found.plan, r.effort).levelOut(found.limits, func() bool { return false })
	found.holdOnly(func(int32) bool { return true })
	found.polish(r.effort, found.limits, topics)
	found.placeIdle()
	return found.plan
}
