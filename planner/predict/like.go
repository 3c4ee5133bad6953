package predict

import (
	"slices"

	"planner/planner"
)

// Like sums what [Assign] would give to each member of a new group of like members, at any size, and builds no
// owners. A sweep over a thousand sizes has time for no more.
type Like struct {
	m *planner.Model
	// loads is in the order in which the strategy deals, and sums has its running sums.
	loads, sums []float64
}

// NewLike takes the model of such a group, at any size, and a figure for each partition. It returns nil where
// racks or a tied vote have a say, and where the strategy's owners can only be estimated.
func NewLike(m *planner.Model, loads []float64) *Like {
	if membersHaveRacks(m) || len(m.Tied) > 0 || m.Strategy == planner.Weighted || m.Strategy == planner.KafkaJSRoundRobin {
		return nil
	}
	l := &Like{m: m, loads: loads}
	switch {
	case l.onlyCounts():
		l.sums = planner.NewHeaviest(loads)
	case m.Strategy == planner.Range || m.Strategy == planner.ServerRange:
		l.sums = make([]float64, len(loads)+1)
		for p, load := range loads {
			l.sums[p+1] = l.sums[p] + load
		}
	case m.Strategy == planner.RoundRobin && m.Client == planner.Sarama:
		l.loads = make([]float64, len(loads))
		for i, p := range sortedAsText(m.Layout) {
			l.loads[i] = loads[p]
		}
	}
	return l
}

// onlyCounts reports whether any member may get any partitions, up to an even count.
func (l *Like) onlyCounts() bool {
	sticky := l.m.Strategy == planner.Sticky || l.m.Strategy == planner.CooperativeSticky
	return l.m.Strategy == planner.Uniform || sticky && l.m.Client != planner.Java
}

// Spread returns the lowest and the highest sum among n members. Where only the counts are certain, both are the bad case.
func (l *Like) Spread(n int) (lowest, highest float64) {
	m := l.m
	if l.onlyCounts() {
		worst := planner.Heaviest(l.sums).Sum(ceilDiv(len(l.loads), n))
		return worst, worst
	}
	shares := make([]float64, n)
	for t, topic := range m.Layout.Topics {
		lo, hi := m.Layout.Span(t)
		switch {
		case l.sums != nil:
			addBlocks(shares, l.sums[lo:hi+1], m.Client)
		case m.Strategy == planner.Flink:
			addInTurn(shares, l.loads[lo:hi], FlinkStart(topic, n))
		case m.Strategy == planner.Modulo || m.Client == planner.KafkaGo:
			addInTurn(shares, l.loads[lo:hi], 0)
		default:
			addInTurn(shares, l.loads[lo:hi], lo%n)
		}
	}
	return slices.Min(shares), slices.Max(shares)
}

// addBlocks adds one topic, given as running sums, cut as [ranges] cuts it.
func addBlocks(shares, sums []float64, client planner.Client) {
	partitions := len(sums) - 1
	share, spare := partitions/len(shares), partitions%len(shares)
	for i, start := 0, 0; start < partitions; i++ {
		end := (i+1)*share + min(i+1, spare)
		if client == planner.KafkaGo {
			end = (i + 1) * partitions / len(shares)
		}
		shares[i] += sums[end] - sums[start]
		start = end
	}
}

// addInTurn adds loads to the shares in turn, from shares[first] on.
func addInTurn(shares, loads []float64, first int) {
	for ; len(loads) > 0; first = 0 {
		turn := shares[first:min(len(shares), first+len(loads))]
		for i, load := range loads[:len(turn)] {
			turn[i] += load
		}
		loads = loads[len(turn):]
	}
}
