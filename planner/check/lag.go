package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"planner/planner"
	"planner/planner/live"
	"planner/planner/track"
	"planner/planner/words"
)

// cases are the partitions that meet one rule. The worst has the most lag.
type cases struct {
	names
	worst *live.PartitionLag
}

func lagOf(p *live.PartitionLag) float64 {
	if p.Lag == nil {
		return 0
	}
	return float64(*p.Lag)
}

// progress is empty where the memory did not take the view in, because a replica with a faster clock wrote it.
func (r *running) progress(p *live.PartitionLag) *track.Progress {
	if !r.memory.At.Equal(r.At) {
		return &track.Progress{}
	}
	return r.memory.Partition(p.Partition)
}

func (r *running) where(meets func(*live.PartitionLag, *track.Progress) bool) (c cases) {
	for i := range r.Partitions {
		if p := &r.Partitions[i]; meets(p, r.progress(p)) {
			if c.add(p.String()); c.worst == nil || lagOf(p) > lagOf(c.worst) {
				c.worst = p
			}
		}
	}
	return c
}

// lasted reports whether a condition that began at a time, if it began at all, has held for so many seconds.
func (r *running) lasted(began time.Time, seconds float64) bool {
	return !began.IsZero() && r.At.Sub(began).Seconds() >= seconds
}

// deserted reports whether the group's consumers would show as members, and none does.
func (r *running) deserted() bool { return len(r.Members) == 0 && joins(r.group, r.View) }

func (r *running) trend(p *track.Progress) track.Trend {
	if r.deserted() {
		return track.NotFalling
	}
	return p.Trend(r.At)
}

// Undecided reports whether a finding waits for a later view to show where some lag is heading.
func Undecided(g *planner.Group, v *live.View, memory *track.Memory) bool {
	r := running{newReport(g), v, memory}
	return r.where(func(lag *live.PartitionLag, p *track.Progress) bool {
		return lagOf(lag) > min(r.limits.Lag, r.limits.SustainedLag) && r.trend(p) == track.Undecided
	}).count > 0
}

func (r *running) highLag() {
	high := func(lag *live.PartitionLag, _ *track.Progress) bool { return lagOf(lag) > r.limits.Lag }
	r.lagRule("high-lag", r.limits.Lag, "", high)
	r.lagRule("sustained-lag", r.limits.SustainedLag, " for "+words.Seconds(r.limits.SustainedSeconds),
		func(lag *live.PartitionLag, p *track.Progress) bool {
			return !high(lag, p) && r.lasted(p.High, r.limits.SustainedSeconds)
		})
}

var trendWords = map[track.Trend]string{
	track.NotFalling: "and it is not falling", track.Undecided: "with no trend known yet", track.Falling: "but it is falling",
	track.KeepingUp: "but no more than arrives between two commits",
}

// lagRule reports the partitions with the worst trend among those that meet the rule.
func (r *running) lagRule(code string, limit float64, period string, meets func(*live.PartitionLag, *track.Progress) bool) {
	for _, trend := range []track.Trend{track.NotFalling, track.Undecided, track.Falling, track.KeepingUp} {
		c := r.where(func(lag *live.PartitionLag, p *track.Progress) bool { return meets(lag, p) && r.trend(p) == trend })
		if c.count == 0 {
			continue
		}
		r.add(planner.Finding{
			Code: code, Severity: warnIf(trend == track.NotFalling), Subject: c.worst.String(),
			Message: fmt.Sprintf("%s has a lag of %d, above %s%s, %s%s",
				c.worst, *c.worst.Lag, words.Figure(limit), period, trendWords[trend], others(c.count, "partition")),
			Fix:     r.lagFix(c.worst, "add or speed up consumers, or balance on load"),
			Numbers: numbers{"lag": lagOf(c.worst), "limit": limit, "partitions": float64(c.count)},
		})
		return
	}
}

