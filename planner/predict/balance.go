package predict

import (
	"cmp"
	"slices"
	"sort"

	"planner/planner"
)

// The functions here argue about the sticky assignors and uniform where their owners are not known. All of them
// move partitions until no owner has two more than another subscriber of one of its topics.

func certaintyOfBalance(m *planner.Model) planner.Certainty {
	if disjointPools(m) {
		return planner.Counts
	}
	return planner.Estimate
}

// worstOfBalance bounds each member's load. claims, which may be nil, has the partitions that an assignor takes
// from their owners only to bring those down to the level.
func worstOfBalance(m *planner.Model, claims, sample []int32) []float64 {
	switch {
	case !m.EqualSubscriptions():
		counts := m.CountsOf(sample)
		worst := worstOfUnequal(m, counts)
		raise(worst, m.LoadsOf(sample, counts))
		return worst
	case claims == nil || m.Load == nil:
		return slices.Repeat([]float64{m.Heaviest(ceilDiv(m.Layout.Len(), len(m.Members)))}, len(m.Members))
	}
	return worstOfKeeping(m, claims)
}

// worstOfKeeping supposes that a member above the level keeps its heaviest partitions, and that any other fills
// up with the heaviest of those that can move.
func worstOfKeeping(m *planner.Model, claims []int32) []float64 {
	counts := m.CountsOf(claims)
	level, worst := newLevel(m, counts), m.LoadsOf(claims, counts)
	own := make([][]float64, len(counts))
	var loose []float64
	for p, owner := range claims {
		if owner < 0 || counts[owner] > level.floor {
			loose = append(loose, m.Load[p])
		}
		if owner >= 0 && counts[owner] > level.ceil() {
			own[owner] = append(own[owner], m.Load[p])
		}
	}
	heaviest, fillTo := planner.NewHeaviest(loose), level.fillTo()
	if m.Strategy == planner.Uniform {
		fillTo = level.ceil() // Kafka 4.0 may give a spare partition to any member.
	}
	for member, count := range counts {
		if count > level.ceil() {
			worst[member] = planner.NewHeaviest(own[member]).Sum(int(level.ceil()))
		} else if count < fillTo {
			worst[member] += heaviest.Sum(int(fillTo - count))
		}
	}
	return worst
}

// An island is some members that shared topics connect, and those topics.
type island struct {
	members, partitions int
	// fullest is the highest count in one valid assignment.
	fullest int
	loads   []float64
}

// worstOfUnequal supposes that each member holds as many as it can of its island's heaviest partitions.
// counts comes from any valid assignment.
func worstOfUnequal(m *planner.Model, counts []int32) []float64 {
	islandOf, islands := islandsOf(m), make([]island, len(counts))
	for member, i := range islandOf {
		islands[i].members++
		islands[i].partitions += int(counts[member])
		islands[i].fullest = max(islands[i].fullest, int(counts[member]))
	}
	for t := 0; t < len(m.Topics) && m.Load != nil; t++ {
		lo, hi := m.Layout.Span(t)
		i := &islands[islandOf[m.Subscribers(t)[0]]]
		i.loads = append(i.loads, m.Load[lo:hi]...)
	}
	peak, heaviest := make([]int, len(islands)), make([]planner.Heaviest, len(islands))
	for n, i := range islands {
		// Uniform gives up after 16 passes, which need not even out a long chain of members.
		if peak[n] = i.partitions; m.Strategy != planner.Uniform {
			peak[n] = i.peak()
		}
		if i.loads != nil {
			heaviest[n] = planner.NewHeaviest(i.loads)
		}
	}
	worst := subscribedLoads(m)
	for member, most := range mostByPools(m, func(member int32) int { return islands[islandOf[member]].partitions }) {
		most = min(most, peak[islandOf[member]])
		if m.Load == nil {
			worst[member] = float64(most)
		} else {
			worst[member] = min(worst[member], heaviest[islandOf[member]].Sum(most))
		}
	}
	return worst
}

// peak bounds the highest count once no move is left. What the members with k or more hold belongs to topics whose
// subscribers all have k-1 or more, and those subscribers can hold it at fullest each. So each step down from a high
// count needs more members, and the island runs out of them.
func (i island) peak() int {
	tooHigh := func(count int) bool {
		for members, held := 1, count; count > i.fullest; count-- {
			needed := ceilDiv(held, i.fullest)
			members, held = needed, held+(needed-members)*(count-1)
			if members > i.members || held > i.partitions {
				return true
			}
		}
		return false
	}
	return sort.Search(i.partitions, func(count int) bool { return tooHigh(count + 1) })
}

// mostByPools bounds each member's count. If it holds c partitions, one of them of topic t, then every subscriber of
// t holds c-1 or more, all out of the partitions of their island: that limits c for each pool.
func mostByPools(m *planner.Model, inIsland func(member int32) int) []int {
	pools := topicPools(m)
	inPool := make([]int, len(pools))
	for t, pool := range m.TopicPool {
		inPool[pool] += m.Topics[t].Partitions
	}
	limit := func(pool int32) int { return ceilDiv(inIsland(pools[pool][0]), len(pools[pool])) }
	byLimit := sequence(0, len(pools))
	slices.SortFunc(byLimit, func(a, b int32) int { return cmp.Compare(limit(b), limit(a)) })

	// A member can hold c only if its pools that allow c have that many partitions between them.
	within, most := make([]int, len(m.Members)), make([]int, len(m.Members))
	for _, pool := range byLimit {
		allowed := limit(pool)
		for _, member := range pools[pool] {
			within[member] += inPool[pool]
			most[member] = max(most[member], min(allowed, within[member]))
		}
	}
	return most
}
