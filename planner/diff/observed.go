package diff

import (
	"slices"

	"planner/planner"
	"planner/planner/live"
)

// observed is a live group laid over a model's partitions.
type observed struct {
	// members is in a fixed order, whatever order the broker gave.
	members []live.Member
	// owned has each member's partitions that the model knows, as its indices.
	owned [][]int32
	// reads has, for each member, one byte for each of the model's topics: 1 where it subscribes.
	reads []string
}

func observe(layout *planner.Layout, members []live.Member) *observed {
	o := &observed{members: slices.Clone(members), owned: make([][]int32, len(members)), reads: make([]string, len(members))}
	slices.SortFunc(o.members, func(a, b live.Member) int { return planner.NaturalCompare(a.Name(), b.Name()) })
	for i := range o.members {
		member := &o.members[i]
		for partition := range member.Due().All() {
			if p, ok := layout.Index(partition.Topic, partition.Number); ok {
				o.owned[i] = append(o.owned[i], int32(p))
			}
		}
		if i > 0 && member.Pattern == o.members[i-1].Pattern && slices.Equal(member.Topics, o.members[i-1].Topics) {
			o.reads[i] = o.reads[i-1]
		} else {
			o.reads[i] = subscription(layout, member)
		}
	}
	return o
}

func subscription(layout *planner.Layout, member *live.Member) string {
	reads := make([]byte, len(layout.Topics))
	for _, topic := range member.Subscribed(layout.Topics) {
		t, _ := layout.Find(topic)
		reads[t] = 1
	}
	return string(reads)
}

// plannedReads returns the subscription of each of the model's members, in the form of observed.reads.
func plannedReads(m *planner.Model) []string {
	reads := make([]string, len(m.Members))
	all := string(slices.Repeat([]byte{1}, len(m.Layout.Topics)))
	for c, member := range m.Members {
		switch {
		case len(member.Entry.Topics) == 0:
			reads[c] = all
		case c > 0 && member.Entry == m.Members[c-1].Entry:
			reads[c] = reads[c-1]
		default:
			reads[c] = subscription(m.Layout, &live.Member{Topics: member.Entry.Topics})
		}
	}
	return reads
}

// owners returns the member that holds each of n partitions, and the partitions that several hold.
func (o *observed) owners(n int) (owners, twice []int32) {
	owners = planner.Unowned(n)
	for i, owned := range o.owned {
		for _, p := range owned {
			if owners[p] == planner.NoOwner {
				owners[p] = int32(i)
			} else {
				twice = append(twice, p)
			}
		}
	}
	slices.Sort(twice)
	return owners, slices.Compact(twice)
}
