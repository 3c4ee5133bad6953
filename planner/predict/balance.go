package predict

import (
	"cmp"
	"slices"

	"planner/planner"
)

// The functions here argue about the sticky assignors and uniform where their owners are not known. All of them
// stop only when no owner has two partitions more than another subscriber of one of its topics.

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
		worst := worstOfUnequal(m)
		raise(worst, loadsOf(m, sample, countsOf(m, sample)))
		return worst
	case claims == nil || m.Load == nil:
		return slices.Repeat([]float64{m.Heaviest(ceilDiv(m.Layout.Len(), len(m.Members)))}, len(m.Members))
	}
	return worstOfKeeping(m, claims)
}

// worstOfKeeping supposes that a member above the level keeps its heaviest partitions, and that any other fills
// up with the heaviest of those that can move.
func worstOfKeeping(m *planner.Model, claims []int32) []float64 {
	counts := countsOf(m, claims)
	level, worst := newLevel(m, counts), loadsOf(m, claims, counts)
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
	heaviest := planner.NewHeaviest(loose)
	for member, count := range counts {
		if count > level.ceil() {
			worst[member] = planner.NewHeaviest(own[member]).Sum(int(level.ceil()))
		} else if count < level.fillTo() {
			worst[member] += heaviest.Sum(int(level.fillTo() - count))
		}
	}
	return worst
}

// worstOfUnequal first bounds each member's count. If it holds c partitions, one of them of topic t, then every
// subscriber of t holds c-1 or more, all out of the partitions of their island: that caps c for each pool.
func worstOfUnequal(m *planner.Model) []float64 {
	island, pools := islandsOf(m), topicPools(m)
	inIsland, inPool, loads := make([]int, len(island)), make([]int, len(pools)), make([][]float64, len(island))
	for t, pool := range m.TopicPool {
		lo, hi := m.Layout.Span(t)
		i := island[pools[pool][0]]
		inIsland[i], inPool[pool] = inIsland[i]+hi-lo, inPool[pool]+hi-lo
		if m.Load != nil {
			loads[i] = append(loads[i], m.Load[lo:hi]...)
		}
	}
	limit := func(pool int32) int { return ceilDiv(inIsland[island[pools[pool][0]]], len(pools[pool])) }
	byLimit := sequence(0, len(pools))
	slices.SortFunc(byLimit, func(a, b int32) int { return cmp.Compare(limit(b), limit(a)) })

	// A member can hold c only if the pools that allow c have that many partitions between them.
	within, most := make([]int, len(island)), make([]int, len(island))
	for _, pool := range byLimit {
		allowed := limit(pool)
		for _, member := range pools[pool] {
			within[member] += inPool[pool]
			most[member] = max(most[member], min(allowed, within[member]))
		}
	}
	worst, heaviest := subscribedLoads(m), make([]planner.Heaviest, len(island))
	for member, i := range island {
		if m.Load == nil {
			worst[member] = float64(most[member])
			continue
		}
		if heaviest[i] == nil {
			heaviest[i] = planner.NewHeaviest(loads[i])
		}
		worst[member] = min(worst[member], heaviest[i].Sum(most[member]))
	}
	return worst
}
