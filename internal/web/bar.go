package web

import (
	"cmp"
	"slices"
	"strconv"

	"planner/planner"
)

const (
	// A partition is drawn on its own from this width, in percent, up to a number for each bar. The rest merge by colour.
	thinnestSegment = 0.8
	mostSegments    = 24
	// The width, in percent, that one digit needs on a wide screen and on a narrow one.
	wideDigit, narrowDigit = 1.8, 3.6
	// farthestCapacity keeps a capacity from squeezing the bars: past this multiple of the longest, it is off the scale.
	farthestCapacity = 2
)

// bar is what one consumer owns. Positions and widths are percentages of the chart's scale.
type bar struct {
	Segments   []segment
	Partitions planner.Partitions
	Load       float64
	// Multiple is the load divided by a fair share, and Used the load divided by the capacity.
	Multiple float64
	Used     *float64
	// Mark is "capacity" where that is on the scale, and else "fair". MarkAt is 0 where there is neither.
	Mark   string
	MarkAt float64
}

// Overloaded reports whether the consumer is given more than it can process.
func (b *bar) Overloaded() bool { return b.Used != nil && *b.Used > 1 }

// segment is one partition, or several small ones of one colour.
type segment struct {
	X, Width float64
	Colour   int
	// Partition is the first of Count.
	Partition planner.Partition
	Count     int
	Load      float64
	// Moves says that it changes hands.
	Moves bool

	small bool
}

// Middle is where the label goes.
func (s segment) Middle() float64 { return s.X + s.Width/2 }

// Label says on which screens the segment has room for its partition's number: "all", "wide" or, for none, "".
func (s segment) Label() string {
	switch room := s.Width / float64(len(strconv.Itoa(s.Partition.Number))); {
	case s.Count > 1 || room < wideDigit:
		return ""
	case room < narrowDigit:
		return "wide"
	}
	return "all"
}

func (c *chart) drawBars() {
	longest := 0.0
	for _, r := range c.Rows.Items {
		for _, s := range c.sides() {
			longest = max(longest, s.loads[r.index], r.fair)
		}
	}
	c.scale = longest
	for _, r := range c.Rows.Items {
		if r.capacity <= farthestCapacity*longest {
			c.scale = max(c.scale, r.capacity)
		}
	}
	c.scale *= 1.01 // room for a mark at the end

	after := c.owned(c.After)
	for i := range c.Rows.Items {
		if r := &c.Rows.Items[i]; r.Member {
			r.After = c.newBar(r, c.After, after[r.index])
		}
	}
	if c.Before != nil {
		before := c.owned(c.Before)
		for i := range c.Rows.Items {
			c.Rows.Items[i].Before = c.newBar(&c.Rows.Items[i], c.Before, before[c.Rows.Items[i].index])
		}
	}
}

// owned lists the partitions of the rows that are shown.
func (c *chart) owned(s *side) [][]int32 {
	lists := make([][]int32, len(s.counts))
	for _, r := range c.Rows.Items {
		lists[r.index] = make([]int32, 0, s.counts[r.index])
	}
	for p, owner := range s.owners {
		if list := &lists[c.slot(owner)]; *list != nil {
			*list = append(*list, int32(p))
		}
	}
	return lists
}

func (c *chart) width(load float64) float64 { return 100 * share(load, c.scale) }

func (c *chart) newBar(r *row, s *side, owned []int32) *bar {
	load := s.loads[r.index]
	b := &bar{Partitions: c.model.Layout.Set(owned), Load: load, Multiple: share(load, r.fair)}
	if r.capacity > 0 {
		b.Used = new(load / r.capacity)
	}
	if r.capacity > 0 && r.capacity <= c.scale {
		b.Mark, b.MarkAt, c.Capacities = "capacity", c.width(r.capacity), true
	} else if r.fair > 0 {
		b.Mark, b.MarkAt, c.FairShares = "fair", c.width(r.fair), true
	}
	b.Segments = c.segments(owned)
	x := 0.0
	for i := range b.Segments {
		part := &b.Segments[i]
		part.X, part.Width = x, c.width(part.Load)
		x += part.Width
		c.Moves = c.Moves || part.Moves
	}
	return b
}

// segments orders a consumer's partitions by colour, and then heaviest first. Those that stay and those that move never merge.
func (c *chart) segments(owned []int32) []segment {
	m, heaviest := c.model, slices.Clone(owned)
	slices.SortStableFunc(heaviest, func(a, b int32) int { return cmp.Compare(m.LoadOf(int(b)), m.LoadOf(int(a))) })
	var segments []segment
	for rank, index := range heaviest {
		p := int(index)
		t, _ := m.Layout.Locate(p)
		one := segment{Colour: c.colours[t], Partition: m.Layout.Partition(p), Count: 1, Load: m.LoadOf(p), Moves: c.moves(p)}
		if rank < mostSegments && c.width(one.Load) >= thinnestSegment {
			segments = append(segments, one)
			continue
		}
		one.small = true
		like := slices.IndexFunc(segments, func(s segment) bool { return s.small && s.Colour == one.Colour && s.Moves == one.Moves })
		if like < 0 {
			segments = append(segments, one)
			continue
		}
		segments[like].Count++
		segments[like].Load += one.Load
	}
	slices.SortStableFunc(segments, func(a, b segment) int { return a.Colour - b.Colour })
	return segments
}

func (c *chart) moves(p int) bool {
	return c.Before != nil && c.Before.owners[p] != planner.NoOwner && c.Before.owners[p] != c.After.owners[p]
}
