package api_test

import (
	"fmt"
	"net/url"
	"slices"
	"testing"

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
