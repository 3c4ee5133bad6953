package optimise

import "slices"

// atHome returns the plan that moves as little as possible. Items with no home go, largest first, to the lowest member or,
// if that would pass its cap, to the one with most room.
func (p *problem) atHome(caps []int64) *plan {
	owner := slices.Clone(p.home)
	for _, i := range p.order {
		if choices := p.choices(i); len(choices) == 1 {
			owner[i] = choices[0]
		}
	}
	pl := p.planOf(owner)
	lowest, roomiest := pl.newFinder(pl.level), pl.roomiest(caps)
	for _, i := range p.order {
		if owner[i] != nobody {
			continue
		}
		c := lowest.first(i)
		if pl.load[c]+p.size[i] > caps[c] {
			c = roomiest.first(i)
		}
		pl.give(i, c)
	}
	return pl
}

func (pl *plan) roomiest(caps []int64) *finder {
	return pl.newFinder(func(c int32) float64 { return float64(pl.load[c] - caps[c]) })
}

// finder finds the member with the lowest key in an item's pool. It sees a key rise, but may miss that one has fallen.
type finder struct {
	*problem
	key    func(int32) float64
	queues []queue
}

func (p *problem) newFinder(key func(int32) float64) *finder {
	return &finder{p, key, make([]queue, len(p.pools))}
}

func (f *finder) first(i int32) int32 {
	q := &f.queues[f.pool[i]]
	if *q == nil {
		*q = newQueue(f.choices(i), f.key)
	}
	for {
		top := (*q)[0]
		key := f.key(top.member)
		if key <= top.key {
			return top.member
		}
		q.rekey(key)
	}
}

// evict makes members over their caps give items to those with most room, in few moves: the largest items that fit
// elsewhere, and at last the smallest that is enough. It leaves a member over its cap if nothing fits, or moves run out.
func (pl *plan) evict(l *limits) {
	over := func(c int32) int64 { return pl.load[c] - l.caps[c] }
	roomiest := pl.roomiest(l.caps)
	send := func(i int32) {
		if to := roomiest.first(i); pl.spent.moves+pl.extra(i, to).moves <= l.moves {
			pl.give(i, to)
		}
	}
	for _, c := range ranked(len(pl.load), over) {
		if over(c) <= 0 || pl.spent.moves >= l.moves {
			return
		}
		enough := int32(none)
		for _, i := range pl.largestHeld(c) {
			if pl.size[i] > -over(roomiest.first(i)) {
				continue
			}
			isEnough := pl.size[i] >= over(c)
			if !isEnough && enough != none {
				break
			}
			if !isEnough {
				send(i)
			} else if enough == none || pl.size[i] < pl.size[enough] {
				enough = i
			}
		}
		if enough != none {
			send(enough)
		}
	}
}
