package api_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/internal/apitest"
	"planner/internal/flink"
	"planner/internal/service"
	"planner/planner"
	"planner/planner/health"
	"planner/planner/track"
	"planner/storage"
)

// watched is a service whose broker has the topic "orders", of four partitions, and whose watcher is run by hand.
type watched struct {
	*apitest.Server
	t      *testing.T
	broker *apitest.Broker
}

const watchedGroups = apitest.Default + "/groups/"

func startWatched(t *testing.T) watched {
	t.Parallel()
	broker := apitest.StartBroker(t, map[string]int32{"orders": 4, "private": 1})
	return watched{apitest.Start(t, apitest.Options{Broker: broker}), t, broker}
}

func (w watched) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w watched) pass() {
	w.t.Helper()
	watcher := service.Watcher{Service: w.Service, Interval: time.Microsecond, Log: slog.New(slog.NewTextHandler(w.t.Output(), nil))}
	if ran, err := watcher.RunOnce(w.t.Context(), service.DefaultCluster); err != nil || !ran {
		w.t.Fatalf("the pass ran: %t, %v", ran, err)
	}
}

// approve stores a group on orders, and approves its first plan.
func (w watched) approve(group, config string) {
	w.t.Helper()
	w.Call("PUT "+watchedGroups+group, "subscribe: [orders]\n"+config).Want(http.StatusCreated)
	w.Call("POST "+watchedGroups+group+"/plans", "").Want(http.StatusCreated)
	w.Call("POST "+watchedGroups+group+"/plans/1/approve", "").Want(http.StatusOK)
}

func (w watched) join(group string, names ...string) {
	for _, name := range names {
		w.broker.Join(group, kgo.ConsumeTopics("orders"), kgo.InstanceID(name), kgo.DisableAutoCommit())
	}
}

// series returns the metrics of one group, as "name value" without the common prefix and labels.
func (w watched) series(group string) (found []string) {
	for line := range strings.Lines(w.Call("GET /metrics", "").Want(http.StatusOK).Body) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), `{cluster="default",group="`+group+`"}`); ok {
			found = append(found, strings.TrimPrefix(name, "planner_group_")+value)
		}
	}
	return found
}

func (w watched) wantSeries(group string, want ...string) {
	w.t.Helper()
	got := w.series(group)
	for _, series := range want {
		if !slices.Contains(got, series) {
			w.t.Errorf("%s lacks %q: %q", group, series, got)
		}
	}
}

const twoStatic = "strategy: range\nstatic: true\nconsumers: [{id: a}, {id: b}]\n"

func TestWatcherRecordsDriftAndEveryReplicaExportsIt(t *testing.T) {
	w := startWatched(t)
	w.approve("g", twoStatic)
	w.Call("GET "+apitest.Default+"/status", "").Want(http.StatusOK, `"name":"g"`, `"status":null`)
	w.join("g", "a", "b")
	w.broker.Settle("g", 2)
	w.pass()
	w.pass()
	w.wantSeries("g", "drift 0", "health 0", "lag 0", "imbalance 1", "active_members 2", "assigned_partitions 4", "rebalances_total 0")

	w.join("g", "c")
	w.broker.Settle("g", 3)
	w.pass()
	replica := watched{apitest.Start(t, apitest.Options{DatabaseURL: w.DatabaseURL}), t, nil}
	replica.wantSeries("g", "drift 1", "imbalance 1.5", "active_members 3", "rebalances_total 1")
	history := apitest.As[storage.Page[health.HistoryEntry]](w.Call("GET "+watchedGroups+"g/history", "").Want(http.StatusOK)).Items
	if len(history) != 2 || history[0].Verdict != "drifted" || !slices.Equal(history[0].Joined, []string{"c"}) || history[1].Verdict != "in_sync" {
		t.Errorf("want an entry for the first pass and one for the join, got %+v", history)
	}
	w.Call("GET /metrics", "").Want(http.StatusOK,
		`planner_http_requests_total{code="200",method="GET",route="/v1/clusters/{cluster}/groups/{group}/history"} 1`)
}

func TestWhatIsNotReadIsNotHealthy(t *testing.T) {
	w := startWatched(t)
	w.Call("PUT "+watchedGroups+"g", "subscribe: [orders, private]\nconsumers: [{id: a}]").Want(http.StatusCreated)
	w.wantSeries("g", "unknown 1")
	w.broker.Join("g", kgo.ConsumeTopics("orders"), kgo.DisableAutoCommit())
	w.broker.Settle("g", 1)
	w.Call("GET "+watchedGroups+"g/health?wait=false", "").Want(http.StatusOK, `"status":"warning"`, "config has private")
}

