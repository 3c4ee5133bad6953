// Package check finds what is wrong with a group: in its layout, in its settings, and in what the broker shows.
//
// A finding claims no more than the result's certainty allows, and sums up its cases instead of repeating itself for each
// member or partition. [Scenario] runs inside every prediction, so a rule walks the partitions only when loads, rules or
// a cheap test call for it.
package check

import (
	"cmp"
	"slices"

	"planner/planner"
)

// numbers are the figures behind a finding.
type numbers = map[string]float64

// report collects one group's findings.
type report struct {
	group    *planner.Group
	limits   planner.Limits
	findings []planner.Finding
}

func newReport(g *planner.Group) report {
	return report{group: g, limits: g.Thresholds.Limits(), findings: []planner.Finding{}}
}

func (r *report) add(f planner.Finding) { r.findings = append(r.findings, f) }

// layout is a report on a scored outcome.
type layout struct {
	report
	*planner.Model
	outcome planner.Outcome
	result  *planner.Result
}

// Scenario returns the findings about a scored outcome, worst first. They include the assignor's own,
// each of which replaces the findings of this package that have its code.
func Scenario(m *planner.Model, o planner.Outcome, r *planner.Result) []planner.Finding {
	l := layout{newReport(&m.Scenario.Group), m, o, r}
	if m.Strategy == planner.Flink {
		l.emptySubtasks()
		l.hashCollision()
	} else {
		l.idleConsumers()
		l.sparePartitions()
		l.singlePartitionTopics()
		l.rangeSkew()
		l.topicSkew()
		if o.Eager && len(m.Members) > 1 {
			l.eager(m.Strategy)
		}
	}
	l.unreadTopics()
	l.findings = append(l.findings, m.RouteFindings()...)
	l.hotPartition()
	l.unevenLoad()
	l.overCapacity()
	l.brokenRules()
	l.settings(m.Strategy, len(m.Members))

	own := slices.DeleteFunc(l.findings, func(f planner.Finding) bool {
		return slices.ContainsFunc(o.Findings, func(made planner.Finding) bool { return made.Code == f.Code })
	})
	return Sorted(append(own, o.Findings...))
}

// Observed scores and checks the owners that a running group has.
func Observed(m *planner.Model, owners []int32) *planner.Result {
	o := planner.Outcome{Owners: owners, Certainty: planner.Exact, Eager: isEager(m.Strategy)}
	result := m.Score(o)
	result.Findings = Scenario(m, o, result)
	return result
}

// Sorted orders findings in place, worst first, and returns them.
func Sorted(findings []planner.Finding) []planner.Finding {
	slices.SortFunc(findings, func(a, b planner.Finding) int {
		if worse := b.Severity.Rank() - a.Severity.Rank(); worse != 0 {
			return worse
		}
		return cmp.Or(cmp.Compare(a.Code, b.Code), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Message, b.Message))
	})
	return findings
}

func warnIf(serious bool) planner.Severity {
	if serious {
		return planner.Warning
	}
	return planner.Info
}

// exact reports whether the owners may be named.
func (l *layout) exact() bool { return l.outcome.Certainty == planner.Exact }

// setsKnown reports whether it is certain which partitions share an owner.
func (l *layout) setsKnown() bool { return l.exact() || l.outcome.Certainty == planner.Sets }

func (l *layout) partitionsOf(t int) int { return int(l.Layout.Starts[t+1] - l.Layout.Starts[t]) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// above compares a figure with its limit, and lets no rounding error tip the scale.
func above(figure, limit float64) bool { return figure > limit*(1+1e-9) }
