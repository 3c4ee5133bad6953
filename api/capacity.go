package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"planner/internal/access"
	"planner/internal/service"
	"planner/planner"
	"planner/planner/capacity"
)

func (s *server) capacityRoutes() {
	s.route("POST /v1/capacity", access.Read, s.postCapacity)
	s.queryRoute("GET /v1/capacity", access.Read, s.getCapacity)
}

// @Summary		Say how many consumers and partitions are needed
// @Description	recommended.consumers is the answer, or null where nothing fits. The scenario may leave consumers out.
// @Tags			stateless
// @Param			scenario	body		planner.Scenario	true	"The group and its topics, with sizing"
// @Success		200			{object}	capacity.Forecast
// @Router			/v1/capacity [post]
func (s *server) postCapacity(w http.ResponseWriter, r *http.Request) error {
	var scenario planner.Scenario
	if err := decode(r, &scenario); err != nil {
		return err
	}
	report, err := s.service.Capacity(r.Context(), &scenario, nil)
	if err != nil {
		return err
	}
	return respond(w, http.StatusOK, report)
}

// @Summary		Say how many consumers and partitions are needed, from one line
// @Description	Give topics, or a group. A question about the partitions of a new topic needs neither.
// @Tags			stateless
// @Param			topic					query		[]string	false	"name:partitions, or a bare name to use its stored config or the broker"	collectionFormat(multi)
// @Param			rate					query		[]number	false	"The messages/s of each topic, in order"									collectionFormat(multi)
// @Param			load					query		[]string	false	"In place of rate: the messages/s of each partition, such as 900,120,80"	collectionFormat(multi)
// @Param			routes					query		string		false	"The weights of each topic's routes, such as 3:2:1"
// @Param			consumers				query		int			false	"The number of consumers now"
// @Param			parallelism				query		int			false	"The number of Flink subtasks now"
// @Param			strategy				query		string		false	"The default is weighted, or flink with parallelism"
// @Param			client					query		string		false	"Whose assignor code runs"
// @Param			group					query		string		false	"In place of all the above: a stored group, or else a running one"
// @Param			cluster					query		string		false	"Where the group or bare topics are looked up"	default(default)
// @Param			live_load				query		bool		false	"Measure the group's traffic, and take its lag as the backlog"
// @Param			window					query		string		false	"How far back to measure; implies live_load"	default(15m)
// @Param			peak					query		string		false	"Take the window's busiest interval of this length; implies live_load"
// @Param			sample					query		string		false	"The time between two readings of the end offsets; implies live_load"	default(3s)
// @Param			consumer_capacity		query		number		false	"The messages/s that one consumer can process"
// @Param			headroom				query		number		false	"The share of that to keep free"	default(0.2)
// @Param			growth					query		number		false	"A factor on all traffic"
// @Param			threads_per_pod			query		int			false	"The consumers in one pod"
// @Param			survive_loss			query		bool		false	"Fit after the loss of any one pod too"
// @Param			scale					query		string		false	"Vary only this consumer's replicas"
// @Param			min_consumers			query		int			false	"The fewest consumers to try"
// @Param			max_consumers			query		int			false	"The most consumers to try"
// @Param			run_all					query		bool		false	"Run the strategy at every count"
// @Param			backlog					query		number		false	"The messages waiting to be read"
// @Param			partition_rate			query		number		false	"The messages/s that one partition can carry"
// @Param			partition_bytes			query		number		false	"The bytes/s that one partition can carry"
// @Param			peak_rate				query		number		false	"A topic's messages/s at its peak"
// @Param			peak_bytes				query		number		false	"A topic's bytes/s at its peak"
// @Param			slots_per_task_manager	query		int			false	"Flink's taskmanager.numberOfTaskSlots"
// @Success		200						{object}	capacity.Forecast
// @Router			/v1/capacity [get]
func (s *server) getCapacity(w http.ResponseWriter, r *http.Request, q *query) error {
	size := s.sizeTopics
	if q.values.Has("group") {
		size = s.sizeGroup
	}
	report, err := size(r.Context(), q, querySizing(q))
	if err != nil {
		return err
	}
	return respond(w, http.StatusOK, report)
}

