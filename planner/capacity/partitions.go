package capacity

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"

	"planner/planner"
	"planner/planner/routing"
	"planner/planner/words"
)

// partitionsPerConsumer leaves a group room to grow by half without new partitions.
const partitionsPerConsumer = 1.5

// NewTopic is the name of the topic in a question about partitions that names none.
const NewTopic = "new-topic"

// PartitionCount says how many partitions a topic needs.
type PartitionCount struct {
	Topic string `json:"topic"`
	// What it has now. Absent for a topic that is yet to be made.
	Current int `json:"current,omitempty"`
	// The largest of the terms.
	Recommended int    `json:"recommended"`
	Terms       []Term `json:"terms"`
	// The next count, from the recommended and the current one up, that the consumers divide evenly.
	Even int `json:"even,omitempty"`
	// The share of keys that change partition if the topic grows to the recommended count.
	KeysMoved float64 `json:"keys_moved,omitempty"`
}

// Term is one lower limit on a topic's partition count.
type Term struct {
	// messages, bytes, consumers or routes.
	Name       string `json:"name"`
	Partitions int    `json:"partitions"`
	Reason     string `json:"reason"`
}

// withNewTopics lets a question about partitions leave out the topics, or their sizes. It gives each such
// topic the least size that is valid, and returns their names.
func withNewTopics(s *planner.Scenario, allowed bool) (*planner.Scenario, map[string]bool) {
	if !allowed {
		return s, nil
	}
	filled, created := *s, map[string]bool{}
	if filled.Topics = slices.Clone(s.Topics); len(s.Topics) == 0 {
		filled.Topics = []planner.Topic{{Name: NewTopic}}
	}
	for i := range filled.Topics {
		if t := &filled.Topics[i]; t.Partitions == 0 && len(t.Load)+len(t.Bytes)+len(t.Racks) == 0 {
			t.Partitions, created[t.Name] = max(1, len(t.Routes)), true
		}
	}
	return &filled, created
}

// raiseToPeaks brings each topic's traffic up to the sizing's peak, in the shape that it has, so that consumers are sized for it too.
func raiseToPeaks(topics []planner.Topic, z *planner.Sizing) {
	for i := range topics {
		t, peakBytes := &topics[i], z.PeakBytes
		if z.PeakRate != nil {
			rate := *cmp.Or(t.Rate, new(sum(t.Load)))
			if peakBytes == nil && rate > 0 {
				peakBytes = new(sum(t.Bytes) / rate * *z.PeakRate)
			}
			if t.Load = raised(t.Load, *z.PeakRate); t.Load == nil && rate >= 0 {
				t.Rate = new(max(rate, *z.PeakRate))
			}
		}
		if peakBytes != nil {
			t.Bytes = raised(t.Bytes, *peakBytes)
		}
	}
}

// raised scales traffic up to a total. Traffic that is all zero is spread evenly, and bad traffic is left for validation to name.
func raised(traffic []float64, peak float64) []float64 {
	total := sum(traffic)
	if len(traffic) == 0 || !(total < peak) || slices.Min(traffic) < 0 {
		return traffic
	}
	scaled := slices.Repeat([]float64{peak / float64(len(traffic))}, len(traffic))
	for n := 0; n < len(traffic) && total > 0; n++ {
		scaled[n] = traffic[n] / total * peak
	}
	return scaled
}

func (r *Forecast) sizePartitions(ctx context.Context, f *fleet, current *planner.Model, created map[string]bool) error {
	z := &r.Sizing
	var bad planner.Invalid
	for t, topic := range f.base.Topics {
		q := question{topic: topic, growth: *z.Growth, bad: &bad}
		peak := q.throughput("rate", planner.Messages, z.PeakRate, z.PartitionRate)
		if bytes := q.throughput("bytes", planner.Bytes, z.PeakBytes, z.PartitionBytes); f.scenario.BalanceOn == planner.Bytes {
			peak = bytes
		}
		consumers := r.readers(f, current, t, peak)
		q.consumers(consumers)
		q.routes()
		if err := ctx.Err(); err != nil {
			return err
		}
		if len(bad) > 0 {
			return bad.Err()
		}
		count := PartitionCount{Topic: topic.Name, Terms: q.terms, Recommended: q.largest()}
		if !created[topic.Name] {
			count.Current = topic.Partitions
		}
		if consumers > 0 {
			count.Even = ceilDiv(max(count.Recommended, count.Current), consumers) * consumers
		}
		if consumers > 0 && count.Recommended > count.Current {
			r.warnOfUnevenCount(f, count, consumers, peak*f.scenario.CostOf(topic.Name))
		}
		if count.Current > 0 && count.Recommended > count.Current {
			grown := planner.Topic{Name: topic.Name, Partitions: count.Recommended, Routes: topic.RouteMapping()}
			grown.Routes = routing.Evolve(topic, &grown)
			count.KeysMoved = routing.KeysMoved(topic, &grown)
		}
		r.Partitions, r.Findings = append(r.Partitions, count), append(r.Findings, q.findings...)
	}
	return nil
}

// warnOfUnevenCount says where whole partitions would overload the consumers that a count was chosen for.
func (r *Forecast) warnOfUnevenCount(f *fleet, count PartitionCount, consumers int, peak float64) {
	most, allowed := ceilDiv(count.Recommended, consumers), *f.template.Capacity*(1-*r.Sizing.Headroom)
	if load := peak / float64(count.Recommended) * float64(most); f.sized && f.alike() && exceeds(load, allowed) {
		r.add(planner.Warning, "uneven-count",
			fmt.Sprintf("with %d partitions of %s on %d consumers, some take %d and carry %s, where %s is allowed",
				count.Recommended, count.Topic, consumers, most, words.Figure(load), words.Figure(allowed)),
			fmt.Sprintf("give it %d partitions, which they share evenly", count.Even))
	}
}

