package optimise

import (
	"context"
	"slices"
	"sort"

	"planner/planner"
)

// This file is the case in which all items are of one size. Only their counts matter then, and flows give the exact answer.

// poolCounts returns the number of items with load in each pool.
func (p *problem) poolCounts() []int64 {
	counts := make([]int64, len(p.pools))
	for _, i := range p.order {
		counts[p.pool[i]]++
	}
	return counts
}

func (p *problem) sizesAreEqual() bool { return p.size[p.order[0]] == p.size[p.order[len(p.order)-1]] }

// replanCounts is replanLoads for partitions that all count 1.
func (p *problem) replanCounts(m *planner.Model, fresh *balancer) (*plan, []planner.Finding) {
	net, needed := p.recount(fresh.ctx, fresh.flow, maxMoves(m))
	if net.left > 0 {
		return nil, nil // cancelled
	}
	pl := p.deal(net)
	pl.polish(fresh.effort, &limits{caps: net.count, floors: net.count}, len(m.Topics))
	return pl, p.shortfall(m, pl.peak(), fresh.peak(), needed)
}

// recount replans items of size 1, given the even flow. It returns the flow with the lowest peak that maxMoves can buy,
// then the fullest newcomers, then the fewest moves. needed is the moves that it would take with no such cap.
func (p *problem) recount(ctx context.Context, even *network, maxMoves int) (net *network, needed int) {
	supply, floors := p.poolCounts(), p.countFloors(even)
	owned := make([]int32, len(even.arcs))
	for i, c := range p.home {
		if c != nobody {
			owned[even.first[p.pool[i]]+p.placeInPool(int32(i), c)]++
		}
	}
	solve := func(level float64, toFloors int64) *network {
		net := p.newNetwork(supply)
		for a := range net.arcs {
			net.arcs[a].owned = owned[a]
		}
		net.fill(ctx, floors, toFloors)
		net.fill(ctx, p.capsAt(level), net.left)
		return net
	}
	level, all := even.peak(), sum(floors)
	net = solve(level, all)
	if needed = net.moves(); needed <= maxMoves {
		return net, needed
	}
	if solve(level, 0).moves() > maxMoves {
		level = p.lowestLevel(level, solve(float64(p.total)/slices.Min(p.weight), 0).peak(), func(level float64) bool {
			return solve(level, 0).moves() <= maxMoves
		})
	}
	tooMany := sort.Search(int(all), func(n int) bool { return solve(level, int64(n+1)).moves() > maxMoves })
	return solve(level, int64(tooMany)), needed
}

func (p *problem) placeInPool(i, c int32) int32 {
	if len(p.choices(i)) == len(p.weight) {
		return c
	}
	k, _ := slices.BinarySearch(p.choices(i), c)
	return int32(k)
}

// countFloors returns the count that each member must reach: for a newcomer its share, rounded down. Any other member
// with a share keeps one item, or the next plan would take it for a newcomer.
func (p *problem) countFloors(even *network) []int64 {
	level := func(c int32) float64 { return p.levelOf(even.count[c], c) }
	floors := slices.Clone(even.count)
	mean := float64(p.total) / sum(p.weight)
	for k := range p.pools {
		arcs := even.arcsOf(int32(k))
		if len(arcs) == 0 {
			continue
		}
		low := level(arcs[0].member)
		for _, a := range arcs {
			low = min(low, level(a.member))
		}
		// A member that stands above another in its pool had its share rounded up.
		for _, a := range arcs {
			if c := a.member; a.flow > 0 && level(c) > low && even.count[c] > p.capAt(mean*(1+noise), c) {
				floors[c] = even.count[c] - 1
			}
		}
	}
	for c, isNew := range p.newcomers() {
		if !isNew {
			floors[c] = min(floors[c], 1)
		}
	}
	return floors
}

// deal turns a flow into owners. Members keep their own items as far as the flow allows.
func (p *problem) deal(net *network) *plan {
	pl := p.emptyPlan()
	due, debt := make([]int32, len(net.arcs)), make([]int32, len(net.arcs))
	for k, a := range net.arcs {
		// Members start at different points, so that they do not all give up the same topic.
		due[k], debt[k] = max(0, a.flow-a.owned), int32(uint64(uint32(k)*goldenRatio)*uint64(a.owned)>>32)
	}
	loose := make([][]int32, len(p.pools))
	for _, i := range p.order {
		if p.home != nil && p.home[i] != nobody {
			// Items are given up at even intervals, and so from every topic.
			k := net.first[p.pool[i]] + p.placeInPool(i, p.home[i])
			if debt[k] += max(0, net.arcs[k].owned-net.arcs[k].flow); debt[k] < net.arcs[k].owned {
				pl.give(i, p.home[i])
				continue
			}
			debt[k] -= net.arcs[k].owned
		}
		loose[p.pool[i]] = append(loose[p.pool[i]], i)
	}
	for k, items := range loose {
		if len(items) > 0 {
			pl.dealInTurn(items, p.pools[k], due[net.first[k]:])
		}
	}
	return pl
}

// goldenRatio is 2^32 divided by the golden ratio. Its multiples lie far apart.
const goldenRatio = 0x9e3779b9

// dealInTurn gives due[k] of the items to members[k], at even intervals.
func (pl *plan) dealInTurn(items, members, due []int32) {
	var q queue
	for k, c := range members {
		if due[k] > 0 {
			q = append(q, entry{tie: int32(k), member: c})
		}
	}
	got := make([]int32, len(members))
	for _, i := range items {
		k := q[0].tie
		pl.give(i, q[0].member)
		got[k]++
		q.rekey(float64(got[k]) / float64(due[k]))
	}
}
