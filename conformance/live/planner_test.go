package live

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"planner/conformance/rig"
	"planner/planner/adopt"
)

func startPlanner(t *testing.T, flags ...string) func(code int, args ...string) string {
	t.Helper()
	p, err := rig.StartPlanner(flags...)
	check(t, err)
	t.Cleanup(p.Stop)
	return func(code int, args ...string) string {
		t.Helper()
		output, got := p.Run("", args...)
		if got != code {
			t.Fatalf("planner %q exits %d, want %d:\n%s", args, got, code, output)
		}
		return output
	}
}

// brokerState lists the topics with their end offsets, and the groups with their epochs, members and commits.
// It covers only the groups whose ids hold a word, since other tests' groups may still be winding down.
func brokerState(t *testing.T, word string) map[string]string {
	t.Helper()
	ctx, state := t.Context(), map[string]string{}
	// A new client has no cached metadata.
	admin, err := kadm.NewOptClient(kgo.SeedBrokers(broker.Addr))
	check(t, err)
	defer admin.Close()
	ends, err := admin.ListEndOffsets(ctx)
	check(t, err)
	ends.Each(func(end kadm.ListedOffset) {
		state[fmt.Sprint("topic ", end.Topic, "-", end.Partition)] = fmt.Sprint(end.Offset)
	})
	groups, err := admin.ListGroups(ctx)
	check(t, err)
	for id, group := range groups {
		if !strings.Contains(id, word) {
			continue
		}
		commits, err := admin.FetchOffsets(ctx, id)
		check(t, err)
		generation, owned := reported(id)
		state["group "+id] = fmt.Sprint(group.State, generation, owned, commits.Sorted())
	}
	return state
}

func TestBrokerIsUntouched(t *testing.T) {
	fill(t, "untouched", 5, 5)
	for id, protocol := range map[string]string{"untouched-classic": classic, "untouched-848": kip848} {
		commit(t, id, "untouched", 1, 2)
		join(t, id, id, "untouched", protocol)
		settled(t, id, 1, 2)
	}
	commit(t, "untouched-commits", "untouched", 1, 2)
	// The service is a super user here, and the broker creates topics on demand: nothing would stop a write.
	planner := startPlanner(t, "--brokers", broker.Addr)
	before := brokerState(t, "untouched")

	for _, id := range []string{"untouched-classic", "untouched-848"} {
		planner(0, "live", id)
		planner(0, "import", id, "--sample=100ms")
		planner(0, "plan", id, "--sample=100ms", "--store-load")
		planner(0, "approve", id, "latest")
		planner(0, "diff", id)
	}
	planner(0, "import", "untouched-commits", "--sample=100ms", "--parallelism=2")
	planner(3, "live", "untouched-absent")
	config := filepath.Join(t.TempDir(), "absent.yaml")
	const absent = "name: untouched-absent\ntopics: [{name: never-made, partitions: 2}]\nconsumers: [{id: a}]"
	check(t, os.WriteFile(config, []byte(absent), 0o600))
	planner(0, "apply", "-f", config)
	planner(0, "plan", "untouched-absent")
	planner(2, "diff", "untouched-absent")

	if diff := cmp.Diff(before, brokerState(t, "untouched")); diff != "" {
		t.Error(diff)
	}
}

func TestOneCommandFromBrokerToAdvice(t *testing.T) {
	fill(t, "mine-orders", 0, 0, 0, 0)
	for _, id := range []string{"a", "b"} {
		join(t, "mine-payments", "mine-"+id, "mine-orders", classic, "group.instance.id="+id)
	}
	settled(t, "mine-payments", 2, 4)
	rates := []float64{90, 90, 10, 10}
	var streams []stream
	for p, rate := range rates {
		streams = append(streams, stream{topic: "mine-orders", partition: int32(p), rate: rate})
	}
	produce(t, 70*time.Second, streams...)
	allow(t, "mine-", "mine-orders")

	config := filepath.Join(t.TempDir(), "planner.yaml")
	check(t, os.WriteFile(config, fmt.Appendf(nil, `clusters:
  default:
    brokers: [%q]
    timeout: 30s
    cluster_id: %s
    tls: {ca_file: %q}
    sasl: {mechanism: SCRAM-SHA-512, username: reader, password: {env: KAFKA_PASSWORD}}
`, secured.addr, rig.ClusterID, secured.caFile), 0o600))
	binary, err := rig.PlannerBinary()
	check(t, err)
	cmd := rig.Command(binary, "import", "mine-payments", "--config", config, "--window=1m", "-o", "json")
	cmd.Env, cmd.Stderr = []string{"KAFKA_PASSWORD=" + password}, t.Output()
	output, err := cmd.Output()
	check(t, err)
	var imported adopt.Imported
	check(t, json.Unmarshal(output, &imported))

	for p, rate := range rates {
		within(t, fmt.Sprint("partition ", p), imported.Scenario.Topics[0].Load[p], rate)
	}
	within(t, "the imbalance under range", imported.Advice.Now.Summary.Imbalance, 1.8)
	within(t, "the imbalance after the moves", imported.Advice.Balanced.Summary.Imbalance, 1)
	if !strings.Contains(imported.Advice.Headline, "these 2 moves") {
		t.Error(imported.Advice.Headline)
	}
}
