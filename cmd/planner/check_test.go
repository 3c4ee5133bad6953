package main

import (
	"net/http"
	"strings"
	"testing"

	"planner/internal/apitest"
)

func TestCheckOffline(t *testing.T) {
	scenario := fileOf(t, "strategy: range\ntopics: [{name: a, partitions: 6}]\nconsumers: [{id: c, replicas: 3}]")
	properties := fileOf(t, "# pasted\n\nheartbeat.interval.ms = 20000\nssl.key.password=hunter2\n")
	invoke(t, []string{"check", scenario}, 0, "Status: healthy", "eager-rebalance")
	invoke(t, []string{"check", scenario, "--fail-on", "info"}, 2)
	invoke(t, []string{"check", properties, "--fail-on", "error"}, 0, "slow-heartbeat")
	if out := invoke(t, []string{"check", scenario, properties, "-o", "json"}, 2, `"status": "warning"`); strings.Contains(out, "hunter2") {
		t.Error("the password was printed")
	}
	invoke(t, []string{"check", fileOf(t, "session.timeout.ms: 45s")}, 1, "settings.session.timeout.ms: must be a whole number")
	invoke(t, []string{"check", fileOf(t, "server.port=80")}, 1, "no consumer setting")
	invoke(t, []string{"check", fileOf(t, "session.timeout.ms=${S}")}, 3, "Status: unknown")
	invoke(t, []string{"check", "missing.yaml"}, 1, "no such file")
	invoke(t, []string{"check", scenario, scenario}, 1, "only one scenario")
}

func TestCheckDoesNotPassWhatItCannotSee(t *testing.T) {
	server := apitest.Start(t, apitest.Options{})
	server.Call("PUT "+apitest.Default+"/topics/a", "partitions: 6").Want(http.StatusCreated)
	server.Call("PUT "+apitest.Default+"/groups/dc-1%2Fg", "subscribe: [a]\nconsumers: [{id: c}]").Want(http.StatusCreated)
	invoke(t, []string{"check", "dc-1/g", "--server", server.URL}, 3, "Status: unknown", "has no brokers")
	invoke(t, []string{"check", "other", "--server", server.URL}, 1, "no stored group")
}
