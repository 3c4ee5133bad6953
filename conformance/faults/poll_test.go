package faults

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

func TestAnUnchangedPollIsOneQueryThatLeavesThePlanUnread(t *testing.T) {
	service := startPlanner(t, "--watch-interval", "0")
	storePlan(t, service, 10_000)
	db, err := pgx.Connect(t.Context(), "postgres:///postgres?user=planner&host="+url.QueryEscape(filepath.Join(service.DataDir, "socket")))
	check(t, err)
	_, err = db.Exec(t.Context(), `ALTER DATABASE postgres SET log_statement = 'all'`)
	check(t, err)
	check(t, db.Close(t.Context()))
	poll := func(etag string, want int) string {
		r, err := http.NewRequestWithContext(t.Context(), http.MethodGet, service.URL+payments+"/plans/approved/follow", nil)
		check(t, err)
		r.Header.Set("If-None-Match", etag)
		answer, err := http.DefaultClient.Do(r)
		check(t, err)
		defer answer.Body.Close()
		if answer.StatusCode != want {
			t.Fatalf("got %s, want %d", answer.Status, want)
		}
		return answer.Header.Get("ETag")
	}
	etag := poll("", http.StatusOK)

	// A new process has the setting, and can have nothing cached.
	service.Kill()
	check(t, service.Restart())
	readLog := func() string {
		text, err := os.ReadFile(filepath.Join(service.DataDir, "postgres.log"))
		check(t, err)
		return string(text)
	}
	before := readLog()
	poll(etag, http.StatusNotModified)
	if statements := strings.TrimPrefix(readLog(), before); strings.Count(statements, "LOG:  execute") != 1 || strings.Contains(statements, "computation") {
		t.Errorf("the poll ran:\n%s", statements)
	}
}
