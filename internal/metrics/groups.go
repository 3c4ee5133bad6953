package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"planner/internal/service"
	"planner/planner/diff"
	"planner/planner/health"
	"planner/storage"
)

// scrapeTimeout leaves room for an answer within Prometheus's default of 10 s.
const scrapeTimeout = 5 * time.Second

func perGroup(name, help string, more ...string) *prometheus.Desc {
	return prometheus.NewDesc("planner_group_"+name, help, append([]string{"cluster", "group"}, more...), nil)
}

var (
	drift      = perGroup("drift", "1 if the group has drifted from its approved plan, 0 if it is in sync.")
	grade      = perGroup("health", "0 healthy, 1 warning, 2 error.")
	problem    = perGroup("problem", "1 for each finding that is a warning or an error.", "code")
	unknown    = perGroup("unknown", "1 if the status is missing or stale, or the health or an approved plan's verdict is unknown.")
	imbalance  = perGroup("imbalance", "The busiest live consumer's load as a multiple of its share.")
	lag        = perGroup("lag", "The messages that the group has left to read.")
	active     = perGroup("active_members", "The members that are running.")
	expected   = perGroup("expected_members", "The fewest members that the group's config allows for.")
	assigned   = perGroup("assigned_partitions", "The partitions that the members own.")
	rebalances = perGroup("rebalances_total", "The rebalances that the watcher has seen.")
	exact      = perGroup("rebalances_exact", "1 if the last hour's count of rebalances is exact, 0 if it is a lower bound.")
	awaiting   = perGroup("awaiting_review_since_seconds", "When the plan that awaits review was proposed, in Unix time.")

	finished   = prometheus.NewDesc("planner_watch_finished_seconds", "When the latest whole pass ended, in Unix time.", []string{"cluster"}, nil)
	took       = prometheus.NewDesc("planner_watch_duration_seconds", "How long the latest whole pass took.", []string{"cluster"}, nil)
	databaseUp = prometheus.NewDesc("planner_database_up", "0 if this scrape could not read the group series.", nil, nil)
)

// groups reads Postgres at each scrape, so that every replica gives the same series, whichever made the pass.
type groups struct{ service *service.Service }

// Describe names no series: which exist depends on what is known.
func (groups) Describe(chan<- *prometheus.Desc) {}

func (g groups) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	up := true
	for _, cluster := range g.service.Clusters() {
		statuses, pass, err := g.service.Overview(ctx, cluster.Name)
		up = up && err == nil
		for i := range statuses {
			series{out, []string{cluster.Name, statuses[i].Name}}.group(&statuses[i], cluster.Live)
		}
		if s := (series{out, []string{cluster.Name}}); pass != nil {
			s.gauge(finished, float64(pass.Finished.Unix()))
			s.gauge(took, pass.Seconds)
		}
	}
	series{out: out}.flag(databaseUp, up)
}

// series sends values that share their labels.
type series struct {
	out    chan<- prometheus.Metric
	labels []string
}

func (s series) gauge(desc *prometheus.Desc, value float64, more ...string) {
	s.out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, append(s.labels, more...)...)
}

func (s series) flag(desc *prometheus.Desc, set bool) {
	s.gauge(desc, map[bool]float64{true: 1}[set])
}

func known[T int | int64 | float64](s series, desc *prometheus.Desc, value *T) {
	if value != nil {
		s.gauge(desc, float64(*value))
	}
}

var grades = map[health.Grade]*int{health.Healthy: new(0), health.Warning: new(1), health.Failing: new(2)}

func (s series) group(g *storage.GroupStatus, hasBrokers bool) {
	if g.AwaitingSince != nil {
		s.gauge(awaiting, float64(g.AwaitingSince.Unix()))
	}
	status := g.Status
	if status == nil {
		if hasBrokers {
			s.flag(unknown, true)
		}
		return
	}
	s.flag(unknown, g.Stale || status.Health == health.Unknown || status.PlanVersion > 0 && status.Verdict == diff.Unknown)
	if g.Stale {
		return
	}
	if status.Verdict != diff.Unknown {
		s.flag(drift, status.Verdict == diff.Drifted)
	}
	for _, code := range status.Problems {
		s.gauge(problem, 1, code)
	}
	known(s, grade, grades[status.Health])
	known(s, imbalance, status.Imbalance)
	known(s, lag, status.TotalLag)
	known(s, active, status.ActiveMembers)
	known(s, expected, status.ExpectedMembers)
	known(s, assigned, status.AssignedPartitions)
	if count := status.Rebalances; count != nil {
		s.out <- prometheus.MustNewConstMetric(rebalances, prometheus.CounterValue, float64(count.Total), s.labels...)
		s.flag(exact, count.Exact)
	}
}
