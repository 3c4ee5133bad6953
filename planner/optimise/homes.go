package optimise

import (
	"slices"

	"planner/planner"
)

// price is what a change of owners costs: moves first, and between equals the traffic that moves.
// Moves that a departure or a rule forces are not in it.
type price struct {
	moves   int
	traffic int64
}

func (a price) plus(b price) price  { return price{a.moves + b.moves, a.traffic + b.traffic} }
func (a price) minus(b price) price { return price{a.moves - b.moves, a.traffic - b.traffic} }
func (a price) less(b price) bool {
	return a.moves < b.moves || a.moves == b.moves && a.traffic < b.traffic
}

// stake is the part of an item that a member owned before.
type stake struct {
	member int32
	price
}

// homes says where the items were. All of it is nil when no item can stay where it was.
type homes struct {
	// home has the allowed member that owned most of each item, or nobody.
	home []int32
	// leave has the price of giving each item to a member that owned none of it.
	leave []price
	// stakes has, for the items whose partitions had several owners, those other than home.
	stakes [][]stake
}

func (p *problem) findHomes(previous []int32, sizes []int64) {
	if previous == nil {
		return
	}
	p.home, p.leave = planner.Unowned(len(p.size)), make([]price, len(p.size))
	found := false
	for partition, c := range previous {
		if i := p.itemOf[partition]; c >= 0 && p.allows(i, c) {
			p.addStake(i, stake{c, price{1, sizes[partition]}})
			found = true
		}
	}
	if !found {
		p.homes = homes{}
	}
}

func (p *problem) addStake(i int32, s stake) {
	if p.home[i] == nobody || p.home[i] == s.member {
		p.home[i], p.leave[i] = s.member, p.leave[i].plus(s.price)
		return
	}
	if p.stakes == nil {
		p.stakes = make([][]stake, len(p.size))
	}
	k := slices.IndexFunc(p.stakes[i], func(other stake) bool { return other.member == s.member })
	if k < 0 {
		k, p.stakes[i] = len(p.stakes[i]), append(p.stakes[i], stake{member: s.member})
	}
	other := &p.stakes[i][k]
	if other.price = other.plus(s.price); p.leave[i].less(other.price) {
		p.home[i], p.leave[i], *other = other.member, other.price, stake{p.home[i], p.leave[i]}
	}
}

// priceAt returns the price of giving item i to member c.
func (h *homes) priceAt(i, c int32) price {
	if h.home == nil || h.home[i] == c {
		return price{}
	}
	if h.stakes != nil {
		for _, s := range h.stakes[i] {
			if s.member == c {
				return h.leave[i].minus(s.price)
			}
		}
	}
	return h.leave[i]
}

// anchor returns the member that item i cannot leave without a move, or nobody.
func (h *homes) anchor(i int32) int32 {
	if h.home == nil || h.stakes != nil && slices.ContainsFunc(h.stakes[i], func(s stake) bool { return s.moves == h.leave[i].moves }) {
		return nobody
	}
	return h.home[i]
}

// newcomers marks the members that can keep nothing from before.
func (p *problem) newcomers() []bool {
	isNew := slices.Repeat([]bool{true}, len(p.weight))
	for i, c := range p.home {
		if c != nobody {
			isNew[c] = false
		}
		if p.stakes != nil {
			for _, s := range p.stakes[i] {
				isNew[s.member] = false
			}
		}
	}
	return isNew
}

// priceOf returns the price of a whole assignment.
func (h *homes) priceOf(owner []int32) (total price) {
	for i := range h.home {
		total = total.plus(h.priceAt(int32(i), owner[i]))
	}
	return total
}

// settle makes these owners the homes.
func (p *problem) settle(owner []int32) {
	p.homes = homes{home: slices.Clone(owner), leave: make([]price, len(owner))}
	for i := range owner {
		p.leave[i] = price{int(p.parts[i]), p.size[i]}
	}
}
