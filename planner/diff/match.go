package diff

import (
	"maps"
	"slices"

	"planner/planner"
	"planner/planner/live"
)

// matching pairs live members with a model's members.
type matching struct {
	*observed
	model    *planner.Model
	expected []int32  // the planned owner of each partition
	planned  []string // each planned member's subscription
	// consumerOf has each live member's planned member, and memberOf the reverse; -1 where there is none.
	consumerOf, memberOf []int
}

func newMatching(m *planner.Model, expected []int32, o *observed) *matching {
	return &matching{
		o, m, expected, plannedReads(m),
		slices.Repeat([]int{-1}, len(o.members)), slices.Repeat([]int{-1}, len(m.Members)),
	}
}

func (x *matching) pair(member, consumer int) {
	x.consumerOf[member], x.memberOf[consumer] = consumer, member
}

// byName pairs each member with the consumer whose id it alone bears.
func (x *matching) byName() {
	for way := range len(new(live.Member).Names()) {
		bearers := map[string]int{}
		for i := range x.members {
			bearers[x.members[i].Names()[way]]++
		}
		for i := range x.members {
			id := x.members[i].Names()[way]
			if c, ok := x.model.FindMember(id); ok && bearers[id] == 1 && x.consumerOf[i] < 0 && x.memberOf[c] < 0 {
				x.pair(i, c)
			}
		}
	}
}

// byIdentity pairs members by name, and then the nameless by what they own, those with equal subscriptions first.
// It leaves apart a member and a consumer that both have lasting names, and not the same.
func (x *matching) byIdentity() *matching {
	x.byName()
	entries := map[string]int{}
	for _, member := range x.model.Members {
		entries[member.Entry.ID]++
	}
	// The followers' leader gives a free replica to one that names the entry, or a replica beyond the plan.
	x.bySets(
		func(i int) (string, bool) { return entryNamed(x.members[i].Follower, entries) },
		func(c int) (string, bool) { return x.model.Members[c].Entry.ID, true })
	for _, alike := range []bool{true, false} {
		for _, static := range []bool{false, true} {
			key := func(subscription string) string {
				if alike {
					return subscription
				}
				return ""
			}
			x.bySets(
				func(i int) (string, bool) {
					return key(x.reads[i]), x.members[i].Follower == "" && (!static || x.members[i].InstanceID == "")
				},
				func(c int) (string, bool) {
					return key(x.planned[c]), x.model.Strategy != planner.Flink && (static || !x.model.Members[c].Static)
				})
		}
	}
	return x
}

// byOwnership pairs whoever is left by what they own, whatever their names.
func (x *matching) byOwnership() *matching {
	anyone := func(int) (string, bool) { return "", true }
	x.bySets(anyone, anyone)
	return x
}

// bySets pairs the unpaired whose keys are equal: first for the most partitions in common, then in order.
func (x *matching) bySets(memberKey, consumerKey func(int) (key string, eligible bool)) {
	// Keys can be long, so each is compared once, here, and known by a number afterwards.
	numbers, numberOf := map[string]int{}, make([]int, len(x.memberOf))
	for c := range x.memberOf {
		if key, ok := consumerKey(c); ok && x.memberOf[c] < 0 {
			if numbers[key] == 0 {
				numbers[key] = len(numbers) + 1
			}
			numberOf[c] = numbers[key]
		}
	}
	rows, wants := make([][]shared, len(x.members)), make([]int, len(x.members))
	for i := range x.members {
		if key, ok := memberKey(i); ok && x.consumerOf[i] < 0 && numbers[key] > 0 {
			wants[i] = numbers[key]
			rows[i] = x.overlaps(i, func(c int32) bool { return numberOf[c] == wants[i] })
		}
	}
	for i, c := range bestOverlap(rows, len(x.memberOf)) {
		if c >= 0 {
			x.pair(i, c)
		}
	}
	free := map[int][]int{}
	for c, number := range numberOf {
		if number > 0 && x.memberOf[c] < 0 {
			free[number] = append(free[number], c)
		}
	}
	for i, number := range wants {
		if x.consumerOf[i] < 0 && len(free[number]) > 0 {
			x.pair(i, free[number][0])
			free[number] = free[number][1:]
		}
	}
}

func (x *matching) overlaps(member int, eligible func(consumer int32) bool) []shared {
	counts := map[int]int{}
	for _, p := range x.owned[member] {
		if c := x.expected[p]; c >= 0 && eligible(c) {
			counts[int(c)]++
		}
	}
	var row []shared
	for _, c := range slices.Sorted(maps.Keys(counts)) {
		row = append(row, shared{c, counts[c]})
	}
	return row
}

// name returns a live member's consumer id, or its own name where it has none.
func (x *matching) name(member int) string {
	if c := x.consumerOf[member]; c >= 0 {
		return x.model.Members[c].ID
	}
	name := x.members[member].Name()
	if _, taken := x.model.FindMember(name); taken {
		return name + " (live)"
	}
	return name
}

// assignment returns the live owners under the consumers' ids. A partition with two owners has none.
func (x *matching) assignment() *planner.Assignment {
	ids := make([]string, len(x.members))
	for i := range ids {
		ids[i] = x.name(i)
	}
	a := &planner.Assignment{Consumers: slices.SortedFunc(slices.Values(ids), planner.NaturalCompare), Layout: x.model.Layout}
	rank := make([]int, len(ids))
	for i, id := range ids {
		rank[i], _ = slices.BinarySearchFunc(a.Consumers, id, planner.NaturalCompare)
	}
	owners, twice := x.owners(a.Layout.Len())
	for p, member := range owners {
		if member >= 0 {
			owners[p] = int32(rank[member])
		}
	}
	for _, p := range twice {
		owners[p] = planner.NoOwner
	}
	a.Owners = owners
	return a
}

// Owners returns who owns each of the model's partitions in a live group, under the model's consumer ids.
// Members are matched as [Live] would match them with the planned result, and the rest by best overlap.
// A member left over keeps its instance id or member id.
func Owners(m *planner.Model, planned *planner.Result, group *live.Group) *planner.Assignment {
	x := newMatching(m, m.Project(planned.Assignment()), observe(m.Layout, group.Members))
	// Where random member ids deal out fixed sets, a consumer's name says nothing about which set is its.
	if planned.Certainty != planner.Sets || m.Strategy.HasHistory() {
		x.byIdentity()
	}
	if m.Strategy != planner.Flink {
		x.byOwnership()
	}
	return x.assignment()
}
