package faults

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"planner/conformance/rig"
	"planner/internal/postgres"
)

const payments = "/v1/clusters/default/groups/payments"

// storePlan stores and approves a plan, and returns it as the service shows it.
func storePlan(t *testing.T, service *rig.Planner, partitions int) string {
	t.Helper()
	call(t, service, "PUT /v1/clusters/default/topics/orders", fmt.Sprint("partitions: ", partitions))
	call(t, service, "PUT "+payments, "subscribe: [orders]\nconsumers: [{id: c, replicas: 3}]")
	call(t, service, "POST "+payments+"/plans", "")
	return call(t, service, "POST "+payments+"/plans/latest/approve", "")
}

func wantPlan(t *testing.T, service *rig.Planner, want string) {
	t.Helper()
	if got := call(t, service, "GET "+payments+"/plans/approved", ""); got != want {
		t.Fatalf("the approved plan was\n%s\nand is\n%s", want, got)
	}
}

func TestTheBuiltInPostgresSurvivesKills(t *testing.T) {
	service := startPlanner(t)
	for partitions := 6; partitions < 9; partitions++ {
		plan := storePlan(t, service, partitions)
		service.Kill()
		check(t, service.Restart())
		wantPlan(t, service, plan)
	}
	output, code := service.Run("", "serve", "--listen", "127.0.0.1:0", "--data-dir", service.DataDir)
	if code != 1 || !strings.Contains(output, "in use by another planner") {
		t.Errorf("a second instance exits %d: %s", code, output)
	}
	storePlan(t, service, 9)
}

// The commands are those of docs/operations.md.
func TestBackupRestoreAndTheMoveToAnExternalPostgres(t *testing.T) {
	service, dump := startPlanner(t), filepath.Join(t.TempDir(), "planner.dump")
	plan := storePlan(t, service, 6)
	shell := func(script string, environment ...string) {
		t.Helper()
		cmd := exec.Command("sh", "-ec", script)
		cmd.Env = append(append(os.Environ(), "DUMP="+dump), environment...)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", script, err, output)
		}
	}
	shell(`pg_dump -h "$DATA/socket" -U planner -Fc -f "$DUMP" postgres`, "DATA="+service.DataDir)

	fresh := startPlanner(t)
	shell(`pg_restore -h "$DATA/socket" -U planner -d postgres --clean --if-exists --single-transaction "$DUMP"`, "DATA="+fresh.DataDir)
	wantPlan(t, fresh, plan)

	external, err := postgres.Start(t.Context(), postgres.Options{DataDir: t.TempDir()})
	check(t, err)
	defer external.Stop()
	shell(`pg_restore -d "$URL" --no-owner --single-transaction "$DUMP"`, "URL="+external.URL("postgres"))
	moved := startPlanner(t, "--database-url", external.URL("postgres"))
	wantPlan(t, moved, plan)
	if next := storePlan(t, moved, 7); !strings.Contains(next, `"version":2`) {
		t.Errorf("the next plan is %s", next)
	}
}