func TestAnEmptyGroupWhoseCommitsMoveHasUnseenOwners(t *testing.T) {
	w := startWatched(t)
	w.approve("g", twoStatic)
	w.broker.Produce("orders", 0, 50, 50, 50, 50)
	member := w.broker.Join("g", kgo.ConsumeTopics("orders"), kgo.DisableAutoCommit())
	w.broker.Settle("g", 1)
	member.Close()
	for commit, verdict := range []string{"drifted", "unknown"} {
		w.broker.Commit("g", "orders", int64(commit+1), 1, 1, 1)
		w.pass()
		for _, path := range []string{"g/status", "g/plans/1/diff"} {
			w.Call("GET "+watchedGroups+path, "").Want(http.StatusOK, `"verdict":"`+verdict+`"`)
		}
	}
}

func TestOneBrokenGroupHidesNothing(t *testing.T) {
	w := startWatched(t)
	for _, group := range []string{"denied", "fine"} {
		w.approve(group, "strategy: range\nconsumers: [{id: a}]")
		w.join(group, "a")
		w.broker.Settle(group, 1)
	}
	w.Call("PUT "+watchedGroups+"misfit", "subscribe: [nowhere]\nconsumers: [{id: a}]").Want(http.StatusCreated)
	w.Call("PUT "+watchedGroups+"shut-out", "subscribe: [private]\nconsumers: [{id: a, replicas: 1, min_replicas: 0}]").Want(http.StatusCreated)
	w.pass()
	w.wantSeries("denied", "drift 0")
	w.broker.Fault(kfake.Fault{Group: "denied", Err: kerr.GroupAuthorizationFailed, Count: -1})
	w.broker.Fault(kfake.Fault{Topic: "private", Err: kerr.TopicAuthorizationFailed, Count: -1})
	w.pass()
	w.wantSeries("fine", "drift 0", "lag 0", "unknown 0")
	if got := w.series("denied"); !slices.Equal(got, []string{"expected_members 1", "unknown 1"}) {
		t.Errorf("what is unknown must have no series: got %q", got)
	}
	w.Call("GET "+watchedGroups+"denied/status", "").Want(http.StatusOK, `"verdict":"unknown"`, "GROUP_AUTHORIZATION_FAILED", `"total_lag":null`)
	w.Call("GET "+watchedGroups+"shut-out/status", "").Want(http.StatusOK, `"health":"unknown"`, "TOPIC_AUTHORIZATION_FAILED")
	w.Call("GET "+watchedGroups+"misfit/status", "").Want(http.StatusOK, "does not fit its topics")
}

func TestPassOverManyGroupsIsBatched(t *testing.T) {
	w := startWatched(t)
	store, err := storage.Open(t.Context(), w.DatabaseURL)
	w.must(err)
	defer store.Close()
	const groups = 1000
	w.must(store.LockCluster(t.Context(), service.DefaultCluster, func(q storage.Queries) error {
		for i := range groups {
			g := planner.Group{Name: fmt.Sprint("g", i), Pattern: "ord.*", Parallelism: new(2)}
			_, err := q.Groups().Put(t.Context(), storage.Key{Cluster: service.DefaultCluster, Name: g.Name}, g)
			w.must(err)
			w.broker.Commit(g.Name, "orders", 3, 0, 0, 0)
		}
		return nil
	}))
	w.broker.Produce("orders", 0, 10)
	requests := w.broker.Fault(kfake.Fault{Observe: true, Count: -1, When: func(kmsg.Request) bool { return true }})
	w.pass()
	t.Logf("%d requests", requests.Hits())
	if known := strings.Count(w.Call("GET /metrics", "").Body, "\"} 7\n"); known < groups || requests.Hits() > 40 {
		t.Errorf("%d of %d groups have their lag, after %d requests", known, groups, requests.Hits())
	}
}

