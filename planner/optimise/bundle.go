package optimise

import (
	"fmt"
	"slices"

	"planner/planner"
)

// bundler turns partitions into items, and narrows each item's pool to the members that every rule allows.
type bundler struct {
	*problem
	model  *planner.Model
	pinned map[int32]int32    // the pool that holds just this member
	common map[[2]int32]int32 // the pool of the members that are in both of two pools
	items  int                // made so far
	bad    planner.Invalid
}

// bundle fills the items and the pools. The error names the rules that leave an item with no possible owner.
func (p *problem) bundle(m *planner.Model) error {
	n := m.Layout.Len()
	p.itemOf, p.pools = make([]int32, n), slices.Clone(m.Pools)
	p.pool, p.topic, p.parts = make([]int32, n), make([]int32, n), make([]int32, n)
	b := bundler{problem: p, model: m, pinned: map[int32]int32{}, common: map[[2]int32]int32{}}

	tied := make([][]int, len(m.Topics))
	for _, topics := range m.Copartition {
		for _, t := range topics {
			tied[t] = topics
		}
	}
	for t := range m.Topics {
		if tied[t] == nil {
			b.addTopic(t)
		} else if tied[t][0] == t {
			b.addTiedTopics(tied[t])
		}
	}
	p.pool, p.topic, p.parts = p.pool[:b.items], p.topic[:b.items], p.parts[:b.items]
	return b.bad.Err()
}

func (b *bundler) addTopic(t int) {
	lo, hi := b.model.Layout.Span(t)
	for partition := lo; partition < hi; partition++ {
		b.addItem(t, partition)
	}
}

func (b *bundler) addItem(t, partition int) {
	i := b.items
	b.itemOf[partition], b.pool[i], b.topic[i], b.parts[i] = int32(i), b.poolOf(t, partition), int32(t), 1
	b.items++
}

// addTiedTopics makes one item of each partition number. It reports only the first clash, as the others tend to repeat it.
func (b *bundler) addTiedTopics(topics []int) {
	first := b.items
	for _, t := range topics {
		lo, hi := b.model.Layout.Span(t)
		for number := range hi - lo {
			i := first + number
			if i == b.items {
				b.addItem(t, lo+number)
				continue
			}
			b.itemOf[lo+number] = int32(i)
			b.parts[i]++
			if b.pool[i] = b.intersect(b.pool[i], b.poolOf(t, lo+number)); len(b.pools[b.pool[i]]) == 0 {
				b.bad.Add("copartition", "%s", explainClash(b.model, topics, number))
				return
			}
		}
	}
}

func (b *bundler) poolOf(t, partition int) int32 {
	if b.model.Pins == nil || b.model.Pins[partition] == nobody {
		return b.model.Pool(t, partition)
	}
	c := b.model.Pins[partition]
	if _, known := b.pinned[c]; !known {
		b.pinned[c], b.pools = int32(len(b.pools)), append(b.pools, []int32{c})
	}
	return b.pinned[c]
}

func (b *bundler) intersect(x, y int32) int32 {
	if x == y {
		return x
	}
	if len(b.pools[x]) > len(b.pools[y]) {
		x, y = y, x
	}
	both, known := b.common[[2]int32{x, y}]
	if !known {
		both = x
		members := slices.DeleteFunc(slices.Clone(b.pools[x]), func(c int32) bool { return !contains(b.pools[y], c) })
		if len(members) < len(b.pools[x]) {
			both, b.pools = int32(len(b.pools)), append(b.pools, members)
		}
		b.common[[2]int32{x, y}] = both
	}
	return both
}

// explainClash says why no member can own this partition number of all the tied topics, and what would mend that.
func explainClash(m *planner.Model, topics []int, number int) string {
	var partitions []int
	pinned := -1
	for _, t := range topics {
		if lo, hi := m.Layout.Span(t); lo+number < hi {
			partitions = append(partitions, lo+number)
			if pinned < 0 && m.Pins != nil && m.Pins[lo+number] != nobody {
				pinned = lo + number
			}
		}
	}
	if pinned >= 0 {
		return explainPinClash(m, pinned, partitions)
	}
	names, readers := "", slices.Clone(m.Subscribers(topicOf(m, partitions[0])))
	for k, partition := range partitions {
		if k > 0 {
			names += " and "
		}
		names += m.Layout.Partition(partition).String()
		readers = slices.DeleteFunc(readers, func(c int32) bool { return !contains(m.Subscribers(topicOf(m, partition)), c) })
	}
	if len(readers) > 0 {
		return names + " must share an owner, but routes let no consumer read them all: " +
			"give one consumer their routes, or drop the topics from copartition"
	}
	return names + " must share an owner, but no consumer subscribes to all their topics: " +
		"subscribe one consumer to them all, or drop the topics from copartition"
}

func explainPinClash(m *planner.Model, pinned int, partitions []int) string {
	c := m.Pins[pinned]
	for _, other := range partitions {
		t, why := topicOf(m, other), ""
		switch pin := m.Pins[other]; {
		case pin != nobody && pin != c:
			why = fmt.Sprintf("the second to %q: pin both to one consumer", m.Members[pin].ID)
		case !contains(m.Subscribers(t), c):
			why = fmt.Sprintf("it does not subscribe to %q: subscribe it", m.Layout.Topics[t])
		case !contains(m.Pools[m.Pool(t, other)], c):
			why = "routes keep the second from it: give it that route"
		default:
			continue
		}
		return fmt.Sprintf("%s and %s must share an owner, but pins fix the first to %q and %s, drop the pin, "+
			"or drop the topics from copartition", m.Layout.Partition(pinned), m.Layout.Partition(other), m.Members[c].ID, why)
	}
	return ""
}

func topicOf(m *planner.Model, partition int) int {
	t, _ := m.Layout.Locate(partition)
	return t
}
