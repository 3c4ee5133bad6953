package check

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"planner/planner"
	"planner/planner/live"
	"planner/planner/routing"
	"planner/planner/track"
	"planner/planner/words"
)

// running is a report on what the broker shows.
type running struct {
	report
	*live.View
	memory *track.Memory
}

// Live returns the findings about a running group, worst first. The memory must have observed the view.
// The group is its stored config, or empty.
func Live(g *planner.Group, v *live.View, memory *track.Memory) []planner.Finding {
	r := running{newReport(g), v, memory}
	r.missingMembers()
	r.offlineMembers()
	r.contestedInstanceIDs()
	r.unownedPartitions()
	r.rebalances()
	r.highLag()
	r.unevenLag()
	r.stalls()
	r.openTransactions()
	r.oddCommits()
	r.unknownLag()
	r.leftovers()
	return Sorted(r.findings)
}

// joins reports whether the group's consumers are members that can be counted.
func joins(g *planner.Group, v *live.View) bool {
	manual := g.Parallelism != nil || slices.Contains(g.Strategy.List(), planner.Modulo)
	return len(v.Members) > 0 || !manual && (v.Kind == live.Classic || v.Kind == live.Consumer || v.Kind == live.Absent)
}

// ActiveMembers counts the members that are running, or returns nil where they cannot be seen.
func ActiveMembers(g *planner.Group, v *live.View) *int {
	if !joins(g, v) {
		return nil
	}
	active := 0
	for i := range v.Members {
		if !v.Members[i].Offline {
			active++
		}
	}
	return &active
}

// ExpectedMembers is the fewest members that a config allows for.
func ExpectedMembers(g *planner.Group) int {
	expected := *cmp.Or(g.Parallelism, new(0))
	for _, c := range g.Consumers {
		expected += *cmp.Or(c.MinReplicas, c.Replicas, new(1))
	}
	return expected
}

// Subscriptions holds the topics that a running group reads against those of its config, which are in order, and the broker's.
func Subscriptions(configured []string, v *live.View) (findings []planner.Finding) {
	if v.Rebalancing || !v.ShowsTopics() || !v.Kind.Plannable() {
		return nil
	}
	var unread, absent names
	for _, topic := range configured {
		if _, read := slices.BinarySearch(v.Reads, topic); !read {
			unread.add(topic)
		}
	}
	for _, topic := range v.Reads {
		_, exists := slices.BinarySearchFunc(v.Partitions, topic, func(p live.PartitionLag, name string) int { return cmp.Compare(p.Topic, name) })
		if !exists && v.TotalLag != nil {
			absent.add(topic)
		}
	}
	if unread.count > 0 {
		findings = append(findings, planner.Finding{
			Code: "topic-not-subscribed", Severity: planner.Warning, Subject: unread.subject(),
			Message: "the config has " + unread.String() + ", which no member reads, so no lag counts there",
			Fix:     "subscribe the consumers, or correct the config",
		})
	}
	if absent.count > 0 {
		findings = append(findings, planner.Finding{
			Code: "topic-absent", Severity: planner.Info, Subject: absent.subject(),
			Message: "members subscribe to " + absent.String() + ", which the broker does not have",
			Fix:     "check the spelling, unless it is yet to be made",
		})
	}
	return findings
}

func (r *running) missingMembers() {
	active, expected := ActiveMembers(r.group, r.View), ExpectedMembers(r.group)
	switch {
	case active == nil && (r.Kind == live.OffsetsOnly || r.Kind == live.Classic):
		r.add(planner.Finding{
			Code: "owners-unseen", Severity: planner.Info,
			Message: "owners cannot be seen, as Flink and assign() join no group: any finding about the layout is a prediction",
			Fix:     "for a Flink job, name it in the group's config",
		})
	case active == nil:
	case above(float64(expected)*r.limits.Members, float64(*active)):
		f := planner.Finding{
			Code: "missing-members", Severity: planner.Warning,
			Message: fmt.Sprintf("%d of %s %s running", *active, words.Plural(expected, "expected member"), pick(*active == 1, "is", "are")),
			Fix:     "start the missing consumers, or set min_replicas if an autoscaler stopped them",
			Numbers: numbers{"active": float64(*active), "expected": float64(expected)},
		}
		if r.Kind == live.FlinkJob {
			f.Fix = "raise the source's parallelism, or store the one that it runs at"
		}
		if *active == 0 {
			f.Severity = planner.Error
		}
		r.add(f)
	case *active == 0 && len(r.group.Consumers) == 0:
		r.add(planner.Finding{
			Code: "missing-members", Severity: warnIf(r.KnownLag > int64(len(r.Partitions))),
			Message: fmt.Sprintf("no member is running, and the lag is %s%d", pick(r.TotalLag == nil, "at least ", ""), r.KnownLag),
			Fix:     "start the consumers; if Flink or assign() now commits under this id, store a config that says so",
			Numbers: numbers{"active": 0, "lag": float64(r.KnownLag)},
		})
	}
}

