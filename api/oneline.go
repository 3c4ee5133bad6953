package api

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"planner/internal/service"
	"planner/planner"
)

// queryScenario builds a scenario from a one-line GET, with findings about the topics that it looked up.
// It ends the query: read any other parameters first.
func (s *server) queryScenario(ctx context.Context, q *query) (*planner.Scenario, []planner.Finding, error) {
	scenario := &planner.Scenario{}
	var bare []string
	for _, value := range q.all("topic") {
		name, count, counted := strings.Cut(value, ":")
		partitions, err := strconv.Atoi(count)
		switch {
		case !counted:
			bare = append(bare, name)
		case err != nil:
			q.bad.Add("topic", "%q must have the form name:partitions, such as orders:12", value)
		default:
			scenario.Topics = append(scenario.Topics, planner.Topic{Name: name, Partitions: partitions})
		}
	}
	if !q.values.Has("topic") {
		q.bad.Add("topic", "is required, such as topic=orders:12")
	}
	scenario.Group = planner.Group{
		Consumers: queryConsumers(q), Parallelism: q.integer("parallelism"),
		Strategy: planner.Strategies(q.text("strategy")), Client: planner.Client(q.text("client")), Static: q.flag("static"),
	}
	cluster := cmp.Or(q.text("cluster"), service.DefaultCluster)
	if err := q.err(); err != nil || len(bare) == 0 {
		return scenario, nil, err
	}
	known, notes, err := s.service.ResolveTopics(ctx, cluster, bare)
	scenario.Topics = append(scenario.Topics, known...)
	return scenario, notes, err
}

// queryConsumers names the consumers consumer-0, consumer-1 and so on.
func queryConsumers(q *query) []planner.Consumer {
	count, weights := q.integer("consumers"), q.text("weights")
	if count != nil && (*count < 1 || *count > planner.MaxMembers) {
		q.bad.Add("consumers", "must be from 1 to %d, not %d", planner.MaxMembers, *count)
	}
	if weights == "" {
		if count == nil {
			return nil
		}
		return []planner.Consumer{{ID: "consumer", Replicas: count}}
	}
	var consumers []planner.Consumer
	for text := range strings.FieldsFuncSeq(weights, func(r rune) bool { return r == ',' || r == ':' }) {
		weight, err := parseFinite(strings.TrimSpace(text))
		if err != nil || weight <= 0 {
			q.bad.Add("weights", "must be positive numbers, such as 3,2,1, and %q is not one", text)
		}
		consumers = append(consumers, planner.Consumer{ID: planner.ReplicaID("consumer", len(consumers)), Weight: &weight})
	}
	if count != nil && *count != len(consumers) {
		q.bad.Add("weights", "has %d values for %d consumers", len(consumers), *count)
	}
	return consumers
}
