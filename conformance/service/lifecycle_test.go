// Package service takes the real binary through the life of real Java consumer groups on a real broker.
package service

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"planner/conformance/rig"
	"planner/planner/diff"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAPlanThroughARestartGrowthAndAnOutage(t *testing.T) {
	// The consumer properties that select each strategy. The group's id is the strategy's name.
	groups := map[string]string{
		"range":              "heartbeat.interval.ms=300",
		"roundrobin":         "heartbeat.interval.ms=300\tpartition.assignment.strategy=org.apache.kafka.clients.consumer.RoundRobinAssignor",
		"cooperative-sticky": "heartbeat.interval.ms=300\tpartition.assignment.strategy=org.apache.kafka.clients.consumer.CooperativeStickyAssignor",
		"uniform":            "group.protocol=consumer",
		"server-range":       "group.protocol=consumer\tgroup.remote.assignor=range",
	}

	broker, err := rig.StartKafka(rig.KafkaOptions{})
	check(t, err)
	defer broker.Stop()
	check(t, broker.CreateTopic(t.Context(), "orders", 8))
	check(t, broker.CreateTopic(t.Context(), "refunds", 4))
	service, err := rig.StartPlanner("--brokers", broker.Addr)
	check(t, err)
	defer service.Stop()
	classes, err := broker.Jars.Compile("live/Members.java")
	check(t, err)
	jvm := classes.Java("Members", broker.Addr)
	orders, err := jvm.StdinPipe()
	check(t, err)
	members, err := rig.Start(jvm)
	check(t, err)
	defer members.Stop()

	start := func(pods ...string) {
		for group, properties := range groups {
			for _, pod := range pods {
				fmt.Fprintf(orders, "consume\t%s-%s\torders,refunds\tgroup.id=%s\t%s\n", group, pod, group, properties)
			}
		}
	}
	stop := func(pod string) {
		for group := range groups {
			fmt.Fprintf(orders, "stop\t%s-%s\n", group, pod)
		}
	}
	// settle waits on what the consumers themselves say, so that the diff is asked once and not until it agrees.
	settle := func(pods ...string) {
		for group := range groups {
			check(t, members.Await(func(context.Context) error { return settled(members.Log(), group, pods) }))
		}
	}
	expect := func(code int, texts ...string) {
		t.Helper()
		for group := range groups {
			output, got := service.Run("", "diff", group)
			// The broker can take a heartbeat longer than its members to call a group stable.
			check(t, rig.Eventually(func(context.Context) error {
				if strings.Contains(output, "rebalancing") {
					output, got = service.Run("", "diff", group)
					return fmt.Errorf("%s is still rebalancing", group)
				}
				return nil
			}))
			if got != code || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(output, text) }) {
				t.Fatalf("the diff of %s exits %d, want %d and %q:\n%s", group, got, code, texts, output)
			}
		}
	}

	start("a", "b", "c")
	settle("a", "b", "c")
	for group := range groups {
		config := fmt.Sprintf("{name: %s, strategy: %[1]s, subscribe: [orders, refunds], consumers: [{id: pod, replicas: 3}]}", group)
		for _, command := range [][]string{{"apply", "-f", "-"}, {"plan", group}, {"approve", group, "1"}} {
			if output, code := service.Run(config, command...); code != 0 {
				t.Fatalf("planner %q: %s", command, output)
			}
		}
	}
	expect(0, string(diff.InSync))

	stop("a")
	settle("b", "c")
	expect(2, "member missing")
	start("z")
	stop("b")
	start("y")
	stop("c")
	start("x")
	settle("x", "y", "z")
	expect(0, string(diff.InSync))

	check(t, broker.GrowTopic(t.Context(), "orders", 10))
	expect(2, string(diff.Drifted), "orders 8-9")

	broker.Stop()
	groups = map[string]string{"range": ""} // each unknown verdict takes the whole deadline
	expect(3, string(diff.Unknown), "could not be read")
}

// settled checks that these consumers each own something, and between them all 12 partitions once.
func settled(log, group string, pods []string) error {
	owned := map[string][]string{}
	for line := range strings.Lines(log) {
		if words := strings.Fields(line); len(words) >= 3 && words[0] == "owns" {
			owned[words[1]] = strings.FieldsFunc(strings.Join(words[3:], ""), func(r rune) bool { return r == ',' })
		}
	}
	var all []string
	for _, pod := range pods {
		if len(owned[group+"-"+pod]) == 0 {
			return fmt.Errorf("%s-%s owns nothing", group, pod)
		}
		all = append(all, owned[group+"-"+pod]...)
	}
	if slices.Sort(all); len(all) != 12 || len(slices.Compact(all)) != 12 {
		return fmt.Errorf("the members of %s own %v", group, all)
	}
	return nil
}
