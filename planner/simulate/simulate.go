// Package simulate answers "who will read which partition?" for a scenario.
package simulate

import (
	"context"

	"planner/planner"
	"planner/planner/check"
	"planner/planner/optimise"
	"planner/planner/predict"
)

// Run validates a scenario, assigns its partitions, and scores and checks the assignment.
// The result is the group before the scenario's events, with a step for each of them.
func Run(ctx context.Context, s *planner.Scenario) (*planner.Result, error) {
	m, err := planner.Compile(s)
	if err != nil {
		return nil, err
	}
	var scenes []scene
	if len(s.Events) > 0 {
		if scenes, err = writeScript(ctx, m); err != nil {
			return nil, err
		}
	}
	outcome, err := Assign(ctx, m)
	if err != nil {
		return nil, err
	}
	result := m.Score(outcome)
	result.Findings = check.Scenario(m, outcome, result)
	if len(scenes) > 0 {
		if result.Steps, err = play(ctx, standing{m, outcome}, scenes); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// Assign runs the model's strategy.
func Assign(ctx context.Context, m *planner.Model) (planner.Outcome, error) {
	if m.Strategy == planner.Weighted {
		return optimise.Assign(ctx, m)
	}
	return predict.Assign(ctx, m)
}
