// Package predict says what the assignors of Kafka, its client libraries and Flink will do.
package predict

import (
	"context"

	"planner/planner"
)

// Assign predicts the model's strategy, which must not be weighted.
func Assign(_ context.Context, m *planner.Model) (planner.Outcome, error) {
	if m.Strategy == planner.Flink {
		return flink(m)
	}
	return planner.Outcome{}, planner.Invalidf("strategy", "%s cannot be predicted", m.Strategy)
}
