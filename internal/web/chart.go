package web

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"planner/planner"
)

// rowsPerPage is how many consumers get a bar at a time.
const rowsPerPage = 12

// chart draws an assignment, and the one before it, as a bar for each consumer. All bars share one scale.
// Its size is bounded whatever the group's: a large group gets a profile of everyone, and bars for a page of consumers.
type chart struct {
	// URL is the page that takes a selection, or "" where there is none.
	URL string
	selection
	Unit   string
	Legend []swatch
	// Before is nil where no owners were known.
	Before, After *side
	Rows          []row
	// Consumers counts the group's members, and Matches the rows that the selection's search finds.
	Consumers, Matches int
	// Capacities says that some bar shows a capacity, and Moves that some bar has partitions that change hands.
	Capacities, Moves bool

	model *planner.Model
	// colours has each topic's index in Legend.
	colours []int
	total   float64
	// scale is the load of a bar of full width.
	scale float64
}

// selection says which consumers get a bar: those whose id holds Search, less the Skip busiest.
type selection struct {
	Search string
	Skip   int
}

func selectionOf(q url.Values) selection {
	skip, _ := strconv.Atoi(q.Get("skip")) // anything else is the first page
	return selection{q.Get("consumer"), max(0, skip)}
}

// side is one assignment. Its slices have an entry for each member, and then one for the departed and one for nobody.
type side struct {
	// Imbalance is 0 where some partition has no owner among the members.
	Imbalance float64
	Profile   *profile

	owners []int32
	loads  []float64
	counts []int
}

// row is one consumer, or the partitions of no present consumer.
type row struct {
	ID            string
	Member        bool
	Before, After *bar

	index          int
	fair, capacity float64
	// busiest is the higher of its two multiples of a fair share.
	busiest float64
}

func newChart(m *planner.Model, result *planner.Result, sel selection) *chart {
	c := &chart{model: m, selection: sel, Consumers: len(m.Members), total: result.Summary.TotalLoad, Unit: "partitions"}
	if m.Measured {
		c.Unit = string(cmp.Or(m.Scenario.BalanceOn, planner.Messages)) + "/s"
	} else if m.Load != nil {
		c.Unit = "cost units"
	}
	c.Legend, c.colours = newLegend(m)
	c.After = c.newSide(m.Project(result.Assignment()))
	if m.Previous != nil {
		c.Before = c.newSide(m.Previous)
	}
	rows := c.allRows()
	if c.Large() {
		c.drawProfiles(rows[:len(m.Members)])
	}
	c.choose(rows)
	c.drawBars()
	return c
}

// Large reports whether the group has too many consumers for a bar each.
func (c *chart) Large() bool { return c.Consumers > rowsPerPage }

// First, Last and Back place the rows shown among the matches: the first and last from 1, and the skip of the page before.
func (c *chart) First() int { return c.Skip + 1 }
func (c *chart) Last() int  { return c.Skip + len(c.Rows) }
func (c *chart) Back() int  { return max(0, c.Skip-rowsPerPage) }

func (c *chart) sides() []*side {
	if c.Before == nil {
		return []*side{c.After}
	}
	return []*side{c.Before, c.After}
}

// slot returns an owner's index in a side's slices.
func (c *chart) slot(owner int32) int {
	switch owner {
	case planner.Departed:
		return c.Consumers
	case planner.NoOwner:
		return c.Consumers + 1
	}
	return int(owner)
}

func (c *chart) newSide(owners []int32) *side {
	s := &side{owners: owners, loads: make([]float64, c.Consumers+2), counts: make([]int, c.Consumers+2)}
	for p, owner := range owners {
		s.loads[c.slot(owner)] += c.model.LoadOf(p)
		s.counts[c.slot(owner)]++
	}
	if s.counts[c.Consumers]+s.counts[c.Consumers+1] == 0 {
		s.Imbalance = c.model.Score(planner.Outcome{Owners: owners}).Summary.Imbalance
	}
	return s
}

// allRows returns the members in order, and then a row for each kind of partition that had no owner among them.
func (c *chart) allRows() []row {
	totalWeight := 0.0
	for _, member := range c.model.Members {
		totalWeight += member.Weight
	}
	rows := make([]row, c.Consumers)
	for i, member := range c.model.Members {
		rows[i] = row{ID: member.ID, Member: true, index: i, fair: member.Weight / totalWeight * c.total}
		if member.Entry.Capacity != nil && c.model.Measured {
			rows[i].capacity = *member.Entry.Capacity
		}
		for _, s := range c.sides() {
			rows[i].busiest = max(rows[i].busiest, share(s.loads[i], rows[i].fair))
		}
	}
	for i, name := range []string{"consumers that left", "no owner"} {
		if c.Before != nil && c.Before.counts[c.Consumers+i] > 0 {
			rows = append(rows, row{ID: name, index: c.Consumers + i})
		}
	}
	return rows
}

func (c *chart) drawProfiles(members []row) {
	var profiles []*profile
	for _, s := range c.sides() {
		multiples := make([]float64, len(members))
		for i := range members {
			multiples[i] = share(s.loads[i], members[i].fair)
		}
		s.Profile = newProfile(multiples)
		profiles = append(profiles, s.Profile)
	}
	alignProfiles(profiles)
}

// choose keeps every row of a small group. Of a large one it keeps the selection, busiest first.
func (c *chart) choose(rows []row) {
	if !c.Large() {
		c.Rows, c.Matches, c.selection = rows, len(rows), selection{}
		return
	}
	search := strings.ToLower(c.Search)
	rows = slices.DeleteFunc(rows, func(r row) bool { return !strings.Contains(strings.ToLower(r.ID), search) })
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(b.busiest, a.busiest) })
	if c.Matches = len(rows); c.Skip >= len(rows) {
		c.Skip = 0
	}
	c.Rows = rows[c.Skip:min(len(rows), c.Skip+rowsPerPage)]
}

// share is part ÷ whole, and 0 where there is no whole.
func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}
