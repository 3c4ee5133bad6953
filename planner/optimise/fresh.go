package optimise

import (
	"math"
	"slices"

	"planner/planner"
	"planner/planner/predict"
)

// start returns the first plan, which pays no regard to previous owners, with a bound. It has no plan when cancelled.
func (p *problem) start(e *effort) *balancer {
	blank := *p
	blank.homes = homes{}
	b := &balancer{effort: e, maxMoves: anyMoves}
	if p.sizesAreEqual() {
		if b.flow = p.evenFlow(e.ctx, p.poolCounts()); b.flow.left == 0 {
			b.plan = blank.deal(b.flow)
			b.lowest = b.peak()
		}
		return b
	}
	b.flow = p.fluid(e.ctx)
	b.plan = blank.greedy(b.flow)
	b.lowest = p.bound(b.ranking())
	return b
}

// ranking lists the members, those that the flow reached longest first.
func (b *balancer) ranking() []int32 {
	doneAt := slices.Repeat([]int{math.MaxInt}, len(b.weight))
	if b.flow != nil {
		for k, c := range b.flow.done {
			doneAt[c] = k
		}
	}
	return ranked(len(doneAt), func(c int32) int { return doneAt[c] })
}

// finish turns the first plan into the fresh plan.
func (b *balancer) finish(m *planner.Model) {
	if b.sizesAreEqual() {
		return
	}
	b.improve(b.freshSteps())
	if m.Pins != nil || len(m.Copartition) > 0 {
		return
	}
	// A search that stops just short of perfect can lose to a stock assignor that is perfect by luck.
	for _, strategy := range []planner.Strategy{planner.Range, planner.RoundRobin} {
		if b.peak() <= b.lowest || b.isSettled() {
			return
		}
		stock := *m
		stock.Strategy, stock.Previous, stock.Load = strategy, nil, nil
		if o, err := predict.Assign(b.ctx, &stock); err == nil && b.isBeatenBy(o.Owners) {
			for partition, c := range o.Owners {
				if i := b.itemOf[partition]; b.size[i] > 0 {
					b.give(i, c)
				}
			}
			b.improve(b.freshSteps())
		}
	}
}

func (b *balancer) isBeatenBy(owner []int32) bool {
	load, caps := make([]int64, len(b.load)), b.capsAt(below(b.peak()))
	for partition, c := range owner {
		i := b.itemOf[partition]
		if c < 0 || !b.allows(i, c) {
			return false
		}
		if load[c] += b.size[i]; load[c] > caps[c] {
			return false
		}
	}
	return true
}

// polishFresh serves the lesser goals in a fresh plan, and leaves no more members idle than there were.
func (b *balancer) polishFresh(topics int) {
	if topics == 1 && b.sizesAreEqual() {
		return // the flow has evened the counts, and there is no other topic to spread
	}
	l := b.limitsAt(b.peak())
	for c, load := range b.load {
		l.floors[c] = min(load, 1)
	}
	// Below hot members the others have a peak of their own, which a trade with one of those must not raise.
	members := b.byLevel()
	others := members[b.standingOut(members):]
	for _, c := range others {
		l.caps[c] = b.capAt(b.level(others[0]), c)
	}
	b.polish(b.effort, l, topics)
}

// imbalanceAt returns the imbalance of a plan with this peak.
func (p *problem) imbalanceAt(peak float64) float64 { return peak / float64(p.total) * sum(p.weight) }

// provedImbalance returns the bound as an imbalance that holds for the model's own numbers. Where the search saw rounded
// ones, the proof is made again with the true weights, and with sizes that are cut down to 2^-52 of the total.
func (b *balancer) provedImbalance(m *planner.Model) float64 {
	const margin = 1 - 1e-13 // covers the float operations of the proof
	if isSilent(m) {
		return 1
	}
	if b.exactSizes && b.exactWeights {
		return max(1, b.imbalanceAt(b.lowest)*margin)
	}
	if b.imbalanceAt(b.lowest) < 1+1e-7 && len(b.order) > maxPacked {
		return 1 // not worth a second proof
	}
	fine, total := *b.problem, float64(b.total)
	fine.weight = modelWeights(m)
	if !b.exactSizes {
		sizes, load := make([]int64, len(m.Load)), sum(m.Load)
		total = maxTotal
		for partition := range sizes {
			sizes[partition] = int64(m.Load[partition] / load * total)
		}
		fine.setSizes(sizes)
	}
	proof := &balancer{effort: b.effort, maxMoves: anyMoves, lowest: fine.bound(b.ranking(), b.byLevel())}
	if b.exactSizes && b.sizesAreEqual() {
		proof.lowest = fine.evenFlow(b.ctx, fine.poolCounts()).peak() * float64(b.size[b.order[0]])
	} else if b.packed || b.lowest >= b.peak() && len(b.order) <= maxPacked {
		proof.plan = fine.planOf(b.owner)
		proof.exhaust(b.freshSteps() / 4)
		proof.narrow(b.freshSteps() / 4)
	}
	return max(1, proof.lowest/total*sum(fine.weight)*margin)
}
