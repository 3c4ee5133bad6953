package predict

import "planner/planner"

// A level is the counts that members with equal subscriptions end with: floor each, and one more for spare of them.
type level struct {
	floor, spare int32
	// over is the number of members that start with more than floor.
	over int32
}

func newLevel(m *planner.Model, counts []int32) level {
	l := level{floor: int32(m.Layout.Len() / len(m.Members)), spare: int32(m.Layout.Len() % len(m.Members))}
	for _, count := range counts {
		if count > l.floor {
			l.over++
		}
	}
	return l
}

func (l level) ceil() int32 { return l.floor + min(l.spare, 1) }

// fillTo is the most that a member can end with if it starts with floor or less.
func (l level) fillTo() int32 {
	if l.over >= l.spare {
		return l.floor
	}
	return l.floor + 1
}

// keep lowers each count to what the member may keep: floor, or one more while spare partitions last. It returns
// the spare partitions that are left, and whether any count was lowered.
func (l level) keep(order, counts []int32) (spare int32, lowered bool) {
	spare = l.spare
	for _, member := range order {
		most := l.floor
		if counts[member] > most && spare > 0 {
			most, spare = most+1, spare-1
		}
		if counts[member] > most {
			counts[member], lowered = most, true
		}
	}
	return spare, lowered
}
