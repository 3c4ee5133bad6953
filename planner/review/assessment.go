package review

import (
	"planner/planner"
	"planner/planner/diff"
)

// Assessment says what a proposed scenario would do to a group.
type Assessment struct {
	Verdict Judgement `json:"verdict"`
	// The group's name, where the proposal gives one.
	Group string `json:"group,omitempty"`
	// What the proposal was held against, in words. Absent where it stood alone.
	Baseline string `json:"baseline,omitempty"`
	// What changes in the config, by path.
	Changes []ConfigChange `json:"changes"`
	// The group as the baseline has it. Absent where that could not be read.
	Before *Side `json:"before,omitempty"`
	// The group once the change has settled. Absent where it could not run.
	After *Side `json:"after,omitempty"`
	// Absent where there are no owners before, or none after.
	Moves *Movement `json:"moves,omitempty"`
	// The consumers that own nothing after the change, and were not idle before. Named only where the owners are exact.
	NewlyIdle []string `json:"newly_idle"`
	// The findings that the baseline lacks, or has at a lower severity.
	Findings []planner.Finding `json:"findings"`
	// The baseline's findings that the change ends.
	Resolved []planner.Finding `json:"resolved"`
	Gates    []Gate            `json:"gates"`
	// What could not be read, and what was assumed.
	Notes []string `json:"notes"`
}

// Judgement is the outcome of one gate, or of them all.
type Judgement string

// The outcomes. A failure outweighs an unknown, and an unknown never passes.
const (
	Pass    Judgement = "pass"
	Fail    Judgement = "fail"
	Unknown Judgement = "unknown"
)

// Side holds the figures of the group before or after. Below certainty exact, they are the bad case.
type Side struct {
	Strategy   planner.Strategy  `json:"strategy"`
	Certainty  planner.Certainty `json:"certainty"`
	Consumers  int               `json:"consumers"`
	Idle       int               `json:"idle"`
	Partitions int               `json:"partitions"`
	// The unit of the loads, per second. Absent where there is no traffic, and each partition counts 1.
	Unit      planner.Measure `json:"unit,omitempty"`
	TotalLoad float64         `json:"total_load"`
	// The highest load of any consumer.
	PeakLoad  float64 `json:"peak_load"`
	Imbalance float64 `json:"imbalance"`
	// The highest load divided by capacity, where there is traffic and every consumer has a capacity.
	PeakUtilisation *float64 `json:"peak_utilisation,omitempty"`
}

// Movement is the partitions that have an owner on both sides, and not the same one.
type Movement struct {
	// How many move, in the bad case.
	Partitions int `json:"partitions"`
	// How many move for sure.
	AtLeast int `json:"at_least"`
	// Their load in the bad case, in the unit of the side after.
	Load float64 `json:"load"`
	// That load as a share of the total.
	Share float64 `json:"share"`
	// Whether it is certain which partitions move, and between whom.
	Exact bool `json:"exact"`
	// The moves, where they are exact.
	List []diff.Move `json:"list"`
}
