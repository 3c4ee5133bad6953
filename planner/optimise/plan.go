package optimise

import (
	"cmp"
	"slices"

	"planner/planner"
)

// plan is an assignment under work. Items of size zero stay out of it until the end.
type plan struct {
	*problem
	owner []int32
	load  []int64
	// held lists each member's items, less those that have no other choice. slot has an item's place in its list.
	held [][]int32
	slot []int32
	// changes counts the times that each member's items have changed.
	changes []int
	spent   price
}

func (p *problem) emptyPlan() *plan {
	n, members := len(p.size), len(p.weight)
	pl := &plan{
		problem: p, owner: planner.Unowned(n), slot: make([]int32, n),
		load: make([]int64, members), held: make([][]int32, members), changes: make([]int, members),
	}
	room := len(p.order)/members*5/4 + 2
	lists := make([]int32, room*members)
	for c := range pl.held {
		pl.held[c] = lists[c*room : c*room : (c+1)*room]
	}
	return pl
}

// planOf returns the plan with these owners. Each member's list starts out largest first.
func (p *problem) planOf(owner []int32) *plan {
	pl := p.emptyPlan()
	for _, i := range p.order {
		if owner[i] != nobody {
			pl.give(i, owner[i])
		}
	}
	return pl
}

// give makes c the owner of item i.
func (pl *plan) give(i, c int32) {
	free := pl.isFree(i)
	if old := pl.owner[i]; old != nobody {
		pl.load[old] -= pl.size[i]
		pl.spent = pl.spent.minus(pl.priceAt(i, old))
		pl.changes[old]++
		if free {
			list := pl.held[old]
			last := list[len(list)-1]
			list[pl.slot[i]], pl.slot[last] = last, pl.slot[i]
			pl.held[old] = list[:len(list)-1]
		}
	}
	pl.owner[i] = c
	pl.load[c] += pl.size[i]
	pl.spent = pl.spent.plus(pl.priceAt(i, c))
	pl.changes[c]++
	if free {
		pl.slot[i], pl.held[c] = int32(len(pl.held[c])), append(pl.held[c], i)
	}
}

// holdOnly lists again the items that have a choice, keeping those that pass a test. No other may then be moved.
func (pl *plan) holdOnly(passes func(i int32) bool) {
	for c := range pl.held {
		pl.held[c] = pl.held[c][:0]
	}
	for k, c := range pl.owner {
		if i := int32(k); c != nobody && pl.isFree(i) && passes(i) {
			pl.slot[i], pl.held[c] = int32(len(pl.held[c])), append(pl.held[c], i)
		}
	}
}

// adopt changes the plan to these owners.
func (pl *plan) adopt(owner []int32) {
	for i, c := range owner {
		if c != pl.owner[i] && pl.size[i] > 0 {
			pl.give(int32(i), c)
		}
	}
}

func (pl *plan) level(c int32) float64 { return pl.levelOf(pl.load[c], c) }

func (pl *plan) peak() float64 { return pl.peakApartFrom(nil) }

// peakApartFrom leaves out the members that are within their level in hosts, which may be nil.
func (pl *plan) peakApartFrom(hosts []float64) (peak float64) {
	for c := range pl.load {
		if level := pl.level(int32(c)); level > peak && (hosts == nil || level > hosts[c]) {
			peak = level
		}
	}
	return peak
}

// byLevel returns the members, highest level first.
func (pl *plan) byLevel() []int32 { return ranked(len(pl.load), pl.level) }

// ranked returns the numbers below n by falling key, and then by rising number.
func ranked[K cmp.Ordered](n int, key func(int32) K) []int32 {
	order, keys := make([]int32, n), make([]K, n)
	for c := range int32(n) {
		order[c], keys[c] = c, key(c)
	}
	slices.SortFunc(order, func(a, b int32) int {
		if keys[a] == keys[b] {
			return int(a - b)
		}
		return 2*bit(keys[a] < keys[b]) - 1
	})
	return order
}

// extra returns what it would add to the price to give item i to member c.
func (pl *plan) extra(i, c int32) price { return pl.priceAt(i, c).minus(pl.priceAt(i, pl.owner[i])) }

// largestHeld returns a copy of a member's list in the order in which to give it up: largest first, and among equals
// from the topic of which most are left.
func (pl *plan) largestHeld(c int32) []int32 {
	items := slices.Clone(pl.held[c])
	slices.SortFunc(items, pl.largerFirst)
	alike := make([]int, len(items)) // the later items of the same size and topic
	for k := len(items) - 2; k >= 0; k-- {
		if i, j := items[k], items[k+1]; pl.size[i] == pl.size[j] && pl.topic[i] == pl.topic[j] {
			alike[k] = alike[k+1] + 1
		}
	}
	if !slices.Contains(alike, 1) {
		return items
	}
	order := ranked(len(items), func(k int32) int { return alike[k] })
	for k, place := range order {
		order[k] = items[place]
	}
	slices.SortStableFunc(order, func(i, j int32) int { return cmp.Compare(pl.size[j], pl.size[i]) })
	return order
}

func (p *problem) largerFirst(i, j int32) int {
	return cmp.Or(cmp.Compare(p.size[j], p.size[i]), cmp.Compare(i, j))
}
