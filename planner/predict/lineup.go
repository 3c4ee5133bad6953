package predict

import (
	"slices"
	"strings"

	"planner/planner"
)

// A lineup is one order in which an assignor may meet the members, and what is left to chance in it.
type lineup struct {
	order []int32
	// ties holds disjoint lists of two or more positions in order, whose members may come in any order.
	ties [][]int32
}

// sortedLineup returns the order in which the client's range or roundrobin assignor sorts the members.
func sortedLineup(m *planner.Model) lineup {
	if m.Strategy == planner.ServerRange {
		return staticFirst(m)
	}
	switch m.Client {
	case planner.KafkaGo:
		return anyOrder(m)
	case planner.Sarama:
		return byMemberID(m)
	case planner.Librdkafka:
		// It compares instance ids only where both members have one.
		if !allStatic(m) {
			return anyOrder(m)
		}
	}
	return staticFirst(m)
}

func allStatic(m *planner.Model) bool {
	return !slices.ContainsFunc(m.Members, func(member planner.Member) bool { return !member.Static })
}

// staticFirst puts static members first, by instance id. Random member ids order the others.
func staticFirst(m *planner.Model) lineup {
	order := make([]int32, 0, len(m.Members))
	for i := range m.Members {
		if m.Members[i].Static {
			order = append(order, int32(i))
		}
	}
	slices.SortFunc(order, func(a, b int32) int { return strings.Compare(m.Members[a].ID, m.Members[b].ID) })
	static := len(order)
	for i := range m.Members {
		if !m.Members[i].Static {
			order = append(order, int32(i))
		}
	}
	return lineup{order, appendTie(nil, static, len(order))}
}

func anyOrder(m *planner.Model) lineup {
	return lineup{sequence(0, len(m.Members)), appendTie(nil, 0, len(m.Members))}
}

// byMemberID sorts by the id that the broker mints, which for a static member is its instance id, a dash and
// a UUID. So "app" and "app-1" may come in either order, and a dynamic member may come anywhere.
func byMemberID(m *planner.Model) lineup {
	if !allStatic(m) {
		return anyOrder(m)
	}
	const lowestUUID, highestUUID = "-00000000", "-ffffffff~"
	lowest := make([]string, len(m.Members))
	for i := range lowest {
		lowest[i] = m.Members[i].ID + lowestUUID
	}
	l := lineup{order: sequence(0, len(m.Members))}
	slices.SortFunc(l.order, func(a, b int32) int { return strings.Compare(lowest[a], lowest[b]) })
	start, reach := 0, ""
	for at, member := range l.order {
		if lowest[member] > reach {
			l.ties, start = appendTie(l.ties, start, at), at
		}
		reach = max(reach, m.Members[member].ID+highestUUID)
	}
	l.ties = appendTie(l.ties, start, len(l.order))
	return l
}

func appendTie(ties [][]int32, lo, hi int) [][]int32 {
	if hi-lo < 2 {
		return ties
	}
	return append(ties, sequence(lo, hi))
}

// sequence returns the numbers from lo up to but excluding hi.
func sequence(lo, hi int) []int32 {
	numbers := make([]int32, hi-lo)
	for i := range numbers {
		numbers[i] = int32(lo + i)
	}
	return numbers
}

// within keeps only the ties between members of one set, for an assignor that never compares the others.
// Sets are numbered below the number of members; a member in a negative one is compared with nobody.
func (l lineup) within(set []int32) lineup {
	var ties [][]int32
	slot := make([]int32, len(l.order)) // 1 + the index of each set's latest tie
	for _, tie := range l.ties {
		first := int32(len(ties))
		for _, at := range tie {
			s := set[l.order[at]]
			if s < 0 {
				continue
			}
			if slot[s] <= first {
				ties = append(ties, nil)
				slot[s] = int32(len(ties))
			}
			ties[slot[s]-1] = append(ties[slot[s]-1], at)
		}
	}
	return lineup{l.order, slices.DeleteFunc(ties, func(tie []int32) bool { return len(tie) < 2 })}
}

// ranks inverts an order.
func ranks(order []int32) []int32 {
	rank := make([]int32, len(order))
	for at, member := range order {
		rank[member] = int32(at)
	}
	return rank
}

// poolsInOrder returns the model's pools, each in the given order.
func poolsInOrder(m *planner.Model, order []int32) [][]int32 {
	if slices.IsSorted(order) {
		return m.Pools
	}
	rank, pools := ranks(order), make([][]int32, len(m.Pools))
	for i, pool := range m.Pools {
		pools[i] = slices.Clone(pool)
		slices.SortFunc(pools[i], func(a, b int32) int { return int(rank[a] - rank[b]) })
	}
	return pools
}