func TestHealthTellsFallingLagFromLagThatIsNot(t *testing.T) {
	w := startWatched(t)
	w.broker.Produce("orders", 0, 15_000)
	w.broker.Commit("g", "orders", 0, 0, 0, 0)
	w.Call("GET "+watchedGroups+"g/health?wait=false", "").Want(http.StatusOK, `"status":"unknown"`, "too early to tell")
	// No config describes these groups, and nothing has watched them.
	for step, want := range map[string][]string{
		"drains": {`"code":"high-lag","severity":"info"`, "it is falling"},
		"sinks":  {`"code":"high-lag","severity":"warning"`, "not falling"},
	} {
		w.broker.Commit(step, "orders", 1, 0, 0, 0)
		done := make(chan *apitest.Response)
		go func() { done <- w.Call("GET "+watchedGroups+step+"/health", "") }()
		var answer *apitest.Response
		for offset := int64(2); answer == nil; offset++ {
			select {
			case answer = <-done:
			case <-time.After(50 * time.Millisecond):
				w.broker.Commit(step, "orders", offset, 0, 0, 0)
				w.broker.Produce("orders", 0, map[string]int{"sinks": 10}[step])
			}
		}
		answer.Want(http.StatusOK, want...)
	}
}

func TestHealthOfLiveAndStoredGroups(t *testing.T) {
	w := startWatched(t)
	w.join("live", "a", "b")
	w.broker.Settle("live", 2)
	w.broker.Produce("orders", 0, 900, 0, 0, 100)
	w.Call("GET "+watchedGroups+"live/health", "").Want(http.StatusOK, `"load_from":"measured"`, `"code":"hot-partition"`, `"code":"unknown-lag"`)
	w.Call("GET "+watchedGroups+"nothing/health", "").Want(http.StatusNotFound)
	w.Call("GET "+watchedGroups+"live/history", "").Want(http.StatusNotFound)
	w.Call("GET "+apitest.Default+"/status?after=x", "").Want(http.StatusBadRequest)

	offline := apitest.Start(t, apitest.Options{})
	offline.Call("PUT "+apitest.Default+"/topics/orders", "partitions: 2").Want(http.StatusCreated)
	stored := offline.Call("PUT "+watchedGroups+"g", "subscribe: [orders]\nconsumers: [{id: c, replicas: 3}]\n"+
		"settings: {heartbeat.interval.ms: 20000, sasl.jaas.config: hunter2}").Want(http.StatusCreated)
	report := offline.Call("GET "+watchedGroups+"g/health", "").Want(http.StatusOK, "idle-consumers", "slow-heartbeat", "has no brokers")
	if strings.Contains(stored.Body+report.Body, "hunter2") {
		t.Error("a secret came back")
	}
}

// remember stores speeds as if the watcher had measured them on a backlog.
func (w watched) remember(group string, speeds map[string]float64) {
	store, err := storage.Open(w.t.Context(), w.DatabaseURL)
	w.must(err)
	defer store.Close()
	all, err := store.Watched(w.t.Context(), service.DefaultCluster, []string{group})
	w.must(err)
	was := all[group]
	was.Memory.Speeds = map[string]*track.Speed{}
	for id, speed := range speeds {
		was.Memory.Speeds[id] = &track.Speed{Busy: track.Average{Amount: 60 * speed, Seconds: 60}, BusyAt: time.Now(), At: time.Now()}
	}
	w.must(store.Record(w.t.Context(), service.DefaultCluster,
		[]storage.Observation{{Name: group, Follows: was.CheckedAt, Status: *was.Status, Memory: &was.Memory}}, time.Hour))
}

func TestProposalsOnMeasuredSpeeds(t *testing.T) {
	w := startWatched(t)
	const consumers = "static: true\nconsumers: [{id: a}, {id: b}]\n"
	// Two partitions each, at speeds of 3 and 1, is an imbalance of 2. Three and one is 1: a gain of a half.
	optIns := map[string]string{
		"keen": "watch: {measured_weights: true, propose_gain: 0.4}", "choosy": "watch: {measured_weights: true, propose_gain: 0.6}", "plain": "",
	}
	for group, optIn := range optIns {
		w.join(group, "a", "b")
		w.broker.Settle(group, 2)
		w.approve(group, consumers+optIn)
	}
	w.pass()
	for group := range optIns {
		w.remember(group, map[string]float64{"a": 300, "b": 100})
	}
	latest := func(group string) *planner.Plan {
		w.pass()
		return apitest.As[planner.Plan](w.Call("GET "+watchedGroups+group+"/plans/latest", "").Want(http.StatusOK))
	}
	plan := latest("keen")
	if plan.Version != 2 || plan.State != planner.Proposed || plan.Author != "watcher" ||
		*plan.Inputs.Consumers[0].Weight != 300 || plan.Consumers[0].Partitions.Len() != 3 {
		t.Fatalf("got %+v with %+v", plan.PlanHeader, plan.Consumers)
	}
	if config := w.Call("GET "+watchedGroups+"keen", "").Want(http.StatusOK, `"revision":1`).Body; strings.Contains(config, `"weight"`) {
		t.Errorf("the config was edited: %s", config)
	}
	w.Call("GET "+watchedGroups+"keen/history", "").Want(http.StatusOK, `"proposed":2`)
	w.Call("GET "+watchedGroups+"keen/status", "").Want(http.StatusOK, `"awaiting_review":2`)
	awaiting := latest("keen").Version
	w.Call("POST "+watchedGroups+"keen/plans/2/reject", "").Want(http.StatusOK)
	if got := []int{awaiting, latest("keen").Version, latest("choosy").Version, latest("plain").Version}; !slices.Equal(got, []int{2, 2, 1, 1}) {
		t.Errorf("latest versions while awaiting, once rejected, under the threshold and without opting in: %v", got)
	}
	w.Call("POST "+watchedGroups+"choosy/plans", "").Want(http.StatusCreated, `"code":"measured-weights"`)
	w.Call("POST "+watchedGroups+"plain/plans", "").Want(http.StatusOK, `"version":1`)
}

