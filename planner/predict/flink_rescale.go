package predict

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"planner/planner"
)

// maxCandidates bounds the possible owners that one result lists, which names with equal hashes could make quadratic.
const maxCandidates = 4 * planner.MaxPartitions

// openSplit is a partition that can go to any subtask from first to last.
type openSplit struct{ index, first, last int32 }

// flinkCut is the result of a rescale.
type flinkCut struct {
	m      *planner.Model
	owners []int32
	open   []openSplit
	// gain has how much more load than in owners each subtask can get.
	gain []float64
	// countsVary says that an open split can swap with one that the model lacks.
	countsVary bool
}

// cut does what Flink's RoundRobinOperatorStateRepartitioner does at a new parallelism: it joins the old
// subtasks' lists, and cuts them into consecutive slices, the longer ones first.
//
// The 12 partitions of test-topic at parallelism 3 are listed as 0 9 6 3 | (7 10) 4 1 | (8 11) 5 2, where the
// order inside brackets is unknown. At 4, a cut falls between 8 and 11, so each can go to subtask 2 or 3.
func (s *flinkState) cut() *flinkCut {
	parallelism, total := len(s.m.Members), 0
	for _, subtask := range s.subtasks {
		total += len(subtask.splits)
	}
	size, longer := total/parallelism, total%parallelism
	ownerAt := func(position int) int32 {
		if position < longer*(size+1) {
			return int32(position / (size + 1))
		}
		return int32((position - longer) / size)
	}
	c := &flinkCut{m: s.m, owners: flinkClean(s.m).Owners, gain: make([]float64, parallelism)}
	position := 0
	var takers []int32
	for _, subtask := range s.subtasks {
		for bucket := range hashBuckets(subtask.splits) {
			takers = takers[:0]
			for _, split := range bucket {
				takers = append(takers, ownerAt(position))
				if split.index >= 0 {
					c.owners[split.index] = ownerAt(position)
				}
				position++
			}
			if takers[0] != takers[len(takers)-1] {
				c.leaveOpen(bucket, takers)
			}
		}
	}
	return c
}

// hashBuckets sorts a reader's splits as its java.util.HashMap lists them, and yields each run whose inner
// order depends on the order of insertion.
func hashBuckets(splits []flinkSplit) iter.Seq[[]flinkSplit] {
	table := uint32(16)
	for len(splits) > int(table/4*3) {
		table *= 2
	}
	bucket := func(s flinkSplit) uint32 { return (uint32(s.hash) ^ uint32(s.hash)>>16) & (table - 1) }
	slices.SortFunc(splits, func(a, b flinkSplit) int {
		return cmp.Or(cmp.Compare(bucket(a), bucket(b)), cmp.Compare(a.index, b.index))
	})
	// A ninth entry in one bucket makes a table of under 64 grow early, by how much depends on insertion order.
	crowded := false
	for i := 8; table < 64 && i < len(splits); i++ {
		crowded = crowded || bucket(splits[i]) == bucket(splits[i-8])
	}
	return func(yield func([]flinkSplit) bool) {
		for lo, hi := 0, 0; lo < len(splits); lo = hi {
			for hi < len(splits) && (crowded || bucket(splits[hi]) == bucket(splits[lo])) {
				hi++
			}
			if !yield(splits[lo:hi]) {
				return
			}
		}
	}
}

// leaveOpen records a bucket that several subtasks share. takers has the subtask of each of its places.
func (c *flinkCut) leaveOpen(bucket []flinkSplit, takers []int32) {
	loads := make([]float64, len(bucket))
	for i, split := range bucket {
		if split.index < 0 {
			c.countsVary = true
			continue
		}
		loads[i] = c.m.LoadOf(int(split.index))
		c.open = append(c.open, openSplit{split.index, takers[0], takers[len(takers)-1]})
	}
	ascending := slices.Sorted(slices.Values(loads))
	taken := 0
	for i, subtask := range takers {
		if i > 0 && subtask != takers[i-1] {
			taken = 0
		}
		taken++
		c.gain[subtask] += ascending[len(loads)-taken] - loads[i]
	}
}

// worst returns the highest load that each subtask can get.
func (c *flinkCut) worst() []float64 {
	worst := c.m.LoadsOf(c.owners, c.m.CountsOf(c.owners))
	for subtask, gain := range c.gain {
		worst[subtask] += gain
	}
	return worst
}

// candidates names the possible owners of the open splits; also, unless it is nil, has one more for each partition.
func (c *flinkCut) candidates(also []int32) []planner.Candidates {
	slices.SortFunc(c.open, func(a, b openSplit) int { return cmp.Compare(a.index, b.index) })
	list, room := make([]planner.Candidates, len(c.open)), maxCandidates
	for i, split := range c.open {
		var owners []string
		for _, member := range c.m.Members[split.first : split.last+1] {
			owners = append(owners, member.ID)
		}
		if also != nil && (also[split.index] < split.first || also[split.index] > split.last) {
			owners = append(owners, c.m.Members[also[split.index]].ID)
			slices.SortFunc(owners, planner.NaturalCompare)
		}
		if room -= len(owners); room < 0 {
			return nil
		}
		list[i] = planner.Candidates{Partition: c.m.Layout.Partition(int(split.index)), Owners: owners}
	}
	return list
}

// rescale is a restore at another parallelism.
func (s *flinkState) rescale() planner.Outcome {
	c := s.cut()
	o := planner.Outcome{Owners: c.owners, Certainty: planner.Exact, Eager: true}
	if len(c.open) > 0 {
		o.Certainty, o.Candidates, o.Worst = planner.Counts, c.candidates(nil), c.worst()
		if c.countsVary {
			o.Certainty = planner.Estimate
		}
	}
	return o
}

// keepOrRescale is a restore that may or may not be at the same parallelism. The sample is that it is.
func (s *flinkState) keepOrRescale() planner.Outcome {
	o, c := s.keep(), s.cut()
	best := planner.Exact
	if len(c.open) > 0 {
		best = planner.Counts
	}
	isOpen := make([]bool, len(o.Owners))
	for _, split := range c.open {
		isOpen[split.index] = true
	}
	for p, owner := range c.owners {
		if !isOpen[p] && owner != o.Owners[p] {
			c.open = append(c.open, openSplit{int32(p), owner, owner})
		}
	}
	if len(c.open) == 0 {
		return o
	}
	o.Certainty, o.Candidates, o.Worst = planner.Estimate, c.candidates(o.Owners), c.worst()
	counts := s.m.CountsOf(o.Owners)
	raise(o.Worst, s.m.LoadsOf(o.Owners, counts))
	if !c.countsVary {
		o.Certainty = planner.Weaker(best, shared(o.Owners, c.owners, counts, s.m.CountsOf(c.owners)))
	}
	o.Findings = []planner.Finding{{
		Code: "flink-old-parallelism-unknown", Severity: planner.Info,
		Message: fmt.Sprintf("previous may leave out empty subtasks, so it does not show whether the job ran at parallelism %d; "+
			"the owners shown assume that it did, and the candidates cover a rescale too", len(s.m.Members)),
		Fix: `list every old subtask in previous, an empty one as "7": {}`,
	}}
	return o
}
