package optimise

import (
	"iter"
	"math"
	"math/bits"
)

// handSize is the most items that one side puts into an exchange.
const handSize = 6

// hand is a sample of a member's items, with all its subsets by rising sum.
type hand struct {
	items   []int32
	subsets []subset
	changes int // the member's count of changes when the hand was drawn
}

type subset struct {
	sum  int64
	mask uint8
}

// exchange is a subset of a's hand for a subset of b's. It takes the load net from a to b.
type exchange struct {
	a, b    int32
	out, in uint8
	net     int64
}

// exchanger finds exchanges between two members. With both lists of subsets sorted, one merge of 2×64 steps covers
// all 4,096 ways to split twelve items.
type exchanger struct {
	*plan
	*effort
	hands   []hand
	scratch [2][1 << handSize]subset
}

func newExchanger(pl *plan, e *effort) *exchanger {
	return &exchanger{plan: pl, effort: e, hands: make([]hand, len(pl.load))}
}

func (x *exchanger) hand(c int32) *hand {
	h := &x.hands[c]
	if h.subsets == nil || h.changes != x.changes[c] {
		x.draw(c, nobody)
	}
	return h
}

// redraw gives a member another sample, if it has more items than a hand holds.
func (x *exchanger) redraw(c int32) {
	if len(x.held[c]) > handSize {
		x.hands[c].changes = -1
	}
}

// draw samples member c's items. Given a taker, it tries to draw only items that the taker may own.
func (x *exchanger) draw(c, taker int32) {
	const maxTries = 128
	h, list := &x.hands[c], x.held[c]
	if h.subsets == nil {
		h.items, h.subsets = make([]int32, 0, handSize), make([]subset, 0, 1<<min(len(list), handSize))
	}
	h.items, h.subsets, h.changes = h.items[:0], append(h.subsets[:0], subset{}), x.changes[c]
	for k := 0; k < min(len(list), maxTries) && len(h.items) < handSize; k++ {
		if len(list) > handSize {
			other := k + x.pick(len(list)-k)
			list[k], list[other] = list[other], list[k]
			x.slot[list[k]], x.slot[list[other]] = int32(k), int32(other)
		}
		if taker == nobody || x.allows(list[k], taker) {
			x.extend(h, list[k])
		}
	}
	x.steps += 8 + 2*len(h.subsets)
}

// extend adds an item to a hand, by merging the subsets without it and those with it, from the top down.
func (x *exchanger) extend(h *hand, i int32) {
	n, size, bit := len(h.subsets), x.size[i], uint8(1)<<len(h.items)
	h.items, h.subsets = append(h.items, i), append(h.subsets, h.subsets...)
	s := h.subsets
	for without, with := n-1, n-1; with >= 0; {
		if without >= 0 && s[without].sum > s[with].sum+size {
			s[without+with+1] = s[without]
			without--
		} else {
			s[without+with+1] = subset{s[with].sum + size, s[with].mask | bit}
			with--
		}
	}
}

// offers returns the subsets of one member's hand that another may own.
func (x *exchanger) offers(from, to int32, scratch []subset) []subset {
	h := x.hand(from)
	if len(x.pools) == 1 {
		return h.subsets
	}
	barred := uint8(0)
	for k, i := range h.items {
		if !x.allows(i, to) {
			barred |= 1 << k
		}
	}
	if barred == 0 {
		return h.subsets
	}
	for _, s := range h.subsets {
		if s.mask&barred == 0 {
			scratch = append(scratch, s)
		}
	}
	x.steps += len(h.subsets) / 2
	return scratch
}

