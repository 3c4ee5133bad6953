package api_test

import (
	"net/http"
	"testing"

	"planner/internal/apitest"
	"planner/planner"
	"planner/planner/simulate"
)

const rescaledJob = "topics: [{name: test-topic, partitions: 12}]\nparallelism: 3\nevents: [{parallelism: 4}]"

func TestSimulateAnswersWhatIf(t *testing.T) {
	s := apitest.Start(t, apitest.Options{})
	step := apitest.As[planner.Result](s.Call("POST /v1/simulate", rescaledJob).Want(http.StatusOK)).Steps[0]
	if step.Certainty != planner.Counts || len(step.Candidates) != 2 || step.Paused.Len() != 12 {
		t.Errorf("%+v", step)
	}
	s.Call("POST /v1/simulate", `{"topics": [{"name": "a", "partitions": 1}], "parallelism": 1, "events": [{"jion": {}}]}`).
		Want(http.StatusBadRequest, "events[0].jion")
}

func TestCompareListsEveryStrategy(t *testing.T) {
	s := apitest.Start(t, apitest.Options{})
	const group = "topics: [{name: a, partitions: 3}, {name: b, partitions: 3}]\nconsumers: [{id: w, replicas: 2}]\nclient: kafka-go"
	c := apitest.As[simulate.Comparison](s.Call("POST /v1/compare", group).Want(http.StatusOK, "kafka.RangeGroupBalancer"))
	if len(c.Strategies) != 4 || len(c.Unavailable) != 5 || c.Strategies[0].BadCase != 1 || c.Strategies[3].BadCase != 4.0/3 {
		t.Errorf("%+v", c)
	}
	s.Call("POST /v1/compare", group+"\nevents: [{leave: w-0}]").Want(http.StatusOK, `"handovers":`)
	s.Call("POST /v1/compare", group+"\nevents: [{leave: nobody}]").Want(http.StatusBadRequest, "events[0].leave")
}

func TestOwnersOfAScenarioALineAndAPlan(t *testing.T) {
	s := apitest.Start(t, apitest.Options{})
	s.Call("POST /v1/owners?partition=test-topic-8&consumer=3", rescaledJob).Want(http.StatusOK, `"candidates":["2","3"]`, `"possible"`)
	s.Call("POST /v1/owners", rescaledJob).Want(http.StatusBadRequest, "name a consumer or a partition")

	const question, seven = "consumer=7&partition=my-topic-19", `"partitions":{"my-topic":[9,19,29]}`
	s.Call("GET /v1/owners?topic=my-topic:32&parallelism=10&"+question, "").Want(http.StatusOK, seven, `"owner":"7"`)
	s.Call("GET /v1/owners?topic=my-topic:32&parallelism=7&"+question, "").Want(http.StatusBadRequest, "the ids are 0, 1")

	const cluster = "/v1/clusters/default"
	s.Call("PUT "+cluster+"/topics/my-topic", "partitions: 32").Want(http.StatusCreated)
	s.Call("PUT "+cluster+"/groups/job", "parallelism: 10\nsubscribe: [my-topic]").Want(http.StatusCreated)
	s.Call("POST "+cluster+"/groups/job/plans", "").Want(http.StatusCreated)
	s.Call("GET "+cluster+"/groups/job/plans/latest/owners?"+question, "").Want(http.StatusOK, seven, `"owner":"7"`)
}
