// Package predict says what the assignors of Kafka, its client libraries and Flink will do.
//
// Most assignors are a function of the order of their members, and most of that order comes from random
// member ids. So a prediction has three parts: a [lineup], which says how much of the order is known; the
// assignor's arithmetic for one order; and [explore], which finds out what all possible orders have in common.
package predict

import (
	"context"

	"planner/planner"
)

// Assign predicts the model's strategy, which must not be weighted.
func Assign(ctx context.Context, m *planner.Model) (planner.Outcome, error) {
	var o planner.Outcome
	switch m.Strategy {
	case planner.Flink:
		return FlinkRestore(m, 0), nil
	case planner.Modulo:
		o = planner.Outcome{Owners: dealEachTopic(m, m.Pools), Certainty: planner.Exact}
	case planner.Range, planner.ServerRange:
		o = predictRange(m)
	case planner.RoundRobin:
		o = predictRoundRobin(m)
	case planner.KafkaJSRoundRobin:
		o = estimateKafkaJS(m)
	case planner.Sticky, planner.CooperativeSticky:
		o = predictSticky(ctx, m)
	case planner.Uniform:
		o = predictUniform(ctx, m)
	default:
		return o, planner.Invalidf("strategy", "%s cannot be predicted", m.Strategy)
	}
	o.Findings = caveats(m)
	if o.Rounds == maxRounds {
		o.Findings = append(o.Findings, neverSettles())
	}
	if len(m.Tied) > 0 {
		o.Certainty, o.Worst, o.Findings = planner.Estimate, subscribedLoads(m), append(o.Findings, tiedVote(m))
	}
	if !hasChoice(m) && m.Strategy != planner.KafkaJSRoundRobin {
		o.Certainty, o.Worst = planner.Exact, nil
	}
	return o, ctx.Err()
}
