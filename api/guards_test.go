package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"planner/api"
	"planner/internal/access"
	"planner/internal/apitest"
)

func TestWithoutTokensOnlyThisMachineIsServed(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, apitest.Options{API: api.Options{Origins: []string{"https://dashboard.example"}}})
	s.Call("GET /healthz", "", "Host: localhost:8080").Want(200)
	s.Call("GET "+apitest.Default+"/groups", "", "Host: rebound.example").Want(403, "rebound.example")
	s.Call("PUT "+ordersPath, `{"partitions":1}`, "Origin: https://other.example").Want(403)
	s.Call("PUT "+ordersPath, `{"partitions":1}`, "Sec-Fetch-Site: cross-site").Want(403)
	s.Call("GET "+ordersPath, "").Want(404)
	for origin, want := range map[string]string{"https://dashboard.example": "https://dashboard.example", "https://other.example": ""} {
		if got := s.Call("GET /v1/clusters", "", "Origin: "+origin).Header.Get("Access-Control-Allow-Origin"); got != want {
			t.Errorf("origin %s is allowed as %q", origin, got)
		}
	}
	s.Call("PUT "+ordersPath, `{"partitions":1}`, "Origin: https://dashboard.example").Want(201)
}

func withTokens(t *testing.T) apitest.Options {
	t.Helper()
	var o apitest.Options
	for _, role := range []access.Role{access.Read, access.Write, access.Approve} {
		if err := o.API.Tokens.Add(access.Caller{Name: string(role) + "-bot", Role: role}, "a-long-secret-for-"+string(role)); err != nil {
			t.Fatal(err)
		}
	}
	return o
}

func as(role access.Role) string { return "Authorization: Bearer a-long-secret-for-" + string(role) }

func TestRoles(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, withTokens(t))
	s.Call("GET /readyz", "", "Host: planner.example").Want(200)
	s.Call("GET /v1/clusters", "", as("nobody")).Want(401)
	s.Call("GET /v1/simulate?topic=a:1&consumers=1", "", as(access.Read)).Want(200)
	s.Call("PUT "+ordersPath, `{"partitions":6}`, as(access.Read)).Want(403, "write role")
	s.Call("PUT "+ordersPath, `{"partitions":6}`, as(access.Write)).Want(201)
	s.Call("PUT "+paymentsPath, threeEqual, as(access.Approve)).Want(201)
	s.Call("POST "+plansPath, "", as(access.Write)).Want(201, `"author":"write-bot"`)
	s.Call("POST "+plansPath+"/1/approve", "", as(access.Write)).Want(403)
	s.Call("POST "+plansPath+"/1/reject", "", as(access.Write)).Want(403)
	s.Call("POST "+plansPath+"/1/approve", "", as(access.Approve)).Want(200, `"decided_by":"approve-bot"`)
}

func TestEveryRouteIsDocumentedAndNeedsAToken(t *testing.T) {
	t.Parallel()
	o := withTokens(t)
	s := apitest.Start(t, o)
	document, err := apitest.Document()
	if err != nil {
		t.Fatal(err)
	}
	handler, err := api.New(s.Service, o.API)
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	err = chi.Walk(handler.(chi.Routes), func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if strings.HasPrefix(route, "/v1/") {
			if item := document.Paths.Value(route); item == nil || item.GetOperation(method) == nil {
				t.Errorf("%s %s is not in the OpenAPI document", method, route)
			}
			s.Call(method+" "+strings.NewReplacer("{", "", "}", "").Replace(route), "").Want(401)
			checked++
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Errorf("checked %d routes: %v", checked, err)
	}
}
