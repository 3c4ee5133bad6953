package main

import (
	"context"
	"fmt"
	"strings"

	"planner/conformance/rig"
	"planner/planner"
)

// calls times every call, command and page that needs no broker, on a small group and a large one.
func calls(service *rig.Planner) {
	var names []string
	times := map[string][]float64{}
	for size, s := range []planner.Scenario{scenario(2, 12, 5, true), scenario(100, 1000, 1000, true)} {
		name := fmt.Sprint("sized-", size)
		group, file := store(service, name, s), jsonOf(s)
		s.Name = name
		named := jsonOf(s)
		s.Sizing = &planner.Sizing{ConsumerCapacity: new(float64(5000 * (1 + 19*size)))}
		s.Consumers = nil
		add := func(what string, step func()) {
			if what = strings.ReplaceAll(what, name, "GROUP"); size == 0 {
				names = append(names, what)
			}
			times[what] = append(times[what], milliseconds(median(step)))
		}
		for _, c := range [][2]string{
			{"POST /v1/simulate", file}, {"POST /v1/compare", file}, {"POST /v1/capacity", jsonOf(s)},
			{"POST /v1/review", `{"scenario":` + file + `,"baseline":` + file + `}`}, {"POST /v1/owners?partition=topic-0-3", file},
			{"GET /v1/clusters/default/topics/topic-0"}, {"GET /v1/clusters/default/topics/topic-0/keys?key=a"}, {"GET " + group},
			{"POST " + group + "/plans"}, {"GET " + group + "/plans/1"}, {"POST " + group + "/plans/1/approve"},
			{"GET " + group + "/plans/1/diff?against=1"}, {"GET " + group + "/plans/1/follow"}, {"GET " + group + "/plans/1/export.csv"},
			{"GET " + group + "/health"}, {"GET /metrics"}, {"GET /"},
		} {
			add(strings.Replace(c[0], "/v1/clusters/default", "…", 1), func() { must(service.Call(context.Background(), c[0], c[1])) })
		}
		for _, c := range [][2]string{
			{"simulate -", file}, {"compare -", file}, {"capacity -", jsonOf(s)}, {"apply -f -", named},
			{"plan " + name}, {"show " + name + " 1"}, {"diff " + name + " --against 1"}, {"export " + name},
		} {
			add("planner "+c[0], func() { run(service, c[1], strings.Fields(c[0])...) })
		}
	}
	fmt.Printf("  %-48s %10s %10s\n", "milliseconds for partitions on consumers:", "24 on 5", "100,000 on 1,000")
	for _, name := range names {
		fmt.Printf("  %-48s %10.2f %10.1f\n", name, times[name][0], times[name][1])
	}
}
