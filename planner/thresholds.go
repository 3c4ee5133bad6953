package planner

// Thresholds are a group's own limits for the checks.
type Thresholds struct{}

func (t *Thresholds) validate(*Invalid) {}
