package main

import (
	"strings"
	"testing"

	"planner/internal/apitest"
)

func TestCapacityCommand(t *testing.T) {
	file := fileOf(t, "strategy: range\ntopics: [{name: t, partitions: 12, rate: 1200}]\nsizing: {consumer_capacity: 400}")
	capacity := func(args string) []string { return append([]string{"capacity"}, strings.Fields(args)...) }
	invoke(t, capacity(file), 0, "4 consumers: the fewest under range", "1, 2, 3, 4, 6 and 12", "recommended")
	invoke(t, capacity(file+" --growth 1.5 --threads-per-pod 2 --backlog 1200"), 0, "6 consumers (3 pods of 2 threads)", "drains in 2 s")
	invoke(t, capacity(file+" --consumer-capacity 100 -o markdown"), 0, "### No count fits: t-0 alone")
	invoke(t, capacity(file+" -o json"), 0, `"consumers": 4`)
	invoke(t, capacity("--peak-bytes 100e6 --partition-bytes 20e6"), 0, "needs 5 partitions")
	invoke(t, capacity(fileOf(t, "parallelism: 100\ntopics: [{name: t, partitions: 15}]")), 0, "85 of 100", "TASKMANAGERS")
	invoke(t, capacity(file+" --headroom 20"), 1, "sizing.headroom")
	invoke(t, capacity(file+" --live-load"), 1, "--group")
	invoke(t, capacity(""), 1, "give a scenario file")

	t.Setenv("PLANNER_SERVER", apitest.Start(t, apitest.Options{}).URL)
	invoke(t, []string{"apply", "-f", fileOf(t, "name: a&b\ntopics: [{name: t, partitions: 12, rate: 12e6}]\nconsumers: [{id: c}]")}, 0)
	invoke(t, capacity("--group a&b --consumer-capacity 4e6 --survive-loss"), 0, "5 consumers: the fewest under weighted")
	invoke(t, capacity("--group a&b --consumer-capacity 4e6 --window 1m"), 1, "no brokers")
}
