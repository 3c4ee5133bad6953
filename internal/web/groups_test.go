package web_test

import (
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"testing"
	"time"

	"planner/internal/apitest"
	"planner/internal/service"
)

func TestGroupsAreSearchedAndPaged(t *testing.T) {
	v := start(t, apitest.Options{})
	v.get("/").want(200, "No groups yet", "planner apply")
	v.put("topics/orders", orders)
	for i := range 30 {
		v.put(fmt.Sprintf("groups/a&b-%02d", i), byRange)
	}
	v.propose(byRange)

	v.get("/").want(200, "31 groups", "Awaiting review payments unknown not checked yet Review version 1 a&b-00")
	first := v.get("/?search=A%26B").want(200, "a&b-24")
	second := v.get(first.link("Next page →")).want(200, "a&b-25", "a&b-29")
	if text := first.text() + second.text(); strings.Contains(text, "payments") || strings.Count(text, "a&b-") != 30 {
		t.Errorf("want each match once, and nothing else: %s", text)
	}
	v.get("/?search=nothing").want(200, "No group matches")
	v.get("/?after=nonsense").want(400, "after")
	v.get("/?after=1:1:%00").want(400, "after")
	v.get("/?after=1:1:%FF").want(400, "after")
	v.get("/?cluster=elsewhere").want(404, "no cluster")
	v.send("HEAD", "/", nil).want(200)
	v.get("/nowhere").want(404, "no page")

	for i := range 470 {
		v.put(fmt.Sprint("groups/more-", i), byRange)
	}
	v.get("/").want(200, "Over 500 groups, worst first · 1 awaiting review · 500 not checked, of the first 500")
}

func TestGroupsShowWhatTheWatcherSaw(t *testing.T) {
	v := start(t, apitest.Options{Broker: apitest.StartBroker(t, map[string]int32{"orders": 4})})
	v.put("topics/orders", orders)
	v.post(v.propose(byRange)+"/approve", nil).location()
	watcher := service.Watcher{Service: v.Service, Interval: time.Minute, Log: slog.New(slog.DiscardHandler)}
	if _, err := watcher.RunOnce(t.Context(), service.DefaultCluster); err != nil {
		t.Fatal(err)
	}
	// The group has never run, so it has neither an imbalance nor a lag of 0.
	v.get("/").want(200, "against version 1 unknown unknown")
}

func TestAnyGroupIDIsTextAndLeadsToItsPlan(t *testing.T) {
	v := start(t, apitest.Options{})
	v.put("topics/orders", orders)
	for _, id := range []string{"<script>", "/", "a/../b", "50%", "%2F", "a#b?c", `"' onclick='x`, "größe+1"} {
		v.put("groups/"+url.PathEscape(id), byRange)
		group := v.get("/").link(id)
		v.get(group).want(200, "No plan yet")
		plan := v.post(group+"/plans", nil).location()
		if shown := v.get(v.post(plan+"/approve", nil).location()).want(200, id+" version 1 approved"); strings.Contains(shown.html, "<script>") {
			t.Errorf("%s became markup", id)
		}
	}
}
