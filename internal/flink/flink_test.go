package flink_test

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"planner/internal/flink"
	"planner/internal/kafka"
	"planner/internal/secret"
	"planner/planner"
)

// jobManager serves one job with the faults that a real one cannot be made to show on demand.
type jobManager struct {
	sync.Mutex
	states  []string
	attempt int
	// cached is what the metric store holds. Where fresh is set, it takes over after the TaskManager's first pulse.
	cached, fresh []string
	// moving has the metrics whose values rise.
	moving []string
	// twin adds a second source with the same metrics.
	twin          bool
	pulses, calls int
}

func offsets(subtask int, numbers ...int) (ids []string) {
	for _, n := range numbers {
		ids = append(ids, fmt.Sprintf("%d.Source__in.KafkaSourceReader.topic.orders_v1.partition.%d.currentOffset", subtask, n))
	}
	return ids
}

func (j *jobManager) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	j.Lock()
	defer j.Unlock()
	j.calls++
	list := []map[string]string{}
	switch path := r.URL.Path; {
	case r.Method != http.MethodGet || len(r.RequestURI) > 4000:
		http.NotFound(w, r)
	case path == "/jobs/overview":
		for _, state := range j.states {
			list = append(list, map[string]string{"jid": "a1", "name": "billing", "state": state})
		}
		_ = json.NewEncoder(w).Encode(map[string][]map[string]string{"jobs": list})
	case path == "/jobs/a1":
		fmt.Fprint(w, `{"vertices": [{"id": "v1", "name": "Source: in -> Map"}, {"id": "v2", "name": "Source: twin"}]}`)
	case !strings.HasSuffix(path, "/metrics"):
		const subtask = `{"subtask": %d, "status": "RUNNING", "attempt": %d, "duration": 60000, "taskmanager-id": "tm", "endpoint": "node:6122"}`
		fmt.Fprintf(w, `{"subtasks": [`+subtask+`,`+subtask+`]}`, 0, j.attempt, 1, j.attempt)
	default:
		values := j.metrics(path)
		ids := slices.Collect(maps.Keys(values))
		if r.URL.Query().Has("get") {
			ids = strings.Split(r.URL.Query().Get("get"), ",")
		}
		for _, id := range ids {
			if value, ok := values[id]; ok {
				list = append(list, map[string]string{"id": id, "value": fmt.Sprint(value)})
			}
		}
		_ = json.NewEncoder(w).Encode(list)
	}
}

func (j *jobManager) metrics(path string) map[string]int {
	values := map[string]int{}
	switch {
	case strings.HasPrefix(path, "/taskmanagers/"):
		if values["Status.JVM.CPU.Time"] = j.pulses; j.fresh != nil {
			j.pulses, j.cached = j.pulses+1, j.fresh
		}
	case strings.Contains(path, "/v1/") || j.twin:
		for _, id := range j.cached {
			values[id] = 1 << 30
		}
		for _, id := range j.moving {
			values[id] = j.calls
		}
	}
	return values
}

func open(t *testing.T, handler http.Handler, config flink.Config) *flink.Endpoint {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	config.URL = server.URL + "/"
	endpoint, err := flink.Open(config)
	if err != nil {
		t.Fatal(err)
	}
	return endpoint
}

// read returns the subtasks' partitions, or the error, as text.
func read(t *testing.T, e *flink.Endpoint, vertex string) string {
	group, err := e.Group(t.Context(), planner.FlinkJob{Job: "billing", Vertex: vertex}, map[string]int{"orders.v1": 2})
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("[%s] [%s] on %s", group.Members[0].Partitions, group.Members[1].Partitions, group.Members[0].Host)
}

