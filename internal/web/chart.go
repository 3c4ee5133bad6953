package web

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"planner/planner"
)

// A group of up to smallGroup consumers has a bar for each. A larger one has bars for a page of them.
const smallGroup, rowsPerPage = 20, 12

// chart draws an assignment, and the one before it, as a bar for each consumer. All bars share one scale.
// Its size is bounded whatever the group's: a large group gets a profile of everyone, and bars for a page of consumers.
type chart struct {
	// URL is the page that can search and page the rows, or "" where there is none.
	URL, Search string
	Unit        string
	Legend      []swatch
	// Before is nil where no owners were known.
	Before, After *side
	Rows          window[row]
	Consumers     int
	// Capacities, FairShares and Moves say which marks the bars have.
	Capacities, FairShares, Moves bool

	model *planner.Model
	// colours has each topic's index in Legend.
	colours []int
	total   float64
	// scale is the load of a bar of full width.
	scale float64
}

// side is one assignment. Its slices have an entry for each member, and then one for the departed and one for nobody.
type side struct {
	// Imbalance is 0 where some partition has no owner among the members.
	Imbalance float64
	Profile   *profile
	// Elsewhere is the share of the load that no present consumer has.
	Elsewhere float64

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
	// busiest is the higher of its two multiples of a fair share. A row that is no member's comes first.
	busiest float64
}

func newChart(m *planner.Model, result *planner.Result, search string, skip int) *chart {
	c := &chart{model: m, Search: search, Consumers: len(m.Members), total: result.Summary.TotalLoad, Unit: "partitions"}
	if slices.ContainsFunc(m.Layout.Topics, func(topic string) bool { return m.Scenario.CostOf(topic) != 1 }) {
		c.Unit = "cost units"
	} else if m.Measured {
		c.Unit = string(cmp.Or(m.Scenario.BalanceOn, planner.Messages)) + "/s"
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
	c.Rows = c.choose(rows, skip)
	c.drawBars()
	return c
}

// Large reports whether the group has too many consumers for a bar each.
func (c *chart) Large() bool { return c.Consumers > smallGroup }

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
	s.Elsewhere = share(s.loads[c.Consumers]+s.loads[c.Consumers+1], c.total)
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
			rows = append(rows, row{ID: name, index: c.Consumers + i, busiest: math.Inf(1)})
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

// choose keeps every row of a small group. Of a large one it keeps a page of those that the search finds, busiest first.
func (c *chart) choose(rows []row, skip int) window[row] {
	if !c.Large() {
		return windowOf(rows, 0, len(rows))
	}
	search := strings.ToLower(c.Search)
	rows = slices.DeleteFunc(rows, func(r row) bool { return !strings.Contains(strings.ToLower(r.ID), search) })
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(b.busiest, a.busiest) })
	return windowOf(rows, skip, rowsPerPage)
}

// share is part ÷ whole, and 0 where there is no whole.
func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}