// lagFix returns the usual advice, unless the lag has a cause that it would not mend.
func (r *running) lagFix(p *live.PartitionLag, usual string) string {
	switch trend := r.trend(r.progress(p)); {
	case r.deserted():
		return "start the consumers"
	case trend == track.KeepingUp:
		return "nothing; commit more often, or raise the limit, if the figure matters"
	case r.blocked(p):
		return "look at the producer whose open transaction holds it back"
	case trend == track.Falling:
		return "nothing, if it catches up in time"
	}
	return usual
}

// unevenLag compares consumers or, where it cannot see two, partitions.
func (r *running) unevenLag() {
	holder, noun := func(p *live.PartitionLag) string { return p.String() }, "partitions"
	if len(r.Members) > 1 && !r.Rebalancing {
		holder, noun = func(p *live.PartitionLag) string { return p.Owner }, "consumers"
	}
	lags, total := map[string]float64{}, 0.0
	for i := range r.Partitions {
		if p := &r.Partitions[i]; p.Lag != nil && holder(p) != "" {
			lags[holder(p)] += lagOf(p)
			total += lagOf(p)
		}
	}
	if len(lags) < 2 {
		return
	}
	top := slices.MaxFunc(slices.Sorted(maps.Keys(lags)), func(a, b string) int { return cmp.Compare(lags[a], lags[b]) })
	// Any other whose lag is not all known may be further behind.
	if r.where(func(p *live.PartitionLag, _ *track.Progress) bool { return p.Lag == nil && holder(p) != top }).count > 0 {
		return
	}
	lag, rest := lags[top], (total-lags[top])/float64(len(lags)-1)
	// A few seconds of uncommitted work differ by any factor, so small lags are never uneven.
	floor := min(r.limits.Lag, r.limits.SustainedLag)
	if lag <= floor/5 || !above(lag, rest*r.limits.UnevenLag) {
		return
	}
	worst := r.where(func(p *live.PartitionLag, _ *track.Progress) bool { return holder(p) == top }).worst
	stuck := r.trend(r.progress(worst)) == track.NotFalling
	top = r.nameOf(top)
	r.add(planner.Finding{
		Code: "uneven-lag", Severity: warnIf(stuck && lag > floor), Subject: top,
		Message: fmt.Sprintf("%s has a lag of %s, against a mean of %s for the other %s", top, words.Figure(lag), words.Figure(rest), noun),
		Fix:     r.lagFix(worst, "look for a hot key or a slow host; a weighted plan on live load evens out the rest"),
		Numbers: numbers{"lag": lag, "others_mean": rest},
	})
}

// nameOf returns the instance id that belongs to a member id, or else its argument.
func (r *running) nameOf(id string) string {
	if i := slices.IndexFunc(r.Members, func(m live.Member) bool { return m.ID == id }); i >= 0 {
		return r.Members[i].Name()
	}
	return id
}

// blocked reports whether an open transaction holds back all that is left, but for a marker.
func (r *running) blocked(p *live.PartitionLag) bool {
	return p.Commit != nil && lagOf(p) > 0 && *p.Stable < *p.End && *p.Commit+1 >= *p.Stable && *p.Commit <= *p.Stable &&
		!r.group.Settings[planner.IsolationLevel].Is("read_uncommitted")
}

func (r *running) stalls() {
	c := r.where(func(lag *live.PartitionLag, p *track.Progress) bool {
		return r.lasted(p.Waiting, r.limits.StallSeconds) && !r.blocked(lag)
	})
	if c.count == 0 || r.deserted() {
		return
	}
	seconds, owner := r.At.Sub(r.progress(c.worst).Waiting).Seconds(), r.nameOf(c.worst.Owner)
	r.add(planner.Finding{
		Code: "stalled-consumer", Severity: planner.Error, Subject: cmp.Or(owner, c.worst.String()),
		Message: fmt.Sprintf("%s has committed nothing on %s for %s, and its lag is %d%s",
			cmp.Or(owner, "the group"), c.worst, words.Seconds(seconds), *c.worst.Lag, others(c.count, "partition")),
		Fix:     fmt.Sprintf("look for a record that keeps failing at offset %d, a blocked thread or failing checkpoints", *c.worst.Commit),
		Numbers: numbers{"seconds": seconds, "lag": lagOf(c.worst), "partitions": float64(c.count)},
	})
}

