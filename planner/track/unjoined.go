package track

import (
	"slices"
	"time"

	"planner/planner/live"
)

// unjoinedFor is how long such a commit counts. It is above Flink's usual checkpoint intervals.
const unjoinedFor = 15 * time.Minute

// observeUnjoined compares with the members and commits of the view before, so it runs before those are replaced.
func (m *Memory) observeUnjoined(v *live.View) {
	moved := func(lag live.PartitionLag) bool {
		old := m.Partition(lag.Partition)
		return old != nil && old.Known && lag.Commit != nil && *lag.Commit > old.Commit
	}
	if len(v.Members) > 0 {
		m.Unjoined = time.Time{}
	} else if len(m.Members) == 0 && slices.ContainsFunc(v.Partitions, moved) {
		m.Unjoined = v.At
	}
}

// Reclassify marks a group as one that only commits offsets where the broker calls it empty, but its commits move.
// The broker keeps the kind of an id that had members before Flink or assign() took it over.
func (m *Memory) Reclassify(g *live.Group, now time.Time) {
	if len(g.Members) == 0 && g.Kind.Plannable() && now.Sub(m.Unjoined) < unjoinedFor {
		g.Kind = live.OffsetsOnly
	}
}
