package follow

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"planner/planner/export"
)

var replicaSuffix = regexp.MustCompile(`-[0-9]+$`)

// seat returns the member, if any, that takes the place of each planned consumer, and gives every member
// its weight and routes. A member that bears a consumer's id comes first. One that names only an entry, or
// a replica beyond the planned ones, keeps its seat, or takes the free replica of which it holds the most
// partitions. A member that the plan does not know has the lowest weight in it.
func seat(p *export.FollowerPlan, partitions []*partition, members []*member) []*member {
	consumers := p.Consumers
	byID, byEntry, lightest := map[string][]int{}, map[string][]int{}, 1.0
	for s, consumer := range consumers {
		byID[consumer.ID] = []int{s}
		if consumer.Entry != "" {
			byEntry[consumer.Entry] = append(byEntry[consumer.Entry], s)
		}
		if s == 0 || consumer.Weight < lightest {
			lightest = consumer.Weight
		}
	}
	named, replicas := make([][]int, len(members)), make([][]int, len(members))
	for i, m := range members {
		named[i], replicas[i] = byID[m.name], byEntry[m.name]
		if named[i] != nil {
			replicas[i] = nil
		} else if replicas[i] == nil {
			replicas[i] = byEntry[replicaSuffix.ReplaceAllString(m.name, "")]
		}
		m.weight, m.routes = lightest, nil
		for _, seats := range [][]int{named[i], replicas[i]} {
			if seats != nil {
				m.weight, m.routes = consumers[seats[0]].Weight, consumers[seats[0]].Routes
			}
		}
	}
	seated, fits := make([]*member, len(consumers)), bestFits(p.Version, partitions, members)
	fill(seated, members, named, fits)
	fill(seated, members, replicas, fits)
	return seated
}

// fit pairs a member with a planned consumer, both by index.
type fit struct{ member, seat int }

// bestFits returns the pairs where the member holds partitions of the consumer, those with the most first. Its last seat comes
// before all, since it may hold more partitions of a consumer that is missing than of its own.
func bestFits(version int, partitions []*partition, members []*member) []fit {
	index, held := map[*member]int{}, map[fit]int{}
	for i, m := range members {
		index[m] = i
	}
	for _, part := range partitions {
		if part.holder != nil && part.seat >= 0 {
			held[fit{index[part.holder], part.seat}]++
		}
	}
	for f := range held {
		if m := members[f.member]; m.version == version && m.lastSeat == f.seat+1 {
			held[f] += len(partitions)
		}
	}
	return slices.SortedFunc(maps.Keys(held), func(a, b fit) int {
		return cmp.Or(held[b]-held[a], a.member-b.member, a.seat-b.seat)
	})
}

// fill gives members one each of the seats that they may take: by fit, and then in order.
func fill(seated, members []*member, allowed [][]int, fits []fit) {
	take := func(i, s int) {
		if _, ok := slices.BinarySearch(allowed[i], s); ok && seated[s] == nil {
			seated[s], allowed[i], members[i].seat = members[i], nil, s+1
		}
	}
	for _, f := range fits {
		take(f.member, f.seat)
	}
	for i, seats := range allowed {
		if free := slices.IndexFunc(seats, func(s int) bool { return seated[s] == nil }); free >= 0 {
			take(i, seats[free])
		}
	}
}
