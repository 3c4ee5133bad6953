package api_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"planner/api"
	"planner/internal/apitest"
	"planner/planner"
	"planner/storage"
)

const (
	ordersPath   = apitest.Default + "/topics/orders"
	paymentsPath = apitest.Default + "/groups/payments"
	threeEqual   = `{"subscribe":["orders"],"consumers":[{"id":"c","replicas":3}]}`
)

func TestConfigRevisions(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, apitest.Options{})
	s.Call("PUT "+ordersPath, `{"partitions":6}`, `If-Match: "1"`).Want(412)
	first := s.Call("PUT "+ordersPath, `{"partitions":6}`).Want(201, `"name":"orders"`, `"revision":1`)
	etag := first.Header.Get("ETag")
	s.Call("GET "+ordersPath, "", "If-None-Match: "+etag).Want(304)
	s.Call("PUT "+ordersPath, "partitions: 6 # the same").Want(200, first.Body)
	s.Call("PUT "+ordersPath, first.Body, "If-Match: "+etag).Want(200, first.Body)
	s.Call("PUT "+ordersPath, `{"partitions":8}`, "If-None-Match: *").Want(412)
	s.Call("PUT "+ordersPath, `{"partitions":8}`, "If-Match: "+etag).Want(200, `"revision":2`)
	s.Call("PUT "+ordersPath, `{"partitions":9}`, "If-Match: "+etag).Want(412, "revision 2")
	s.Call("DELETE "+ordersPath, "", "If-Match: "+etag).Want(412)
	s.Call("PUT "+ordersPath, `{"partitions":0,"load":[1]}`).Want(400, `"path":"partitions"`)
	s.Call("PUT "+ordersPath, `{"name":"other","partitions":1}`).Want(400, `"path":"name"`)
	s.Call("GET "+ordersPath, "").Want(200, `"partitions":8`)
	s.Call("DELETE "+ordersPath, "").Want(204)
	s.Call("GET "+ordersPath, "").Want(404)
	s.Call("DELETE "+ordersPath, "").Want(404)
	// An ETag from before the deletion must not match the new config.
	s.Call("PUT "+ordersPath, `{"partitions":6}`).Want(201, `"revision":3`)
	s.Call("PUT "+ordersPath, `{"partitions":7}`, "If-Match: "+etag).Want(412)

	s.Call("PUT "+paymentsPath, `{"consumers":[{"id":"a","weight":0}]}`).Want(400, `"path":"subscribe"`, `"path":"consumers[0].weight"`)
	s.Call("PUT "+paymentsPath, `{"subscribe":["a"],"parallelism":2,"flink":{"endpoint":"x","job":"j"}}`).Want(400, "flink.endpoint")
	s.Call("GET /v1/clusters/nowhere/groups", "").Want(404, "default")
	s.Call("GET /v1/clusters", "").Want(200, `{"name":"default","live":false}`)
}

func TestOddGroupIDsRoundTripAndPage(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, apitest.Options{})
	s.Call("PUT "+ordersPath, `{"partitions":6}`).Want(201)
	ids := []string{"dc-1/pending", "name_#foo", "a b", "100%", "a%2Fb", "订单", "a/../b", "?x=1", "<script>", "line\nbreak", "a/plans", "+", "..."}
	for _, id := range ids {
		path := apitest.Default + "/groups/" + url.PathEscape(id)
		s.Call("PUT "+path, threeEqual).Want(201)
		location := s.Call("POST "+path+"/plans", "").Want(201).Header.Get("Location")
		if plan := apitest.As[planner.Plan](s.Call("GET "+location, "").Want(200)); plan.Inputs.Name != id {
			t.Errorf("group %q came back as %q", id, plan.Inputs.Name)
		}
	}
	var listed []string
	for after := ""; ; {
		page := apitest.As[storage.Page[planner.GroupConfig]](
			s.Call(fmt.Sprintf("GET %s/groups?limit=4&after=%s", apitest.Default, url.QueryEscape(after)), "").Want(200))
		for _, group := range page.Items {
			listed = append(listed, group.Name)
		}
		if after = page.Next; after == "" {
			break
		}
	}
	if slices.Sort(ids); !slices.Equal(listed, ids) {
		t.Errorf("listed %q, want %q", listed, ids)
	}
	for _, id := range []string{"..", "%2E%2E", ".", "%00", "%FF", "%20"} {
		s.Call("PUT "+apitest.Default+"/groups/"+id, threeEqual).Want(400, `"path":"group"`)
	}
	s.Call("PUT "+apitest.Default+"/", threeEqual).Want(404, "cannot be part of a path")
	s.Call("GET "+apitest.Default+"/topics?limit=0&colour=red", "").Want(400, `"path":"limit"`, `"path":"colour"`)
}

