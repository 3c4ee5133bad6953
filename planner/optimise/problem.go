package optimise

import (
	"math"
	"slices"
	"sort"

	"planner/planner"
)

const nobody = planner.NoOwner

// problem is a model in the terms of the search: items of whole-number size, each to be given to one member of its pool.
// An item is a partition, or the partitions that copartition ties together. A pinned item has a pool of one.
//
// A member's level is its load divided by its weight, and a plan's peak is its highest level.
type problem struct {
	size  []int64
	pool  []int32
	topic []int32 // of the item's first partition
	parts []int32 // the number of partitions in the item
	total int64   // the sum of size
	// order lists the items whose size is above zero, largest first.
	order []int32
	// itemOf has the item of each partition.
	itemOf []int32

	weight   []float64
	pools    [][]int32
	anyFixed bool // whether some pool has just one member
	// allowed has a bit for each pool and member. It is nil where that would take too much memory.
	allowed []uint64
	// These say that the sizes and the weights are in the same proportions as the model's, with nothing rounded away.
	exactSizes, exactWeights bool

	homes
}

func newProblem(m *planner.Model) (*problem, error) {
	p := &problem{}
	if err := p.bundle(m); err != nil {
		return nil, err
	}
	p.indexPools(len(m.Members))
	var sizes []int64
	sizes, p.exactSizes = wholeSizes(m)
	p.weight, p.exactWeights = relativeWeights(m)
	p.setSizes(sizes)
	p.sortItems()
	p.findHomes(m.Previous, sizes)
	return p, nil
}

// setSizes sums the sizes of partitions into those of items.
func (p *problem) setSizes(ofPartition []int64) {
	p.size, p.total = make([]int64, len(p.pool)), sum(ofPartition)
	for partition, i := range p.itemOf {
		p.size[i] += ofPartition[partition]
	}
}

// sortItems renumbers the items largest first, so that a pass over them in that order reads memory in order too.
func (p *problem) sortItems() {
	old := largestFirst(p.size)
	p.size, p.pool, p.topic, p.parts = gather(p.size, old), gather(p.pool, old), gather(p.topic, old), gather(p.parts, old)
	number := make([]int32, len(old))
	for i, was := range old {
		number[was], old[i] = int32(i), int32(i)
	}
	p.itemOf, p.order = gather(number, p.itemOf), old[:sort.Search(len(old), func(i int) bool { return p.size[i] == 0 })]
}

func gather[T int32 | int64](values []T, indices []int32) []T {
	picked := make([]T, len(indices))
	for k, i := range indices {
		picked[k] = values[i]
	}
	return picked
}

func (p *problem) indexPools(members int) {
	const maxBits = 1 << 28
	p.anyFixed = slices.ContainsFunc(p.pools, func(pool []int32) bool { return len(pool) == 1 })
	if len(p.pools)*members > maxBits {
		return
	}
	p.allowed = make([]uint64, len(p.pools)*members/64+1)
	for k, pool := range p.pools {
		for _, c := range pool {
			bit := k*members + int(c)
			p.allowed[bit/64] |= 1 << (bit % 64)
		}
	}
}

// allows reports whether member c may own item i.
func (p *problem) allows(i, c int32) bool {
	if p.allowed == nil {
		return contains(p.pools[p.pool[i]], c)
	}
	bit := uint(p.pool[i])*uint(len(p.weight)) + uint(c)
	return p.allowed[bit/64]>>(bit%64)&1 != 0
}

func contains(ascending []int32, c int32) bool {
	_, found := slices.BinarySearch(ascending, c)
	return found
}

// choices returns the members that may own item i.
func (p *problem) choices(i int32) []int32 { return p.pools[p.pool[i]] }

// isFree reports whether item i has more than one choice.
func (p *problem) isFree(i int32) bool { return !p.anyFixed || len(p.choices(i)) > 1 }

func (p *problem) levelOf(load int64, c int32) float64 { return float64(load) / p.weight[c] }

// capAt returns the highest load that keeps member c at or below a level.
func (p *problem) capAt(level float64, c int32) int64 {
	estimate := level * p.weight[c]
	if estimate > float64(p.total+2) {
		return p.total
	}
	// The product can round to either side of a whole number.
	load := int64(estimate)
	for p.levelOf(load+1, c) <= level {
		load++
	}
	for load > 0 && p.levelOf(load, c) > level {
		load--
	}
	return min(load, p.total)
}

// capsAt returns capAt for every member.
func (p *problem) capsAt(level float64) []int64 {
	caps := make([]int64, len(p.weight))
	for c := range caps {
		caps[c] = p.capAt(level, int32(c))
	}
	return caps
}

// below returns the highest level that is lower than the given one.
func below(level float64) float64 { return math.Nextafter(level, 0) }

// largestFirst returns the indices, by falling size and then by index. It is a radix sort.
func largestFirst(size []int64) []int32 {
	const bits, mask = 11, 1<<11 - 1
	order, varying := make([]int32, len(size)), int64(0)
	for i, s := range size {
		order[i], varying = int32(i), varying|(s^size[0])
	}
	spare := make([]int32, len(order))
	for shift := 0; varying>>shift != 0; shift += bits {
		var next [mask + 2]int32
		for _, s := range size {
			next[^s>>shift&mask+1]++
		}
		for digit := range mask {
			next[digit+1] += next[digit]
		}
		for _, i := range order {
			digit := ^size[i] >> shift & mask
			spare[next[digit]] = i
			next[digit]++
		}
		order, spare = spare, order
	}
	return order
}

// pinnedLoads returns each member's load from the items that have no other choice.
func (p *problem) pinnedLoads() []int64 {
	pinned := make([]int64, len(p.weight))
	for k, load := range p.poolLoads() {
		if len(p.pools[k]) == 1 {
			pinned[p.pools[k][0]] += load
		}
	}
	return pinned
}

func (p *problem) weightOf(members []int32) (weight float64) {
	for _, c := range members {
		weight += p.weight[c]
	}
	return weight
}

// narrowestFirst returns the pools by their number of members.
func (p *problem) narrowestFirst() []int32 {
	return ranked(len(p.pools), func(k int32) int { return -len(p.pools[k]) })
}
