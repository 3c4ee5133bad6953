package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"planner/internal/apitest"
)

func groupFile(t *testing.T, partitions, replicas int, more string) string {
	return fileOf(t, fmt.Sprintf("name: g\ntopics: [{name: t, partitions: %d}]\nconsumers: [{id: c, replicas: %d}]\n%s", partitions, replicas, more))
}

func TestReviewCommand(t *testing.T) {
	two, three := groupFile(t, 6, 2, ""), groupFile(t, 6, 3, "")
	review := func(args string) []string { return append([]string{"review"}, strings.Fields(args)...) }
	files := three + " --baseline " + two
	invoke(t, review(files+" --max-moves 2"), 0, ": PASS", "~ consumers.c.replicas = 2 -> 3", "Moves: 2 of 6 partitions")
	invoke(t, review(files+" --max-moves 1 -o json"), 2, `"verdict": "fail"`)
	invoke(t, review(files+" --max-utilisation 0.8"), 3, "needs traffic")
	invoke(t, review(files+".gone"), 3, "the baseline could not be read")
	invoke(t, review(files+" --max-imbalance 0.1"), 1, "gates.max_imbalance")
	invoke(t, review(files+" --against live"), 1, "can't be used together")
	invoke(t, review(groupFile(t, 6, 7, "")+" --baseline "+two+" --fail-on warning"), 2, "Newly idle", "idle-consumers")
	invoke(t, review(groupFile(t, 12, 2, "")+" --baseline "+two), 0, "50% of its keys")
	invoke(t, review(three), 0, "AFTER")

	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer down.Close()
	invoke(t, review(three+" --against approved --server "+down.URL), 3, "502")

	t.Setenv("PLANNER_SERVER", apitest.Start(t, apitest.Options{}).URL)
	invoke(t, review(three+" --against approved"), 3, "UNKNOWN")
	invoke(t, []string{"apply", "-f", two}, 0)
	invoke(t, []string{"plan", "g"}, 0)
	invoke(t, []string{"approve", "g", "latest"}, 0)
	invoke(t, review(three+" --against approved --max-moves 2"), 0, "against approved plan 1: PASS", "c-2")
	invoke(t, review(two+" --against approved"), 0, "No changes to the config.", "No partition moves.")
	invoke(t, review(three+" --against yesterday"), 1, "against")
}

func TestReviewMarkdownStaysShort(t *testing.T) {
	const static = "strategy: range\nstatic: true"
	args := []string{"review", groupFile(t, 10_000, 999, static), "--baseline", groupFile(t, 10_000, 700, static), "-o", "markdown"}
	if text := invoke(t, args, 0, "more pairs"); len(text) > 3000 {
		t.Errorf("the comment has %d bytes:\n%s", len(text), text)
	}
}

func TestReviewKeepsTextInert(t *testing.T) {
	const id = `x\n` + "```" + `\n<img src=x> [a](b) @team | \e[2J`
	file := func(consumers string) string {
		return fileOf(t, `{name: "`+id+`", topics: [{name: t, partitions: 2}], consumers: [{id: a}`+consumers+"]}")
	}
	args := []string{"review", file(`, {id: "` + id + `"}`), "--baseline", file("")}
	if text := invoke(t, args, 0); strings.Contains(text, "\x1b") {
		t.Errorf("an escape reaches the terminal: %q", text)
	}
	parts := strings.Split(invoke(t, append(args, "-o", "markdown"), 0), "\n```")
	if len(parts) != 3 {
		t.Fatalf("the fence is broken: %q", parts)
	}
	for _, markup := range []string{"<img", "[a](b)", "@team"} {
		if strings.Contains(parts[0]+parts[2], markup) {
			t.Errorf("%q is live in %s", markup, parts[0]+parts[2])
		}
	}
}