func (r *running) offlineMembers() {
	var offline names
	for i := range r.Members {
		if r.Members[i].Offline {
			offline.add(r.Members[i].Name())
		}
	}
	if offline.count > 0 {
		r.add(planner.Finding{
			Code: "offline-member", Severity: planner.Warning, Subject: offline.subject(),
			Message: offline.String() + " stopped; a static member keeps its partitions, unread, until its session ends",
			Fix:     "start it again, or remove it from the group",
			Numbers: numbers{"members": float64(offline.count)},
		})
	}
}

// contestedInstanceIDs goes by takeovers, because the broker never lists two members with one instance id.
func (r *running) contestedInstanceIDs() {
	var contested names
	most := 0
	for _, name := range slices.Sorted(maps.Keys(r.memory.Members)) {
		if takeovers := len(r.memory.Members[name].Takeovers); float64(takeovers) > r.limits.RebalancesPerHour {
			contested.add(name)
			most = max(most, takeovers)
		}
	}
	if contested.count > 0 {
		r.add(planner.Finding{
			Code: "duplicate-instance-id", Severity: planner.Warning, Subject: contested.subject(),
			Message: fmt.Sprintf("the instance id %s changed hands %s in an hour: two processes share it, or one keeps restarting",
				contested, words.Plural(most, "time")),
			Fix:     "give each consumer its own group.instance.id, and look in the logs for a fenced instance",
			Numbers: numbers{"takeovers": float64(most)},
		})
	}
}

func (r *running) unownedPartitions() {
	if r.Rebalancing || !r.Kind.Plannable() || len(r.Members) == 0 {
		return
	}
	var unowned names
	for i := range r.Partitions {
		if r.Partitions[i].Owner == "" {
			unowned.add(r.Partitions[i].String())
		}
	}
	if unowned.count > 0 {
		r.add(planner.Finding{
			Code: "unowned-partitions", Severity: planner.Warning, Subject: unowned.subject(),
			Message: "nobody owns " + unowned.String(),
			Fix: pick(r.Kind == live.FlinkJob, "switch partition discovery on, or restart the job",
				"if it outlasts a cooperative hand-over and metadata.max.age.ms, look at the assignor and the subscriptions"),
			Numbers: numbers{"partitions": float64(unowned.count)},
		})
	}
}

func (r *running) rebalances() {
	if count := r.memory.Rebalances(); count != nil && float64(count.LastHour) > r.limits.RebalancesPerHour {
		r.add(planner.Finding{
			Code: "frequent-rebalances", Severity: planner.Warning,
			Message: pick(count.Exact, "", "at least ") + words.Plural(count.LastHour, "rebalance") + " in the last hour",
			Fix:     "unless a deployment explains it, look for missed polls and crashes; static members restart without a rebalance",
			Numbers: numbers{"rebalances": float64(count.LastHour), "limit": r.limits.RebalancesPerHour},
		})
	}
}

// Routes holds each route's share of a topic's measured traffic against its weight.
func Routes(g *planner.Group, topic *planner.Topic, rates []float64) []planner.Finding {
	r := newReport(g)
	shares, unrouted := routing.Shares(topic, rates)
	off := func(s routing.RouteShare) float64 { return math.Abs(s.Measured - s.Expected) }
	shares = slices.DeleteFunc(shares, func(s routing.RouteShare) bool { return !above(off(s), r.limits.RouteShare) })
	if len(shares) > 0 {
		worst := slices.MaxFunc(shares, func(a, b routing.RouteShare) int { return cmp.Compare(off(a), off(b)) })
		r.add(planner.Finding{
			Code: "route-share", Severity: planner.Warning, Subject: topic.Name,
			Message: fmt.Sprintf("route %s has %s of the traffic of %s, and its weight gives it %s%s",
				worst.Route, words.Percent(worst.Measured), topic.Name, words.Percent(worst.Expected), others(len(shares), "route")),
			Fix:     "set the routes' weights to their real traffic, and see that every producer follows the routes",
			Numbers: numbers{"measured": worst.Measured, "expected": worst.Expected},
		})
	}
	if unrouted > 0.01 {
		r.add(planner.Finding{
			Code: "unrouted-traffic", Severity: planner.Warning, Subject: topic.Name,
			Message: words.Percent(unrouted) + " of the traffic of " + topic.Name + " is on partitions of no route",
			Fix:     "have every producer follow the routes, and store the topic's real partition count",
			Numbers: numbers{"share": unrouted},
		})
	}
	return r.findings
}
