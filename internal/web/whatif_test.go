package web_test

import (
	"net/url"
	"os"
	"strings"
	"testing"

	"planner/internal/apitest"
)

func TestWhatIf(t *testing.T) {
	v := start(t, apitest.Options{})
	const topic = "topics: [{name: orders, partitions: 6, rate: 600}]\n"
	for _, c := range []struct {
		scenario string
		status   int
		shown    string
	}{
		// At 80% of 250, a consumer takes two partitions of 100.
		{topic + "sizing: {consumer_capacity: 250}", 200, "1 240% 2 120% 3 ✓ 80%"},
		{topic + "sizing: {consumer_capacity: 50}", 200, "200%"},
		{topic + "sizing: {partition_rate: 10, headroom: 0}", 200, "orders needs 60 partitions, and has 6"},
		{topic + "consumers: [{id: a}]", 200, "For a capacity curve, sizing.consumer_capacity"},
		{topic + "consumers: [{id: a}]\nsizing: {headroom: 2}", 400, "sizing.headroom must be"},
		{topic + "consumers: [{id: END}]", 200, "<<'END1'"},
		{topic + "consumers: [{id: a}]\n# " + strings.Repeat("x", 9000), 200, "@scenario.yaml"},
		{topic + "consumers: [{id: a, wieght: 2}]", 400, "wieght"},
		{`{"topics": [{"name": "quiet", "partitions": 2, "rate": 0}], "consumers": [{"id": "a", "replicas": 30}]}`, 200, "idle"},
		{"topics: [", 400, "could not be run"},
		{"", 400, "could not be run"},
	} {
		page := v.post("/what-if", url.Values{"scenario": {c.scenario}}).want(c.status, c.shown, strings.Join(strings.Fields(c.scenario), " "))
		if strings.Contains(page.html, "NaN") {
			t.Errorf("a figure of %s is not a number", c.scenario)
		}
	}
	v.post("/what-if", url.Values{"scenario": {strings.Repeat("x", 4<<20)}}).want(400, "over the limit")
}

func TestWhatIfShowsTheExamples(t *testing.T) {
	v := start(t, apitest.Options{})
	for file, shown := range map[string]string{
		"orders": "Under weighted", "flink": "Under flink", "flink-rescale": "Under flink", "what-if": "Handovers", "capacity": "✓",
	} {
		scenario, err := os.ReadFile("../../examples/" + file + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		v.post("/what-if", url.Values{"scenario": {string(scenario)}}).want(200, shown)
	}
}
