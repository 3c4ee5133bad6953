package check

import (
	"cmp"
	"fmt"
	"slices"

	"planner/planner"
	"planner/planner/words"
)

const hotFix = "spread the busiest keys, by a salt or a finer key, or give the partition a faster consumer"

// hotPartition reports the partition that sets a floor under the imbalance, or else one that dominates its topic.
func (l *layout) hotPartition() {
	if !l.Measured || l.result.Summary.TotalLoad == 0 {
		return
	}
	if f, found := l.peakPartition(); found && f.Severity == planner.Warning {
		l.add(f)
	} else if dominant, ok := l.dominantPartition(); ok && (!found || dominant.Severity == planner.Warning) {
		l.add(dominant)
	} else if found {
		l.add(f)
	}
}

// peakPartition finds a partition that alone is more than the share of the fastest member that may own it.
func (l *layout) peakPartition() (planner.Finding, bool) {
	fastest, totalWeight := make([]float64, len(l.Pools)), 0.0
	for pool, members := range l.Pools {
		for _, i := range members {
			fastest[pool] = max(fastest[pool], l.Members[i].Weight)
		}
	}
	for i := range l.Members {
		totalWeight += l.Members[i].Weight
	}
	total, planned := l.result.Summary.TotalLoad, l.Strategy == planner.Weighted
	hot, floor, pinned := 0, 0.0, false
	for t := range l.Topics {
		for p, hi := l.Layout.Span(t); p < hi; p++ {
			weight, pin := fastest[l.TopicPool[t]], planned && l.Pins != nil && l.Pins[p] != planner.NoOwner
			if pin {
				weight = l.Members[l.Pins[p]].Weight
			} else if planned {
				weight = fastest[l.Pool(t, p)]
			}
			if need := l.Load[p] / total * (totalWeight / weight); need > floor {
				hot, floor, pinned = p, need, pin
			}
		}
	}
	// Among equal partitions none is hot: there are just too few of them.
	timesMean := l.Load[hot] / total * float64(len(l.Load))
	if !above(floor, 1.05) || !above(timesMean, 1.05) {
		return planner.Finding{}, false
	}
	name, owner := l.Layout.Partition(hot).String(), "any consumer that may read it"
	if pinned {
		owner = l.Members[l.Pins[hot]].ID + ", to which it is pinned"
	}
	return planner.Finding{
		Code: "hot-partition", Severity: warnIf(above(floor, l.limits.Imbalance) && above(timesMean, l.limits.Skew)), Subject: name,
		Message: fmt.Sprintf("%s carries %s of the load: alone, that is %s%s times the share of %s",
			name, words.Percent(l.Load[hot]/total), pick(pinned, "", "at least "), words.Figure(floor), owner),
		Fix:     hotFix,
		Numbers: numbers{"load": l.Load[hot], "share": l.Load[hot] / total, "imbalance": floor},
	}, true
}

// dominantPartition finds the busiest partition that has a large part of its topic's traffic, and well over its share.
func (l *layout) dominantPartition() (planner.Finding, bool) {
	hot, count, share, size := -1, 0, 0.0, 0
	for t := range l.Topics {
		lo, hi := l.Layout.Span(t)
		top, sum := lo, 0.0
		for p := lo; p < hi; p++ {
			if sum += l.Load[p]; l.Load[p] > l.Load[top] {
				top = p
			}
		}
		if part := l.Load[top] / sum; above(part, l.limits.HotShare) && above(part*float64(hi-lo), l.limits.Skew) {
			if count++; hot < 0 || l.Load[top] > l.Load[hot] {
				hot, share, size = top, part, hi-lo
			}
		}
	}
	if hot < 0 {
		return planner.Finding{}, false
	}
	name, ofGroup := l.Layout.Partition(hot).String(), l.Load[hot]/l.result.Summary.TotalLoad
	return planner.Finding{
		Code: "hot-partition", Severity: warnIf(above(ofGroup, min(l.limits.HotShare, 1/float64(len(l.Members))))), Subject: name,
		Message: fmt.Sprintf("%s carries %s of its topic's traffic, %s times an even share%s",
			name, words.Percent(share), words.Figure(share*float64(size)), others(count, "topic")),
		Fix:     hotFix,
		Numbers: numbers{"load": l.Load[hot], "share": ofGroup, "topic_share": share},
	}, true
}

