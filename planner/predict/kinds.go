package predict

import (
	"slices"

	"planner/planner"
)

// topicPools returns each pool that is some topic's subscribers. Routes add pools that no assignor of Kafka's sees.
func topicPools(m *planner.Model) [][]int32 { return m.Pools[:slices.Max(m.TopicPool)+1] }

// kindsOf numbers the members so that two share a number when an assignor cannot tell them apart: they have
// the same topics and, where racks is not nil, the same rack. The numbers are below the number of members.
func kindsOf(m *planner.Model, racks *rackMap) []int32 {
	kinds := make([]int32, len(m.Members))
	if racks == nil && m.EqualSubscriptions() {
		return kinds
	}
	if racks != nil {
		copy(kinds, racks.member)
	}
	// Each pool splits every kind that it touches. into holds the kind that a kind's members last moved to.
	into := make([]int32, slices.Max(kinds)+1)
	for _, pool := range topicPools(m) {
		first := int32(len(into))
		for _, member := range pool {
			kind := kinds[member]
			if into[kind] < first {
				into[kind] = int32(len(into))
				into = append(into, 0)
			}
			kinds[member] = into[kind]
		}
	}
	// Name each kind after its first member.
	clear(into)
	for member, kind := range kinds {
		if into[kind] == 0 {
			into[kind] = int32(member) + 1
		}
		kinds[member] = into[kind] - 1
	}
	return kinds
}

// islandsOf gives one number, that of one of them, to the members that shared topics connect.
func islandsOf(m *planner.Model) []int32 {
	parent := sequence(0, len(m.Members))
	root := func(member int32) int32 {
		for parent[member] != member {
			parent[member] = parent[parent[member]]
			member = parent[member]
		}
		return member
	}
	for _, pool := range topicPools(m) {
		first := root(pool[0])
		for _, member := range pool[1:] {
			parent[root(member)] = first
		}
	}
	for member := range parent {
		parent[member] = root(int32(member))
	}
	return parent
}

// disjointPools reports whether any two members have either the same topics or none in common.
func disjointPools(m *planner.Model) bool {
	entries := 0
	for _, pool := range topicPools(m) {
		entries += len(pool)
	}
	return entries == len(m.Members)
}

// withinIslands drops the ties between members that no chain of shared topics connects.
func (l lineup) withinIslands(m *planner.Model) lineup {
	if len(l.ties) == 0 || m.EqualSubscriptions() {
		return l
	}
	return l.within(islandsOf(m))
}
