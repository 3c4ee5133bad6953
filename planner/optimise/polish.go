package optimise

import (
	"cmp"
	"math/bits"
	"slices"
)

// polisher serves the lesser goals with exchanges that do no harm to the greater ones: first a lower price within the
// limits, and then, without raising the higher of two members, even partition counts and each topic spread out.
type polisher struct {
	*exchanger
	*limits
	most      int   // the most items that one side may give
	count     []int // each member's partitions
	outs, ins []offer
	// lean has, for each topic, how many more items of it member a has for its weight than member b.
	lean []float64
	shed []float64 // scratch: the items of each topic that an exchange takes from a to b
}

// merit is the change that an exchange makes. Lower is better. Unevenness is the sum of count² ÷ weight.
type merit struct {
	price
	counts, topics float64
}

func (m merit) compare(other merit) int {
	return cmp.Or(cmp.Compare(m.moves, other.moves), cmp.Compare(m.traffic, other.traffic), cmp.Compare(m.counts, other.counts))
}

// polish tries single items first, which is quick, and then whole hands.
func (pl *plan) polish(e *effort, l *limits, topics int) {
	p := &polisher{
		exchanger: newExchanger(pl, e), limits: l, count: pl.partitionCounts(),
		lean: make([]float64, topics), shed: make([]float64, topics),
	}
	for _, p.most = range []int{1, handSize} {
		// Among equal items, an exchange of several is a series of single ones.
		if p.run(e.steps + pl.polishSteps()); pl.sizesAreEqual() {
			return
		}
	}
}

func (p *polisher) run(limit int) {
	const partners = 16
	// Where hands are samples, one round without a gain says little.
	patience := 1
	if slices.ContainsFunc(p.held, func(items []int32) bool { return len(items) > handSize }) {
		patience = 12
	}
	for calm := 0; calm < patience; calm++ {
		for a := range int32(len(p.load)) {
			for b := range p.partners(a, partners) {
				if !p.within(limit) {
					return
				}
				if (a < b || len(p.load) > partners) && p.improvePair(a, b) {
					calm = -1
				}
			}
			p.redraw(a)
		}
	}
}

func (pl *plan) partitionCounts() []int {
	count := make([]int, len(pl.load))
	for i, c := range pl.owner {
		if c != nobody {
			count[c] += int(pl.parts[i])
		}
	}
	return count
}

// offer is a subset of a hand, with what it costs to hand over and its number of partitions.
type offer struct {
	subset
	price
	parts int
}

// priced lists what one member can offer another, by rising sum.
func (p *polisher) priced(from, to int32, offers []offer) []offer {
	for _, s := range p.offers(from, to, p.scratch[0][:0]) {
		if bits.OnesCount8(s.mask) > p.most {
			continue
		}
		o := offer{subset: s}
		for mask := s.mask; mask != 0; mask &= mask - 1 {
			i := p.hands[from].items[bits.TrailingZeros8(mask)]
			o.price, o.parts = o.plus(p.extra(i, to)), o.parts+int(p.parts[i])
		}
		offers = append(offers, o)
	}
	p.steps += 15 + len(p.hands[from].subsets)/2 + 4*len(offers)
	return offers
}

// improvePair makes the best of the exchanges between two members that keep within the limits.
func (p *polisher) improvePair(a, b int32) bool {
	p.outs, p.ins = p.priced(a, b, p.outs[:0]), p.priced(b, a, p.ins[:0])
	top := max(p.level(a), p.level(b))
	levelLow, levelHigh := p.load[a]-p.capAt(top, a), p.capAt(top, b)-p.load[b]
	low, high := max(p.load[a]-p.caps[a], p.floors[b]-p.load[b]), min(p.caps[b]-p.load[b], p.load[a]-p.floors[a])
	if p.spent.moves == 0 {
		low, high = max(low, levelLow), min(high, levelHigh)
	}
	lean := p.perWeight(a, p.count[a]) - p.perWeight(b, p.count[b])
	best, bestMerit, bestParts, first, measured := exchange{}, merit{}, 0, 0, false
	for _, out := range p.outs {
		for first < len(p.ins) && out.sum-p.ins[first].sum > high {
			first++
		}
		for _, in := range p.ins[first:] {
			e, m := exchange{a, b, out.mask, in.mask, out.sum - in.sum}, merit{price: out.plus(in.price)}
			if p.steps++; e.net < low {
				break
			}
			if bestMerit.less(m.price) || m.price == (price{}) && (e.net < levelLow || e.net > levelHigh || e.out|e.in == 0) {
				continue
			}
			m.counts = p.unevenness(a, b, lean, float64(out.parts-in.parts))
			order := m.compare(bestMerit)
			if order > 0 {
				continue
			}
			if !measured {
				p.measureLean(a, b)
				measured = true
			}
			if m.topics = p.topicChange(e); order < 0 || m.topics < bestMerit.topics {
				best, bestMerit, bestParts = e, m, out.parts-in.parts
			}
		}
	}
	p.count[a], p.count[b] = p.count[a]-bestParts, p.count[b]+bestParts
	p.apply(best)
	return best != exchange{}
}

func (p *polisher) perWeight(c int32, count int) float64 { return float64(count) / p.weight[c] }

// unevenness returns the change in the sum of count² ÷ weight when n go from a to b, where a's count ÷ weight is
// lean above b's. A change that is only rounding is 0.
func (p *polisher) unevenness(a, b int32, lean, n float64) float64 {
	step := float64(n * (1/p.weight[a] + 1/p.weight[b]))
	if change := float64(n * (step - float64(2*lean))); max(change, -change) > 1e-9*float64(n*step) {
		return change
	}
	return 0
}

// measureLean fills lean for the topics in the two hands.
func (p *polisher) measureLean(a, b int32) {
	for _, c := range [...]int32{a, b} {
		for _, i := range p.hands[c].items {
			p.lean[p.topic[i]] = 0
		}
	}
	for _, i := range p.held[a] {
		p.lean[p.topic[i]] += 1 / p.weight[a]
	}
	for _, i := range p.held[b] {
		p.lean[p.topic[i]] -= 1 / p.weight[b]
	}
	p.steps += 3 * (len(p.held[a]) + len(p.held[b]))
}

func (p *polisher) topicChange(e exchange) (change float64) {
	var list [2 * handSize]int32
	topics := list[:0]
	note := func(c int32, mask uint8, sign float64) {
		for ; mask != 0; mask &= mask - 1 {
			t := p.topic[p.hands[c].items[bits.TrailingZeros8(mask)]]
			topics, p.shed[t] = append(topics, t), p.shed[t]+sign
		}
	}
	note(e.a, e.out, 1)
	note(e.b, e.in, -1)
	worse := 0.0
	for _, t := range topics {
		part := p.unevenness(e.a, e.b, p.lean[t], p.shed[t])
		change, worse, p.shed[t] = change+part, worse+max(0, part), 0
	}
	p.steps += 4 * len(topics)
	if max(change, -change) <= 1e-9*worse {
		return 0
	}
	return change
}
