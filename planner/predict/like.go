package predict

import "planner/planner"

// Like sums what [Assign] would give to each member of a new group of like members, at any size, and builds no
// owners. A sweep over a thousand sizes has time for no more.
type Like struct {
	m *planner.Model
	// loads is in the order in which the strategy deals, and sums has its running sums.
	loads, sums []float64
	// shares is scratch space.
	shares []float64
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
	return l.m.Strategy == planner.Uniform || l.m.Strategy.IsSticky() && l.m.Client != planner.Java
}

// Peak returns the highest sum among n members, in the bad case. It is not safe for concurrent use.
func (l *Like) Peak(n int) (peak float64) {
	m := l.m
	if l.onlyCounts() {
		return planner.Heaviest(l.sums).Sum(ceilDiv(len(l.loads), n))
	}
	l.shares = append(l.shares[:0], make([]float64, n)...)
	shares := l.shares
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
	for _, share := range shares {
		if share > peak {
			peak = share
		}
	}
	return peak
}

// addBlocks adds one topic, given as running sums, cut as [ranges] cuts it.
func addBlocks(shares, sums []float64, client planner.Client) {
	partitions, n := len(sums)-1, len(shares)
	if client == planner.KafkaGo {
		for i := range shares {
			shares[i] += sums[(i+1)*partitions/n] - sums[i*partitions/n]
		}
		return
	}
	start := 0
	add := func(members []float64, size int) {
		for i := range members {
			members[i] += sums[start+size] - sums[start]
			start += size
		}
	}
	if add(shares[:partitions%n], partitions/n+1); partitions >= n {
		add(shares[partitions%n:], partitions/n)
	}
}

// addInTurn adds loads to the shares in turn, from shares[first] on.
func addInTurn(shares, loads []float64, first int) {
	for n := len(shares); len(loads) > 0; first = 0 {
		// Four whole turns at once take half the time.
		for ; first == 0 && len(loads) >= 4*n; loads = loads[4*n:] {
			a, b, c, d := loads[:n], loads[n:][:n], loads[2*n:][:n], loads[3*n:][:n]
			for i := range shares {
				shares[i] += (a[i] + b[i]) + (c[i] + d[i])
			}
		}
		turn := shares[first:min(n, first+len(loads))]
		addEach(turn, loads[:len(turn)])
		loads = loads[len(turn):]
	}
}

// addEach adds each load to the share at its index, in fours for speed.
func addEach(shares, loads []float64) {
	i := 0
	for ; i+4 <= len(shares); i += 4 {
		s, l := (*[4]float64)(shares[i:i+4]), (*[4]float64)(loads[i:i+4])
		s[0], s[1], s[2], s[3] = s[0]+l[0], s[1]+l[1], s[2]+l[2], s[3]+l[3]
	}
	for ; i < len(shares); i++ {
		shares[i] += loads[i]
	}
}
