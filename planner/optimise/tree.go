package optimise

import "slices"

// maxExactItems is the most items that a tree search is tried on.
const maxExactItems = 512

// tree is a depth-first branch and bound. It places the items largest first, and so tries every plan within the limits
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
	// spent is the price so far. With owed, the least that the members over their caps must still pay, it bounds the price.
	spent, owed price
	best        price
	// found is called with each plan that is cheaper than best. It may lower the caps or best.
	found func()
	limit int
}

func (p *problem) newTree(e *effort, l *limits) *tree {
	members := len(p.weight)
	t := &tree{
		problem: p, effort: e, limits: l, owner: slices.Repeat([]int32{nobody}, len(p.size)), load: make([]int64, members),
		waiting: make([][]int64, members), pending: make([]int64, members), best: price{moves: l.moves + 1, traffic: -p.total},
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
	t.countOwed()
	return t
}

func (t *tree) countOwed() {
	t.owed = price{}
	for c := range t.load {
		t.owed = t.owed.plus(t.owes(int32(c)))
	}
}

// owes returns the least price of bringing member c under its cap: that of giving up its largest items.
func (t *tree) owes(c int32) (least price) {
	over := t.load[c] + t.pending[c] - t.caps[c]
	for _, size := range t.waiting[c] {
		if over <= 0 {
			break
		}
		least.moves++
		over -= size
	}
	return least
}

// run searches for so many steps, and reports whether it saw every plan.
func (t *tree) run(steps int, found func()) bool {
	if len(t.items) > maxExactItems || len(t.load) > maxExactItems {
		return false
	}
	t.found, t.limit = found, t.steps+steps
	t.place(0)
	return t.within(t.limit)
}

func (t *tree) place(k int) {
	if !t.spent.plus(t.owed).less(t.best) || !t.canHold(k) || !t.within(t.limit) {
		return
	}
	if k == len(t.items) {
		t.found()
		return
	}
	i := t.items[k]
	home := t.anchor(i)
	if home != nobody {
		waiting, owed := t.waiting[home], t.owed
		t.owed = t.owed.minus(t.owes(home))
		t.waiting[home], t.pending[home] = waiting[1:], t.pending[home]-t.size[i]
		t.owed = t.owed.plus(t.owes(home))
		defer func() { t.waiting[home], t.pending[home], t.owed = waiting, t.pending[home]+t.size[i], owed }()
		t.try(k, home)
		if t.spent.moves+t.owed.moves >= t.best.moves {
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
	spent, owed := t.spent, t.owed
	t.owed = t.owed.minus(t.owes(c))
	t.owner[i], t.load[c] = c, t.load[c]+t.size[i]
	t.spent, t.owed = spent.plus(t.priceAt(i, c)), t.owed.plus(t.owes(c))
	t.steps += 6
	t.place(k + 1)
	t.load[c] -= t.size[i]
	t.spent, t.owed = spent, owed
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
