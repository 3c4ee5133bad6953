package optimise

import (
	"slices"
	"sort"
)

// aboutShare is the part of its share that a newcomer is filled to.
const aboutShare = 0.95

// filler gives newcomers items until they have their targets: each time the largest that fits, from the highest member.
// A move must leave the newcomer below where the giver was, and the giver with something.
type filler struct {
	*plan
	*limits
	targets []int64
	givers  queue // highest first
	// spare has each giver's items, largest first, and kinds one item of each pool among them. Both are made when needed.
	spare, kinds [][]int32
}

// fill serves the members whose target is above zero. They take turns, lowest first, and so share what there is.
func (pl *plan) fill(e *effort, targets []int64, l *limits) {
	const turns = 8
	f := filler{plan: pl, limits: l, targets: targets, spare: make([][]int32, len(targets)), kinds: make([][]int32, len(targets))}
	var givers, short []int32
	for c, target := range targets {
		if target == 0 {
			givers = append(givers, int32(c))
		} else if pl.load[c] < target {
			short = append(short, int32(c))
		}
	}
	f.givers = newQueue(givers, f.height)
	for takers := newQueue(short, pl.level); len(takers) > 0 && e.within(anySteps); e.steps += len(givers) {
		c := takers[0].member
		if f.serve(c, min(targets[c], pl.load[c]+targets[c]/turns+1)) && pl.load[c] < targets[c] {
			takers.rekey(pl.level(c))
		} else {
			takers.drop()
		}
	}
}

func (f *filler) height(c int32) float64 { return -f.level(c) }

// serve gives c items until it has at least this load, and reports whether it got there.
func (f *filler) serve(c int32, load int64) bool {
	var passed []entry
	maxPassed := max(32, 1<<22/len(f.load)) // all givers, but for the largest groups
	for f.load[c] < load && len(passed) < maxPassed && len(f.givers) > 0 && f.level(f.givers[0].member) > f.level(c) {
		if from := f.givers[0].member; f.giveOne(from, c) {
			f.givers.rekey(f.height(from))
		} else {
			passed = append(passed, f.givers[0])
			f.givers.drop()
		}
	}
	for _, giver := range passed {
		f.givers.add(giver)
	}
	return f.load[c] >= load
}

// giveOne moves the smallest item that brings c to its target or, failing that, the largest that c may take.
func (f *filler) giveOne(from, c int32) bool {
	if f.spare[from] == nil {
		f.spare[from] = f.largestHeld(from)
		f.kinds[from] = slices.Clone(f.spare[from])
		slices.SortFunc(f.kinds[from], func(i, j int32) int { return int(f.pool[i] - f.pool[j]) })
		f.kinds[from] = slices.CompactFunc(f.kinds[from], func(i, j int32) bool { return f.pool[i] == f.pool[j] })
	}
	if !slices.ContainsFunc(f.kinds[from], func(i int32) bool { return f.allows(i, c) }) {
		return false
	}
	items := f.spare[from]
	firstUpTo := func(size int64) int {
		return sort.Search(len(items), func(k int) bool { return f.size[items[k]] <= size })
	}
	k := firstUpTo(min(min(f.caps[c], f.capAt(below(f.level(from)), c))-f.load[c], f.load[from]-1))
	if tooSmall := firstUpTo(f.targets[c] - f.load[c] - 1); tooSmall > k {
		k = firstUpTo(f.size[items[tooSmall-1]])
	}
	for ; k < len(items); k++ {
		if i := items[k]; f.allows(i, c) && f.spent.moves+f.extra(i, c).moves <= f.moves {
			f.give(i, c)
			copy(items[1:], items[:k])
			f.spare[from] = items[1:]
			return true
		}
	}
	return false
}
