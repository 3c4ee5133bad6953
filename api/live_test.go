package api_test

import (
	"net/url"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/api"
	"planner/internal/access"
	"planner/internal/apitest"
	"planner/planner"
	"planner/planner/live"
	"planner/planner/review"
)

const (
	skewedGroup = apitest.Default + "/groups/skewed"
	skewedTopic = apitest.Default + "/topics/orders"
	quickSample = `"window": "100s", "sample": "100ms"`
)

// startSkewed runs a service whose broker has the group "skewed". Its members a and b own two partitions each of
// orders, which took 9, 9, 1 and 1 messages/s over the last 100 s.
func startSkewed(t *testing.T, options api.Options) (*apitest.Server, *apitest.Broker) {
	t.Helper()
	broker := apitest.StartBroker(t, map[string]int32{"orders": 4})
	broker.Produce("orders", time.Hour, 1, 1, 1, 1)
	broker.Produce("orders", 30*time.Second, 900, 900, 100, 100)
	broker.Commit("skewed", "orders", 1, 1, 1, 1)
	for _, id := range []string{"a", "b"} {
		broker.Join("skewed", kgo.ConsumeTopics("orders"), kgo.InstanceID(id), kgo.DisableAutoCommit())
	}
	broker.Settle("skewed", 2)
	return apitest.Start(t, apitest.Options{Broker: broker, API: options}), broker
}

func TestLiveViewNeedsNoConfig(t *testing.T) {
	s, broker := startSkewed(t, api.Options{})
	view := apitest.As[live.View](s.Call("GET "+skewedGroup+"/live", "").Want(200, `"total_lag":2000`, `"state":"Stable"`))
	if len(view.Members) != 2 || *view.Consumers[0].Lag != 1800 || *view.Consumers[0].Seconds < 30 {
		t.Errorf("got %+v", view)
	}
	for _, id := range []string{"dc-1/pending", "name_#foo"} {
		broker.Commit(id, "orders", 1)
		s.Call("GET "+apitest.Default+"/groups/"+url.PathEscape(id)+"/live", "").
			Want(200, id, `"total_lag":null`, `"known_lag":900`, `"members":[]`, "no-commit", "owners cannot be seen")
	}
	s.Call("GET "+apitest.Default+"/groups/nobody/live", "").Want(200, `"kind":"absent"`, `"total_lag":null`)
	s.Call("POST "+apitest.Default+"/groups/nobody/import", "").Want(404)

	broker.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.DescribeGroups}, Err: kerr.GroupAuthorizationFailed})
	s.Call("GET "+skewedGroup+"/live", "").Want(503, "Describe ACL")
	apitest.Start(t, apitest.Options{}).Call("GET "+skewedGroup+"/live", "").Want(409, "no brokers")
}

func TestImportedGroupIsInSync(t *testing.T) {
	s, _ := startSkewed(t, api.Options{})
	s.Call("POST "+skewedGroup+"/import", `{"dry_run": true, `+quickSample+`}`).
		Want(200, "1.8 times its share; these 2 moves bring it to 1.")
	s.Call("GET "+skewedTopic, "").Want(404)
	s.Call("POST "+skewedGroup+"/import", `{"window": "soon"}`).Want(400, `"path":"window"`)

	s.Call("POST "+skewedGroup+"/import", "{"+quickSample+"}").Want(201, `"stored_topics":["orders"]`)
	s.Call("GET "+skewedTopic, "").Want(200, `"load":[9,9,1,1]`)
	s.Call("POST "+skewedGroup+"/plans", "").Want(201, `"strategy":"range"`, `"moves":0`)
	s.Call("GET "+skewedGroup+"/plans/1/diff?against=live", "").Want(200, "in_sync")
}