// lopsidedJob answers as a Flink job whose first subtask of two reads both partitions of orders.
func lopsidedJob(w http.ResponseWriter, r *http.Request) {
	const subtask = `{"subtask": %d, "status": "RUNNING", "attempt": 0, "duration": 60000, "taskmanager-id": "tm"}`
	const metric = `{"id": "0.Source.KafkaSourceReader.topic.orders.partition.%d.currentOffset", "value": "1"}`
	switch path := r.URL.Path; {
	case path == "/jobs/overview":
		fmt.Fprint(w, `{"jobs": [{"jid": "j", "name": "job", "state": "RUNNING"}]}`)
	case path == "/jobs/j":
		fmt.Fprint(w, `{"vertices": [{"id": "v", "name": "Source"}]}`)
	case strings.HasPrefix(path, "/taskmanagers/"):
		fmt.Fprintf(w, `[{"id": "Status.JVM.CPU.Time", "value": "%d"}]`, time.Now().UnixMicro())
	case strings.HasSuffix(path, "/metrics"):
		fmt.Fprintf(w, "["+metric+","+metric+"]", 0, 1)
	default:
		fmt.Fprintf(w, `{"subtasks": [`+subtask+`,`+subtask+`]}`, 0, 1)
	}
}

func TestWatcherReadsFlinkSubtasks(t *testing.T) {
	t.Parallel()
	jobManager := httptest.NewServer(http.HandlerFunc(lopsidedJob))
	defer jobManager.Close()
	broker := apitest.StartBroker(t, map[string]int32{"orders": 2})
	sources := service.Sources{Flink: map[string]flink.Config{"f": {URL: jobManager.URL}}}
	w := watched{apitest.Start(t, apitest.Options{Broker: broker, Sources: sources}), t, broker}
	broker.Produce("orders", 0, 5, 5)
	for _, group := range []string{"seen", "unseen"} {
		broker.Commit(group, "orders", 2, 5)
		w.approve(group, "parallelism: 2")
	}
	w.Call("PUT "+watchedGroups+"seen", "subscribe: [orders]\nparallelism: 2\nflink: {endpoint: f, job: job}").Want(http.StatusOK)
	w.pass()
	w.wantSeries("seen", "drift 1", "lag 3", "imbalance 2", "active_members 2")
	w.Call("GET "+watchedGroups+"seen/health", "").Want(http.StatusOK, `"code":"empty-subtasks"`)
	w.Call("GET "+apitest.Default+"/topics/orders/keys?key=a&group=seen&owners=live", "").Want(http.StatusOK, `"consumer":"`)
	w.Call("POST "+watchedGroups+"seen/import", `{"replace": true, "sample": "100ms"}`).Want(http.StatusCreated, `"previous":{`, `"job":"job"`)
	w.Call("GET "+watchedGroups+"seen/plans/approved/diff", "").Want(http.StatusOK, `"verdict":"drifted"`)
	w.Call("PUT "+watchedGroups+"seen", "subscribe: [orders]\nparallelism: 2\nflink: {endpoint: f, job: gone}").Want(http.StatusOK)
	if got := w.Call("GET "+watchedGroups+"seen/health", "").Want(http.StatusOK, "gone").Body; strings.Contains(got, "does not fit") {
		t.Errorf("a missing job is blamed on the config: %s", got)
	}
	if got := w.series("unseen"); !slices.Equal(got, []string{"expected_members 2", "health 0", "lag 3", "unknown 1"}) {
		t.Errorf("without an endpoint, only the lag is known: got %q", got)
	}
}
