package optimise

import "slices"

// maxExactItems is the most items that a tree search is tried on.
const maxExactItems = 512

// tree is a depth-first branch and bound for replans. It places the items largest first, and so tries every plan within the limits
// that costs less than the best so far.
type tree struct {
	*problem
	*effort
	*limits
	items []int32 // those with a choice
	rest  []int64 // the sum of the sizes of items[k:]
	owner []int32
	load  []int64

	// waiting has the sizes of each member's own items that are yet to be placed, largest first, and pending their sum.
	waiting [][]int64
	pending []int64
	// debt has the fewest moves that each member must still make to get under its cap, and owed their sum.
	debt []int
	owed int
	// spent is the price so far, and best the price to beat.
	spent, best price
	// found is called with each plan that is cheaper than best. It may lower the caps or best.
	found func()
	limit int
}

func (p *problem) newTree(e *effort, l *limits) *tree {
	members := len(p.weight)
	t := &tree{
		problem: p, effort: e, limits: l, owner: slices.Repeat([]int32{nobody}, len(p.size)), load: make([]int64, members),
		waiting: make([][]int64, members), pending: make([]int64, members), debt: make([]int, members),
		best: price{moves: l.moves + 1, traffic: -p.total},
	}
	for _, i := range p.order {
		if choices := p.choices(i); len(choices) == 1 {
			t.owner[i], t.spent = choices[0], t.spent.plus(p.priceAt(i, choices[0]))
			t.load[choices[0]] += p.size[i]
			continue
		}
		t.items = append(t.items, i)
		if c := p.anchor(i); c != nobody {
			t.waiting[c], t.pending[c] = append(t.waiting[c], p.size[i]), t.pending[c]+p.size[i]
		}
	}
	t.rest = make([]int64, len(t.items)+1)
	for k, i := range slices.Backward(t.items) {
		t.rest[k] = t.rest[k+1] + p.size[i]
	}
	return t
}

// leastMoves returns a number of moves that no plan within the limits goes below.
func (t *tree) leastMoves() int {
	for c := range t.load {
		t.reckon(int32(c))
	}
	return t.spent.moves + t.owed
}

// reckon sets member c's debt: the number of its largest items that it takes to cover its excess.
func (t *tree) reckon(c int32) {
	over, debt := t.load[c]+t.pending[c]-t.caps[c], 0
	for ; over > 0 && debt < len(t.waiting[c]); debt++ {
		over -= t.waiting[c][debt]
	}
	t.owed, t.debt[c] = t.owed+debt-t.debt[c], debt
}

// run searches for so many steps, and reports whether it saw every plan.
func (t *tree) run(steps int, found func()) bool {
	if len(t.items) > maxExactItems || len(t.load) > maxExactItems {
		return false
	}
	t.found, t.limit = found, t.steps+steps
	t.leastMoves()
	t.place(0)
	return t.within(t.limit)
}

func (t *tree) place(k int) {
	if !t.spent.plus(price{moves: t.owed}).less(t.best) || !t.canHold(k) || !t.within(t.limit) {
		return
	}
	if k == len(t.items) {
		t.found()
		return
	}
	i := t.items[k]
	home := t.anchor(i)
	if home != nobody {
		waiting := t.waiting[home]
		t.waiting[home], t.pending[home] = waiting[1:], t.pending[home]-t.size[i]
		t.reckon(home)
		defer func() {
			t.waiting[home], t.pending[home] = waiting, t.pending[home]+t.size[i]
			t.reckon(home)
		}()
		t.try(k, home)
		if !t.spent.plus(price{t.owed + 1, 0}).less(t.best) {
			return
		}
	}
	for _, c := range t.choices(i) {
		if c != home {
			t.try(k, c)
		}
	}
}

func (t *tree) try(k int, c int32) {
	i := t.items[k]
	if t.steps += 2; t.load[c]+t.size[i] > t.caps[c] {
		return
	}
	spent := t.spent
	t.owner[i], t.load[c], t.spent = c, t.load[c]+t.size[i], spent.plus(t.priceAt(i, c))
	t.reckon(c)
	t.steps += 6
	t.place(k + 1)
	t.load[c], t.spent = t.load[c]-t.size[i], spent
	t.reckon(c)
}

// canHold reports whether the room that is left could take items[k:], and whether they could fill the floors.
func (t *tree) canHold(k int) bool {
	left := len(t.items) - k
	smallest := t.rest[max(k, len(t.items)-1)]
	room, wanted := int64(0), int64(0)
	for c, load := range t.load {
		free := t.caps[c] - load
		if free < 0 {
			return false
		}
		if left > 0 && free >= smallest {
			room = min(room+free, t.total)
		}
		wanted += max(0, t.floors[c]-load)
	}
	t.steps += len(t.load)
	return room >= t.rest[k] && wanted <= t.rest[k]
}
