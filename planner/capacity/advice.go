package capacity

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"planner/planner"
	"planner/planner/check"
	"planner/planner/simulate"
	"planner/planner/words"
)

// describeCurrent measures the group as the scenario has it.
func (r *Forecast) describeCurrent(ctx context.Context, s *sweep, current *planner.Model) error {
	if current == nil {
		return nil
	}
	if s.flattened {
		r.add(planner.Warning, "sized-as-like-consumers",
			"the scenario's consumers differ in weight, topics, routes, rack or pins, and this answer is for like consumers in their place",
			"to keep them as they are and vary one entry, name it in sizing.scale")
		return nil
	}
	copies := len(current.Members) - len(s.fixed)
	if copies%s.threads != 0 {
		r.add(planner.Info, "partial-pod", fmt.Sprintf("%s do not make whole pods of %d threads, so the current group is left out",
			words.Plural(copies, "consumer"), s.threads), "list one consumer for each thread")
		return nil
	}
	pods := copies / s.threads
	if _, err := s.run(ctx, pods); err != nil {
		return err
	}
	if pods <= maxReplannedPods {
		if err := s.settle(ctx, pods); err != nil {
			return err
		}
	}
	if r.Current = new(s.point(pods)); *r.Current.Idle == 0 && !s.flink {
		return nil
	}
	o, err := simulate.Assign(ctx, current)
	if err != nil {
		return err
	}
	for _, f := range check.Scenario(current, o, current.Score(o)) {
		if f.Code == "idle-consumers" || f.Code == "empty-subtasks" || f.Code == "hash-collision" {
			f.Message = "as it is, " + f.Message
			r.Findings = append(r.Findings, f)
		}
	}
	return nil
}

// recommend words the answer, with what to beware of or what would help.
func (r *Forecast) recommend(ctx context.Context, s *sweep, lo, hi, best int) error {
	switch {
	case !s.sized:
		r.Recommended.Reason = "no parallelism was picked: that needs sizing.consumer_capacity, the messages/s of one subtask"
		return nil
	case best == 0:
		return r.explainMisfit(ctx, s, lo, hi)
	}
	p := s.point(best)
	r.Recommended = Recommendation{
		Consumers: &p.Consumers, Pods: &p.Pods, PeakUtilisation: p.PeakUtilisation, LossUtilisation: p.LossUtilisation,
		DrainSeconds: p.DrainSeconds,
		Reason: fmt.Sprintf("%s: the fewest under %s that keep each within %s of its capacity",
			s.describe(best), r.Strategy, words.Percent(s.limit)),
	}
	if lo > 1 {
		r.Recommended.Reason += fmt.Sprintf(", from %d up", s.size(lo))
	}
	if s.spare {
		r.Recommended.Reason += ", even after a loss"
	}
	if s.backlog != nil && p.DrainSeconds == nil {
		r.add(planner.Warning, "never-drains", "traffic takes all of the busiest consumer's capacity, so its backlog never shrinks",
			"keep some headroom")
	}
	r.warnOfHigherCounts(p.Consumers)
	r.warnOfHistory(s, best)
	return nil
}

func (r *Forecast) warnOfHigherCounts(recommended int) {
	var worse []int
	for _, p := range r.Curve {
		if p.Consumers > recommended && p.Fits != nil && !*p.Fits {
			worse = append(worse, p.Consumers)
		}
	}
	if len(worse) > 0 {
		r.add(planner.Warning, "higher-count-worse",
			fmt.Sprintf("%d fits, but not every higher count does: %s will not", recommended, words.List(worse, 8)),
			"keep an autoscaler off those counts")
	}
}

// warnOfHistory says what a sticky group needs once joins and leaves have mixed its partitions.
func (r *Forecast) warnOfHistory(s *sweep, best int) {
	if !r.Strategy.IsSticky() || !s.alike() {
		return
	}
	// With a consumer for each partition, none can meet another. That may be past sizing.max_consumers.
	safe := best
	for enough := s.usable(); safe < enough; safe++ {
		members := s.size(safe)
		if s.spare {
			members -= s.threads
		}
		if !exceeds(s.worstMix(members), s.limit) {
			break
		}
	}
	if safe > best {
		r.add(planner.Warning, "depends-on-history",
			fmt.Sprintf("%s keeps old owners, so later joins and leaves can bring heavy partitions together", r.Strategy),
			fmt.Sprintf("run %s to fit however they fall, or use weighted", s.describe(safe)))
	}
}

// explainMisfit names what is in the way when no count fits.
func (r *Forecast) explainMisfit(ctx context.Context, s *sweep, lo, hi int) error {
	fastest := *s.template.Capacity
	for _, c := range s.fixed {
		fastest = max(fastest, *c.Capacity)
	}
	f, found := s.hotPartition(fastest)
	if !found {
		var err error
		if f, err = r.closestMiss(ctx, s, lo, hi); err != nil {
			return err
		}
	}
	r.Recommended.Reason, r.Findings = "no count fits: "+f.Message, append(r.Findings, f)
	return nil
}

