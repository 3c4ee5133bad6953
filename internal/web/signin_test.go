package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"planner/api"
	"planner/internal/access"
	"planner/internal/admission"
	"planner/internal/apitest"
)

func secretOf(role access.Role) string { return "the-secret-of-" + string(role) }

func tokensFor(t *testing.T, roles ...access.Role) (o apitest.Options) {
	t.Helper()
	for _, role := range roles {
		if err := o.API.Tokens.Add(access.Caller{Name: string(role) + "-team", Role: role}, secretOf(role)); err != nil {
			t.Fatal(err)
		}
	}
	return o
}

func (v *visitor) session(role access.Role) *http.Cookie {
	v.t.Helper()
	answer := v.post("/sign-in", url.Values{"token": {secretOf(role)}}).want(303)
	cookie, err := http.ParseSetCookie(answer.header.Get("Set-Cookie"))
	if err != nil {
		v.t.Fatal(err)
	}
	return cookie
}

func (v *visitor) carrying(c *http.Cookie) *visitor {
	return v.with("Cookie: " + c.Name + "=" + c.Value)
}

func TestPagesObeyTheRole(t *testing.T) {
	v := start(t, tokensFor(t, access.Read, access.Write, access.Approve))
	script := v.with("Authorization: Bearer " + secretOf(access.Write))
	script.put("topics/orders", orders)
	plan := script.propose(byRange)
	for _, path := range []string{"/", payments, plan, plan + "/live", plan + "/what-if", "/what-if"} {
		v.get(path).want(401, "Sign in")
	}
	for _, path := range []string{payments + "/plans", plan + "/approve", plan + "/reject", "/what-if"} {
		v.post(path, nil).want(401, "Sign in")
	}
	reader, writer := v.carrying(v.session(access.Read)), v.carrying(v.session(access.Write))
	reader.get(plan).want(200, "needs a token with the approve role")
	reader.post(payments+"/plans", nil).want(403, "write role")
	writer.post(plan+"/approve", nil).want(403, "approve role")
	writer.post(plan+"/reject", nil).want(403, "approve role")
	v.carrying(v.session(access.Approve)).post(plan+"/approve", nil).location()
	reader.get(plan).want(200, "Made by write-team", "Approved by approve-team")
}

func TestSessionWorksOnEveryReplicaThatKnowsItsToken(t *testing.T) {
	v := start(t, tokensFor(t, access.Read, access.Approve))
	cookie := v.session(access.Approve)
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || strings.Contains(cookie.Value, "secret") {
		t.Errorf("the cookie is %s", cookie)
	}
	if !v.with("X-Forwarded-Proto: https").session(access.Read).Secure {
		t.Error("a session begun over HTTPS may leave it")
	}
	start(t, tokensFor(t, access.Approve)).carrying(cookie).get("/").want(200, "approve-team")
	start(t, tokensFor(t, access.Read)).carrying(cookie).get("/").want(401)
	v.Call("GET /v1/clusters", "", "Authorization: Bearer "+cookie.Value, "Cookie: "+cookie.Name+"="+cookie.Value).Want(401)
}

func TestSignInLeadsOnlyToOwnPages(t *testing.T) {
	v := start(t, tokensFor(t, access.Read))
	for next, want := range map[string]string{
		payments + "/plans/1?skip=12": payments + "/plans/1?skip=12", "/?search=a": "/?search=a", "/what-if": "/what-if",
		"": "/", "https://example.com": "/", "//example.com": "/", `/\example.com`: "/", `/clusters/../\example.com`: "/",
	} {
		if got := v.post("/sign-in", url.Values{"token": {secretOf(access.Read)}, "next": {next}}).location(); got != want {
			t.Errorf("next=%s leads to %s", next, got)
		}
	}
	refusal := v.post("/sign-in", url.Values{"token": {"mistyped"}}).want(401, "does not know")
	if strings.Contains(refusal.html, "mistyped") {
		t.Error("the page repeats what was typed")
	}
	v.post("/sign-in?token="+secretOf(access.Read), nil).want(401)
}

func TestOnlyOwnPagesMaySendForms(t *testing.T) {
	const dashboard = "https://dashboard.example.com"
	v := start(t, apitest.Options{API: api.Options{Origins: []string{dashboard}}})
	v.put("topics/orders", orders)
	plan := v.propose(byRange)
	v.with("Origin: https://example.org").post(plan+"/approve", nil).want(403)
	v.with("Origin: "+dashboard, "Sec-Fetch-Site: same-site").post(plan+"/approve", nil).want(403)
	v.get(plan + "/approve").want(404)
	policy := v.get(plan).want(200, "version 1 proposed").header.Get("Content-Security-Policy")
	if !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") ||
		strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %s", policy)
	}
}

func TestTheSignInFormIsTooSmallToBeHeavy(t *testing.T) {
	v := start(t, tokensFor(t, access.Read))
	v.post("/sign-in", url.Values{"token": {strings.Repeat("x", admission.HeavyBytes/2)}}).want(400, "over the limit")
}