func TestAnETagFromAnotherDatabaseMatchesNothing(t *testing.T) {
	t.Parallel()
	lost, s := apitest.Start(t, apitest.Options{}), apitest.Start(t, apitest.Options{})
	old := lost.Call("PUT "+ordersPath, `{"partitions":6}`).Want(201, `"revision":1`).Header.Get("ETag")
	etag := s.Call("PUT "+ordersPath, `{"partitions":8}`).Want(201, `"revision":1`).Header.Get("ETag")
	s.Call("GET "+ordersPath, "", "If-None-Match: "+old).Want(200)
	s.Call("PUT "+ordersPath, `{"partitions":7}`, "If-Match: "+old).Want(412)
	s.Call("PUT "+ordersPath, `{"partitions":7}`, "If-None-Match: "+etag).Want(412)
	s.Call("HEAD "+ordersPath, "", "If-None-Match: "+etag).Want(304)
	s.Call("PUT "+ordersPath, `{"partitions":7}`, "If-Match: 1").Want(200)
}

func TestAMadeUpParameterStopsAWrite(t *testing.T) {
	t.Parallel()
	s := withPayments(t)
	s.Call("POST "+plansPath, "").Want(201)
	for request, body := range map[string]string{
		"DELETE " + ordersPath: "", "DELETE " + paymentsPath: "", "PUT " + paymentsPath: groupOf(9),
		"POST " + plansPath + "/1/approve": "", "POST " + plansPath + "/1/reject": "", "POST " + plansPath + "/1/rollback": "",
	} {
		s.Call(request+"?dry_run=true", body).Want(400, `"path":"dry_run"`)
	}
	s.Call("POST "+plansPath, "").Want(200, `"state":"proposed"`)
}

func TestAnEscapedSlashStaysInAnIDThatIsOtherwiseUnescaped(t *testing.T) {
	t.Parallel()
	handler, err := api.New(withPayments(t).Service, api.Options{Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, httptest.NewRequest(http.MethodPut, "http://localhost"+apitest.Default+"/groups/订单|eu%2F1", strings.NewReader(threeEqual)))
	if !strings.Contains(answer.Body.String(), `"name":"订单|eu/1"`) {
		t.Errorf("got %d: %s", answer.Code, answer.Body)
	}
}

func TestApplyStoresAllOrNothing(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, apitest.Options{})
	const apply = "POST " + apitest.Default + "/apply"
	scenario := func(partitions int) string {
		return fmt.Sprintf(`name: payments
consumers: [{id: c}]
topics: [{name: orders, partitions: %d}, {name: routed, partitions: %[1]d, routes: [{name: a, weight: 1}]}]`, partitions)
	}
	s.Call(apply, scenario(6)).Want(200, `"subscribe":["orders","routed"]`)
	s.Call(apply, scenario(7)).Want(409, "routed goes from 6 to 7")
	s.Call(apply, "{name: g, parallelism: 1, flink: {endpoint: x, job: j}, topics: [{name: orders, partitions: 8}]}", "Content-Type: application/yaml").
		Want(400, "flink.endpoint")
	s.Call("GET "+ordersPath, "").Want(200, `"partitions":6`, `"revision":1`)
	s.Call(apply+"?confirm_remap=true", scenario(7)).Want(200, `"revision":2`)
	s.Call(apply, "topics: [{name: alone, partitions: 1}]").Want(200, `"name":"alone"`)
	s.Call(apply, "{}").Want(400, `"path":"topics"`)
}