func TestOwners(t *testing.T) {
	straight, crossed := append(offsets(0, 0), offsets(1, 1)...), append(offsets(0, 1), offsets(1, 0)...)
	stale, running := slices.Concat(straight, crossed), []string{"RUNNING"}
	var many []int
	for n := range 300 {
		many = append(many, n)
	}
	crowd := append(offsets(0, many...), offsets(1, many...)...)
	const isStraight, isCrossed = "[orders.v1 0] [orders.v1 1] on node", "[orders.v1 1] [orders.v1 0]"
	for _, c := range []struct {
		name         string
		flink        *jobManager
		vertex, want string
	}{
		{"never restarted", &jobManager{states: []string{"FAILED", "RUNNING"}, cached: straight}, "", isStraight},
		{"a cache from before the restart", &jobManager{states: running, attempt: 1, cached: straight, fresh: crossed}, "", isCrossed},
		{"a cache that is never refreshed", &jobManager{states: running, attempt: 1, cached: straight}, "", "has not refreshed its metrics"},
		{"a late TaskManager", &jobManager{states: running, cached: offsets(0, 0), fresh: straight}, "", isStraight},
		{"a silent TaskManager", &jobManager{states: running, cached: offsets(0, 0)}, "", "has not refreshed its metrics"},
		{"an undiscovered partition", &jobManager{states: running, cached: offsets(0, 0), fresh: offsets(0, 0)}, "", "[orders.v1 0] []"},
		{"stale ids with higher offsets", &jobManager{states: running, attempt: 1, cached: stale, fresh: stale, moving: crossed}, "", isCrossed},
		{"more stale ids than fit a URL", &jobManager{states: running, attempt: 1, cached: crowd, fresh: crowd, moving: offsets(1, many...)},
			"", "[] [orders.v1 0-299]"},
		{"stale ids on quiet partitions", &jobManager{states: running, attempt: 1, cached: stale, fresh: stale}, "",
			"several subtasks list orders.v1-0 and orders.v1-1"},
		{"a subtask that has gone", &jobManager{states: running, cached: append(offsets(2, 0), straight...)}, "", isStraight},
		{"no metrics", &jobManager{states: running}, "", "no source has offset metrics"},
		{"two sources", &jobManager{states: running, cached: straight, twin: true}, "", "set flink.vertex"},
		{"one of two sources", &jobManager{states: running, cached: straight, twin: true}, "in", isStraight},
		{"an unknown vertex", &jobManager{states: running}, "out", `no source vertex "out"`},
		{"no such job", &jobManager{}, "", "lists no job"},
		{"an ended job", &jobManager{states: []string{"CANCELED"}, cached: straight}, "", "it has ended (CANCELED)"},
		{"a restarting job", &jobManager{states: []string{"RESTARTING"}, cached: straight}, "", "it is RESTARTING"},
		{"two jobs of one name", &jobManager{states: []string{"RUNNING", "RUNNING"}}, "", "2 jobs have this name"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			timeout := time.Minute
			if c.want[0] != '[' {
				timeout = time.Second
			}
			if got := read(t, open(t, c.flink, flink.Config{Timeout: timeout}), c.vertex); !strings.Contains(got, c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestProvedOwnersLastUntilTheNextRestart(t *testing.T) {
	ids := append(offsets(0, 0, 1), offsets(1, 1)...)
	j := &jobManager{states: []string{"RUNNING"}, attempt: 1, cached: ids, fresh: ids, moving: offsets(1, 1)}
	e := open(t, j, flink.Config{})
	first := read(t, e, "")
	j.fresh, j.moving = nil, nil
	if again := read(t, e, ""); again != first {
		t.Errorf("first %s, then %s", first, again)
	}
	j.attempt, j.fresh, j.moving = 2, ids, offsets(0, 1)
	if got := read(t, e, ""); !strings.HasPrefix(got, "[orders.v1 0-1] []") {
		t.Errorf("after a restart: %s", got)
	}
}

func TestFailuresAreErrors(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"302 Found":         func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) },
		"not Flink's JSON":  func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") },
		"deadline exceeded": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		if got := read(t, open(t, handler, flink.Config{Timeout: time.Second}), ""); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCredentialsAreSentAndNeverShown(t *testing.T) {
	t.Setenv("FLINK_SECRET", "hunter2")
	headers := make(chan string, 1)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		headers <- r.Header.Get("Authorization")
		http.Error(w, "hunter2 is wrong", http.StatusUnauthorized)
	}))
	defer server.Close()
	ca, value := filepath.Join(t.TempDir(), "ca.pem"), secret.Value{Env: "FLINK_SECRET"}
	if err := os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, config := range map[string]flink.Config{"Bearer hunter2": {Token: value}, "Basic YTpodW50ZXIy": {Username: "a", Password: value}} {
		config.URL, config.TLS = server.URL, &kafka.TLS{CAFile: ca}
		e, err := flink.Open(config)
		if err != nil {
			t.Fatal(err)
		}
		if got := read(t, e, ""); !strings.HasSuffix(got, "401 Unauthorized") || <-headers != want {
			t.Errorf("%s: %s", want, got)
		}
	}
}

func TestBadConfigsAreRefused(t *testing.T) {
	const url = "http://flink.example"
	for want, config := range map[string]flink.Config{
		"must start with http": {URL: "flink.example:8081"},
		"must have no user":    {URL: "http://a:hunter2@flink.example"},
		"needs an https":       {URL: url, TLS: &kafka.TLS{}},
		"set together":         {URL: url, Username: "a"},
		"UNSET is not set":     {URL: url, Token: secret.Value{Env: "FLINK_UNSET"}},
	} {
		if _, err := flink.Open(config); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
