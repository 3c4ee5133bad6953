//go:build unix

package capacity

import (
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"
	"time"

	"planner/planner"
)

// BenchmarkSweep reports a whole capacity answer over 1,000 counts on 10,000 partitions as a multiple of one
// simulation of the same strategy and partitions with 1,000 consumers. The target is at most 50. The time depends
// on where the answer lies, so it asks at several capacities, and reports the median and the worst.
func BenchmarkSweep(b *testing.B) {
	for _, shape := range []struct {
		name               string
		topics, partitions int
		sigma              float64
	}{{"equal", 1, 10_000, 0}, {"skewed", 1, 10_000, 0.5}, {"skewed-10-topics", 10, 1000, 0.5}} {
		for _, strategy := range planner.AllStrategies {
			b.Run(shape.name+"/"+string(strategy), func(b *testing.B) {
				s := planner.Scenario{Topics: randomTopics(rand.New(rand.NewPCG(7, 8)), shape.topics, shape.partitions, shape.sigma)}
				s.Strategy = planner.Strategies(strategy)
				var plan float64
				var ratios []float64
				for b.Loop() {
					plan, ratios = cpuSeconds(b, 100, func() { simulated(b, withCount(s, 1000)) }), nil
					for _, capacity := range []float64{1600, 2000, 3000, 4000, 6000, 10_000, 20_000} {
						s.Sizing = &planner.Sizing{ConsumerCapacity: &capacity, MaxConsumers: new(1000)}
						ratios = append(ratios, cpuSeconds(b, 3, func() {
							if _, err := Plan(b.Context(), &s); err != nil {
								b.Fatal(err)
							}
						})/plan)
					}
				}
				slices.Sort(ratios)
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(1000*plan, "ms/plan")
				b.ReportMetric(ratios[len(ratios)/2], "median-plans")
				b.ReportMetric(ratios[len(ratios)-1], "worst-plans(target<=50)")
			})
		}
	}
}

// cpuSeconds returns the mean processor time of several calls, which other programs disturb less than the wall time.
func cpuSeconds(b *testing.B, calls int, call func()) float64 {
	used := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	start := used()
	for range calls {
		call()
	}
	return (used() - start).Seconds() / float64(calls)
}
