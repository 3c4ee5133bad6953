package api_test

import (
	"net/http"
	"testing"
	"time"

	"planner/internal/apitest"
	"planner/planner/capacity"
)

func TestCapacity(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, apitest.Options{})
	s.Call("PUT "+apitest.Default+"/topics/orders", `{"partitions": 12, "rate": 1200}`).Want(http.StatusCreated)
	s.Call("PUT "+apitest.Default+"/groups/a%2Fb", `{"subscribe": ["orders"], "consumers": [{"id": "c", "replicas": 2}]}`).Want(http.StatusCreated)

	s.Call("POST /v1/capacity", `{"topics": [{"name": "t", "partitions": 12, "rate": 1200}], "sizing": {"consumer_capacity": 400}}`).
		Want(http.StatusOK, `"recommended":{"consumers":4,`, `"lowers_peak":[1,2,3,4,6,12]`)
	for query, want := range map[string]string{
		"topic=t:12&rate=1200&consumer_capacity=400":                                    `"recommended":{"consumers":4,`,
		"topic=orders&consumer_capacity=400&growth=1.5":                                 `"recommended":{"consumers":6,`,
		"topic=orders&topic=a:1&rate=0&rate=900&consumer_capacity=1000":                 `"subject":"a-0"`,
		"topic=t:3&load=0,0,100&consumer_capacity=50":                                   `"recommended":{"consumers":null,`,
		"topic=t:24&rate=240&consumer_capacity=25&threads_per_pod=4":                    `"consumers":12,"pods":3`,
		"topic=t:15&parallelism=100":                                                    "85 of 100 subtasks are empty",
		"peak_rate=10000&partition_rate=5000&consumers=8":                               `"recommended":12,`,
		"peak_bytes=100e6&partition_bytes=20e6":                                         `"recommended":5,`,
		"peak_bytes=100e6&partition_bytes=20e6&routes=3:2:1":                            `"recommended":6,`,
		"group=a%2Fb&consumer_capacity=400&survive_loss=true&backlog=1000&run_all=true": `"recommended":{"consumers":5,`,
	} {
		s.Call("GET /v1/capacity?"+query, "").Want(http.StatusOK, want)
	}
	for query, want := range map[string][]string{
		"topic=t:2&rate=5":                               {"sizing.consumer_capacity", "messages/s"},
		"topic=t:2&rate=5&consumer_capacity=fast":        {"consumer_capacity", "messages/s"},
		"topic=t:2&consumer_capacity=5":                  {"topics", "messages/s"},
		"topic=t:2&topic=u:2&rate=5&consumer_capacity=5": {"rate", "once for each topic"},
		"topic=t:2&rate=1,2&consumer_capacity=5":         {"rate", "whole topic"},
		"topic=t:2&load=1,x&consumer_capacity=5":         {"load", "messages/s"},
		"group=a%2Fb&topic=t:2":                          {"unknown parameter"},
		"":                                               {"topic"},
	} {
		s.Call("GET /v1/capacity?"+query, "").Want(http.StatusBadRequest, want...)
	}
	s.Call("GET /v1/capacity?group=nobody&consumer_capacity=5", "").Want(http.StatusNotFound)
	s.Call("GET /v1/capacity?group=a%2Fb&consumer_capacity=5&live_load=true", "").Want(http.StatusConflict, "no brokers")
}

func TestCapacityOnLiveLoad(t *testing.T) {
	t.Parallel()
	broker := apitest.StartBroker(t, map[string]int32{"t": 2})
	s := apitest.Start(t, apitest.Options{Broker: broker})
	// An old record in each partition shows that the log covers the window, in which 120 more make 2 a second.
	broker.Produce("t", time.Hour, 1, 1)
	broker.Produce("t", 30*time.Second, 120, 120)
	broker.Commit("whole", "t", 121, 21)
	broker.Commit("holed", "t", 121)
	const question = "GET /v1/capacity?window=1m&sample=100ms&consumer_capacity=3&group="

	r := apitest.As[capacity.Forecast](s.Call(question+"whole", "").Want(http.StatusOK))
	// The second consumer has 100 messages to read, and 1 a second to spare.
	if drain := r.Recommended.DrainSeconds; *r.Recommended.Consumers != 2 || drain == nil || *drain < 95 || *drain > 105 {
		t.Errorf("got %+v", r.Recommended)
	}
	r = apitest.As[capacity.Forecast](s.Call(question+"holed", "").Want(http.StatusOK, "the lag of t-1 is unknown"))
	if *r.Recommended.Consumers != 2 || r.Recommended.DrainSeconds != nil {
		t.Errorf("with a lag unknown, got %+v", r.Recommended)
	}

	s.Call("PUT "+apitest.Default+"/groups/whole", `{"subscribe": ["t"], "consumers": [{"id": "c"}]}`).Want(http.StatusCreated)
	s.Call(question+"whole", "").Want(http.StatusOK, `"recommended":{"consumers":2,`, `"current":{"consumers":1,`, `"backlog":100`)
}
