package optimise

import "slices"

// aboutShare is the part of its share that a newcomer is filled to.
const aboutShare = 0.95

// fill gives each newcomer items until it has its target: each time the largest that fits, from the highest member.
// A move must leave the newcomer below where the giver was, and the giver with something.
func (pl *plan) fill(targets []int64, l *limits) {
	var givers []int32
	offers := make([][]int32, len(pl.load))
	for c, target := range targets {
		if target == 0 {
			givers = append(givers, int32(c))
		}
	}
	height := func(c int32) float64 { return -pl.level(c) }
	q := newQueue(givers, height)
	// Newcomers take turns, lowest first, so that they share what there is.
	takers := newQueue(pl.short(targets), pl.level)
	var passed []entry
	for len(takers) > 0 {
		c, given := takers[0].member, false
		for len(q) > 0 && !given && pl.level(q[0].member) > pl.level(c) {
			from := q[0].member
			if offers[from] == nil {
				offers[from] = pl.largestHeld(from)
			}
			if k := pl.bestGift(offers[from], c, targets[c], l); k >= 0 {
				pl.give(offers[from][k], c)
				offers[from], given = slices.Delete(offers[from], k, k+1), true
				q.rekey(height(from))
			} else {
				passed = append(passed, q[0])
				q.drop()
			}
		}
		for ; len(passed) > 0; passed = passed[:len(passed)-1] {
			q.add(passed[len(passed)-1])
		}
		if given && pl.load[c] < targets[c] {
			takers.rekey(pl.level(c))
		} else {
			takers.drop()
		}
	}
}

func (pl *plan) short(targets []int64) (members []int32) {
	for c, target := range targets {
		if pl.load[c] < target {
			members = append(members, int32(c))
		}
	}
	return members
}

// bestGift returns the place in offers, which are one member's items largest first, of the smallest item that brings c to
// its target, or else of the largest that c may take. It returns -1 if c may take none.
func (pl *plan) bestGift(offers []int32, c int32, target int64, l *limits) int {
	best := -1
	for k, i := range offers {
		from, load := pl.owner[i], pl.load[c]+pl.size[i]
		if best >= 0 && load < target {
			break
		}
		if best >= 0 && pl.size[i] == pl.size[offers[best]] {
			continue
		}
		if load <= l.caps[c] && pl.levelOf(load, c) < pl.level(from) && pl.size[i] < pl.load[from] &&
			pl.allows(i, c) && pl.spent.moves+pl.extra(i, c).moves <= l.moves {
			best = k
		}
	}
	return best
}
