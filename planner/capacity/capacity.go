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
	"fmt"
	"math"
	"slices"

	"planner/planner"
	"planner/planner/check"
	"planner/planner/words"
)

var errNoCapacity = planner.Invalidf("sizing.consumer_capacity", "is required: the messages/s that one consumer can process")

// Plan answers the question in a scenario's sizing. Bad input gives a [planner.Invalid].
func Plan(ctx context.Context, s *planner.Scenario) (*Forecast, error) {
	var bad planner.Invalid
	z := s.Sizing.WithDefaults()
	z.Validate(&bad)
	report := &Forecast{Strategy: s.ResolveStrategy(&bad), Sizing: z, LowersPeak: []int{}, Curve: []Point{}}
	checkFlinkSizing(s, &bad)
	wantsPartitions := cmp.Or(z.PartitionRate, z.PartitionBytes, z.PeakRate, z.PeakBytes) != nil
	s, created := withNewTopics(s, wantsPartitions)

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
	f, err := newFleet(s, &z, current)
	if err != nil {
		return nil, err
	}
	if !f.sized && !f.flink() && !wantsPartitions {
		return nil, errNoCapacity
	}

	// Traffic that is given only as a peak, or on a topic yet to be made, has no partitions to assign.
	canSweep := len(created) == 0 && (f.base.Measured || !wantsPartitions)
	if (f.sized || f.flink()) && canSweep {
		err = report.sizeConsumers(ctx, f, current)
	} else {
		report.Recommended.Reason = "consumers were not sized: that needs sizing.consumer_capacity, and topics with partitions and load"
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
	if f.flink() {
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

// drawCurve fills in the curve. Left to itself, it shows the counts around the recommendation.
func (r *Forecast) drawCurve(ctx context.Context, s *sweep, lo, hi, best int) error {
	if r.Sizing.MaxConsumers == nil {
		if s.flink() {
			hi = max(lo, best, min(hi, s.base.Layout.Len()))
		}
		if best >= lo+DefaultCounts {
			lo = max(lo, min(best+DefaultCounts/2, hi)-DefaultCounts+1)
		}
		hi = min(hi, lo+DefaultCounts-1)
	}
	centre := cmp.Or(best, hi)
	if !s.sized {
		centre = lo
	} else if err := s.settle(ctx, centre); err != nil {
		return err
	}
	allowance := int64(curveWork)
	if r.Sizing.RunAll {
		allowance = MaxWork / 2
	}
	if err := s.fill(ctx, lo, hi, centre, allowance); err != nil {
		return err
	}

	// The lowest peak so far is somewhere from least to most.
	least, most := math.Inf(1), math.Inf(1)
	for pods := lo; pods <= hi; pods++ {
		x := s.at(pods)
		r.Curve = append(r.Curve, s.point(pods))
		if pods == lo || exceeds(least, x.most) {
			r.LowersPeak = append(r.LowersPeak, s.size(pods))
		} else if exceeds(most, x.least) {
			r.Undecided++
		}
		least, most = min(least, x.least), min(most, x.most)
	}
	return nil
}

func (s *sweep) point(pods int) Point {
	x := s.at(pods)
	p := Point{
		Consumers: s.size(pods), Pods: pods, Basis: Bound, PeakLoad: x.load, Fits: s.verdict(pods),
		Even: !exceeds(x.most, x.mean), PeakLoadAtMost: finite(x.most * *s.template.Capacity),
	}
	if x.ran() {
		p.Basis, p.Certainty, p.PeakLoadAtMost, p.Idle, p.DrainSeconds = Run, x.certainty, nil, new(x.idle), finite(x.drain)
	}
	if s.sized {
		p.PeakUtilisation = new(x.least)
	}
	if s.spare && p.Fits != nil && *p.Fits {
		_, most := s.lossBounds(pods)
		p.LossUtilisation = &most
	}
	return p
}

func finite(x float64) *float64 {
	if math.IsInf(x, 0) {
		return nil
	}
	return &x
}

func (r *Forecast) add(severity planner.Severity, code, message, fix string) {
	r.Findings = append(r.Findings, planner.Finding{Code: code, Severity: severity, Message: message, Fix: fix})
}

// describe names a count of the fleet's members, and of its pods where those differ.
func (f *fleet) describe(pods int) string {
	switch {
	case f.flink():
		return fmt.Sprintf("parallelism %d", pods)
	case !f.alike():
		return fmt.Sprintf("%s (%d of them %s)", words.Plural(f.size(pods), "consumer"), pods*f.threads, f.template.ID)
	case f.threads > 1:
		return fmt.Sprintf("%s (%s of %d threads)", words.Plural(f.size(pods), "consumer"), words.Plural(pods, "pod"), f.threads)
	}
	return words.Plural(pods, "consumer")
}
