package api_test

import (
	"strings"
	"testing"

	"planner/internal/apitest"
	"planner/planner/document"
)

func TestFirstAnswers(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, apitest.Options{})
	// The owners that a real Flink job had.
	s.Call("GET /v1/simulate?topic=my-topic:32&parallelism=12", "").Want(200, `{"id":"0","partitions":{"my-topic":[6,18,30]}`, `"certainty":"exact"`)
	s.Call("GET /v1/simulate?topic=orders:12&weights=3,2,1", "").Want(200, `"load":6,`, `"load":4,`, `"load":2,`)
	s.Call("GET /v1/simulate?topic=orders:12&consumers=5&strategy=range", "").Want(200, `[0,1,2]`, `[10,11]`, `"certainty":"sets"`)
	const scenario = `{"topics":[{"name":"t","partitions":2}],"consumers":[{"id":"a"}]}`
	want := s.Call("POST /v1/simulate", scenario, "Content-Type: application/x-www-form-urlencoded").Want(200).Body
	s.Call("POST /v1/simulate", "\ufefftopics: [{name: t, partitions: 2}]\r\nconsumers: [{id: a}] # one\r\n").Want(200, want)
	s.Call("GET /openapi.json", "").Want(200, `"openapi": "3.`)
	s.Call("HEAD /healthz", "").Want(200)
	for _, path := range []string{"/docs", "/docs/"} {
		policy := s.Call("GET "+path, "").Want(200, "/docs/start.js").Header.Get("Content-Security-Policy")
		if !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("the policy of %s is %q", path, policy)
		}
	}
	s.Call("GET /docs/start.js", "").Want(200, "/openapi.json")
	s.Call("GET /docs/swagger-ui-bundle.js", "").Want(200)
}

func TestBadRequestsGetProblems(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, apitest.Options{})
	s.Call("POST /v1/simulate", `{"topics":[{"name":"a b","partitions":2000000000}],"consumers":[{"id":"","replicas":2000000000}]}`).
		Want(400, `"topics[0].name"`, `"topics[0].partitions"`, `"consumers[0].id"`, `"consumers[0].replicas"`)
	s.Call("POST /v1/simulate", "topics: []", "Content-Type: text/plain").Want(400, "application/yaml")
	s.Call("POST /v1/simulate", "").Want(400, "empty")
	s.Call("POST /v1/simulate", "{"+strings.Repeat(" ", document.MaxJSONBytes)).Want(413)
	s.Call("GET /v1/simulate?topic=a:x&consumer=2&parallelism=1.5", "").Want(400, `"topic"`, `"consumer"`, `"parallelism"`)
	s.Call("GET /v1/nothing", "").Want(404, "/docs")
	answer := s.Call("DELETE /v1/simulate", "", "X-Request-Id: trace-7").Want(405, `"request_id":"trace-7"`)
	if allow, kind := answer.Header.Get("Allow"), answer.Header.Get("Content-Type"); allow != "GET, POST" || kind != "application/problem+json" {
		t.Errorf("Allow is %q and Content-Type is %q", allow, kind)
	}
}
