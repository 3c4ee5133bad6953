// Package capacity answers "how many consumers, and how many partitions, do I need?".
//
// Total load divided by capacity is wrong under skew, and a higher count can be worse than a lower one, so
// [Plan] runs the group's own strategy at each count. Proved bounds spare it the counts that cannot fit.
// "Does not fit" is a result, not an error.
package capacity

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"planner/planner"
	"planner/planner/check"
	"planner/planner/words"
)

var errNoCapacity = planner.Invalidf("sizing.consumer_capacity",
	"is required: the messages/s that one consumer can process. For consumers of several sizes, name the one to vary in sizing.scale")

// Plan answers the question in a scenario's sizing. Bad input gives a [planner.Invalid].
func Plan(ctx context.Context, s *planner.Scenario) (*Forecast, error) {
	var bad planner.Invalid
	z := s.Sizing.WithDefaults()
	z.Validate(&bad)
	report := &Forecast{Strategy: s.ResolveStrategy(&bad), Sizing: z, LowersPeak: []int{}, Curve: []Point{}}
	if report.Strategy == planner.Flink && *z.ThreadsPerPod != 1 {
		bad.Add("sizing.threads_per_pod", "is not for flink: use slots_per_task_manager")
	}
	wantsPartitions := cmp.Or(z.PartitionRate, z.PartitionBytes, z.PeakRate, z.PeakBytes) != nil
	s, created := withNewTopics(s, wantsPartitions)
	if wantsPartitions && len(bad) == 0 {
		raiseToPeaks(s.Topics, &z)
	}

	var current *planner.Model
	if len(s.Consumers) > 0 || s.Parallelism != nil {
		var err error
		if current, err = planner.Compile(s); err != nil {
			return nil, withFaults(err, bad)
		}
	}
	if len(bad) > 0 {
		return nil, bad.Err()
	}
	f, err := newFleet(s, report.Strategy, &z, current)
	if err != nil {
		return nil, err
	}
	if !f.sized && !f.flink && !wantsPartitions {
		return nil, errNoCapacity
	}

	// A topic yet to be made has no partitions to assign.
	canSweep := len(created) == 0 && (f.base.Measured || !wantsPartitions)
	switch {
	case !f.sized && !f.flink:
		report.Recommended.Reason = "consumers were not sized: that needs sizing.consumer_capacity"
	case !canSweep:
		report.Recommended.Reason = "consumers were not sized: that needs topics with partitions and load"
	default:
		err = report.sizeConsumers(ctx, f, current)
	}
	if cmp.Or(z.PeakRate, z.PeakBytes) != nil && len(f.base.Topics) > 1 {
		report.add(planner.Warning, "peak-for-each-topic", "each of the "+words.Plural(len(f.base.Topics), "topic")+" is sized for the whole peak",
			"give each topic its own peak as its traffic")
	}
	if *z.Growth < 1 {
		report.add(planner.Warning, "traffic-cut", "growth is a factor, so this is sized for "+words.Percent(*z.Growth)+" of the traffic",
			"for a rise of that much, give "+words.Figure(1+*z.Growth))
	}
	if err == nil && wantsPartitions {
		err = report.sizePartitions(ctx, f, current, created)
	}
	if err != nil {
		return nil, err
	}
	report.Sizing.Lag, report.Findings = nil, check.Sorted(append([]planner.Finding{}, report.Findings...))
	return report, nil
}

// withFaults adds more faults to a compiler's error, so that one answer names every bad field.
func withFaults(err error, more planner.Invalid) error {
	if faults, ok := errors.AsType[planner.Invalid](err); ok {
		return slices.Concat(faults, more).Err()
	}
	return err
}

// sizeConsumers fills in the recommendation, the curve and what follows from them.
func (r *Forecast) sizeConsumers(ctx context.Context, f *fleet, current *planner.Model) (err error) {
	z := &r.Sizing
	if err := checkTraffic(f, z); err != nil {
		return err
	}
	s := newSweep(f, z)
	if s.backlog, err = newBacklog(f.base, z); err != nil {
		return err
	}
	if s.backlog != nil {
		z.Backlog = &s.backlog.messages
	}
	if f.base.Measured {
		r.Unit = cmp.Or(f.scenario.BalanceOn, planner.Messages)
	}
	if r.TotalLoad = s.total; f.sized {
		z.ConsumerCapacity = f.template.Capacity
	}

	lo, hi, err := s.span(z)
	if err != nil {
		return err
	}
	best, err := s.smallest(ctx, lo, hi, s.fitsWhenRun)
	if err != nil {
		return err
	}
	if err := r.describeCurrent(ctx, s, current); err != nil {
		return err
	}
	if err := r.drawCurve(ctx, s, lo, hi, best); err != nil {
		return err
	}
	if err := r.compareWeighted(ctx, s, best); err != nil {
		return err
	}
	if f.flink {
		r.sizeFlink(s, best)
	}
	return r.recommend(ctx, s, lo, hi, best)
}

// checkTraffic refuses a question that the scenario's traffic cannot answer.
func checkTraffic(f *fleet, z *planner.Sizing) error {
	total := 0.0
	for p := range f.base.Layout.Len() {
		total += f.base.LoadOf(p)
	}
	switch {
	case f.sized && !f.base.Measured:
		return planner.Invalidf("topics", "have no traffic to hold against the capacity: give each a load or a rate, in messages/s")
	case total > planner.MaxWeight:
		return planner.Invalidf("topics", "have a total load above %g messages/s: use a larger unit", planner.MaxWeight)
	case !f.sized && (z.Backlog != nil || len(z.Lag) > 0):
		return errNoCapacity
	case len(z.Lag) > 0 && f.scenario.BalanceOn == planner.Bytes:
		return planner.Invalidf("sizing.lag", "is in messages, and the group balances on bytes: give sizing.backlog in bytes")
	}
	return nil
}