// around returns the two exchanges whose net is nearest to want, which is above zero: one short of it, and one at or past it.
// Either may be the empty exchange.
func (x *exchanger) around(a, b int32, want int64) (short, past exchange) {
	outs, ins := x.offers(a, b, x.scratch[0][:0]), x.offers(b, a, x.scratch[1][:0])
	short, past = exchange{a: a, b: b}, exchange{a: a, b: b}
	// Swapping everything between like members would only swap their names.
	all := x.weight[a] == x.weight[b] && outs[len(outs)-1].sum == x.load[a] && ins[len(ins)-1].sum == x.load[b]
	if all && len(ins) > 1 {
		ins = ins[:len(ins)-1]
	}
	under, over := uint64(want), uint64(math.MaxInt64)
	i, j := 0, 0
	for i < len(outs) && j < len(ins) {
		// As unsigned numbers, gaps on the wrong side are too large to count. That spares a branch that cannot be predicted.
		gap := outs[i].sum - ins[j].sum - want
		if uint64(gap) < over {
			over, past.out, past.in, past.net = uint64(gap), outs[i].mask, ins[j].mask, want+gap
		}
		if uint64(^gap) < under-1 {
			under, short.out, short.in, short.net = uint64(-gap), outs[i].mask, ins[j].mask, want+gap
		}
		isShort := int(uint64(gap) >> 63)
		i, j = i+isShort, j+1-isShort
	}
	x.steps += 10 + i + j
	return short, past
}

func (x *exchanger) apply(e exchange) {
	for mask := e.out; mask != 0; mask &= mask - 1 {
		x.give(x.hands[e.a].items[bits.TrailingZeros8(mask)], e.b)
	}
	for mask := e.in; mask != 0; mask &= mask - 1 {
		x.give(x.hands[e.b].items[bits.TrailingZeros8(mask)], e.a)
	}
	x.steps += 20
}

// partner returns a random member that may own one of a's items. Member a must hold some.
func (x *exchanger) partner(a int32) int32 {
	if len(x.pools) == 1 {
		return x.oneOf(x.pools[0])
	}
	return x.oneOf(x.choices(x.oneOf(x.held[a])))
}

// partners yields every other member from a random start or, in a group of more than most, a sample that a can give to.
func (x *exchanger) partners(a int32, most int) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		members := len(x.load)
		next := x.pick(members)
		for range min(members, most) {
			if next++; next >= members {
				next = 0
			}
			b := int32(next)
			if members > most && a != nobody && len(x.held[a]) > 0 {
				b = x.partner(a)
			}
			if x.steps += 3; b != a && !yield(b) {
				return
			}
		}
	}
}

// levelOut evens out pairs of members, a high one with a low one, until that gains little.
// It never raises the higher of a pair. With limits, it breaks none that holds.
func (x *exchanger) levelOut(within *limits, stop func() bool) {
	const maxRounds, tries = 20, 6
	for round, calm := 0, 0; round < maxRounds && calm < 2 && x.within(anySteps) && !stop(); round++ {
		gains := 0
		for _, a := range x.byLevel() {
			if len(x.held[a]) == 0 {
				continue
			}
			b := a
			for range tries {
				if other := x.partner(a); x.level(other) < x.level(b) {
					b = other
				}
			}
			if x.level(a) > x.level(b)*(1+closeEnough/2) && x.levelPair(a, b, within) {
				gains++
			}
		}
		if calm++; gains > len(x.load)/64 {
			calm = 0
		}
	}
}

func (x *exchanger) levelPair(a, b int32, within *limits) bool {
	for _, c := range [...]int32{a, b} {
		if len(x.pools) > 1 && len(x.held[c]) > handSize {
			x.draw(c, a+b-c)
		}
	}
	fair := float64(x.load[a]+x.load[b]) * (x.weight[a] / (x.weight[a] + x.weight[b]))
	short, past := x.around(a, b, max(1, x.load[a]-int64(fair)))
	best, peak := exchange{}, x.level(a)
	for _, e := range [...]exchange{short, past} {
		loadA, loadB := x.load[a]-e.net, x.load[b]+e.net
		if after := max(x.levelOf(loadA, a), x.levelOf(loadB, b)); after < peak && within.allow(a, loadA) && within.allow(b, loadB) {
			best, peak = e, after
		}
	}
	if best.net == 0 {
		x.redraw(a)
		x.redraw(b)
		return false
	}
	x.apply(best)
	return true
}
