// Command speed times the real binary through HTTP and the command line, and prints each ratio beside its target.
// Its arguments choose among the parts: rate, kafka, lists and calls. It needs wrk.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"planner/conformance/rig"
)

func main() {
	parts := []struct {
		name string
		run  func(*rig.Planner)
	}{{"rate", rate}, {"kafka", againstKafka}, {"lists", lists}, {"calls", calls}}
	for _, part := range parts {
		if len(os.Args) == 1 || slices.Contains(os.Args[1:], part.name) {
			fmt.Printf("\n%s\n", part.name)
			service := must(rig.StartPlanner())
			part.run(service)
			service.Stop()
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// median returns the median time of a step, over at least 5 runs and a third of a second.
func median(step func()) time.Duration {
	var times []time.Duration
	for began := time.Now(); len(times) < 5 || time.Since(began) < time.Second/3; {
		start := time.Now()
		step()
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	return times[len(times)/2]
}

func timeCall(service *rig.Planner, request, body string) time.Duration {
	return median(func() { must(service.Call(context.Background(), request, body)) })
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}

func atMost(what string, ours, base time.Duration, target float64) {
	ratio := ours.Seconds() / base.Seconds()
	fmt.Printf("  %-52s %8.2f ms ÷ %8.2f ms = %.2f; at most %.2f: %s\n", what, milliseconds(ours), milliseconds(base), ratio, target, verdict(ratio <= target))
}
