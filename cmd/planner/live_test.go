package main

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"planner/internal/apitest"
)

func TestPasswordWrittenInTheConfigIsNotEchoed(t *testing.T) {
	config := fileOf(t, "clusters: {default: {brokers: [127.0.0.1], sasl: {mechanism: PLAIN, username: u, password: hunter2}}}")
	var output strings.Builder
	code := run(t.Context(), []string{"live", "g", "--config", config}, &terminal{nil, &output, &output})
	if text := output.String(); code != 1 || strings.Contains(text, "hunter") || !strings.Contains(text, "{env: NAME}") {
		t.Errorf("exits %d with %s", code, text)
	}
}

func TestImportAndLive(t *testing.T) {
	broker := apitest.StartBroker(t, map[string]int32{"orders": 4})
	broker.Produce("orders", time.Minute, 90, 90, 10, 10)
	broker.Commit("g", "orders", 0, 0, 0, 0)
	for _, id := range []string{"a", "b"} {
		broker.Join("g", kgo.ConsumeTopics("orders"), kgo.InstanceID(id), kgo.DisableAutoCommit())
	}
	broker.Settle("g", 2)
	t.Setenv("PLANNER_IMPORT_SAMPLE", "100ms")
	brokers, file := "--brokers="+broker.ListenAddrs()[0], filepath.Join(t.TempDir(), "g.yaml")

	invoke(t, []string{"live", "g", brokers}, 0, "Stable, 2 members", "Total lag 200.")
	invoke(t, []string{"live", "nobody", brokers}, 3, "no group")
	invoke(t, []string{"import", "g", brokers, "-f", file}, 0, "1.8 times its share; these 2 moves bring it to 1.", "Stored nothing.")
	invoke(t, []string{"import", "g", brokers, "-f", file}, 1, "--replace")
	invoke(t, []string{"simulate", file}, 0, "Imbalance 1.800")

	t.Setenv("PLANNER_BROKERS", broker.ListenAddrs()[0])
	server := "--server=" + apitest.Start(t, apitest.Options{Broker: broker}).URL
	invoke(t, []string{"import", "g", server}, 0, "Stored the group and 1 topic.")
	invoke(t, []string{"plan", "g", server, "--sample=100ms", "-o", "json"}, 0, `"measured_at"`)
	invoke(t, []string{"live", "g", server}, 0, "Total lag 200.")

	broker.Close()
	invoke(t, []string{"live", "g", server}, 3, "lag is unknown")
	invoke(t, []string{"live", "g", brokers}, 3, "lag is unknown")
}
