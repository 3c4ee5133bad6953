package planner

import (
	"fmt"
	"time"
)

// Algorithm is the version of the assignors and the optimiser. It rises whenever the same inputs can give other owners.
const Algorithm = 1

// State is where a plan stands in its review.
type State string

// A plan is proposed, and then either rejected, or approved and later superseded.
const (
	Proposed   State = "proposed"
	Approved   State = "approved"
	Superseded State = "superseded"
	Rejected   State = "rejected"
)

// Origin says where a plan's previous owners came from.
type Origin string

// The origins of a plan.
const (
	FromNothing  Origin = "nothing"
	FromLive     Origin = "live"
	FromApproved Origin = "approved"
	FromRollback Origin = "rollback"
)

// PlanHeader is what a list shows of a plan.
type PlanHeader struct {
	Version   int       `json:"version"`
	State     State     `json:"state"`
	Author    string    `json:"author"`
	Note      string    `json:"note,omitempty"`
	CreatedAt time.Time `json:"created_at" format:"date-time"`
	// Who approved or rejected it.
	DecidedBy string     `json:"decided_by,omitempty"`
	DecidedAt *time.Time `json:"decided_at,omitempty" format:"date-time"`
}

// Plan is a stored, numbered result. Only its state and its decision ever change.
type Plan struct {
	PlanHeader
	Computation
}

// Computation is the part of a plan that never changes: a result with all that made it.
type Computation struct {
	Result
	// The scenario that gave the result.
	Inputs Scenario `json:"inputs"`
	// The version of the algorithms that gave the result.
	Algorithm int `json:"algorithm"`
	// Where inputs.previous came from.
	StartedFrom Origin `json:"started_from"`
	// The version that a rollback restores.
	Restores int `json:"restores,omitempty"`
	// How the loads in the inputs were measured, where the request asked for live load.
	Load *Measurement `json:"load,omitempty"`
	// The stored configs that the inputs were made from.
	Configs Configs `json:"configs"`
}

// Start says in a sentence where the plan's moves are counted from.
func (c *Computation) Start() string {
	switch c.StartedFrom {
	case FromLive:
		return "It starts from the live group."
	case FromApproved:
		return "It starts from the plan that was approved then."
	case FromRollback:
		return fmt.Sprintf("It restores version %d.", c.Restores)
	case FromNothing:
	}
	return "It is a fresh start: no owners were known."
}

// Configs are a group's stored config and those of its topics, at their revisions.
type Configs struct {
	Group  GroupConfig   `json:"group"`
	Topics []TopicConfig `json:"topics"`
}

// Stamp says which edit of a config this is. A request may carry one back; it is ignored.
type Stamp struct {
	// Counts the edits, and goes on counting when a deleted config is stored again.
	Revision  int       `json:"revision" validate:"optional"`
	UpdatedAt time.Time `json:"updated_at" yaml:"updated_at" format:"date-time" validate:"optional"`
}

// GroupConfig is a stored group.
type GroupConfig struct {
	Group `yaml:",inline"`
	Stamp `yaml:",inline"`
}

// TopicConfig is a stored topic.
type TopicConfig struct {
	Topic `yaml:",inline"`
	Stamp `yaml:",inline"`
}
