package metrics

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"planner/planner/diff"
	"planner/planner/health"
	"planner/planner/track"
	"planner/storage"
)

// exported returns the descriptions of a group's series.
func exported(g storage.GroupStatus) (text string) {
	out := make(chan prometheus.Metric, 100)
	series{out, []string{"default", "g"}}.group(&g, true)
	close(out)
	for metric := range out {
		text += metric.Desc().String()
	}
	return text
}

var full = storage.GroupStatus{AwaitingSince: &time.Time{}, Status: &health.Status{
	Verdict: diff.InSync, Health: health.Warning, Problems: []string{"high-lag"},
	Vitals: health.Vitals{
		ActiveMembers: new(1), ExpectedMembers: new(1), AssignedPartitions: new(1), TotalLag: new(int64(1)), Imbalance: new(1.0),
		Rebalances: &track.Rebalances{},
	},
}}

func TestAlertsAndDocsNameOnlyExportedSeries(t *testing.T) {
	all := exported(full) + finished.String() + took.String() + databaseUp.String()
	for _, path := range []string{"../../examples/alerts.yaml", "../../docs/watching.md"} {
		text, err := os.ReadFile(path)
		names := regexp.MustCompile(`planner_(group|watch|database)\w+`).FindAllString(string(text), -1)
		if err != nil || len(names) == 0 {
			t.Fatalf("%s names no series: %v", path, err)
		}
		for _, name := range names {
			if !strings.Contains(all, `"`+name+`"`) {
				t.Errorf("%s names %s, which is not exported", path, name)
			}
		}
	}
}

func TestStaleStatusExportsOnlyThatItIsUnknown(t *testing.T) {
	if got := exported(storage.GroupStatus{Status: full.Status, Stale: true}); got != unknown.String() {
		t.Errorf("got %s", got)
	}
}
