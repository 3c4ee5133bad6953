package health

import (
	"slices"
	"time"

	"planner/planner"
	"planner/planner/diff"
	"planner/planner/track"
)

// Status is what one pass of the watcher saw of a group.
type Status struct {
	// The live group against the approved plan. It is unknown where there is none.
	Verdict diff.Verdict `json:"verdict"`
	// The approved plan that was compared.
	PlanVersion int `json:"plan_version,omitempty"`
	// The first few differences from that plan.
	Differences []string `json:"differences,omitempty"`
	Health      Grade    `json:"health"`
	// The codes of the warnings and errors, worst first.
	Problems []string `json:"problems,omitempty"`
	// Why the verdict or the health is unknown.
	Reasons []string `json:"reasons,omitempty"`
	Vitals
}

// listed is the most differences, reasons or members that a record keeps.
const listed = 10

func first(items []string) []string { return items[:min(len(items), listed)] }

// NewStatus sums up a group's health and its diff against the approved plan of a version.
func NewStatus(h *Health, drift *diff.Report, version int) Status {
	s := Status{Verdict: drift.Verdict, PlanVersion: version, Health: h.Status, Reasons: h.Reasons, Vitals: h.Vitals}
	for _, d := range drift.Differences[:min(len(drift.Differences), listed)] {
		s.Differences = append(s.Differences, d.Message)
	}
	for _, f := range h.Findings {
		if f.Severity != planner.Info && !slices.Contains(s.Problems, f.Code) {
			s.Problems = append(s.Problems, f.Code)
		}
	}
	if drift.Verdict == diff.Unknown {
		s.Reasons = slices.Concat(drift.Reasons, s.Reasons)
	}
	s.Reasons = first(slices.Compact(s.Reasons))
	return s
}

// HistoryEntry is a pass of the watcher in which something about a group had changed.
type HistoryEntry struct {
	At time.Time `json:"at" format:"date-time"`
	Status
	// The first few members that joined and left since the pass before, by instance id or member id.
	Joined []string `json:"joined,omitempty"`
	Left   []string `json:"left,omitempty"`
	// How often the group rebalanced since the pass before.
	Rebalanced int `json:"rebalanced"`
	// Whether rebalanced is only a lower bound.
	AtLeast bool `json:"rebalanced_is_lower_bound"`
	// The version of the plan that the watcher proposed.
	Proposed int `json:"proposed,omitempty"`
}

// NewHistoryEntry returns the entry for a pass, or nil when only lag and load have moved. Before the first pass, before is nil.
func NewHistoryEntry(at time.Time, before *Status, now Status, changes track.Changes, proposed int) *HistoryEntry {
	same := before != nil && before.Verdict == now.Verdict && before.PlanVersion == now.PlanVersion && before.Health == now.Health &&
		slices.Equal(before.Differences, now.Differences) && slices.Equal(before.Problems, now.Problems)
	if same && len(changes.Joined)+len(changes.Left)+changes.Rebalances+proposed == 0 {
		return nil
	}
	return &HistoryEntry{at, now, first(changes.Joined), first(changes.Left), changes.Rebalances, !changes.Exact, proposed}
}