// openTransactions warns only of one that stays open: a busy transactional producer always has one.
func (r *running) openTransactions() {
	c := r.where(func(lag *live.PartitionLag, p *track.Progress) bool {
		return r.blocked(lag) && r.lasted(p.Waiting, r.limits.StallSeconds)
	})
	hanging := c.count > 0
	if !hanging {
		c = r.where(func(lag *live.PartitionLag, _ *track.Progress) bool { return r.blocked(lag) })
	}
	if c.count > 0 {
		r.add(planner.Finding{
			Code: "open-transaction", Severity: warnIf(hanging), Subject: c.worst.String(),
			Message: fmt.Sprintf("a transaction is open on %s from offset %d: under read_committed, none of the lag of %d can be read%s",
				c.worst, *c.worst.Stable, *c.worst.Lag, others(c.count, "partition")),
			Fix:     "if it stays open, look at its producer, or run kafka-transactions find-hanging",
			Numbers: numbers{"last_stable": float64(*c.worst.Stable), "lag": lagOf(c.worst), "partitions": float64(c.count)},
		})
	}
}

func (r *running) oddCommits() {
	if c := r.where(func(p *live.PartitionLag, _ *track.Progress) bool { return p.Status == live.CommitPastEnd }); c.count > 0 {
		r.add(planner.Finding{
			Code: "commit-past-end", Severity: planner.Warning, Subject: c.subject(),
			Message: fmt.Sprintf("the commit is past the end of the log on %s (%d against %d on the first): records may be skipped",
				c.names, *c.worst.Commit, *c.worst.End),
			Fix:     "find out whether the log was truncated, and reset the offset",
			Numbers: numbers{"commit": float64(*c.worst.Commit), "end": float64(*c.worst.End), "partitions": float64(c.count)},
		})
	}
	var lost int64
	c := r.where(func(p *live.PartitionLag, _ *track.Progress) bool {
		// One offset may be a transaction's marker, which no commit need pass.
		if p.Lost > 1 {
			lost += p.Lost
		}
		return p.Lost > 1
	})
	if c.count > 0 {
		r.add(planner.Finding{
			Code: "records-lost", Severity: planner.Warning, Subject: c.subject(),
			Message: fmt.Sprintf("%d offsets of %s were removed before the group read them", lost, c.names),
			Fix:     "keep the lag within the topic's retention, or lengthen the retention",
			Numbers: numbers{"lost": float64(lost), "partitions": float64(c.count)},
		})
	}
}

// unknownLag is a warning where the cluster is at fault, and info where the group has just not committed.
func (r *running) unknownLag() {
	c := r.where(func(p *live.PartitionLag, _ *track.Progress) bool { return p.Lag == nil && p.Status != live.NoCommit })
	faulty := c.count > 0
	if !faulty {
		c = r.where(func(p *live.PartitionLag, _ *track.Progress) bool { return p.Lag == nil })
	}
	if c.count > 0 {
		r.add(planner.Finding{
			Code: "unknown-lag", Severity: warnIf(faulty), Subject: c.subject(),
			Message: "the lag of " + c.String() + " is unknown: " + c.worst.Reason,
			Fix:     pick(faulty, "look at the brokers that hold the replicas, and at the ACLs", "have the consumers commit their offsets"),
			Numbers: numbers{"partitions": float64(c.count)},
		})
	}
}

func (r *running) leftovers() {
	var topics names
	for i, left := range r.Leftovers {
		if i == 0 || left.Topic != r.Leftovers[i-1].Topic {
			topics.add(left.Topic)
		}
	}
	if topics.count > 0 {
		r.add(planner.Finding{
			Code: "leftover-offsets", Severity: planner.Info, Subject: topics.subject(),
			Message: "the commits on " + topics.String() + " count as no lag: the group is not known to read there",
			Fix:     "if it should, check its subscription and its stored config; otherwise the offsets can be deleted",
			Numbers: numbers{"partitions": float64(len(r.Leftovers))},
		})
	}
}