func TestStoredCapacitiesApplyToTheLiveMembers(t *testing.T) {
	s, _ := startSkewed(t, api.Options{})
	const config, dryRun = "subscribe: [orders]\nstatic: true\nconsumers: ", `{"dry_run": true, ` + quickSample + `}`
	s.Call("PUT "+skewedGroup, config+"[{id: a, capacity: 36}, {id: b, capacity: 4}]").Want(201)
	s.Call("POST "+skewedGroup+"/import", dryRun).Want(200, "no assignment does better", `"capacity":36`)
	s.Call("POST /v1/review", "against: live\nload: {"+quickSample+"}\nscenario: {name: skewed, subscribe: [orders], strategy: range, "+
		"consumers: [{id: b, capacity: 4}]}").Want(200, `"verdict":"fail"`, `"imbalance":1,"peak_utilisation":0.5`, `"peak_utilisation":5`)

	s.Call("PUT "+skewedGroup, config+"[{id: x, capacity: 36}, {id: y, capacity: 4}]").Want(200)
	s.Call("POST "+skewedGroup+"/import", dryRun).Want(200, "1.8 times its share", "routes are not used")
}

func TestALiveGroupThatBalancesOnBytesIsReviewedInBytes(t *testing.T) {
	s, _ := startSkewed(t, api.Options{})
	const group = "static: true, strategy: range, balance_on: bytes, consumers: [{id: a, capacity: 1e6}, {id: b, capacity: 1e6}]"
	const inMessages = "static: true, consumers: [{id: a, capacity: 10}, {id: b, capacity: 10}]"
	for i, stored := range []string{group, inMessages} {
		s.Call("PUT "+skewedGroup, "{subscribe: [orders], "+stored+"}", "Content-Type: application/yaml").Want([]int{201, 200}[i])
		for _, load := range []string{"", "load: {" + quickSample + "}\n"} {
			r := apitest.As[review.Assessment](s.Call("POST /v1/review",
				load+"against: live\nscenario: {name: skewed, topics: [{name: orders, partitions: 4, bytes: [9, 9, 1, 1]}], "+group+"}").Want(200))
			if r.Verdict != review.Pass || r.Before.Unit != planner.Bytes || *r.Before.PeakUtilisation != *r.After.PeakUtilisation {
				t.Errorf("stored as %q, with %q: %s, from %+v to %+v; %v", stored, load, r.Verdict, r.Before, r.After, r.Notes)
			}
		}
	}
}

func TestImportAdvisesUnderTheStoredRules(t *testing.T) {
	s, _ := startSkewed(t, api.Options{})
	const config, dryRun = "subscribe: [orders]\nstatic: true\n", `{"dry_run": true, ` + quickSample + `}`
	for rules, want := range map[string]string{
		"consumers: [{id: a, pins: {orders: [0, 1]}}, {id: b}]": "1.8 times its share, and no assignment does better",
		"consumers: [{id: a}, {id: b}]\nmax_moves: 1":           "this move brings it to 1.1",
		"consumers: [{id: a, pins: {orders: [9]}}, {id: b}]":    "rules are not used",
	} {
		s.Call("PUT "+skewedGroup, config+rules)
		s.Call("POST "+skewedGroup+"/import", dryRun).Want(200, want)
	}
}

func TestKeysGoByTheBrokersCount(t *testing.T) {
	s, _ := startSkewed(t, api.Options{})
	s.Call("PUT "+skewedTopic, "partitions: 12").Want(201)
	// The key foobar goes to partition 6 of 12, and so to partition 2 of 4.
	s.Call("GET "+skewedTopic+"/keys?key=foobar", "").Want(200, `"partition":2`)
}

