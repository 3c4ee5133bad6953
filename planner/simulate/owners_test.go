package simulate_test

import (
	"strings"
	"testing"

	"planner/planner/document"
	"planner/planner/simulate"
)

func TestLookupNamesOnlyWhatIsPromised(t *testing.T) {
	const rescaled = job + "events: [{parallelism: 4}]"
	for _, c := range []struct{ scenario, consumer, partition, want string }{
		{"topics: [{name: my-topic, partitions: 32}]\nparallelism: 10", "7", "my-topic-19",
			`{"id":"7","certain":true,"partitions":{"my-topic":[9,19,29]},"load":3}` +
				` {"topic":"my-topic","partition":19,"certain":true,"owner":"7"}`},
		{rescaled, "3", "test-topic-8", `"certain":false,"partitions":{"test-topic":[2,5]},"possible":{"test-topic":[8,11]}` +
			` "certain":false,"candidates":["2","3"]}`},
		{rescaled, "0", "test-topic-5", `"certain":true,"partitions":{"test-topic":[0,6,9]} "certain":true,"owner":"3"}`},
		{three + "strategy: range", "w-0", "orders-5", `"certain":false,"partitions":{},"sample": "certain":false,"set":{"orders":[4,5,6,7]}}`},
		{three + "strategy: uniform", "w-0", "orders-5", `"partition":5,"certain":false}`},
	} {
		answer, err := simulate.Lookup(run(t, c.scenario), simulate.Question{Consumers: []string{c.consumer}, Partitions: []string{c.partition}})
		text, _ := document.JSON(answer)
		for part := range strings.FieldsSeq(c.want) {
			if err != nil || !strings.Contains(string(text), part) {
				t.Errorf("no %s in %s (%v)", part, text, err)
			}
		}
	}
}

func TestLookupRefusesWhatTheGroupLacks(t *testing.T) {
	r := run(t, job)
	for want, q := range map[string]simulate.Question{
		"name a consumer":                {},
		`no "3": the ids are 0, 1 and 2`: {Consumers: []string{"3"}},
		"reads no partition":             {Partitions: []string{"test-topic-12"}},
		"such as orders-19":              {Partitions: []string{"19", "orders", "test-topic"}},
	} {
		if _, err := simulate.Lookup(r, q); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
