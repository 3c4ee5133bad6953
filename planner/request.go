package planner

// PlanRequest asks for a group's next plan.
type PlanRequest struct {
	// Why the plan was made, for whoever reviews it.
	Note string `json:"note,omitempty"`
	// Balance on the traffic that the broker shows, and not on the stored loads.
	Load *LoadRequest `json:"load,omitempty"`
	// IdempotencyKey, where set, makes a repeat of this request return the same plan.
	IdempotencyKey string `json:"-" yaml:"-"`
}

// LoadRequest asks for a plan on the traffic that the broker shows.
type LoadRequest struct {
	Sampling `yaml:",inline"`
	// Also write the measured loads to the topics' configs, which other groups share.
	Store bool `json:"store,omitempty"`
}

// RollbackRequest asks for an earlier version again.
type RollbackRequest struct {
	// Why, for whoever reviews it.
	Note string `json:"note,omitempty"`
	// Go ahead even where restoring a topic's routes sends keys to other partitions.
	ConfirmRemap bool `json:"confirm_remap,omitempty" yaml:"confirm_remap"`
}
