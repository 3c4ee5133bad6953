package flink

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"planner/planner"
)

// replies answers each kind of request with one fixed body.
type replies struct{ overview, job, vertex, metrics string }

func (r replies) RoundTrip(request *http.Request) (*http.Response, error) {
	body := r.job
	switch path := request.URL.Path; {
	case path == "/jobs/overview":
		body = r.overview
	case strings.HasSuffix(path, "/metrics"):
		body = r.metrics
	case strings.Contains(path, "/vertices/"):
		body = r.vertex
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(body))}, nil
}

func FuzzReplies(f *testing.F) {
	f.Add(`{"jobs":[{"jid":"a1","name":"j","state":"RUNNING"}]}`,
		`{"vertices":[{"id":"v","name":"Source: in"}],"plan":{"nodes":[{"id":"v"}]}}`,
		`{"subtasks":[{"subtask":0,"status":"RUNNING","duration":9000,"endpoint":"h:1"},{"subtask":1,"status":"RUNNING","attempt":0}]}`,
		`[{"id":"0.in.KafkaSourceReader.topic.t.partition.0.currentOffset"},{"id":"1.in.KafkaConsumer.topic.t.partition.1.currentOffsets"}]`)
	f.Fuzz(func(t *testing.T, overview, job, vertex, metrics string) {
		e, err := Open(Config{URL: "http://flink.invalid", Timeout: time.Millisecond})
		if err != nil {
			t.Fatal(err)
		}
		e.client.Transport = replies{overview, job, vertex, metrics}
		group, err := e.Group(t.Context(), planner.FlinkJob{Job: "j"}, map[string]int{"t": 2})
		if err != nil {
			return
		}
		owned := map[planner.Partition]bool{}
		for _, member := range group.Members {
			for p := range member.Partitions.All() {
				if owned[p] {
					t.Errorf("two subtasks own %s", p)
				}
				owned[p] = true
			}
		}
	})
}
