package optimise

import (
	"math/bits"
	"slices"
)

// maxPacked is the most items, and the most members, that a packer takes: a set of either is one word.
const maxPacked = 64

// packer decides exactly whether the items fit under given caps, by bin completion. It takes the largest item that is left,
// and tries each way to fill one member around it. The caps exceed the total by little, and each member's unused room counts
// against that, so very few ways need trying.
type packer struct {
	*problem
	*effort
	items   []int32  // those with a choice, largest first; sets of items are bits of places in this list
	partial bool     // whether smaller items are left out
	sizes   []int64  // by place
	takes   []uint64 // the items that each member may own
	like    []uint64 // by place, the items in the same pool
	twins   []uint64 // for each member, the earlier ones that are like it in every way
	fixed   []int64
	rooms   []int64
	owner   []int32
	// failed has the sets of items and members that are known not to fit. That stays true as caps fall.
	failed map[[2]uint64]bool
	limit  int
}

// newPacker returns nil where there are too many members. Of too many items, it takes the largest.
func (pl *plan) newPacker(e *effort) *packer {
	if len(pl.load) > maxPacked {
		return nil
	}
	p := &packer{problem: pl.problem, effort: e, failed: map[[2]uint64]bool{}}
	for _, i := range pl.order {
		if !pl.isFree(i) {
			continue
		}
		if p.partial = len(p.items) == maxPacked; p.partial {
			break
		}
		p.items = append(p.items, i)
	}
	p.owner, p.fixed = slices.Clone(pl.owner), pl.pinnedLoads()
	slices.SortFunc(p.items, pl.largerFirst)
	for _, i := range p.items {
		p.sizes = append(p.sizes, pl.size[i])
		p.like = append(p.like, setOf(len(p.items), func(k int) bool { return pl.pool[p.items[k]] == pl.pool[i] }))
	}
	for c := range pl.load {
		p.takes = append(p.takes, setOf(len(p.items), func(k int) bool { return pl.allows(p.items[k], int32(c)) }))
		p.twins = append(p.twins, setOf(c, func(b int) bool {
			return pl.weight[b] == pl.weight[c] && p.fixed[b] == p.fixed[c] && p.takes[b] == p.takes[c]
		}))
	}
	return p
}

func setOf(n int, has func(int) bool) (set uint64) {
	for k := range n {
		if has(k) {
			set |= 1 << k
		}
	}
	return set
}

// verdict is what a packer found out.
type verdict int

const (
	undecided verdict = iota
	fits              // the packer's owners keep within the caps
	cannotFit
)

// pack tries the caps until the step limit. They must not rise from one call to the next.
// The largest items alone are tried first: where they cannot fit, that is far quicker to prove without the rest.
func (p *packer) pack(caps []int64, limit int) verdict {
	p.rooms = caps
	for c := range caps {
		if p.rooms[c] -= p.fixed[c]; p.rooms[c] < 0 {
			return cannotFit
		}
	}
	try := func(n, limit int) verdict {
		p.limit = limit
		switch {
		case p.place(1<<n-1, 1<<len(caps)-1, sum(p.rooms)-sum(p.sizes[:n])):
			return fits
		case p.within(limit):
			return cannotFit
		}
		return undecided
	}
	share := p.steps + (limit-p.steps)/2
	for n := len(caps); n < len(p.items) && p.within(share); n += 1 + n/8 {
		if try(n, share) == cannotFit {
			return cannotFit
		}
	}
	if p.partial {
		return undecided
	}
	return try(len(p.items), limit)
}

// place fits a set of items into a set of members, whose rooms exceed them by spare.
func (p *packer) place(items, members uint64, spare int64) bool {
	if items == 0 {
		return true
	}
	if p.steps += 20; spare < 0 || p.failed[[2]uint64{items, members}] {
		return false
	}
	k := bits.TrailingZeros64(items)
	for rest := members; rest != 0; rest &= rest - 1 {
		c := bits.TrailingZeros64(rest)
		if p.takes[c]>>k&1 == 0 || p.twins[c]&members != 0 || p.sizes[k] > p.rooms[c] {
			continue
		}
		f := filling{packer: p, member: c, items: items, others: members &^ (1 << c), spare: spare}
		offered, total := items&p.takes[c]&^(1<<k), int64(0)
		for set := offered; set != 0; set &= set - 1 {
			total += p.sizes[bits.TrailingZeros64(set)]
		}
		if p.steps += bits.OnesCount64(offered); f.extend(1<<k, offered, p.rooms[c]-p.sizes[k], total) {
			return true
		}
	}
	p.failed[[2]uint64{items, members}] = p.within(p.limit)
	return false
}

// filling is the search for one member's items.
type filling struct {
	*packer
	member        int
	items, others uint64
	spare         int64
}

// extend adds each subset of the offered items, whose sizes sum to total, to the chosen ones, which leave room.
func (f *filling) extend(chosen, offered uint64, room, total int64) bool {
	smallest, last := int64(0), -1
	if offered != 0 {
		smallest = f.sizes[bits.Len64(offered)-1]
	}
	for ; offered != 0 && room-total <= f.spare && room >= smallest; offered &= offered - 1 {
		k := bits.TrailingZeros64(offered)
		left := room - f.sizes[k]
		total -= f.sizes[k]
		f.steps++
		if left < 0 || left > f.spare && left < smallest || last >= 0 && f.sizes[last] == f.sizes[k] && f.like[k]>>last&1 != 0 {
			continue
		}
		if last = k; !f.within(f.limit) {
			return false
		}
		if f.steps += 3; f.extend(chosen|1<<k, offered&(offered-1), left, total) {
			return true
		}
	}
	if room > f.spare || f.isOutdone(chosen, room) || !f.place(f.items&^chosen, f.others, f.spare-room) {
		return false
	}
	for ; chosen != 0; chosen &= chosen - 1 {
		f.owner[f.packer.items[bits.TrailingZeros64(chosen)]] = int32(f.member)
	}
	return true
}

// isOutdone reports whether the room would take one more item, or a larger one in place of a chosen one.
// If any plan gives the member these items, then another gives it those, so these need no trying.
func (f *filling) isOutdone(chosen uint64, room int64) bool {
	f.steps += 6
	unchosen := f.items & f.takes[f.member] &^ chosen
	if unchosen != 0 && f.sizes[bits.Len64(unchosen)-1] <= room {
		return true
	}
	for ; chosen != 0; chosen &= chosen - 1 {
		k := bits.TrailingZeros64(chosen)
		if larger := unchosen & f.like[k] & (1<<k - 1); larger != 0 {
			if gain := f.sizes[bits.Len64(larger)-1] - f.sizes[k]; gain > 0 && gain <= room {
				return true
			}
		}
	}
	return false
}
