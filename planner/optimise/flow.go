package optimise

import (
	"context"
	"math"
	"slices"
)

// network shares out equal units from pools to members. It is a minimum-cost flow, found by successive shortest
// paths: a unit that stays with its previous owner costs -1, and any other 0. Among equally short paths, the member
// that would be left at the lowest level is served first, which makes the counts as even as the cost allows.
//
// Nodes are the members, and after them the pools. A member gets a unit from a pool; a pool that has run out gets one
// back from another member, which then needs one in turn.
type network struct {
	weight []float64
	arcs   []arc
	// first has the index of each pool's first arc. Its arcs are in the order of its members.
	first  []int32
	nodes  []node
	supply []int64
	count  []int64 // the units that each member has
	left   int64   // the units that no member has
	// done lists the members in the order in which no more units could reach them.
	done []int32

	relabelled int // the arcs scanned since hops were last exact
	path       []int32
}

type arc struct {
	member, pool int32 // nodes
	flow, owned  int32
}

type node struct {
	arcs []int32
	// arcs[:open] may lead to a supply in hops steps, and arcs[turn] is tried next.
	open, turn int
	cost, hops int32 // from the nearest supply
}

const unreachable = math.MaxInt32 / 2

func (p *problem) newNetwork(supply []int64) *network {
	members := len(p.weight)
	net := &network{
		weight: p.weight, supply: slices.Clone(supply), left: sum(supply), count: make([]int64, members),
		first: make([]int32, len(p.pools)), nodes: make([]node, members+len(p.pools)),
	}
	for k, pool := range p.pools {
		net.first[k] = int32(len(net.arcs))
		if supply[k] == 0 {
			continue
		}
		for _, c := range pool {
			a, from, to := int32(len(net.arcs)), &net.nodes[members+k], &net.nodes[c]
			from.arcs, to.arcs = append(from.arcs, a), append(to.arcs, a)
			net.arcs = append(net.arcs, arc{member: c, pool: int32(members + k)})
		}
	}
	return net
}

// arcsOf returns the arcs of a pool, in the order of its members. A pool that had no supply has none.
func (net *network) arcsOf(pool int32) []arc {
	return net.arcs[net.first[pool]:][:len(net.nodes[len(net.count)+int(pool)].arcs)]
}

// into returns the node that can pass a unit to node v along an arc, and the cost of that.
func (net *network) into(v, along int32) (from, cost int32, ok bool) {
	a := &net.arcs[along]
	if v == a.member {
		if a.flow < a.owned {
			cost = -1
		}
		return a.pool, cost, true
	}
	if a.flow <= a.owned {
		cost = 1
	}
	return a.member, cost, a.flow > 0
}

// cheapestInto is into, for the arcs that lie on a cheapest path.
func (net *network) cheapestInto(v, along int32) (from int32, ok bool) {
	from, cost, ok := net.into(v, along)
	return from, ok && net.nodes[from].cost+cost == net.nodes[v].cost
}

// fill gives out units until no member below its cap can get one, or until it has given the most that it may.
func (net *network) fill(ctx context.Context, caps []int64, most int64) {
	next := func(c int32) float64 { return float64(net.count[c]+1) / net.weight[c] }
	for stop := max(0, net.left-most); net.left > stop && ctx.Err() == nil; {
		net.findCosts()
		q := newQueue(net.cheapestMembers(caps), next)
		if len(q) == 0 {
			return
		}
		net.findHops()
		for turn := 0; len(q) > 0 && net.left > stop && (turn%256 > 0 || ctx.Err() == nil); turn++ {
			if c := q[0].member; net.count[c] < caps[c] && net.serve(c) {
				q.rekey(next(c))
			} else {
				net.done = append(net.done, c)
				q.drop()
			}
		}
	}
}

func (net *network) cheapestMembers(caps []int64) (members []int32) {
	least := int32(unreachable - 1)
	for c, count := range net.count {
		if cost := net.nodes[c].cost; count < caps[c] && cost <= least {
			if cost < least {
				least, members = cost, members[:0]
			}
			members = append(members, int32(c))
		}
	}
	return members
}

