package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"planner/internal/access"
	"planner/internal/apitest"
)

func TestFromAFileToADiff(t *testing.T) {
	broker := apitest.StartBroker(t, map[string]int32{"orders": 4})
	t.Setenv("PLANNER_SERVER", apitest.Start(t, apitest.Options{Broker: broker}).URL)
	const group = "eu/订单 #1"
	file := fileOf(t, "name: '"+group+"'\nstrategy: range\ntopics: [{name: orders, partitions: 4}]\nconsumers: [{id: a}]\n")
	invoke(t, []string{"apply", "-f", file}, 0, "topic orders is at revision 1", "group "+group+" is at revision 1")
	invoke(t, []string{"apply", "-f", fileOf(t, "name: g\ntopics: [{name: orders, partitions: 9}]\nconsumers: [{id: a, weight: -1}, {id: ''}]")},
		1, "2 faults", "consumers[0].weight", "consumers[1].id")
	invoke(t, []string{"apply", "-f", file}, 0, "topic orders is at revision 1")
	invoke(t, []string{"plan", group, "--note", "first"}, 0, "version 1: proposed", "orders 0-3", "first")
	invoke(t, []string{"plan", group}, 0, "No new version")
	invoke(t, []string{"diff", group}, 2, "member missing", "compares the latest")
	invoke(t, []string{"approve", group, "1"}, 0, "is approved")
	invoke(t, []string{"reject", group, "1"}, 1, "only a proposed plan")
	invoke(t, []string{"show", group, "approved", "-o", "json"}, 0, `"state": "approved"`)
	invoke(t, []string{"rollback", group, "1"}, 0, "No new version")

	broker.Join(group, kgo.ConsumeTopics("orders"))
	broker.Settle(group, 1)
	invoke(t, []string{"diff", group}, 0, "in_sync")
	broker.Close()
	invoke(t, []string{"diff", group}, 3, "unknown")
	invoke(t, []string{"diff", ".."}, 1, "URL path")
	invoke(t, []string{"diff", "absent"}, 1, "has no plan")
}

func TestUsersTextStaysText(t *testing.T) {
	file := fileOf(t, `{"topics":[{"name":"t","partitions":2}],"consumers":[{"id":"\u001b[2Jx"},{"id":"<b>|*a*"}]}`)
	if out := invoke(t, []string{"simulate", file}, 0, `\x1b[2Jx`, "█"); strings.Contains(out, "\x1b") {
		t.Errorf("an escape reaches the terminal:\n%q", out)
	}
	invoke(t, []string{"simulate", file, "-o", "markdown"}, 0, `| &lt;b&gt;\|\*a\* |`)
}

func TestServeRefusesUnsafeOrBadSettings(t *testing.T) {
	invoke(t, []string{"serve", "--listen", ":8080"}, 1, "needs tokens")
	invoke(t, []string{"serve", "--tokens", "ci:write:short"}, 1, "at least 16")
	invoke(t, []string{"serve", "--config", fileOf(t, "clusters: {a: {broker: [x]}}")}, 1, "clusters.a.broker: unknown field")
	invoke(t, []string{"live", "g", "--brokers", "PLAINTEXT://localhost:1"}, 1, "no scheme")
	invoke(t, []string{"serve", "--colour"}, 1, "--colour")
	invoke(t, []string{"version"}, 0, "algorithm 1")
}

func TestAVariableChangesOnlyTheCommandThatItIsFor(t *testing.T) {
	file := fileOf(t, "name: g\ntopics: [{name: t, partitions: 2}]\nconsumers: [{id: a}]")
	t.Setenv("PLANNER_SERVER", apitest.Start(t, apitest.Options{}).URL)
	t.Setenv("PLANNER_APPLY_FILE", file)
	t.Setenv("PLANNER_REVIEW_FAIL_ON", "never")
	t.Setenv("PLANNER_OUTPUT", "json")
	t.Setenv("PLANNER_CONFIG", "for-serve.yaml")
	invoke(t, []string{"apply"}, 0, "group g is at revision 1")
	invoke(t, []string{"keys", "t:2", "k"}, 0, `"key": "k"`)
	invoke(t, []string{"check", file}, 0)
	invoke(t, []string{"import", "g"}, 1, "has no brokers")
	invoke(t, []string{"serve"}, 1, "for-serve.yaml")
}

func TestAFailedCallSaysWhatToDo(t *testing.T) {
	var o apitest.Options
	if err := o.API.Tokens.Add(access.Caller{Name: "ci", Role: access.Write}, "a-secret-that-is-long"); err != nil {
		t.Fatal(err)
	}
	s := apitest.Start(t, o)
	invoke(t, []string{"plan", "g", "--server", s.URL}, 1, "--token")

	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, s.URL+"/healthz", http.StatusMovedPermanently)
	}))
	invoke(t, []string{"plan", "g", "--server", proxy.URL}, 1, "redirected", "not carried out")
	invoke(t, []string{"diff", "g", "--server", proxy.URL}, 3)
	proxy.Close()
	invoke(t, []string{"plan", "g", "--server", proxy.URL}, 1, "planner serve", "--server")
}

func TestARejectedPlanIsNotComparedUnasked(t *testing.T) {
	t.Setenv("PLANNER_SERVER", apitest.Start(t, apitest.Options{}).URL)
	invoke(t, []string{"apply", "-f", fileOf(t, "name: g\ntopics: [{name: t, partitions: 2}]\nconsumers: [{id: a}]")}, 0)
	invoke(t, []string{"plan", "g"}, 0)
	invoke(t, []string{"reject", "g", "1"}, 0)
	invoke(t, []string{"show", "g"}, 0, "rejected")
	invoke(t, []string{"diff", "g", "--against", "1"}, 3, "the latest was rejected")
}
