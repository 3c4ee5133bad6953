// Package health puts a group's checks together: those on its layout as it runs, on its settings, and on its lag and members.
// It also holds what the watcher records of them.
package health

import (
	"context"
	"slices"
	"time"

	"planner/planner"
	"planner/planner/check"
	"planner/planner/live"
	"planner/planner/simulate"
	"planner/planner/track"
)

// Grade sums up a checklist.
type Grade string

// The grades. A warning or an error stands even where something else could not be read.
const (
	Healthy Grade = "healthy"
	Unknown Grade = "unknown"
	Warning Grade = "warning"
	Failing Grade = "error"
)

// Checklist is the outcome of the checks.
type Checklist struct {
	// The severity of the worst finding above info; failing that, unknown if there are reasons, and otherwise healthy.
	Status Grade `json:"status"`
	// Worst first.
	Findings []planner.Finding `json:"findings"`
	// What could not be checked, and why.
	Reasons []string `json:"reasons"`
}

// NewChecklist sorts and grades findings.
func NewChecklist(findings []planner.Finding, reasons ...string) Checklist {
	for _, f := range findings {
		if f.Code == check.UncheckedSetting {
			reasons = append(reasons, f.Message)
		}
	}
	c := Checklist{Healthy, check.Sorted(findings), reasons}
	switch {
	case len(findings) > 0 && findings[0].Severity == planner.Error:
		c.Status = Failing
	case len(findings) > 0 && findings[0].Severity == planner.Warning:
		c.Status = Warning
	case len(reasons) > 0:
		c.Status = Unknown
	}
	return c
}

// OfScenario checks a scenario on its predicted assignment.
func OfScenario(ctx context.Context, s *planner.Scenario) (Checklist, error) {
	result, err := simulate.Run(ctx, s)
	if planner.IsNoCommonStrategy(err) {
		return NewChecklist([]planner.Finding{{
			Code: "no-common-strategy", Severity: planner.Error, Message: err.Error(),
			Fix: "have every consumer list one common strategy, under the same name",
		}}), nil
	}
	if err != nil {
		return Checklist{}, err
	}
	return NewChecklist(result.Findings), nil
}

// Vitals are the figures of a running group. Each is null where it could not be seen.
type Vitals struct {
	// The broker's word for the group's state.
	State string `json:"state,omitempty"`
	// The members that are running, or a Flink source's subtasks.
	ActiveMembers *int `json:"active_members" extensions:"x-nullable"`
	// The fewest members that the stored config allows for.
	ExpectedMembers    *int   `json:"expected_members" extensions:"x-nullable"`
	AssignedPartitions *int   `json:"assigned_partitions" extensions:"x-nullable"`
	TotalLag           *int64 `json:"total_lag" extensions:"x-nullable"`
	// The imbalance of the live owners.
	Imbalance *float64 `json:"imbalance" extensions:"x-nullable"`
	// Where the loads behind the imbalance come from.
	LoadFrom LoadOrigin `json:"load_from,omitempty"`
	// Absent until the watcher has seen the group.
	Rebalances *track.Rebalances `json:"rebalances,omitempty"`
}

// Health is the outcome of the checks on a running group.
type Health struct {
	Checklist
	Vitals
	At time.Time `json:"checked_at" format:"date-time"`
	// How fast the watcher saw each consumer work.
	Speeds []track.ConsumerSpeed `json:"speeds,omitempty"`
}

// Assess runs every check that the evidence allows.
func (e *Evidence) Assess(now time.Time) *Health {
	h, reasons := &Health{At: now}, slices.Clone(e.Reasons)
	if expected := check.ExpectedMembers(e.Group); expected > 0 {
		h.ExpectedMembers = &expected
	}
	var findings []planner.Finding
	var layout *planner.Result
	if v := e.View; v != nil {
		h.At, h.State, h.TotalLag, h.ActiveMembers = v.At, v.State, v.TotalLag, check.ActiveMembers(e.Group, v)
		h.AssignedPartitions, h.Rebalances, h.Speeds = e.assigned(), e.Memory.Rebalances(), e.Memory.ConsumerSpeeds(v.At)
		findings = slices.Concat(check.Live(e.Group, v, e.Memory), e.routes(), check.Subscriptions(e.configuredTopics(), v))
		reasons = append(reasons, e.gaps()...)
		var err error
		if layout, h.LoadFrom, err = e.layout(h.Speeds); err != nil {
			reasons = append(reasons, "the live layout could not be checked: "+err.Error())
		}
	}
	if layout != nil {
		h.Imbalance, findings = &layout.Summary.Imbalance, append(findings, layout.Findings...)
	} else if predicted := e.Predicted(); predicted != nil {
		findings = append(findings, predicted...)
	} else {
		findings = append(findings, check.Settings(e.Group)...)
	}
	h.Checklist = NewChecklist(findings, reasons...)
	return h
}

// gaps says what the view leaves open.
func (e *Evidence) gaps() []string {
	switch v := e.View; {
	case !v.Kind.Plannable() || v.Rebalancing:
		return []string{v.Caveat()}
	case v.Kind == live.OffsetsOnly && len(e.Group.Consumers) > 0 && !slices.Contains(e.Group.Strategy.List(), planner.Modulo):
		return []string{"the configured consumers cannot be counted: offsets are committed, but no member has joined the group"}
	case v.TotalLag == nil && len(v.Notes) > 0:
		return v.Notes
	case v.TotalLag == nil:
		return []string{"the lag is unknown: the group shows no topic that exists"}
	case check.Undecided(e.Group, v, e.Memory):
		return []string{"some lag is high, and it is too early to tell whether it is falling"}
	}
	return nil
}

// showsOwners reports whether the members' partitions are the group's real layout.
func (e *Evidence) showsOwners() bool {
	kind := e.View.Kind
	return !e.View.Rebalancing && (kind == live.Classic || kind == live.Consumer || kind == live.FlinkJob)
}

func (e *Evidence) assigned() *int {
	if check.ActiveMembers(e.Group, e.View) == nil || !e.showsOwners() && len(e.View.Members) > 0 {
		return nil
	}
	assigned := 0
	for i := range e.View.Members {
		assigned += e.View.Members[i].Partitions.Len()
	}
	return &assigned
}

func (e *Evidence) configuredTopics() []string {
	if e.Model == nil {
		return nil
	}
	return e.Model.Layout.Topics
}

func (e *Evidence) routes() (findings []planner.Finding) {
	if e.Model == nil {
		return nil
	}
	for _, topic := range e.Model.Topics {
		findings = append(findings, check.Routes(e.Group, topic, e.Rates[topic.Name])...)
	}
	return findings
}