func (l *layout) worstImbalance() float64 {
	return *cmp.Or(l.result.Summary.WorstImbalance, &l.result.Summary.Imbalance)
}

func (l *layout) uneven(imbalance float64) bool {
	return above(imbalance, l.result.Summary.LowerBound*l.limits.Imbalance)
}

// unevenLoad is info: an uneven group that keeps up is healthy, and over-capacity and the lag rules catch one that does not.
func (l *layout) unevenLoad() {
	worst, bound := l.worstImbalance(), l.result.Summary.LowerBound
	if !l.Measured || l.Strategy == planner.Weighted || !l.uneven(worst) {
		return
	}
	certain := l.exact() || l.setsKnown() && !above(worst, l.result.Summary.Imbalance)
	l.add(planner.Finding{
		Code: "uneven-load", Severity: planner.Info,
		Message: fmt.Sprintf("%s ignores load: the busiest consumer %s %s times its share, against a lower bound of %s",
			l.Strategy, pick(certain, "carries", "may carry up to"), words.Figure(worst), words.Figure(bound)),
		Fix:     pick(l.Strategy == planner.Flink, "try another parallelism", "compare with the weighted strategy"),
		Numbers: numbers{"imbalance": worst, "lower_bound": bound},
	})
}

func (l *layout) overCapacity() {
	sum, limit := &l.result.Summary, l.limits.Utilisation
	worst := cmp.Or(sum.WorstUtilisation, sum.PeakUtilisation)
	if worst == nil || !above(*worst, limit) {
		return
	}
	f := planner.Finding{
		Code: "over-capacity", Severity: planner.Warning, Numbers: numbers{"utilisation": *worst, "limit": limit},
		Message: "depending on who gets which partitions, a consumer may get up to " + words.Percent(*worst) + " of its capacity",
		Fix:     "add or speed up consumers, or balance on load; `planner capacity` says what fits",
	}
	certain := *sum.PeakUtilisation
	if !l.exact() {
		certain = l.leastUtilisation()
	}
	if above(certain, 1) {
		f.Severity = planner.Error
	}
	switch {
	case !above(certain, limit):
	case l.exact():
		over := 0
		for _, share := range l.result.Consumers {
			if share.Utilisation != nil && above(*share.Utilisation, limit) {
				if over++; *share.Utilisation == certain && f.Subject == "" {
					f.Subject, f.Numbers["load"] = share.ID, share.Load
				}
			}
		}
		f.Message = f.Subject + " gets " + words.Percent(certain) + " of its capacity" + others(over, "consumer")
		f.Numbers["consumers"] = float64(over)
	default:
		f.Message = "whoever gets which partitions, a consumer gets at least " + words.Percent(certain) + " of its capacity"
		f.Numbers["least_utilisation"] = certain
	}
	l.add(f)
}

// leastUtilisation returns a utilisation that some member reaches, however the open owners fall.
func (l *layout) leastUtilisation() float64 {
	peak, coolest := slices.Max(l.Load), slices.Min(l.Load)
	largest, total := 0.0, 0.0
	for i, share := range l.result.Consumers {
		capacity := l.Members[i].Entry.Capacity
		if capacity == nil {
			return 0
		}
		largest, total = max(largest, *capacity), total+*capacity
		if l.setsKnown() {
			peak = max(peak, share.Load)
		} else if l.outcome.Certainty == planner.Counts {
			peak = max(peak, coolest*float64(share.Partitions.Len()))
		}
	}
	return max(peak/largest, l.result.Summary.TotalLoad/total)
}