// hotPartition finds the partition that is too much for one consumer by itself.
func (s *sweep) hotPartition(capacity float64) (planner.Finding, bool) {
	loads, allowed := indivisible(s.base), capacity*s.limit
	over := 0
	for _, load := range loads {
		if exceeds(load*s.growth, allowed) {
			over++
		}
	}
	if over == 0 {
		return planner.Finding{}, false
	}
	p := slices.Index(loads, slices.Max(loads))
	name, load := s.base.Layout.Partition(p).String(), loads[p]*s.growth
	f := planner.Finding{
		Code: "hot-partition", Severity: planner.Error, Subject: name,
		Numbers: map[string]float64{"load": load, "allowed": allowed, "capacity_needed": load / s.limit, "partitions": float64(over)},
	}
	spread := fmt.Sprintf("spread that traffic over %s partitions, with more partitions or a finer key", words.Figure(roundUp(load/allowed)))
	t, _ := s.base.Layout.Locate(p)
	lo, hi := s.base.Layout.Span(t)
	if total := sum(loads[lo:hi]) * s.growth; exceeds(total/float64(hi-lo), allowed) {
		spread = fmt.Sprintf("give %s at least %s partitions with even traffic", s.base.Layout.Topics[t], words.Figure(roundUp(total/allowed)))
	}
	f.Fix = fmt.Sprintf("make one consumer handle %s, or %s", s.rate(roundUp(load/s.limit)), spread)
	if loads[p] != s.base.LoadOf(p) {
		name += " with its copartitioned partners"
	}
	f.Message = fmt.Sprintf("%s alone carries %s, and one consumer may take %s", name, s.rate(load), s.rate(allowed))
	if over > 1 {
		f.Message += fmt.Sprintf(" (the worst of %d such partitions)", over)
	}
	return f, true
}

// closestMiss describes the best count that was tried, where each partition would fit by itself.
func (r *Forecast) closestMiss(ctx context.Context, s *sweep, lo, hi int) (planner.Finding, error) {
	closest := hi
	peak := math.Inf(1)
	for pods := lo; pods <= hi; pods++ {
		if x, ok := s.known[pods]; ok && exceeds(peak, x.least) {
			closest, peak = pods, x.least
		}
	}
	f := planner.Finding{Code: "no-count-fits", Severity: planner.Error, Numbers: map[string]float64{"utilisation": peak}}
	m, err := s.model(closest)
	if err != nil {
		return f, err
	}
	o, err := simulate.Assign(ctx, m)
	if err != nil {
		return f, err
	}
	f.Message = fmt.Sprintf("of the counts from %d to %d, the best is %s at %s of capacity",
		s.size(lo), s.size(hi), s.describe(closest), words.Percent(peak))
	f.Fix = "make the consumers at least " + words.Figure(roundUp(100*peak/s.limit)/100) + " times as fast"
	switch {
	case !exceeds(peak, s.limit):
		f.Message += ", which does not survive every loss"
		f.Fix = "speed up the consumers"
		if math.IsInf(s.losses[closest], 1) {
			f.Fix = "give each topic, route and copartition list a second reader"
		}
	case o.Certainty == planner.Exact || o.Certainty == planner.Sets && s.alike():
		f.Subject, f.Message = s.busiest(m, o, f.Message)
	}
	if s.base.Strategy == planner.Weighted && s.scenario.MaxMoves != nil && (s.scenario.Previous != nil || s.spare) {
		f.Fix = fmt.Sprintf("raise max_moves from %d, or %s", *s.scenario.MaxMoves, f.Fix)
	}
	if r.Sizing.MaxConsumers != nil {
		f.Fix = "raise sizing.max_consumers, or " + f.Fix
	}
	if r.Weighted != nil && r.Weighted.Consumers != nil {
		f.Fix = fmt.Sprintf("use weighted, which fits with %d; or %s", *r.Weighted.Consumers, f.Fix)
	}
	return f, nil
}

// busiest names the hottest partition of the busiest consumer, and adds that consumer's partitions to a message.
func (s *sweep) busiest(m *planner.Model, o planner.Outcome, message string) (hottest, _ string) {
	shares, top := m.Score(o).Consumers, 0
	for i, share := range shares {
		if share.Load/s.capacity(&m.Members[i]) > shares[top].Load/s.capacity(&m.Members[top]) {
			top = i
		}
	}
	var held []planner.Partition
	for p := range shares[top].Partitions.All() {
		held = append(held, p)
	}
	load := func(p planner.Partition) float64 {
		index, _ := m.Layout.Index(p.Topic, p.Number)
		return m.LoadOf(index)
	}
	slices.SortStableFunc(held, func(a, b planner.Partition) int { return cmp.Compare(load(b), load(a)) })
	names := make([]string, len(held))
	for i, p := range held {
		names[i] = p.String()
	}
	return names[0], message + ": one consumer gets " + words.List(names, 4)
}

func (s *sweep) rate(load float64) string {
	return fmt.Sprintf("%s %s/s", words.Figure(load), cmp.Or(s.scenario.BalanceOn, planner.Messages))
}

// roundUp is the ceiling of a quotient, which rounding may have pushed just past a whole number.
func roundUp(x float64) float64 { return math.Ceil(x / (1 + 1e-12)) }
