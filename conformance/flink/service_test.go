package flink_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planner/conformance/rig"
	"planner/planner"
	"planner/planner/diff"
	"planner/planner/live"
)

// service is the real binary, with one stored group that is a Flink job.
type service struct {
	*rig.Planner
	t *testing.T
}

const (
	groupName = "billing"
	watched   = "flink: {endpoint: main, job: " + groupName + ", vertex: 'Kafka (a.b, c)'}"
)

// plan stores the group and has its next plan made.
func (s service) plan(parallelism int, more string) *planner.Plan {
	s.t.Helper()
	config := fmt.Sprintf("parallelism: %d\nsubscribe: [bills.v1]\n%s", parallelism, more)
	must(s.Call(s.t.Context(), "PUT /v1/clusters/default/groups/"+groupName, config))
	plan, _, err := s.Client.Propose(s.t.Context(), groupName, planner.PlanRequest{})
	check(s.t, err)
	return plan
}

func (s service) expectVerdict(version string, want diff.Verdict, text string) {
	s.t.Helper()
	report := must(s.Client.Diff(s.t.Context(), groupName, version, "live"))
	if whole := must(json.Marshal(report)); report.Verdict != want || !strings.Contains(string(whole), text) {
		s.t.Fatalf("want %s and %q, got %s", want, text, whole)
	}
}

// viewWithLag waits until every partition has a commit.
func (s service) viewWithLag() (view live.View) {
	s.t.Helper()
	check(s.t, s.Await(func(ctx context.Context) error {
		text, err := s.Call(ctx, "GET /v1/clusters/default/groups/"+groupName+"/live", "")
		if err != nil {
			return err
		}
		view = live.View{}
		if err := json.Unmarshal(text, &view); err != nil || view.TotalLag == nil || len(view.Partitions) != 12 {
			return fmt.Errorf("no total lag in %s (%w)", text, err)
		}
		return nil
	}))
	return view
}

// Flink refreshes its metrics at its default pace here, so the reader has to wait as it would in production.
func TestServiceFollowsAJob(t *testing.T) {
	t.Parallel()
	j := startCluster(t, flink2, "metrics.fetcher.update-interval=10000").newJob(t, planner.KafkaSource, map[string]int{"bills.v1": 12})
	j.name = groupName
	config := filepath.Join(t.TempDir(), "planner.yaml")
	check(t, os.WriteFile(config, []byte("flink: {main: {url: '"+j.url+"'}}"), 0o600))
	s := service{must(rig.StartPlanner("--brokers", broker.Addr, "--config", config)), t}
	t.Cleanup(s.Stop)

	// The first plan is made before the job exists, so it owes nothing to the reader.
	s.plan(3, watched)
	s.expectVerdict("1", diff.Unknown, "lists no job")
	owners := j.run(3)
	stop := j.keepProducing()
	s.expectVerdict("1", diff.InSync, "")

	view := s.viewWithLag()
	if view.Kind != live.FlinkJob || len(view.Consumers) != 3 || view.Consumers[2].Lag == nil {
		t.Errorf("the live view is %+v", view)
	}
	for _, p := range view.Partitions {
		if owner, _ := owners.Owner(p.Topic, p.Number); p.Owner != owner {
			t.Errorf("the live view gives %s to %q, but subtask %s reads it", p.Partition, p.Owner, owner)
		}
	}
	stop()

	if plan := s.plan(4, watched); plan.StartedFrom != planner.FromLive {
		t.Errorf("the plan for the rescale started from %s", plan.StartedFrom)
	}
	s.expectVerdict("2", diff.Drifted, "")
	j.rescaleInPlace(4)
	s.expectVerdict("2", diff.InSync, "")
	s.expectVerdict("1", diff.Drifted, "")

	// Without an endpoint the lag still shows: at least the records written after the job's end.
	s.plan(4, "")
	s.expectVerdict("latest", diff.Unknown, "owners cannot be seen")
	j.cancel()
	j.produce()
	if view := s.viewWithLag(); view.Kind != live.OffsetsOnly || len(view.Members) > 0 || *view.TotalLag < 12 ||
		!strings.Contains(strings.Join(view.Notes, " "), "owners") {
		t.Errorf("without an endpoint, the live view is %+v", view)
	}
}
