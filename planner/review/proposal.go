package review

import "planner/planner"

// AgainstLive names the running group as a request's baseline.
const AgainstLive = "live"

// Proposal asks a service for a review. With neither baseline nor against, the proposal stands alone.
type Proposal struct {
	// The proposal. With against, its name is the group, and topics that it leaves out altogether are looked up.
	Scenario planner.Scenario `json:"scenario"`
	// Another scenario to hold it against.
	Baseline *planner.Scenario `json:"baseline,omitempty"`
	// In place of baseline: live, approved, latest or a plan's version.
	Against string `json:"against,omitempty"`
	// The cluster that against refers to. The default is default.
	Cluster string `json:"cluster,omitempty"`
	// With against: measure the traffic on the brokers, and use it on both sides.
	Load  *planner.Sampling `json:"load,omitempty"`
	Gates Gates             `json:"gates,omitzero" validate:"optional"`
}

// Validate checks all but the scenarios.
func (r *Proposal) Validate() error {
	nameErr := planner.CheckGroupID(r.Scenario.Name)
	switch {
	case r.Against != "" && r.Baseline != nil:
		return planner.Invalidf("against", "cannot be set together with baseline")
	case r.Against == "" && r.Load != nil:
		return planner.Invalidf("load", "needs against: it is measured for a group of the service's")
	case r.Against != "" && nameErr != nil:
		return planner.Invalidf("scenario.name", "is the group that against refers to, and %v", nameErr)
	}
	return r.Gates.Validate()
}
