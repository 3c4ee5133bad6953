package optimise

import (
	"cmp"
	"slices"
	"sort"
)

// hosting is a choice of members for the hot items: a problem in which they are pinned there, and the level that each
// host may reach.
type hosting struct {
	*problem
	hosts []float64
}

// host places the hot items, hottest first. Each stays with its preferred member if that can bear it, and otherwise goes to
// the one that can and has fewest items of its own. The first item passes over skip such choices. It fails if choices run out.
func (g *goal) host(p *problem, preferred []int32, skip int) (hosting, bool) {
	if len(g.hot) == 0 {
		return hosting{problem: p}, skip == 0
	}
	pinned := *p
	pinned.pool, pinned.pools = slices.Clone(p.pool), slices.Clone(p.pools)
	h := hosting{&pinned, make([]float64, len(p.weight))}
	fixed, own := p.pinnedLoads(), make([]int, len(p.weight))
	for _, c := range p.home {
		if c != nobody {
			own[c]++
		}
	}
	twins := p.newTwins(preferred, g)
	for _, hot := range g.hot {
		level, c := g.fresh.level(hot)*g.slack, hot
		if len(g.fresh.held[hot]) > 0 {
			size := p.size[g.fresh.held[hot][0]]
			bears := func(c int32) bool { return p.levelOf(fixed[c]+size, c) <= max(level, h.hosts[c]) }
			i := twins.take(size, func(c int32) bool { return twins.level[c] > max(g.level, h.hosts[c]) && bears(c) })
			if c = preferred[i]; c == nobody || skip > 0 || !bears(c) {
				able := slices.DeleteFunc(slices.Clone(p.choices(i)), func(c int32) bool { return !bears(c) })
				if len(able) <= skip {
					return h, false
				}
				cost := func(c int32) int { return own[c] + p.priceAt(i, c).moves*len(p.size) }
				slices.SortFunc(able, func(a, b int32) int { return cmp.Or(cmp.Compare(cost(a), cost(b)), cmp.Compare(a, b)) })
				c, skip = able[skip], 0
			}
			fixed[c] += size
			pinned.pool[i], pinned.pools = int32(len(pinned.pools)), append(pinned.pools, []int32{c})
		}
		h.hosts[c] = max(h.hosts[c], level)
	}
	pinned.indexPools(len(p.weight))
	return h, skip == 0
}

// twins hands out items by size. Of several equal items only some may be hot, and the fresh plan's choice is arbitrary:
// it is better to choose those whose preferred members need the allowance.
type twins struct {
	*problem
	preferred []int32
	// level is each member's, with the items that prefer it.
	level []float64
	// kinds has the number of hot sizes among each member's items. One with several has other chances of an allowance.
	kinds []int
	// unseen has the items of each size that was asked for, the neediest member's first. passed has those that nobody needed.
	unseen, passed map[int64][]int32
}

func (p *problem) newTwins(preferred []int32, g *goal) *twins {
	members, isHot := len(p.weight), map[int64]bool{}
	for _, c := range g.hot {
		isHot[g.fresh.load[c]] = true
	}
	t := &twins{p, preferred, make([]float64, members), make([]int, members), map[int64][]int32{}, map[int64][]int32{}}
	load, last := make([]int64, members), make([]int64, members)
	for _, i := range p.order {
		if c, size := preferred[i], p.size[i]; c != nobody {
			if size != last[c] && isHot[size] {
				t.kinds[c]++
			}
			load[c], last[c] = load[c]+size, size
		}
	}
	for c := range load {
		t.level[c] = p.levelOf(load[c], int32(c))
	}
	return t
}

// take returns the next free item of this size whose preferred member needs it or, failing that, any other.
func (t *twins) take(size int64, needs func(member int32) bool) (item int32) {
	if _, listed := t.unseen[size]; !listed {
		t.list(size)
	}
	for len(t.unseen[size]) > 0 {
		if item, t.unseen[size] = t.unseen[size][0], t.unseen[size][1:]; needs(t.preferred[item]) {
			return item
		}
		t.passed[size] = append(t.passed[size], item)
	}
	item, t.passed[size] = t.passed[size][0], t.passed[size][1:]
	return item
}

func (t *twins) list(size int64) {
	var homed []int32
	for _, i := range t.order[sort.Search(len(t.order), func(i int) bool { return t.size[i] <= size }):] {
		if t.size[i] < size {
			break
		}
		if t.isFree(i) && t.preferred[i] == nobody {
			t.passed[size] = append(t.passed[size], i)
		} else if t.isFree(i) {
			homed = append(homed, i)
		}
	}
	slices.SortStableFunc(homed, func(i, j int32) int {
		a, b := t.preferred[i], t.preferred[j]
		return cmp.Or(t.kinds[a]-t.kinds[b], cmp.Compare(t.level[b], t.level[a]))
	})
	t.unseen[size] = homed
}
