package predict

import (
	"context"
	"iter"
	"slices"

	"planner/planner"
)

// The sweeps of one round may visit each partition and subscription sweepsAllowed times, and take sweepSteps more.
const sweepsAllowed, sweepSteps = 32, 1 << 24

// A balancer is one round of Java's sticky for unequal subscriptions. It keeps valid claims, gives each free
// partition to the subscriber with the fewest, and then sweeps over the partitions, moving any whose owner has at
// least two more than that subscriber. Java spends nearly all its time asking whether a move is left; a sweep that
// finds none gives the same answer.
type balancer struct {
	m     *planner.Model
	racks *rackMap
	order []int32
	// topics ascends by the number of subscribers.
	topics    []int32
	owners    []int32
	standings []standing

	// queue holds the members of one pool, with leaf as their places in it.
	queue queue
	pool  int32
	leaf  []int32

	// origin is owners before the first sweep, and moved has the partitions that have left theirs.
	origin []int32
	moved  map[passage]passengers
	steps  int
	open   bool
}

// A passage is the way of partitions of one topic from their first owner to their present one.
type passage struct{ topic, from, to int32 }

// passengers is a set of partitions that can name its element when it has just one.
type passengers struct{ count, xor int32 }

func newBalancer(m *planner.Model, racks *rackMap, order []int32) *balancer {
	b := &balancer{
		m: m, racks: racks, order: order, topics: sequence(0, len(m.Topics)), pool: -1,
		standings: make([]standing, len(order)), leaf: make([]int32, len(order)), moved: map[passage]passengers{},
	}
	slices.SortStableFunc(b.topics, func(s, t int32) int { return len(m.Subscribers(int(s))) - len(m.Subscribers(int(t))) })
	b.steps = sweepSteps + sweepsAllowed*passSteps(m)
	return b
}

func (b *balancer) assign(ctx context.Context, claims []int32) trial {
	var revoked bool
	b.owners, revoked = keepSubscribed(b.m, claims)
	if b.racks != nil && b.racks.releaseFar(b.owners) {
		revoked = true
	}
	kept, keptCount := slices.Clone(b.owners), int32(0)
	for rank, member := range b.order {
		b.standings[member] = standing(rank)
	}
	for member, count := range b.m.CountsOf(kept) {
		b.standings[member] += standing(count) * onePartition
		keptCount += count
	}
	if b.racks != nil {
		b.placeNear(ctx)
	}
	if b.place(ctx); ctx.Err() != nil {
		return trial{owners: make([]int32, len(kept)), open: true} // for Assign to discard
	}

	b.origin = slices.Clone(b.owners)
	before := slices.Clone(b.standings)
	if !revoked && keptCount > 0 {
		b.sweep(ctx, kept)
	}
	moved := b.sweep(ctx, nil)
	// Java goes back where the sweeps did not even out the counts. The stand-in for other assignors never does.
	if moved && keptCount > 0 && b.m.Client == planner.Java && !b.m.Strategy.OnBroker() && b.spread(b.standings) >= b.spread(before) {
		b.owners = b.origin
	}
	return trial{owners: b.owners, open: b.open, orderless: int(keptCount) == len(kept) && !moved}
}

func (b *balancer) topicsUntilDone(ctx context.Context) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for _, t := range b.topics {
			if ctx.Err() != nil || !yield(t) {
				return
			}
		}
	}
}

// turnTo loads the queue with a topic's subscribers, and returns the topic's partitions.
func (b *balancer) turnTo(t int32) (lo, hi int) {
	if pool := b.m.TopicPool[t]; pool != b.pool {
		b.pool, b.queue = pool, b.queue.load(b.m.Pools[pool], b.standings, b.leaf)
	}
	return b.m.Layout.Span(int(t))
}

// giveToLowest gives partition p to the first member of a queue.
func (b *balancer) giveToLowest(q queue, p int) {
	member := b.order[q.lowest().rank()]
	b.owners[p] = member
	b.standings[member] += onePartition
	q.set(b.leaf[member], b.standings[member])
}

func (b *balancer) place(ctx context.Context) {
	for t := range b.topicsUntilDone(ctx) {
		for p, hi := b.turnTo(t); p < hi; p++ {
			if b.owners[p] < 0 {
				b.giveToLowest(b.queue, p)
			}
		}
	}
}

// placeNear places the free partitions that some subscriber is near.
func (b *balancer) placeNear(ctx context.Context) {
	queues, pool := map[int32]queue{}, int32(-1)
	for t := range b.topicsUntilDone(ctx) {
		if pool != b.m.TopicPool[t] {
			pool = b.m.TopicPool[t]
			clear(queues)
			for rack, members := range b.racks.byRack(b.m.Pools[pool]) {
				queues[rack] = queue{}.load(members, b.standings, b.leaf)
			}
		}
		for p, hi := b.m.Layout.Span(int(t)); p < hi; p++ {
			best := queues[noRack]
			for _, rack := range b.racks.of(p) {
				if q := queues[rack]; q != nil && (best == nil || q.lowest() < best.lowest()) {
					best = q
				}
			}
			if best != nil && b.owners[p] < 0 {
				b.giveToLowest(best, p)
			}
		}
	}
}

// sweep moves partitions until none can move, and reports whether any did. It leaves alone those owned in skip.
func (b *balancer) sweep(ctx context.Context, skip []int32) (moved bool) {
	for again := true; again; moved = moved || again {
		if b.steps -= passSteps(b.m); b.steps < 0 {
			b.open = true
			break
		}
		again = false
		for t := range b.topicsUntilDone(ctx) {
			for p, hi := b.turnTo(t); p < hi; p++ {
				lowest := b.queue.lowest()
				if b.standings[b.owners[p]].count() > lowest.count()+1 && (skip == nil || skip[p] < 0) {
					b.move(t, int32(p), b.order[lowest.rank()])
					again = true
				}
			}
		}
	}
	return moved
}

// move passes partition p to a member. If another of the topic has gone the opposite way, that one returns instead.
func (b *balancer) move(t, p, to int32) {
	switch opposite := b.moved[passage{t, to, b.origin[p]}]; {
	case opposite.count == 1:
		p = opposite.xor
	case opposite.count > 1:
		b.open = true // Java takes the first of a hash set
	}
	from := b.owners[p]
	b.record(passage{t, b.origin[p], from}, p, -1)
	b.record(passage{t, b.origin[p], to}, p, 1)
	b.owners[p] = to
	b.standings[from] -= onePartition
	b.standings[to] += onePartition
	b.queue.set(b.leaf[from], b.standings[from])
	b.queue.set(b.leaf[to], b.standings[to])
}

func (b *balancer) record(way passage, p, change int32) {
	if way.from == way.to {
		return
	}
	if set := b.moved[way]; set.count+change == 0 {
		delete(b.moved, way)
	} else {
		b.moved[way] = passengers{set.count + change, set.xor ^ p}
	}
}

// spread sums the differences in count over all pairs of the members that share a topic with someone.
// It overflows as Java's int does.
func (b *balancer) spread(standings []standing) (sum int32) {
	shares := sumOverTopics(b.m, func(t int) float64 { return float64(len(b.m.Subscribers(t)) - 1) })
	counts := make([]int32, 0, len(standings))
	for member, s := range standings {
		if shares[member] > 0 {
			counts = append(counts, s.count())
		}
	}
	slices.Sort(counts)
	for i, count := range counts {
		sum += count * int32(2*i+1-len(counts))
	}
	return sum
}
