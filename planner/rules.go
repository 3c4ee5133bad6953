package planner

import (
	"fmt"
	"maps"
	"slices"
)

func (m *Model) compilePins(bad *Invalid) {
	for i := range m.Members {
		entry := m.Members[i].Entry
		if len(entry.Pins) == 0 {
			continue
		}
		if m.Pins == nil {
			m.Pins = Unowned(m.Layout.Len())
		}
		for _, topic := range slices.Sorted(maps.Keys(entry.Pins)) {
			for _, number := range entry.Pins[topic] {
				if err := m.pin(int32(i), topic, number); err != nil && len(*bad) < MaxFieldErrors {
					bad.Add(m.Scenario.entryPath(entry, "pins."+topic), "%v", err)
				}
			}
		}
	}
}

func (m *Model) pin(member int32, topic string, number int) error {
	id := m.Members[member].ID
	t, ok := m.Layout.Find(topic)
	if ok {
		_, ok = slices.BinarySearch(m.Subscribers(t), member)
	}
	if !ok {
		return fmt.Errorf("%q does not subscribe to %q: subscribe it, or drop the pin", id, topic)
	}
	p, ok := m.Layout.Index(topic, number)
	if !ok {
		return fmt.Errorf("%s has partitions 0 to %d, and no partition %d", topic, m.Topics[t].Partitions-1, number)
	}
	if _, ok := slices.BinarySearch(m.Pools[m.Pool(t, p)], member); !ok {
		return fmt.Errorf("routes keep %s from %q: give it that route, or drop the pin", m.Layout.Partition(p), id)
	}
	if other := m.Pins[p]; other != NoOwner && other != member {
		return fmt.Errorf("%s is pinned to both %q and %q: drop one pin", m.Layout.Partition(p), m.Members[other].ID, id)
	}
	m.Pins[p] = member
	return nil
}

// compileCopartition joins the lists that share a topic.
func (m *Model) compileCopartition(bad *Invalid) {
	if len(m.Scenario.Copartition) == 0 {
		return
	}
	parent := make([]int, len(m.Topics))
	for t := range parent {
		parent[t] = t
	}
	root := func(t int) int {
		for parent[t] != t {
			parent[t] = parent[parent[t]]
			t = parent[t]
		}
		return t
	}
	for i, names := range m.Scenario.Copartition {
		first := -1
		for j, name := range names {
			t, ok := m.Layout.Find(name)
			switch {
			case !ok:
				bad.Add(fmt.Sprintf("copartition[%d][%d]", i, j), "%q is not a topic that the group reads", name)
			case first < 0:
				first = t
			default:
				a, b := root(first), root(t)
				parent[max(a, b)] = min(a, b)
			}
		}
	}
	lists := make([][]int, len(m.Topics))
	for t := range m.Topics {
		lists[root(t)] = append(lists[root(t)], t)
	}
	m.Copartition = slices.DeleteFunc(lists, func(list []int) bool { return len(list) < 2 })
}
