package follow

import (
	"cmp"
	"slices"
)

// maxPasses bounds the time of a rebalance. Equal subscriptions need one pass.
const maxPasses = 8

// unit is partitions that get one owner: a single one, or the same number of co-partitioned topics.
type unit struct {
	partitions []*partition
	load       int64
	readers    []*member
	owner      *member
}

// bundle returns the units of the partitions that have a subscriber, heaviest first.
func bundle(partitions []*partition, members []*member) []*unit {
	type slice struct{ topic, route string }
	type row struct {
		copartition int
		number      int32
	}
	var units []*unit
	readers, rows := map[slice][]*member{}, map[row]*unit{}
	for _, part := range partitions {
		at := slice{part.topic, part.route}
		if _, ok := readers[at]; !ok {
			readers[at] = readersOf(part, members)
		}
		if len(readers[at]) == 0 {
			continue
		}
		u := rows[row{part.copartition, part.number}]
		if part.copartition == 0 || u == nil || !u.narrow(readers[at]) {
			u = &unit{readers: readers[at]}
			units, rows[row{part.copartition, part.number}] = append(units, u), u
		}
		u.partitions, u.load = append(u.partitions, part), u.load+part.load
	}
	slices.SortStableFunc(units, func(a, b *unit) int { return cmp.Compare(b.load, a.load) })
	return units
}

// narrow keeps the readers that are also among these, unless that leaves none.
func (u *unit) narrow(readers []*member) bool {
	if slices.Equal(u.readers, readers) {
		return true
	}
	both := filter(u.readers, func(m *member) bool { return slices.Contains(readers, m) })
	if len(both) > 0 {
		u.readers = both
	}
	return len(both) > 0
}

// readersOf returns the subscribers that name the partition's route; failing those, the ones that name no
// route; failing those, all of them.
func readersOf(part *partition, members []*member) []*member {
	subscribers := filter(members, func(m *member) bool { return m.subscribes(part.topic) })
	if named := filter(subscribers, func(m *member) bool { return slices.Contains(m.routes, part.route) }); len(named) > 0 {
		return named
	}
	if general := filter(subscribers, func(m *member) bool { return len(m.routes) == 0 }); len(general) > 0 {
		return general
	}
	return subscribers
}

func filter(members []*member, keep func(*member) bool) []*member {
	return slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return !keep(m) })
}

// spread gives every unit an owner. A unit stays with a reader that holds it, and the others go to the
// reader with the most room. If it may, it then moves units from the busiest members while that helps.
func spread(units []*unit, members []*member, mayMove bool) {
	for _, u := range units {
		for _, part := range u.partitions {
			if u.owner == nil && slices.Contains(u.readers, part.holder) {
				u.give(part.holder)
			}
		}
	}
	for _, u := range units {
		if u.owner == nil {
			u.give(u.roomiest())
		}
	}
	// Highest numbers first, so that what a member gives up comes from all its topics.
	slices.SortStableFunc(units, func(a, b *unit) int {
		return cmp.Or(cmp.Compare(b.load, a.load), cmp.Compare(b.partitions[0].number, a.partitions[0].number))
	})
	for pass := 0; mayMove && pass < maxPasses; pass++ {
		mayMove = relieve(units, members)
	}
}

// relieve offers each unit once, always from the busiest member, and reports whether any moved.
func relieve(units []*unit, members []*member) (moved bool) {
	offers := make([][]*unit, len(members))
	for _, u := range units {
		i := slices.Index(members, u.owner)
		offers[i] = append(offers[i], u)
	}
	for range units {
		busiest := -1
		for i, m := range members {
			if len(offers[i]) > 0 && (busiest < 0 || m.busyWith(0) > members[busiest].busyWith(0)) {
				busiest = i
			}
		}
		u := offers[busiest][0]
		offers[busiest] = offers[busiest][1:]
		if taker := u.roomiest(); taker.busyWith(u.load) < u.owner.busyWith(0) {
			u.give(taker)
			moved = true
		}
	}
	return moved
}

// roomiest returns the first reader that would be least busy with the unit added.
func (u *unit) roomiest() *member {
	return slices.MinFunc(u.readers, func(a, b *member) int { return cmp.Compare(a.busyWith(u.load), b.busyWith(u.load)) })
}

func (m *member) busyWith(more int64) float64 { return float64(m.load+more) / m.weight }

func (u *unit) give(m *member) {
	if u.owner != nil {
		u.owner.load -= u.load
	}
	u.owner = m
	m.load += u.load
	for _, part := range u.partitions {
		part.owner = m
	}
}
