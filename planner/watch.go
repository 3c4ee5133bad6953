package planner

// Watch says what the watcher may do for a group. It never approves a plan, and never edits a config.
type Watch struct {
	// Whether plans use the consumers' measured speeds as their weights.
	MeasuredWeights bool `json:"measured_weights,omitempty" yaml:"measured_weights"`
	// Propose a plan when it would lower the imbalance by more than this share, such as 0.1.
	ProposeGain *float64 `json:"propose_gain,omitempty" yaml:"propose_gain"`
}

func (w *Watch) validate(bad *Invalid) {
	if w != nil && w.ProposeGain != nil && !(*w.ProposeGain > 0 && *w.ProposeGain < 1) {
		bad.Add("watch.propose_gain", "must be a share above 0 and below 1, such as 0.1, not %g", *w.ProposeGain)
	}
}
