package planner

import (
	"slices"
	"strings"
	"testing"
)

func TestMatcher(t *testing.T) {
	topics := []string{"__consumer_offsets", "my-topic", "topic", "topic-1", "topic-dlq"}
	for _, c := range []struct {
		client   Client
		strategy Strategies
		pattern  string
		want     string
	}{
		{Java, "range", "topic", "topic"},
		{Java, "range", "topic|my", "topic"},
		{Java, "range", ".*s", ""},
		{Java, "range", "^(?!.*-dlq$)topic.*", "topic topic-1"},
		{Java, "range", "(?=t)(?!.*1)(topic|my).*", "topic topic-dlq"},
		{Java, "uniform", ".*s", "__consumer_offsets"},
		{Java, "flink", `topic-\d`, "topic-1"},
		{Librdkafka, "range", "^topic", "topic topic-1 topic-dlq"},
		{Librdkafka, "uniform", "^topic", "topic"},
		{Librdkafka, "uniform", WidenPattern("^topic-|my"), "my-topic topic-1 topic-dlq"},
		{FranzGo, "range", "topic$|offsets", "my-topic topic"},
		{FranzGo, "uniform", "topic$", "my-topic topic"},
	} {
		var bad Invalid
		matches := (&Group{Client: c.client, Strategy: c.strategy, Pattern: c.pattern}).Matcher(&bad)
		if len(bad) > 0 {
			t.Fatal(bad)
		}
		if got := strings.Join(slices.DeleteFunc(slices.Clone(topics), func(name string) bool { return !matches(name) }), " "); got != c.want {
			t.Errorf("%s, %s, %s: got %q, want %q", c.client, c.strategy, c.pattern, got, c.want)
		}
	}
}

func TestPatternsThatCannotBeMatchedAreRefused(t *testing.T) {
	for _, g := range []Group{
		{Pattern: "a)(b"}, {Pattern: "a(?!b)"}, {Pattern: "(?!a)b|c"}, {Pattern: "(?!a)?b"}, {Pattern: "[a-z&&[^x]]"}, {Pattern: "[[:alpha:]]"},
		{Pattern: strings.Repeat("a", maxPatternBytes+1)}, {Pattern: "(?!a).*", Strategy: "uniform"},
		{Pattern: "topic.*", Client: Librdkafka}, {Pattern: `^t\d`, Client: Librdkafka},
		{Pattern: "a", Client: Sarama}, {Pattern: "a", Client: KafkaGo},
	} {
		var bad Invalid
		if g.Matcher(&bad) != nil || len(bad) != 1 || bad[0].Path != "pattern" {
			t.Errorf("%.20s for %q: got %v", g.Pattern, g.Client, bad)
		}
	}
}

func TestAPrefixPatternStopsMatchingOnTheBroker(t *testing.T) {
	s := &Scenario{
		Group:  Group{Client: Librdkafka, Strategy: "range", Pattern: "^topic", Consumers: []Consumer{{ID: "a"}}},
		Topics: []Topic{{Name: "topic-1", Partitions: 1}, {Name: "topic-2", Partitions: 1}},
	}
	if m, err := Compile(s); err != nil || len(m.Topics) != 2 {
		t.Fatal(m, err)
	}
	s.Strategy = "uniform"
	if _, err := Compile(s); err == nil || !strings.Contains(err.Error(), `try "^topic.*"`) {
		t.Errorf("got %v", err)
	}
}
