package optimise

import (
	"math"
	"slices"
)

// bound returns a level that no plan's peak goes below. Each ranking lists the members, likeliest bottleneck first:
// a good one makes the bound tighter, and no ranking can make it wrong.
func (p *problem) bound(rankings ...[]int32) float64 {
	loads, pinned := p.poolLoads(), p.pinnedLoads()
	level := p.largestItemBound(pinned)
	members, load := p.bottleneck(loads, rankings)
	level = p.raise(level, func(level float64) bool { return p.roomFor(members, load, level) })
	crowd := p.newCrowd(pinned)
	return p.raise(level, crowd.fits)
}

// largestItemBound is the level at which the largest item of every pool fits somewhere, on top of what is pinned there.
func (p *problem) largestItemBound(pinned []int64) (level float64) {
	largest := make([]int64, len(p.pools))
	for i, k := range p.pool {
		largest[k] = max(largest[k], p.size[i])
	}
	for k, pool := range p.pools {
		if largest[k] == 0 {
			continue
		}
		if len(pool) == 1 {
			largest[k] = 0 // it is part of what is pinned
		}
		lowest := math.Inf(1)
		for _, c := range pool {
			lowest = min(lowest, p.levelOf(pinned[c]+largest[k], c))
		}
		level = max(level, lowest)
	}
	return level
}

// bottleneck returns a set of members, and the load that nobody else may take, with the highest load for their weight.
// It tries each pool, and the first members of each ranking.
func (p *problem) bottleneck(loads []int64, rankings [][]int32) (members []int32, load int64) {
	highest := -1.0
	consider := func(set []int32, confined int64, weight float64) {
		if level := float64(confined) / weight; level > highest {
			highest, members, load = level, set, confined
		}
	}
	for k, pool := range p.pools {
		if loads[k] > 0 {
			consider(pool, loads[k], p.weightOf(pool))
		}
	}
	rank := make([]int, len(p.weight))
	for _, ranking := range rankings {
		for r, c := range ranking {
			rank[c] = r
		}
		closedAt := make([]int64, len(ranking))
		for k, pool := range p.pools {
			last := 0
			for _, c := range pool {
				last = max(last, rank[c])
			}
			closedAt[last] += loads[k]
		}
		confined, weight := int64(0), 0.0
		for r, c := range ranking {
			confined, weight = confined+closedAt[r], weight+p.weight[c]
			consider(ranking[:r+1], confined, weight)
		}
	}
	return members, load
}

// roomFor reports whether the members' caps, which are whole numbers, add up to the load.
func (p *problem) roomFor(members []int32, load int64, level float64) bool {
	for _, c := range members {
		if load -= p.capAt(level, c); load <= 0 {
			return true
		}
	}
	return false
}

// raise returns the lowest level, from the given one up, that passes a test which all higher levels pass too.
func (p *problem) raise(level float64, passes func(float64) bool) float64 {
	if passes(level) {
		return level
	}
	high := max(level*1.01, 1/slices.Max(p.weight))
	for !passes(high) {
		level, high = high, 2*high
	}
	return p.lowestLevel(level, high, passes)
}

// lowestLevel bisects between a level that fails a test and one that passes. The test must depend only on the caps.
func (p *problem) lowestLevel(fails, passes float64, test func(float64) bool) float64 {
	for {
		// Only the levels at which some cap changes need a test.
		middle, at, next := fails+float64((passes-fails)/2), 0.0, math.Inf(1)
		for c := range int32(len(p.weight)) {
			load := p.capAt(middle, c)
			if at = max(at, p.levelOf(load, c)); load < p.total {
				next = min(next, p.levelOf(load+1, c))
			}
		}
		if at <= fails {
			at = next
		}
		switch {
		case at >= passes || at <= fails:
			return passes
		case test(at):
			passes = at
		default:
			fails = at
		}
	}
}

// crowd tests whether the largest items could be housed, by counting: of the k largest, a member holds no more than
// the number of the smallest of them that fit. It ignores pools.
type crowd struct {
	*problem
	pinned []int64
	// sums[k] is the sum of the k largest items that are not pinned.
	sums []int64
}

func (p *problem) newCrowd(pinned []int64) *crowd {
	const itemsPerMember = 8
	var sizes []int64
	for _, i := range p.order[:min(len(p.order), itemsPerMember*len(p.weight))] {
		if p.isFree(i) {
			sizes = append(sizes, p.size[i])
		}
	}
	slices.Sort(sizes)
	cr := &crowd{p, pinned, make([]int64, 1, len(sizes)+1)}
	for _, size := range slices.Backward(sizes) {
		cr.sums = append(cr.sums, cr.sums[len(cr.sums)-1]+size)
	}
	return cr
}

func (cr *crowd) fits(level float64) bool {
	const maxPlaces = 24
	rooms := cr.capsAt(level)
	for c := range rooms {
		rooms[c] -= cr.pinned[c]
	}
	slices.Sort(rooms)
	for k := 1; k < len(cr.sums); k++ {
		places := 0
		// Each member with room for the j smallest of the k adds a j-th place.
		for j := 1; j <= k && places < k; j++ {
			if j > maxPlaces {
				places = k // a very strong member would make the test slow, and it passes more easily with one
				break
			}
			tooSmall, _ := slices.BinarySearch(rooms, cr.sums[k]-cr.sums[k-j])
			if tooSmall == len(rooms) {
				break
			}
			places += len(rooms) - tooSmall
		}
		if places < k {
			return false
		}
	}
	return true
}