// readers is the number of consumers to plan topic t for: those that it has, or those that it needs if that is more.
func (r *Forecast) readers(f *fleet, current *planner.Model, t int, peak float64) int {
	consumers := 0
	if current != nil {
		if at, ok := current.Layout.Find(f.base.Layout.Topics[t]); ok {
			consumers = len(current.Subscribers(at))
		}
	}
	if r.Recommended.Consumers != nil {
		consumers = max(consumers, *r.Recommended.Consumers)
	}
	if f.sized && (f.alike() || r.Recommended.Consumers == nil) {
		// The consumers may not have been sized, or not have fitted.
		load := max(peak*f.scenario.CostOf(f.base.Layout.Topics[t]), r.TotalLoad)
		needed := roundUp(load / (*f.template.Capacity * (1 - *r.Sizing.Headroom)))
		pods := ceilDiv(int(min(needed, planner.MaxPartitions)), f.threads)
		if r.Sizing.SurviveLoss && !f.flink {
			pods = max(pods, 1) + 1
		}
		consumers = max(consumers, pods*f.threads)
	}
	return consumers
}

// question collects the terms of one topic's partition count.
type question struct {
	topic    *planner.Topic
	growth   float64
	terms    []Term
	findings []planner.Finding
	// full is the number of partitions that the peak fills, not rounded.
	full float64
	bad  *planner.Invalid
}

func (q *question) add(name string, partitions float64, format string, args ...any) {
	if partitions > planner.MaxPartitions {
		q.bad.Add("sizing", "%s would need more than %d partitions for its %s: check the units", q.topic.Name, planner.MaxPartitions, name)
		return
	}
	q.terms = append(q.terms, Term{name, max(1, int(roundUp(partitions))), fmt.Sprintf(format, args...)})
}

func (q *question) largest() int {
	largest := 1
	for _, term := range q.terms {
		largest = max(largest, term.Partitions)
	}
	return largest
}

// throughput adds the term for one unit, where the sizing asks for it, and returns the peak in that unit.
func (q *question) throughput(field string, unit planner.Measure, given, each *float64) float64 {
	traffic := q.topic.Traffic(unit)
	peak := *cmp.Or(given, new(sum(traffic))) * q.growth
	switch {
	case each == nil && given != nil:
		q.bad.Add("sizing.partition_"+field, "is required with peak_%s: the %s/s that one partition can carry", field, unit)
	case each == nil:
	case given == nil && traffic == nil:
		q.bad.Add("sizing.peak_"+field, "is required, in %s/s: %s has no such traffic of its own", unit, q.topic.Name)
	default:
		q.full = max(q.full, peak / *each)
		q.add(string(unit), peak / *each, "a peak of %s %s/s at %s for each partition", words.Figure(peak), unit, words.Figure(*each))
		q.warnOfSkew(traffic, unit, peak, *each)
	}
	return peak
}

// warnOfSkew names the partition that is past one partition's throughput at the peak, where the mean is not.
func (q *question) warnOfSkew(traffic []float64, unit planner.Measure, peak, each float64) {
	total := sum(traffic)
	if total == 0 || exceeds(peak/float64(len(traffic)), each) {
		return
	}
	hottest := planner.Partition{Topic: q.topic.Name, Number: slices.Index(traffic, slices.Max(traffic))}
	if load := traffic[hottest.Number] / total * peak; exceeds(load, each) {
		q.findings = append(q.findings, planner.Finding{
			Code: "partition-overloaded", Severity: planner.Warning, Subject: hottest.String(),
			Message: fmt.Sprintf("%s carries %s %s/s at the peak, and one partition can carry %s: the count assumes even traffic",
				hottest, words.Figure(load), unit, words.Figure(each)),
			Fix:     "spread its traffic with a finer key",
			Numbers: map[string]float64{"load": load, "allowed": each},
		})
	}
}

func (q *question) consumers(n int) {
	if n > 0 {
		q.add("consumers", partitionsPerConsumer*float64(n), "%g for each of %s, to leave room to scale out",
			partitionsPerConsumer, words.Plural(n, "consumer"))
	}
}

// routes adds the smallest count at which sharing out by weight gives every route enough for its part of the peak.
func (q *question) routes() {
	if len(q.topic.Routes) == 0 || len(*q.bad) > 0 {
		return
	}
	routes, weights := make([]planner.Route, len(q.topic.Routes)), make([]float64, len(q.topic.Routes))
	for i, route := range q.topic.Routes {
		routes[i], weights[i] = planner.Route{Name: route.Name, Weight: route.Weight}, route.Weight
	}
	slices.Sort(weights)
	total := sum(weights)
	enough := func(n int) bool {
		shared := planner.Topic{Partitions: n, Routes: routes}
		return n >= len(routes) && !slices.ContainsFunc(shared.RouteMapping(), func(route planner.Route) bool {
			return exceeds(q.full*(route.Weight/total), float64(len(route.Partitions)))
		})
	}
	// One more partition never takes one from a route, so the counts that are enough have no gaps.
	least, span := max(len(routes), int(q.full)), 1
	for ; least <= planner.MaxPartitions && !enough(least+span-1); span *= 2 {
		least += span
	}
	least += sort.Search(span-1, func(i int) bool { return enough(least + i) })
	q.add("routes", float64(least), "each of %s needs whole partitions for its share of the peak", words.Plural(len(routes), "route"))
}
