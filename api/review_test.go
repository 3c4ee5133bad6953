package api_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/internal/apitest"
	"planner/planner/live"
)

func TestReview(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, apitest.Options{})
	review := func(body string) *apitest.Response { return s.Call("POST /v1/review", body) }
	const (
		topics = "topics: [{name: t, partitions: 6}], "
		two    = "name: g, subscribe: [t], consumers: [{id: c, replicas: 2}]"
		three  = "name: g, subscribe: [t], consumers: [{id: c, replicas: 3}]"
	)
	files := "scenario: {" + topics + three + "}\nbaseline: {" + topics + two + "}\n"
	review(files+"gates: {max_moves: 2}").Want(http.StatusOK, `"verdict":"pass"`, `"path":"consumers.c.replicas"`, `"moves":{"partitions":2,`)
	review(files+"gates: {max_moves: 1}").Want(http.StatusOK, `"verdict":"fail"`)

	stored := "scenario: {" + three + "}\nagainst: "
	s.Call("PUT "+apitest.Default+"/topics/t", `{"partitions": 6}`).Want(http.StatusCreated)
	review(stored+"approved").Want(http.StatusOK, `"verdict":"unknown"`, `"after":{`)
	review(stored+"live").Want(http.StatusOK, `"verdict":"unknown"`, "no brokers")
	s.Call("PUT "+apitest.Default+"/groups/g", "subscribe: [t]\nconsumers: [{id: c, replicas: 2}]").Want(http.StatusCreated)
	s.Call("POST "+apitest.Default+"/groups/g/plans", "").Want(http.StatusCreated)
	s.Call("POST "+apitest.Default+"/groups/g/plans/1/approve", "").Want(http.StatusOK)
	review(stored+"approved").Want(http.StatusOK, `"verdict":"pass"`, `"baseline":"approved plan 1"`, `"moves":{"partitions":2,`)
	review("scenario: {"+two+"}\nagainst: '1'").Want(http.StatusOK, `"changes":[]`, `"moves":{"partitions":0,`)

	for body, want := range map[string]string{
		files + "against: live":                          `"path":"against"`,
		files + "load: {}":                               `"path":"load"`,
		files + "gates: {max_utilisation: 80}":           `"path":"gates.max_utilisation"`,
		stored + "yesterday":                             `"path":"against"`,
		"scenario: {consumers: []}\nagainst: live":       `"path":"scenario.name"`,
		"scenario: {" + two + "}":                        `"path":"scenario.topics"`,
		"scenario: {" + topics + two + "}\nbaseline: {}": `"path":"baseline.topics"`,
	} {
		review(body).Want(http.StatusBadRequest, want)
	}
	review(stored + "live\ncluster: elsewhere").Want(http.StatusNotFound)
}

func TestReviewAgainstTheLiveGroup(t *testing.T) {
	t.Parallel()
	broker := apitest.StartBroker(t, map[string]int32{"t": 4})
	s := apitest.Start(t, apitest.Options{Broker: broker})
	broker.Produce("t", time.Hour, 1, 1, 1, 1)
	broker.Produce("t", 30*time.Second, 60, 60, 0, 0)
	broker.Join("g", kgo.ConsumeTopics("t"))
	broker.Join("g", kgo.ConsumeTopics("t"))
	broker.Settle("g", 2)
	review := func(name, strategy, more string) *apitest.Response {
		return s.Call("POST /v1/review", "against: live\n"+more+"\nscenario: {name: "+name+", strategy: "+strategy+
			", subscribe: [t], consumers: [{id: c, replicas: 2}]}").Want(http.StatusOK)
	}
	const measured = "load: {window: 1m, sample: 100ms}\ngates: {max_imbalance: 1.5}"

	review("g", "range", "gates: {max_moves: 0}").Want(http.StatusOK, `"verdict":"pass"`, `"changes":[]`)
	review("g", "roundrobin", "").Want(http.StatusOK, `"verdict":"fail"`, "no-common-strategy")
	review("absent", "range", "").Want(http.StatusOK, `"verdict":"unknown"`, "shows no owners")
	// Range gives both busy partitions to one member, and weighted moves one of them.
	review("g", "range", measured).Want(http.StatusOK, `"verdict":"fail"`, "imbalance can reach 2")
	review("g", "[weighted, range]", measured).Want(http.StatusOK, `"verdict":"pass"`, `"moves":{"partitions":1,`)

	ask := kmsg.NewPtrMetadataRequest()
	ask.Topics = []kmsg.MetadataRequestTopic{{Topic: new("t")}}
	metadata, err := ask.RequestWith(t.Context(), broker.Client)
	if err != nil {
		t.Fatal(err)
	}
	down := &metadata.Topics[0].Partitions[3]
	down.Leader, down.ErrorCode = live.NoLeader, kerr.LeaderNotAvailable.Code
	broker.ControlKey(kmsg.Metadata.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		broker.KeepControl()
		return metadata, nil, true
	})
	s = apitest.Start(t, apitest.Options{Broker: broker})
	review("g", "[weighted, range]", measured).Want(http.StatusOK, `"verdict":"unknown"`, "no leader", `"before":{`, `"after":{`)
}

func TestAFileThatIsBehindTheBrokerShrinksNothing(t *testing.T) {
	w := startWatched(t)
	w.Call("PUT "+apitest.Default+"/topics/orders", "partitions: 3").Want(http.StatusCreated)
	w.approve("g", "consumers: [{id: c}]")
	for partitions, want := range map[string]string{"3": `"verdict":"pass"`, "2": "topic-shrinks"} {
		w.Call("POST /v1/review", "against: approved\nscenario: {name: g, consumers: [{id: c}], topics: [{name: orders, partitions: "+partitions+"}]}").
			Want(http.StatusOK, want)
	}
}
