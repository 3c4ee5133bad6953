package optimise

// placeIdle gives out the items with no load. One that has a home stays there. The others go to the members with
// fewest partitions for their weight, but no member gets over twice its share of them, since they may wake up.
func (pl *plan) placeIdle() {
	if len(pl.order) == len(pl.size) {
		return
	}
	idle := make([][]int32, len(pl.pools))
	for i, size := range pl.size {
		switch {
		case size > 0:
		case pl.home != nil && pl.home[i] != nobody:
			pl.owner[i] = pl.home[i]
		default:
			idle[pl.pool[i]] = append(idle[pl.pool[i]], int32(i))
		}
	}
	count := pl.partitionCounts()
	for _, k := range pl.narrowestFirst() {
		if len(idle[k]) > 0 {
			pl.dealInTurn(idle[k], pl.pools[k], pl.idleShares(idle[k], pl.pools[k], count))
		}
	}
}

// idleShares returns how many of the items each member is due, and adds them to count.
func (pl *plan) idleShares(items, members []int32, count []int) []int32 {
	weight, due := pl.weightOf(members), make([]int32, len(members))
	next := func(c int32) float64 { return float64(count[c]+1) / pl.weight[c] }
	q := newQueue(members, next)
	for _, i := range items {
		k, c := q[0].tie, q[0].member
		due[k], count[c] = due[k]+1, count[c]+int(pl.parts[i])
		if float64(due[k]) < pl.weight[c]/weight*float64(2*len(items)) {
			q.rekey(next(c))
		} else {
			q.drop()
		}
	}
	return due
}
