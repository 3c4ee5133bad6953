package optimise

import (
	"cmp"
	"slices"
)

// closeEnough is the relative gap to the bound at which a search stops.
const closeEnough = 5e-5

// balancer lowers a plan's peak.
type balancer struct {
	*plan
	*effort
	// lowest is the peak that is not worth going below. In a fresh plan it is a proved bound.
	lowest float64
	// packed says that lowest was proved by a packer.
	packed   bool
	maxMoves int
	// hosts has the level that each member with a hot item may reach without counting towards the peak. It may be nil.
	hosts []float64
	// flow is the flow that the first plan came from, if any.
	flow *network
	// settled, where given, ends the work early. It is asked with the peak and lowest.
	settled func(peak, lowest float64) bool
}

func (b *balancer) peak() float64 { return b.peakApartFrom(b.hosts) }

func (b *balancer) limitsAt(level float64) *limits { return b.limitsFor(level, b.hosts, b.maxMoves) }

func (b *balancer) isSettled() bool { return b.settled != nil && b.settled(b.peak(), b.lowest) }

func (b *balancer) isClose() bool { return b.peak() <= b.lowest*(1+closeEnough) || b.isSettled() }

// isLevel reports whether no member is worth lowering, be it at the peak or below.
func (b *balancer) isLevel() bool { return b.imbalanceAt(b.peak()) <= 1+closeEnough || b.isSettled() }

// improve lowers the peak of a fresh plan and then, with hot members set aside, that of the others.
func (b *balancer) improve(steps int) {
	x := newExchanger(b.plan, b.effort)
	if b.peak() > b.lowest || len(b.hotMembers()) == 0 || steps == 0 {
		x.levelOut(nil, b.isLevel)
	}
	if len(b.pools) > 1 && !b.isClose() {
		b.lowest = max(b.lowest, b.bound(b.byLevel()))
	}
	if b.lower(steps) {
		x.levelOut(nil, b.isLevel)
	}
	b.narrow(steps / 4)
	if hot := b.hotMembers(); len(hot) > 0 && b.settled == nil && steps > 0 {
		b.improveOthers(hot, steps)
	}
}

// lower runs the local search and the tree search, and reports whether the peak fell. A short local search comes first,
// since the tree is far smaller below a good peak.
func (b *balancer) lower(steps int) bool {
	before, s := b.peak(), newSearch(b.plan, b.effort)
	b.tighten(s, steps/16)
	b.exhaust(steps * 2 / 5)
	b.tighten(s, steps)
	return b.peak() < before
}

// tighten seeks ever lower peaks. It aims part of the way to the bound, and less far after each failure.
func (b *balancer) tighten(s *search, steps int) {
	if b.isClose() {
		return
	}
	best, peak, stride := slices.Clone(b.owner), b.peak(), 1.0/16
	for limit := b.steps + steps; b.within(limit); {
		target := min(below(peak), peak-float64((peak-b.lowest)*stride))
		if !s.seek(b.limitsAt(target), min(limit-b.steps, steps/8)) {
			stride /= 4
			if b.peak() >= peak || b.spent.moves > b.maxMoves {
				continue
			}
		}
		peak = b.peak()
		copy(best, b.owner)
		if b.steps += len(best) / 8; b.isClose() {
			return
		}
	}
	b.adopt(best)
}

// exhaust tries every plan with a lower peak. If it gets through them all, the peak is proved.
func (b *balancer) exhaust(steps int) {
	if b.peak() <= b.lowest || b.isSettled() {
		return
	}
	if b.maxMoves == anyMoves {
		b.repack(steps)
		return
	}
	t := b.newTree(b.effort, b.limitsAt(below(b.peak())))
	if t.run(steps, func() {
		b.adopt(t.owner)
		t.limits = b.limitsAt(below(b.peak()))
	}) {
		b.lowest = b.peak()
	}
}

// repack is exhaust where moves are free.
func (b *balancer) repack(steps int) {
	p, limit := b.newPacker(b.effort), b.steps+steps
	if p == nil || p.partial && b.isClose() {
		return
	}
	for b.peak() > b.lowest {
		switch p.pack(b.capsAt(below(b.peak())), limit) {
		case fits:
			b.adopt(p.owner)
		case cannotFit:
			b.lowest, b.packed = b.peak(), true
		case undecided:
			return
		}
	}
}

// narrow raises a bound that is still far below the peak. The lower a level, the easier it is to rule out.
func (b *balancer) narrow(steps int) {
	var p *packer
	for gap := 1.0 / 512; b.peak()*(1-gap) > b.lowest && !b.isSettled(); gap *= 4 {
		if p = cmp.Or(p, b.newPacker(b.effort)); p == nil {
			return
		}
		if level := b.peak() * (1 - gap); p.pack(b.capsAt(level), b.steps+steps) == cannotFit {
			b.lowest, b.packed = level, true
		}
	}
}
