// Package check finds what is wrong with a group.
package check

import "planner/planner"

// Scenario returns the findings about a scored outcome, those that the assignor made included.
func Scenario(_ *planner.Model, o planner.Outcome, _ *planner.Result) []planner.Finding {
	return o.Findings
}
