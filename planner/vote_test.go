package planner

import (
	"fmt"
	"strings"
	"testing"
)

func TestElect(t *testing.T) {
	const java = "org.apache.kafka.clients.consumer."
	for _, c := range []struct {
		client    Client
		group     Strategies
		consumers []Strategies
		want      string // the winners, or a part of the error
	}{
		{want: "[weighted]"},
		{group: "planner.kafka.PlanAssignor", want: "[weighted]"},
		{group: java + "StickyAssignor", want: "[sticky]"},
		{group: "CooperativeStickyAssignor", want: "[cooperative-sticky]"},
		{group: "org.apache.kafka.coordinator.group.assignor.RangeAssignor", want: "[server-range]"},
		{group: "[class " + java + "RangeAssignor, class " + java + "CooperativeStickyAssignor]", want: "[range]"},
		{group: "range, com.example.Own", want: "[range]"},
		{group: "range,cooperative-sticky", consumers: []Strategies{"", "", "cooperative-sticky"}, want: "[cooperative-sticky]"},
		{group: "sticky", consumers: []Strategies{"range,roundrobin", "roundrobin,range", "roundrobin,range"}, want: "[roundrobin]"},
		{consumers: []Strategies{"weighted,range", "range,weighted"}, want: "[range weighted]"},
		{consumers: []Strategies{"range", "range", "uniform"}, want: "[uniform]"},

		{group: "rnage", want: `strategy: unknown strategy "rnage"`},
		{group: "range", consumers: []Strategies{"", "range,stiky"}, want: `consumers[1].strategy: unknown strategy "stiky"`},
		{group: java + "RangeAssigner", want: "unknown strategy"},
		{group: "com.example.Own,range", want: "cannot be predicted"},
		{group: "uniform,range", want: "uniform cannot be listed"},
		{client: Librdkafka, group: "sticky", want: "librdkafka has no sticky strategy"},
		{client: Librdkafka, group: "range,cooperative-sticky", want: "librdkafka cannot list"},
		{client: KafkaGo, group: "cooperative-sticky", want: "kafka-go has no cooperative-sticky"},
		{client: Sarama, group: "uniform", want: "sarama has no uniform"},
		{consumers: []Strategies{"RoundRobinAssigner", "roundrobin"}, want: "they offer [RoundRobinAssigner] and [roundrobin]"},
	} {
		g := Group{Client: c.client, Strategy: c.group}
		for _, list := range c.consumers {
			g.Consumers = append(g.Consumers, Consumer{Strategy: list})
		}
		var bad Invalid
		got := fmt.Sprint(g.elect(&bad))
		if len(bad) > 0 {
			got = bad.Error()
		}
		if !strings.Contains(got, c.want) || (len(bad) == 0) != strings.HasPrefix(c.want, "[") {
			t.Errorf("%q %q: got %s, want %s", c.group, c.consumers, got, c.want)
		}
		if want := strings.HasPrefix(c.want, "they offer"); IsNoCommonStrategy(fmt.Errorf("wrapped: %w", bad)) != want {
			t.Errorf("%q %q: IsNoCommonStrategy is not %t", c.group, c.consumers, want)
		}
	}
}

func TestEachReplicaVotes(t *testing.T) {
	g := Group{Consumers: []Consumer{
		{Strategy: "range,sticky"}, {Strategy: "range,sticky"}, {Strategy: "sticky,range", Replicas: new(3)},
	}}
	if got := g.ResolveStrategy(new(Invalid)); got != Sticky {
		t.Errorf("got %s", got)
	}
}