func TestImportOverwritesOnlyOnRequest(t *testing.T) {
	var tokens access.Tokens
	for _, role := range []access.Role{access.Read, access.Write} {
		if err := tokens.Add(access.Caller{Name: string(role), Role: role}, "a-long-test-token-"+string(role)); err != nil {
			t.Fatal(err)
		}
	}
	const bearer = "Authorization: Bearer a-long-test-token-"
	reader, writer := bearer+string(access.Read), bearer+string(access.Write)
	s, _ := startSkewed(t, api.Options{Tokens: tokens})
	s.Call("POST "+skewedGroup+"/import", "", reader).Want(403)
	s.Call("POST "+skewedGroup+"/import", `{"dry_run": true, `+quickSample+`}`, reader).Want(200)

	s.Call("PUT "+skewedTopic, "{\"partitions\": 4, \"rate\": 7, \"routes\": [{\"name\": \"vip\", \"weight\": 1}]}", writer).Want(201)
	s.Call("PUT "+skewedGroup, "subscribe: [orders]\nconsumers: [{id: mine}]", writer).Want(201)
	s.Call("POST "+skewedGroup+"/import", "{"+quickSample+"}", writer).Want(200, `"stored_topics":[]`, "left as it is")
	s.Call("GET "+skewedTopic, "", reader).Want(200, `"rate":7`)
	s.Call("GET "+skewedGroup, "", reader).Want(200, "mine")

	s.Call("POST "+skewedGroup+"/import", `{"replace": true, `+quickSample+`}`, writer).Want(201)
	s.Call("GET "+skewedTopic, "", reader).Want(200, `"load":[9,9,1,1]`, "vip")
	s.Call("GET "+skewedGroup, "", reader).Want(200, `"strategy":"range"`)
}

const skewedConfig = "subscribe: [orders]\nstatic: true\nconsumers: [{id: a}, {id: b}]"

func TestLiveLoadIsFrozenInThePlan(t *testing.T) {
	s, broker := startSkewed(t, api.Options{})
	s.Call("PUT "+skewedTopic, `{"partitions": 4, "rate": 7}`).Want(201)
	s.Call("PUT "+skewedGroup, skewedConfig).Want(201)
	s.Call("POST "+skewedGroup+"/plans", `{"load": {"peak": "1ms"}}`).Want(400, "load.peak")

	request := `{"load": {` + quickSample + `}}`
	first := s.Call("POST "+skewedGroup+"/plans", request, "Idempotency-Key: k").Want(201)
	plan := apitest.As[planner.Plan](first)
	if !slices.Equal(plan.Inputs.Topics[0].Load, []float64{9, 9, 1, 1}) || plan.Summary.Moves != 2 ||
		plan.Load.Method != planner.ByTimestamps {
		t.Errorf("got %s", first.Body)
	}
	s.Call("GET "+skewedTopic, "").Want(200, `"rate":7`, `"revision":1`)

	broker.Produce("orders", time.Second, 0, 0, 0, 5000)
	if again := s.Call("POST "+skewedGroup+"/plans", request, "Idempotency-Key: k").Want(200); again.Body != first.Body {
		t.Errorf("a retry got %s", again.Body)
	}
	s.Call("POST "+skewedGroup+"/plans", request).Want(201, `"load":[9,9,1,51]`)

	broker.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.DescribeLogDirs}, Err: kerr.ClusterAuthorizationFailed, TopLevel: true, Count: -1})
	s.Call("PUT "+skewedGroup, skewedConfig+"\nbalance_on: bytes").Want(200)
	s.Call("POST "+skewedGroup+"/plans", request).Want(400, "log sizes")
	broker.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.ListOffsets}, Count: -1})
	s.Call("POST "+skewedGroup+"/plans", request).Want(503, "orders-0")
}

func TestStoredLiveLoadLeavesThePlanApprovable(t *testing.T) {
	s, _ := startSkewed(t, api.Options{})
	s.Call("PUT "+skewedGroup, skewedConfig+"\nbalance_on: bytes").Want(201)
	var retries sync.WaitGroup
	statuses := make([]int, 3)
	for i := range statuses {
		retries.Go(func() {
			statuses[i] = s.Call("POST "+skewedGroup+"/plans", `{"load": {"store": true, `+quickSample+`}}`, "Idempotency-Key: k").Status
		})
	}
	retries.Wait()
	if slices.Sort(statuses); !slices.Equal(statuses, []int{200, 200, 201}) {
		t.Errorf("got %v", statuses)
	}
	s.Call("GET "+skewedTopic, "").Want(200, `"load":[9,9,1,1]`, `"bytes":[`, `"revision":1`)
	s.Call("POST "+skewedGroup+"/plans/1/approve", "").Want(200)
}
