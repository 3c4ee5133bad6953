package optimise

import (
	"fmt"

	"planner/planner"
)

// verify holds owners against the hard rules, as the model states them. An error is a fault in this package.
func verify(m *planner.Model, owners []int32, unforcedMoves int) error {
	inPool := make([]int32, len(m.Members)) // 1 + the last pool that the member was seen in
	for t := range m.Topics {
		lo, hi := m.Layout.Span(t)
		for partition := lo; partition < hi; partition++ {
			c, pool := owners[partition], m.Pool(t, partition)
			if c < 0 || inPool[c] != pool+1 && !contains(m.Pools[pool], c) {
				return fmt.Errorf("%s has no owner that may read it", m.Layout.Partition(partition))
			}
			inPool[c] = pool + 1
			if m.Pins != nil && m.Pins[partition] != nobody && m.Pins[partition] != c {
				return fmt.Errorf("%s is not where it is pinned", m.Layout.Partition(partition))
			}
		}
	}
	for _, topics := range m.Copartition {
		var shared []int32
		for _, t := range topics {
			lo, hi := m.Layout.Span(t)
			for number, c := range owners[lo:hi] {
				if number == len(shared) {
					shared = append(shared, c)
				} else if shared[number] != c {
					return fmt.Errorf("%s is apart from its copartitions", m.Layout.Partition(lo+number))
				}
			}
		}
	}
	if limit := m.Scenario.MaxMoves; limit != nil && unforcedMoves > *limit {
		return fmt.Errorf("%d moves exceed max_moves", unforcedMoves)
	}
	return nil
}