func (net *network) sources() (pools []int32) {
	for k, supply := range net.supply {
		if supply > 0 {
			pools = append(pools, int32(len(net.count)+k))
		}
	}
	return pools
}

// findCosts sets each node's cost by Bellman-Ford.
func (net *network) findCosts() {
	for v := range net.nodes {
		net.nodes[v].cost = unreachable
	}
	waiting, queued := net.sources(), make([]bool, len(net.nodes))
	for _, v := range waiting {
		net.nodes[v].cost = 0
	}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		u := waiting[0]
		queued[u] = false
		for _, a := range net.nodes[u].arcs {
			v := net.arcs[a].member + net.arcs[a].pool - u
			if _, cost, ok := net.into(v, a); ok && net.nodes[u].cost+cost < net.nodes[v].cost {
				if net.nodes[v].cost = net.nodes[u].cost + cost; !queued[v] {
					queued[v], waiting = true, append(waiting, v)
				}
			}
		}
	}
}

// findHops sets each node's hops by a breadth-first search along cheapest paths.
func (net *network) findHops() {
	for v := range net.nodes {
		n := &net.nodes[v]
		n.hops, n.open = unreachable, len(n.arcs)
	}
	waiting := net.sources()
	for _, v := range waiting {
		net.nodes[v].hops = 0
	}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		u := waiting[0]
		for _, a := range net.nodes[u].arcs {
			v := net.arcs[a].member + net.arcs[a].pool - u
			if _, ok := net.cheapestInto(v, a); ok && net.nodes[v].hops == unreachable {
				net.nodes[v].hops, waiting = net.nodes[u].hops+1, append(waiting, v)
			}
		}
	}
	net.relabelled = 0
}

// serve brings one unit to member c along a cheapest path, if one is left.
func (net *network) serve(c int32) bool {
	members := int32(len(net.count))
	net.path = net.path[:0]
	v := c
	for v < members || net.supply[v-members] == 0 {
		if net.nodes[c].hops >= unreachable {
			return false
		}
		if a, from, ok := net.advance(v); ok {
			net.path, v = append(net.path, a), from
			continue
		}
		if net.relabel(v); net.relabelled > len(net.arcs) {
			net.findHops()
			net.path, v = net.path[:0], c
		} else if last := len(net.path) - 1; last >= 0 {
			a := net.arcs[net.path[last]]
			net.path, v = net.path[:last], a.member+a.pool-v
		}
	}
	for k, a := range net.path {
		net.arcs[a].flow += int32(1 - k%2*2)
	}
	net.supply[v-members]--
	net.count[c]++
	net.left--
	return true
}

// advance finds an arc that leads one hop nearer to a supply. Arcs take turns, so that a member draws on all its pools.
func (net *network) advance(v int32) (along, from int32, ok bool) {
	for n := &net.nodes[v]; n.open > 0; {
		if n.turn >= n.open {
			n.turn = 0
		}
		along = n.arcs[n.turn]
		if from, ok = net.cheapestInto(v, along); ok && net.nodes[from].hops < n.hops {
			n.turn++
			return along, from, true
		}
		n.open--
		n.arcs[n.turn], n.arcs[n.open] = n.arcs[n.open], along
	}
	return 0, 0, false
}

func (net *network) relabel(v int32) {
	n := &net.nodes[v]
	n.hops, n.open = unreachable, len(n.arcs)
	for _, a := range n.arcs {
		if from, ok := net.cheapestInto(v, a); ok {
			n.hops = min(n.hops, net.nodes[from].hops+1)
		}
	}
	net.relabelled += len(n.arcs)
}

// moves returns the units that are not with their previous owner.
func (net *network) moves() (moves int) {
	for _, a := range net.arcs {
		moves += int(max(0, a.owned-a.flow))
	}
	return moves
}

func (net *network) peak() (peak float64) {
	for c, count := range net.count {
		peak = max(peak, float64(count)/net.weight[c])
	}
	return peak
}

// evenFlow shares out all the supply as evenly as the pools allow.
func (p *problem) evenFlow(ctx context.Context, supply []int64) *network {
	net := p.newNetwork(supply)
	net.fill(ctx, slices.Repeat([]int64{net.left}, len(p.weight)), net.left)
	return net
}
