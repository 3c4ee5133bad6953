// Command bench times predictions against Kafka's own assignors and franz-go's, and holds the ratios against the targets.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"slices"
	"time"

	"planner/conformance/assignors"
	"planner/planner"
)

func main() {
	warmUp := flag.Duration("warm-up", 2*time.Second, "how long the JVM runs each assignor before it is timed")
	flag.Parse()
	if err := run(*warmUp); err != nil {
		log.Fatal(err)
	}
}

// bench gathers the figures that the targets are about.
type bench struct {
	java   *assignors.Java
	warmUp time.Duration

	logRatios                        []float64
	leastJava, leastFranz, mostBytes float64
	mostGrowth                       float64
}

func run(warmUp time.Duration) error {
	java, err := assignors.StartJava()
	if err != nil {
		return err
	}
	defer java.Stop()
	b := &bench{java: java, warmUp: warmUp, leastJava: math.Inf(1), leastFranz: math.Inf(1)}
	fmt.Printf("Median ms of one call, against %s and %s.\n", java.Version(), assignors.FranzGo{}.Version())
	fmt.Printf("\n%-26s %-25s %8s %6s %9s %7s %9s %7s\n",
		"topics x size, members", "strategy", "planner", "B/part", "Kafka", "ratio", "franz-go", "ratio")
	for _, s := range shapes {
		for _, c := range changes {
			if err := b.compare(s, c); err != nil {
				return fmt.Errorf("%s, %s: %w", s, c, err)
			}
		}
	}
	fmt.Printf("\n%-25s %18s %20s %7s %26s\n", "planner alone", smaller, larger, "ratio", largeUnequal)
	for _, c := range changes {
		if err := b.scale(c); err != nil {
			return fmt.Errorf("%s: %w", c, err)
		}
	}
	return b.verdict()
}

func (b *bench) measure(s shape, c change) (scenario *planner.Scenario, took time.Duration, bytes float64, err error) {
	if scenario, err = s.scenario(c); err != nil {
		return nil, 0, 0, err
	}
	took, bytes, err = timePlanner(scenario)
	b.mostBytes = max(b.mostBytes, bytes)
	return scenario, took, bytes, err
}

func (b *bench) compare(s shape, c change) error {
	scenario, ours, bytes, err := b.measure(s, c)
	if err != nil {
		return err
	}
	group := groupOf(scenario)
	kafka, err := b.java.Time(group, b.warmUp)
	if err != nil {
		return err
	}
	ratio := ms(kafka) / ms(ours)
	fmt.Printf("%-26s %-25s %8.3f %6.0f %9.3f %7.1f", s, c, ms(ours), bytes, ms(kafka), ratio)
	defer fmt.Println()
	if c.strategy == planner.Uniform && c.join {
		fmt.Print("  (no target: Kafka does not visit the partitions)")
		return nil
	}
	b.logRatios = append(b.logRatios, math.Log(ratio))
	if kafka > time.Millisecond {
		b.leastJava = min(b.leastJava, ratio)
	}
	if c.strategy != planner.Sticky && c.strategy != planner.CooperativeSticky {
		return nil
	}
	franz, err := timeFranzGo(group)
	fmt.Printf(" %9.3f %7.1f", ms(franz), ms(franz)/ms(ours))
	if franz > time.Millisecond {
		b.leastFranz = min(b.leastFranz, ms(franz)/ms(ours))
	}
	return err
}

// scale times the shapes in turn, several times over, so that a busy moment does not fall on one of them alone.
func (b *bench) scale(c change) error {
	const turns = 5
	var times [3][turns]time.Duration
	for turn := range turns {
		for i, s := range []shape{smaller, larger, largeUnequal} {
			var err error
			if _, times[i][turn], _, err = b.measure(s, c); err != nil {
				return err
			}
		}
	}
	var took [3]time.Duration
	for i := range times {
		slices.Sort(times[i][:])
		took[i] = times[i][turns/2]
	}
	growth := ms(took[1]) / ms(took[0])
	b.mostGrowth = max(b.mostGrowth, growth)
	fmt.Printf("%-25s %18.3f %20.3f %7.1f %26.3f\n", c, ms(took[0]), ms(took[1]), growth, ms(took[2]))
	return nil
}

func (b *bench) verdict() (err error) {
	sum := 0.0
	for _, l := range b.logRatios {
		sum += l
	}
	mean := math.Exp(sum / float64(len(b.logRatios)))
	fmt.Println()
	for _, target := range []struct {
		name, goal string
		got        float64
		met        bool
	}{
		{"against Kafka, geometric mean", "at least 10", mean, mean >= 10},
		{"against Kafka, worst cell over 1 ms", "at least 2", b.leastJava, b.leastJava >= 2},
		{"against franz-go, worst cell over 1 ms", "at least 2", b.leastFranz, b.leastFranz >= 2},
		{"bytes allocated a partition, worst cell", "under 200", b.mostBytes, b.mostBytes < 200},
		{"time for ten times the input, worst", "at most 12", b.mostGrowth, b.mostGrowth <= 12},
	} {
		verdict := "met"
		if !target.met {
			verdict, err = "MISSED", errors.New("a target was missed")
		}
		fmt.Printf("%-40s %7.1f  target %-12s %s\n", target.name, target.got, target.goal, verdict)
	}
	return err
}

func ms(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
