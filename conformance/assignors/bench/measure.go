package main

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"planner/conformance/assignors"
	"planner/planner"
	"planner/planner/simulate"
)

// median warms a call up and times it, by the rule that the JVM follows for Kafka's assignors.
func median(call func() error, warmUp time.Duration) (time.Duration, error) {
	runtime.GC()
	calls := 0
	for start := time.Now(); time.Since(start) < warmUp; calls++ {
		if err := call(); err != nil {
			return 0, err
		}
	}
	times := make([]time.Duration, max(3, min(calls/4, 51)))
	for i := range times {
		start := time.Now()
		if err := call(); err != nil {
			return 0, err
		}
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}

// goWarmUp is short because Go compiles nothing at run time.
const goWarmUp = 300 * time.Millisecond

// timePlanner measures the public call, with validation, scoring and checks. The bytes are all that one call
// allocates, divided by the partitions.
func timePlanner(s *planner.Scenario) (took time.Duration, bytes float64, err error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	result, err := simulate.Run(context.Background(), s)
	if err != nil {
		return 0, 0, err
	}
	runtime.ReadMemStats(&after)
	took, err = median(func() error {
		_, err := simulate.Run(context.Background(), s)
		return err
	}, goWarmUp)
	return took, float64(after.TotalAlloc-before.TotalAlloc) / float64(result.Summary.Partitions), err
}

func timeFranzGo(g assignors.Group) (time.Duration, error) {
	balance, err := assignors.FranzGo{}.Prepare(g, 1)
	if err != nil {
		return 0, err
	}
	return median(func() error {
		_, err := balance()
		return err
	}, goWarmUp)
}

func groupOf(s *planner.Scenario) assignors.Group {
	return assignors.NewGroup(s, rand.New(rand.NewPCG(1, 1)))
}
