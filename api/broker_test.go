package api_test

import (
	"slices"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/internal/apitest"
	"planner/planner"
)

func TestPlansFollowTheBrokersTopics(t *testing.T) {
	t.Parallel()
	broker := apitest.StartBroker(t, map[string]int32{"orders": 4, "orders-eu": 2, "other": 1})
	s := apitest.Start(t, apitest.Options{Broker: broker})
	s.Call("GET /v1/simulate?topic=orders&consumers=2", "").Want(200, `"partitions":4`)
	s.Call("GET /v1/simulate?topic=nothing&consumers=2", "").Want(400, `no topic \"nothing\"`)
	s.Call("PUT "+paymentsPath, `{"pattern":"orders.*","consumers":[{"id":"c","replicas":2}]}`).Want(201)
	s.Call("POST "+plansPath, "").Want(201, `"partitions":6`)
	broker.Grow("orders", 5)
	s.Call("POST "+plansPath+"/1/approve", "").Want(409, "orders grew from 4 to 5")
	s.Call("POST "+plansPath+"/1/rollback", "").Want(409, "orders grew from 4 to 5")

	s.Call("PUT "+ordersPath, `{"partitions":3,"load":[10,20,60]}`).Want(201)
	s.Call("PUT "+paymentsPath, groupOf(2)).Want(200)
	plan := apitest.As[planner.Plan](s.Call("POST "+plansPath, "").Want(201, "partition-count-differs"))
	if got := plan.Inputs.Topics[0].Load; !slices.Equal(got, []float64{10, 20, 60, 30, 30}) {
		t.Errorf("the loads are %v", got)
	}
	s.Call("PUT "+ordersPath, `{"partitions":9}`).Want(200)
	s.Call("POST "+plansPath, "").Want(201, "the larger count, 9")

	broker.Close()
	s.Call("POST "+plansPath+"/latest/approve", "").Want(503, "cannot be checked")
	s.Call("GET "+plansPath+"/latest/diff", "").Want(200, `"verdict":"unknown"`, "could not be read")
	s.Call("PUT "+paymentsPath, groupOf(3)).Want(200)
	s.Call("POST "+plansPath, "").Want(201, "broker-unreadable")
	s.Call("GET /v1/simulate?topic=other&consumers=2", "").Want(503)
}

func TestPlansStartFromTheLiveGroup(t *testing.T) {
	t.Parallel()
	broker := apitest.StartBroker(t, map[string]int32{"orders": 6})
	s := apitest.Start(t, apitest.Options{Broker: broker})
	s.Call("PUT "+paymentsPath, `{"strategy":"range","subscribe":["orders"],"consumers":[{"id":"a"},{"id":"b"}]}`).Want(201)
	s.Call("POST "+plansPath, "").Want(201, `"started_from":"nothing"`)
	s.Call("GET "+plansPath+"/1/diff", "").Want(200, `"verdict":"drifted"`, "member-missing")
	broker.Join("payments", kgo.ConsumeTopics("orders"), kgo.ClientID("b"), kgo.InstanceID("1"))
	broker.Join("payments", kgo.ConsumeTopics("orders"), kgo.ClientID("a"), kgo.InstanceID("2"))
	broker.Settle("payments", 2)
	s.Call("GET "+plansPath+"/1/diff?against=live", "").Want(200, `"verdict":"in_sync"`)

	s.Call("PUT "+paymentsPath, `{"subscribe":["orders"],"consumers":[{"id":"a","weight":2},{"id":"b"}]}`).Want(200)
	s.Call("POST "+plansPath, "").Want(201, `"started_from":"live"`, `"previous":{"a":{"orders":[3,4,5]},"b":{"orders":[0,1,2]}}`, `"moves":1`)
	s.Call("GET "+plansPath+"/2/diff", "").Want(200, "strategy-differs", "partitions-moved")

	broker.ControlKey(kmsg.DescribeGroups.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		broker.KeepControl()
		denied := request.ResponseKind().(*kmsg.DescribeGroupsResponse)
		denied.Groups = []kmsg.DescribeGroupsResponseGroup{{Group: "payments", ErrorCode: kerr.GroupAuthorizationFailed.Code}}
		return denied, nil, true
	})
	s.Call("GET "+plansPath+"/2/diff", "").Want(200, `"verdict":"unknown"`, "GROUP_AUTHORIZATION_FAILED")
	s.Call("POST "+plansPath, "").Want(201, `"started_from":"nothing"`, "live-owners-unknown")
}
