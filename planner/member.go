package planner

import (
	"fmt"
	"slices"
	"strconv"
)

// Member is one running consumer: a consumer entry, one of its replicas, or a Flink subtask.
type Member struct {
	ID string
	// Entry is the consumer that it comes from. A Flink subtask has an empty one.
	Entry  *Consumer
	Weight float64
	// Static says that ID is a group.instance.id.
	Static bool
}

// ReplicaID names copy i of a consumer entry.
func ReplicaID(entry string, i int) string { return entry + "-" + strconv.Itoa(i) }

func (g *Group) weighsByCapacity() bool {
	capacities := false
	for i := range g.Consumers {
		if g.Consumers[i].Weight != nil {
			return false
		}
		capacities = capacities || g.Consumers[i].Capacity != nil
	}
	return capacities
}

// members expands a valid group's consumers, in natural order.
func (g *Group) members(bad *Invalid) []Member {
	if g.Parallelism != nil {
		members, entry := make([]Member, *g.Parallelism), &Consumer{}
		for i := range members {
			members[i] = Member{ID: strconv.Itoa(i), Entry: entry, Weight: 1}
		}
		return members
	}
	members, byCapacity := make([]Member, 0, len(g.Consumers)), g.weighsByCapacity()
	for i := range g.Consumers {
		c := &g.Consumers[i]
		member := Member{ID: c.ID, Entry: c, Weight: valueOr(c.Weight, 1), Static: valueOr(c.Static, g.Static)}
		if byCapacity {
			member.Weight = *c.Capacity
		}
		for replica := range valueOr(c.Replicas, 1) {
			if c.Replicas != nil {
				member.ID = ReplicaID(c.ID, replica)
			}
			members = append(members, member)
		}
	}
	// Ids mostly come in order, and then one pass shows that they are distinct too.
	ascending := true
	for i := 1; i < len(members) && ascending; i++ {
		ascending = NaturalCompare(members[i-1].ID, members[i].ID) < 0
	}
	if ascending {
		return members
	}
	slices.SortFunc(members, func(a, b Member) int { return NaturalCompare(a.ID, b.ID) })
	for i := 1; i < len(members) && len(*bad) < MaxFieldErrors; i++ {
		if members[i].ID == members[i-1].ID {
			at := max(g.entryPath(members[i].Entry, "id"), g.entryPath(members[i-1].Entry, "id"))
			bad.Add(at, "two consumers are named %q", members[i].ID)
		}
	}
	return members
}

// entryPath returns the path of a field of one of the group's consumers.
func (g *Group) entryPath(entry *Consumer, field string) string {
	i := 0
	for &g.Consumers[i] != entry {
		i++
	}
	return fmt.Sprintf("consumers[%d].%s", i, field)
}
