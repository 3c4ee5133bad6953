package optimise

import "slices"

// hotMembers returns the members at the top that nothing can lower, highest first. Each holds only pinned items,
// or a single item that no stronger member could take, in place of its own largest or beside it.
func (pl *plan) hotMembers() []int32 {
	largest := make([]int64, len(pl.load))
	for i, c := range pl.owner {
		if c != nobody {
			largest[c] = max(largest[c], pl.size[i])
		}
	}
	members, isHot, strongest := pl.byLevel(), make([]bool, len(pl.load)), slices.Max(pl.weight)
	for k, c := range members {
		stuck := len(pl.held[c]) == 0
		if len(pl.held[c]) == 1 && pl.size[pl.held[c][0]] == pl.load[c] {
			stuck = pl.weight[c] == strongest || !slices.ContainsFunc(pl.choices(pl.held[c][0]), func(other int32) bool {
				couldTake := largest[other] < pl.load[c] || pl.levelOf(largest[other]+pl.load[c], other) < pl.level(c)
				return pl.weight[other] > pl.weight[c] && !isHot[other] && couldTake
			})
		}
		if !stuck || pl.load[c] == 0 {
			return members[:k]
		}
		isHot[c] = true
	}
	return members
}

// improveOthers balances the members that are not hot, as a problem of their own.
func (b *balancer) improveOthers(hot []int32, steps int) {
	rest, members, index := b.without(hot)
	if len(rest.order) == 0 {
		return
	}
	owner := make([]int32, len(b.owner))
	for _, i := range rest.order {
		owner[i] = index[b.owner[i]]
	}
	others := &balancer{plan: rest.planOf(owner), effort: b.effort, maxMoves: anyMoves}
	others.lowest = rest.bound(others.byLevel())
	// Every further tier of hot members costs a pass over all the items, which is what ends the descent in a large group.
	others.improve(max(0, steps-16*len(b.size)))
	for _, i := range rest.order {
		if c := members[others.owner[i]]; c != b.owner[i] {
			b.give(i, c)
		}
	}
}

// without returns the problem that is left when some members go, with their items. Items keep their numbers.
// members has the old number of each member that stays, and index the new number of each old member.
func (pl *plan) without(gone []int32) (rest *problem, members, index []int32) {
	index = make([]int32, len(pl.weight))
	for _, c := range gone {
		index[c] = nobody
	}
	rest = &problem{size: make([]int64, len(pl.size)), pool: pl.pool, pools: make([][]int32, len(pl.pools))}
	for c, weight := range pl.weight {
		if index[c] != nobody {
			index[c], members, rest.weight = int32(len(members)), append(members, int32(c)), append(rest.weight, weight)
		}
	}
	for k, pool := range pl.pools {
		for _, c := range pool {
			if index[c] != nobody {
				rest.pools[k] = append(rest.pools[k], index[c])
			}
		}
	}
	rest.indexPools(len(members))
	for _, i := range pl.order {
		if index[pl.owner[i]] != nobody {
			rest.size[i], rest.total, rest.order = pl.size[i], rest.total+pl.size[i], append(rest.order, i)
		}
	}
	return rest, members, index
}
