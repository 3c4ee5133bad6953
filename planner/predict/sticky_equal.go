package predict

import (
	"slices"

	"planner/planner"
)

// assignEqual is one round of Java's sticky for equal subscriptions. Members keep what they claim, up to the
// level; the free partitions are dealt in turn to the members below floor; what is left goes one each to the
// members at floor. From {0,3,6,9} {1,4,7,10} {2,5,8,11}, a fourth member takes {9,10,11}.
func (s *sticky) assignEqual(order, claims []int32) trial {
	m := s.m
	if claims == nil && s.racks == nil {
		owners := make([]int32, m.Layout.Len())
		deal(owners, order, 0)
		return trial{owners: owners}
	}
	d := dealer{owners: slices.Clone(claims)}
	if claims == nil {
		d.owners = planner.Unowned(m.Layout.Len())
	}
	if s.racks != nil {
		s.racks.releaseFar(d.owners)
	}
	d.counts = m.CountsOf(d.owners)
	level := newLevel(m, d.counts)
	spare, lowered := level.keep(order, d.counts)
	if lowered {
		keepLowestNumbers(m.Layout, d.owners, slices.Clone(d.counts))
	}
	d.floor, d.spare = level.floor, spare
	for _, member := range order {
		if d.counts[member] < d.floor {
			d.below = append(d.below, member)
		} else if d.counts[member] == d.floor && spare > 0 {
			d.atFloor = append(d.atFloor, member)
		}
	}
	free := freePartitions(d.owners)
	// Where more members could keep a spare partition than there are, the order of a hash map chooses among them.
	t := trial{owners: d.owners, open: level.spare > 0 && level.over > level.spare, orderless: len(free) == 0}
	if s.racks != nil {
		free = d.dealNear(free, s.racks, ranks(order))
	}
	d.deal(free)
	return t
}

// keepLowestNumbers frees all but each member's first partitions in order of number, then topic. It uses up quota.
func keepLowestNumbers(l *planner.Layout, owners, quota []int32) {
	type span struct{ next, end int32 }
	topics := make([]span, len(l.Topics))
	for t := range topics {
		topics[t] = span{l.Starts[t], l.Starts[t+1]}
	}
	for len(topics) > 0 {
		longer := topics[:0]
		for _, topic := range topics {
			if owner := owners[topic.next]; owner >= 0 {
				if quota[owner]--; quota[owner] < 0 {
					owners[topic.next] = planner.NoOwner
				}
			}
			if topic.next++; topic.next < topic.end {
				longer = append(longer, topic)
			}
		}
		topics = longer
	}
}

func freePartitions(owners []int32) (free []int32) {
	for p, owner := range owners {
		if owner < 0 {
			free = append(free, int32(p))
		}
	}
	return free
}

// A dealer hands free partitions to the members that have room.
type dealer struct {
	owners, counts []int32
	floor, spare   int32
	// below is in member order, and atFloor in the order in which members got there.
	below, atFloor []int32
}

func (d *dealer) give(p, member int32) (reachedFloor bool) {
	d.owners[p] = member
	d.counts[member]++
	return d.counts[member] == d.floor
}

func (d *dealer) deal(free []int32) {
	for len(d.below) > 0 {
		still := d.below[:0]
		for i, member := range d.below {
			if d.give(free[i], member) {
				d.atFloor = append(d.atFloor, member)
			} else {
				still = append(still, member)
			}
		}
		free, d.below = free[len(d.below):], still
	}
	for i, p := range free {
		d.give(p, d.atFloor[i])
	}
}

// dealNear deals as deal does, but only to members in a rack of the partition, and first the partitions that have
// the fewest such members. It returns the partitions that are left.
func (d *dealer) dealNear(free []int32, racks *rackMap, rank []int32) (left []int32) {
	racks.sortByMembersNear(free)
	below, atFloor := racks.byRack(d.below), racks.byRack(d.atFloor)
	arrival := make([]int32, len(rank))
	for i, member := range d.atFloor {
		arrival[member] = int32(i)
	}
	cursor, size := int32(0), int32(len(rank))
	for _, p := range free {
		rack, i := firstNear(racks.of(int(p)), below, func(members []int32) (int, int32) {
			i := nextInTurn(members, rank, cursor)
			return i, (rank[members[i]] - cursor + size) % size
		})
		if rack != noRack {
			member := below[rack][i]
			if cursor = rank[member] + 1; d.give(p, member) {
				below[rack], atFloor[rack] = slices.Delete(below[rack], i, i+1), append(atFloor[rack], member)
				arrival[member], d.atFloor = int32(len(d.atFloor)), append(d.atFloor, member)
			}
			continue
		}
		rack, _ = firstNear(racks.of(int(p)), atFloor, func(members []int32) (int, int32) { return 0, arrival[members[0]] })
		if rack == noRack || d.spare == 0 {
			left = append(left, p)
			continue
		}
		d.give(p, atFloor[rack][0])
		atFloor[rack], d.spare = atFloor[rack][1:], d.spare-1
	}
	d.below = slices.DeleteFunc(d.below, func(member int32) bool { return d.counts[member] >= d.floor })
	d.atFloor = slices.DeleteFunc(d.atFloor, func(member int32) bool { return d.counts[member] > d.floor })
	return left
}

// firstNear asks each of the racks for its next member and how long that one has to wait, and returns the rack and
// index of the one that waits least. It returns noRack if the racks have no members.
func firstNear(racks []int32, members map[int32][]int32, next func([]int32) (index int, wait int32)) (rack int32, index int) {
	var least int32
	for _, r := range racks {
		if len(members[r]) == 0 {
			continue
		}
		if i, wait := next(members[r]); rack == noRack || wait < least {
			rack, index, least = r, i, wait
		}
	}
	return rack, index
}
