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
	count []int // each member's partitions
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

func (pl *plan) polish(e *effort, l *limits, topics int) {
	const partners = 16
	p := &polisher{newExchanger(pl, e), l, pl.partitionCounts(), make([]float64, topics), make([]float64, topics)}
	limit := e.steps + int(T[15]) + 4*len(pl.order)
	// Where hands are samples, one round without a gain says little.
	patience := 1
	if slices.ContainsFunc(pl.held, func(items []int32) bool { return len(items) > handSize }) {
		patience = 12
	}
	for calm := 0; calm < patience; calm++ {
		for a := range int32(len(pl.load)) {
			for b := range p.partners(a, partners) {
				if !e.within(limit) {
					return
				}
				if (a < b || len(pl.load) > partners) && p.improvePair(a, b) {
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

// tally is what handing over a subset costs, and how many partitions it has.
type tally struct {
	price
	parts int
}

func (p *polisher) tallies(from, to int32, into *[1 << handSize]tally) {
	for k, i := range p.hand(from).items {
		extra := p.extra(i, to)
		for mask := range 1 << k {
			into[1<<k|mask] = tally{into[mask].plus(extra), into[mask].parts + int(p.parts[i])}
		}
	}
}

// improvePair makes the best of the exchanges between two members that keep within the limits.
func (p *polisher) improvePair(a, b int32) bool {
	outs, ins := p.offers(a, b, p.scratch[0][:0]), p.offers(b, a, p.scratch[1][:0])
	var out, in [1 << handSize]tally
	p.tallies(a, b, &out)
	p.tallies(b, a, &in)
	top := max(p.level(a), p.level(b))
	levelLow, levelHigh := p.load[a]-p.capAt(top, a), p.capAt(top, b)-p.load[b]
	low, high := max(p.load[a]-p.caps[a], p.floors[b]-p.load[b]), min(p.caps[b]-p.load[b], p.load[a]-p.floors[a])
	if p.spent.moves == 0 {
		low, high = max(low, levelLow), min(high, levelHigh)
	}
	best, bestMerit, first, weighed := exchange{}, merit{}, 0, 0
	for _, o := range outs {
		for first < len(ins) && o.sum-ins[first].sum > high {
			first++
		}
		for _, n := range ins[first:] {
			e := exchange{a, b, o.mask, n.mask, o.sum - n.sum}
			if p.steps++; e.net < low {
				break
			}
			m := merit{price: out[e.out].plus(in[e.in].price)}
			if bestMerit.less(m.price) || m.price == (price{}) && (e.net < levelLow || e.net > levelHigh || e.out|e.in == 0) {
				continue
			}
			m.counts = p.unevenness(a, b, p.perWeight(a, p.count[a])-p.perWeight(b, p.count[b]), float64(out[e.out].parts-in[e.in].parts))
			order := m.compare(bestMerit)
			// Equal items give hundreds of exchanges that tie. Past the first few, only the simplest are looked at.
			if order > 0 || order == 0 && weighed > 16 && bits.OnesCount8(e.out)+bits.OnesCount8(e.in) > 2 {
				continue
			}
			if weighed++; weighed == 1 {
				p.measureLean(a, b)
			}
			if m.topics = p.topicChange(e); order < 0 || m.topics < bestMerit.topics {
				best, bestMerit = e, m
			}
		}
	}
	p.steps += 30 + 2*(len(outs)+len(ins))
	if best.out|best.in == 0 {
		return false
	}
	parts := out[best.out].parts - in[best.in].parts
	p.count[a], p.count[b] = p.count[a]-parts, p.count[b]+parts
	p.apply(best)
	return true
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
	p.steps += len(p.held[a]) + len(p.held[b])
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