func querySizing(q *query) planner.Sizing {
	number := func(name, unit string) *float64 { return parameter(q, name, "a number, "+unit, parseFinite) }
	return planner.Sizing{
		ConsumerCapacity: number("consumer_capacity", "in messages/s"), Headroom: number("headroom", "a share such as 0.2"),
		Growth: number("growth", "a factor such as 1.5"), Backlog: number("backlog", "in messages"),
		PartitionRate: number("partition_rate", "in messages/s"), PartitionBytes: number("partition_bytes", "in bytes/s"),
		PeakRate: number("peak_rate", "in messages/s"), PeakBytes: number("peak_bytes", "in bytes/s"),
		ThreadsPerPod: q.integer("threads_per_pod"), SurviveLoss: q.flag("survive_loss"), Scale: q.exact("scale"),
		MinConsumers: q.integer("min_consumers"), MaxConsumers: q.integer("max_consumers"), RunAll: q.flag("run_all"),
		SlotsPerTaskManager: q.integer("slots_per_task_manager"),
	}
}

func (s *server) sizeGroup(ctx context.Context, q *query, z planner.Sizing) (*capacity.Forecast, error) {
	sampling := &planner.Sampling{Window: q.text("window"), Peak: q.text("peak"), Sample: q.text("sample")}
	if !q.flag("live_load") && *sampling == (planner.Sampling{}) {
		sampling = nil
	}
	key, err := s.service.GroupKey(cmp.Or(q.text("cluster"), service.DefaultCluster), q.exact("group"))
	if bad := q.err(); bad != nil {
		return nil, bad
	}
	if err != nil {
		return nil, err
	}
	return s.service.GroupCapacity(ctx, key, z, sampling)
}

func (s *server) sizeTopics(ctx context.Context, q *query, z planner.Sizing) (*capacity.Forecast, error) {
	if !q.values.Has("topic") && cmp.Or(z.PeakRate, z.PeakBytes) != nil {
		q.values.Set("topic", capacity.NewTopic+":0")
	}
	names := slices.Clone(q.values["topic"])
	for i := range names {
		names[i], _, _ = strings.Cut(names[i], ":")
	}
	rates, loads := numberLists(q, "rate", len(names), "messages/s"), numberLists(q, "load", len(names), "messages/s")
	routes := numberLists(q, "routes", len(names), "weights")
	if slices.ContainsFunc(rates, func(rate []float64) bool { return len(rate) > 1 }) {
		q.bad.Add("rate", "must be one number of messages/s for the whole topic; load takes one for each partition")
	}
	scenario, notes, err := s.queryScenario(ctx, q)
	if err != nil {
		return nil, err
	}
	position := make(map[string]int, len(names))
	for i, name := range names {
		position[name] = i
	}
	for t := range scenario.Topics {
		topic := &scenario.Topics[t]
		i := position[topic.Name]
		if rates != nil || loads != nil {
			topic.Rate, topic.Load = nil, nil
		}
		if rates != nil {
			topic.Rate = &rates[i][0]
		}
		if loads != nil {
			topic.Load = loads[i]
		}
		if routes != nil {
			topic.Routes = namedRoutes(routes[i])
		}
	}
	scenario.Sizing = &z
	return s.service.Capacity(ctx, scenario, notes)
}

// numberLists reads a parameter that is left out, or given once for each topic as numbers with commas or colons between.
func numberLists(q *query, name string, topics int, unit string) (lists [][]float64) {
	values := q.all(name)
	if len(values) > 0 && len(values) != topics {
		q.bad.Add(name, "must be given once for each topic, in order: there are %d for %d", len(values), topics)
	}
	for _, value := range values {
		var list []float64
		for text := range strings.SplitSeq(strings.ReplaceAll(value, ":", ","), ",") {
			number, err := parseFinite(strings.TrimSpace(text))
			if list = append(list, number); err != nil {
				q.bad.Add(name, "must be numbers (%s), and %q is not one", unit, text)
			}
		}
		lists = append(lists, list)
	}
	return lists
}

func namedRoutes(weights []float64) []planner.Route {
	routes := make([]planner.Route, len(weights))
	for i, weight := range weights {
		routes[i] = planner.Route{Name: "route-" + strconv.Itoa(i), Weight: weight}
	}
	return routes
}
