package predict

import (
	"slices"

	"planner/planner"
)

// rackRanges is the rack-aware mode of Java's RangeAssignor. Members first take partitions near them, up to
// their usual share of each topic; a pass that ignores racks hands out the rest.
type rackRanges struct {
	m     *planner.Model
	racks *rackMap
	// buckets holds the topics with the same subscribers and size, which stay co-partitioned.
	buckets [][]int
	// matter says for each topic whether it would turn the mode on by itself.
	matter []bool
}

// newRackRanges returns nil where range ignores racks.
func newRackRanges(m *planner.Model) *rackRanges {
	if m.Strategy != planner.Range || m.Client != planner.Java && m.Client != planner.Librdkafka {
		return nil
	}
	racks := newRackMap(m)
	if racks == nil {
		return nil
	}
	r := &rackRanges{m: m, racks: racks, matter: make([]bool, len(m.Topics))}
	bucketOf, subscribers := map[[2]int]int{}, make([]map[int32][]int32, len(m.Pools))
	for pool, members := range topicPools(m) {
		subscribers[pool] = racks.byRack(members)
	}
	for t, topic := range m.Topics {
		lo, hi := m.Layout.Span(t)
		r.matter[t] = racks.matter(subscribers[m.TopicPool[t]], lo, hi)
		key := [2]int{int(m.TopicPool[t]), topic.Partitions}
		if _, known := bucketOf[key]; !known {
			bucketOf[key], r.buckets = len(r.buckets), append(r.buckets, nil)
		}
		r.buckets[bucketOf[key]] = append(r.buckets[bucketOf[key]], t)
	}
	if !slices.Contains(r.matter, true) {
		return nil
	}
	return r
}

func (r *rackRanges) assign(order []int32) trial {
	owners, pools := make([]int32, r.m.Layout.Len()), poolsInOrder(r.m, order)
	rank, taken := ranks(order), make([]int, len(order))
	for _, bucket := range r.buckets {
		members, size := pools[r.m.TopicPool[bucket[0]]], r.m.Topics[bucket[0]].Partitions
		q := &quotas{planner.Unowned(size), taken, size / len(members), size % len(members)}
		if len(bucket) > 1 {
			r.takeNearInAll(q, bucket, members, rank)
		} else if r.matter[bucket[0]] {
			r.takeNear(q, bucket[0], members)
		}
		rest := sequence(0, size)
		for _, member := range members {
			rest = q.fill(member, rest)
			taken[member] = 0
		}
		for _, t := range bucket {
			copy(owners[r.m.Layout.Starts[t]:], q.owners)
		}
	}
	return trial{owners: owners, rounds: 1}
}

// takeNear lets each member in turn take the lowest partitions near it.
func (r *rackRanges) takeNear(q *quotas, t int, members []int32) {
	near := map[int32][]int32{noRack: sequence(0, len(q.owners))}
	for n := range q.owners {
		for _, rack := range r.racks.of(int(r.m.Layout.Starts[t]) + n) {
			near[rack] = append(near[rack], int32(n))
		}
	}
	for _, member := range members {
		rack := r.racks.member[member]
		near[rack] = q.fill(member, near[rack])
	}
}

// takeNearInAll gives each partition number to the first member with room that is near it in every topic.
func (r *rackRanges) takeNearInAll(q *quotas, bucket []int, members, rank []int32) {
	waiting, starts := r.racks.byRack(members), r.m.Layout.Starts
	var racks []int32
	for n := range q.owners {
		first := planner.NoOwner
		racks = append(append(racks[:0], noRack), r.racks.of(int(starts[bucket[0]])+n)...)
		for _, rack := range racks {
			for len(waiting[rack]) > 0 && !q.hasRoom(waiting[rack][0]) {
				waiting[rack] = waiting[rack][1:]
			}
			far := func(t int) bool { return !r.racks.near(rack, int(starts[t])+n) }
			if queue := waiting[rack]; len(queue) > 0 && (first < 0 || rank[queue[0]] < rank[first]) && !slices.ContainsFunc(bucket, far) {
				first = queue[0]
			}
		}
		if first >= 0 {
			q.give(first, int32(n))
		}
	}
}

// quotas shares out one topic. The spare partitions go to the members that first ask for more than a share.
type quotas struct {
	owners       []int32
	taken        []int
	share, spare int
}

func (q *quotas) hasRoom(member int32) bool { return q.taken[member] < q.share+min(q.spare, 1) }

func (q *quotas) give(member, n int32) {
	q.owners[n] = member
	if q.taken[member]++; q.taken[member] > q.share {
		q.spare--
	}
}

// fill gives a member the first free partitions of a list while it has room, and returns the rest of the list.
func (q *quotas) fill(member int32, list []int32) []int32 {
	for ; len(list) > 0 && q.hasRoom(member); list = list[1:] {
		if q.owners[list[0]] == planner.NoOwner {
			q.give(member, list[0])
		}
	}
	return list
}
