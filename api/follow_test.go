package api_test

import (
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"planner/internal/apitest"
)

const (
	routedTopic = apitest.Default + "/topics/orders"
	routedGroup = apitest.Default + "/groups/dc-1%2Fg"
	threeRoutes = "routes: [{name: high, weight: 3}, {name: mid, weight: 2}, {name: low, weight: 1}]\n"
)

// approveRouted stores a topic with three routes and a group whose consumer small reads only low, and approves a plan.
func approveRouted(s *apitest.Server) {
	s.Call("PUT "+routedTopic, threeRoutes+"partitions: 6").Want(201, `[0,1,2]`, `[3,4]`, `[5]`)
	s.Call("PUT "+routedGroup, "subscribe: [orders]\nconsumers: [{id: big}, {id: small, routes: [low]}]").Want(201)
	s.Call("POST "+routedGroup+"/plans", "").Want(201)
	s.Call("POST "+routedGroup+"/plans/1/approve", "").Want(200)
}

func TestAnEditThatRemapsKeysNeedsConfirming(t *testing.T) {
	s := apitest.Start(t, apitest.Options{})
	approveRouted(s)
	s.Call("PUT "+routedTopic, threeRoutes+"partitions: 6").Want(200, `"revision":1`)
	s.Call("PUT "+routedTopic, strings.Replace(threeRoutes, "3", "3.1", 1)+"partitions: 6\nrate: 60").Want(200, `"revision":2`)
	s.Call("PUT "+routedTopic, "partitions: 6").Want(409, "83.3%")
	s.Call("PUT "+routedTopic, threeRoutes+"partitions: 12").Want(409, "50%", "confirm_remap")
	s.Call("GET "+routedTopic, "").Want(200, `"revision":2`)
	s.Call("PUT "+routedTopic+"?confirm_remap=true", threeRoutes+"partitions: 12").Want(200, `[0,1,2,6,7,8]`, `[3,4,9,10]`, `[5,11]`)
	s.Call("POST "+routedGroup+"/plans", "").Want(201, "keys-remapped", `"partitions":{"orders":[5,11]}`)

	s.Call("POST "+routedGroup+"/plans/1/rollback", "").Want(409, "50%")
	s.Call("GET "+routedTopic, "").Want(200, `"partitions":12`)
	s.Call("POST "+routedGroup+"/plans/1/rollback", "confirm_remap: true").Want(201)
	s.Call("GET "+routedTopic, "").Want(200, `"partitions":6`, `[3,4]`)

	s.Call("POST "+routedGroup+"/plans/2/rollback?confirm_remap=true", "").Want(201)

	s.Call("DELETE "+routedTopic, "").Want(409, "forgets its routes", "confirm_remap")
	s.Call("DELETE "+routedTopic+"?confirm_remap=true", "").Want(204)

	s.Call("PUT "+apitest.Default+"/topics/plain", "partitions: 6").Want(201)
	s.Call("PUT "+apitest.Default+"/topics/plain", "partitions: 12").Want(200)
}

func TestExport(t *testing.T) {
	s := apitest.Start(t, apitest.Options{})
	const approved = "GET " + routedGroup + "/plans/approved"
	s.Call(approved+"/follow", "").Want(404)
	approveRouted(s)
	etag := s.Call(approved+"/follow", "").Want(200, `"group":"dc-1/g"`, `"owners":[0,0,0,0,0,1]`).Header.Get("ETag")
	s.Call(approved+"/follow", "", "If-None-Match: "+etag).Want(304)
	s.Call(approved+"/export", "").Want(200, `{"id":"small","partitions":[{"topic":"orders","partition":5}]}`)
	s.Call(approved+"/export.csv?consumer=small", "").Want(200, "consumer,topic,partition\nsmall,orders,5\n")
	s.Call(approved+"/export?consumer=nobody", "").Want(400, "no consumer")
	s.Call(approved+"/export?consumer=small%20", "").Want(400, "no consumer")
}

// Of 12 partitions, Java gives foobar 6 and librdkafka gives it 5.
func TestKeyLookup(t *testing.T) {
	broker := apitest.StartBroker(t, map[string]int32{"orders": 12})
	s := apitest.Start(t, apitest.Options{Broker: broker})
	s.Call("GET /v1/keys?topic=orders:12&key=foobar&consumers=2&strategy=range&static=true", "").Want(200, `"partition":6,"consumer":"consumer-1"`)
	s.Call("POST /v1/keys", "topics: [{name: t, partitions: 12}]\ncounts: {foobar: 9, abc: 1}\npartitioner: librdkafka").
		Want(200, `"partition":5`, "hot-key")
	s.Call("GET /v1/keys?topic=orders:12", "").Want(400, "keys")

	const live = "GET " + routedTopic + "/keys?key=foobar&group=running&owners=live"
	s.Call(live, "").Want(409, "no such group")
	broker.Join("running", kgo.ConsumeTopics("orders"), kgo.InstanceID("only"))
	broker.Settle("running", 1)
	s.Call(live, "").Want(200, `"partition":6,"consumer":"only"`)

	// The broker has 12 partitions, but producers keep to the stored mapping of 6.
	approveRouted(s)
	s.Call("POST "+routedTopic+"/keys", "keys: [a]\nroute: low\ngroup: dc-1/g").Want(200, `"partition":5,"consumer":"small"`)
	s.Call("GET "+routedTopic+"/keys?key=a", "").Want(400, "route")
	s.Call("GET "+routedTopic+"/keys?key=a&route=low&group=g&owners=newest", "").Want(400, "owners")
}
