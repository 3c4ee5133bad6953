package assignors

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"go.yaml.in/yaml/v4"

	"planner/conformance/rig"
	"planner/planner"
	"planner/planner/predict/predicttest"
	"planner/planner/simulate"
)

var (
	update    = flag.Bool("update", false, "rewrite the fixtures in planner/predict/testdata")
	scenarios = flag.Int("scenarios", 10_000, "random scenarios for each of Kafka's own assignors; the Go clients get a fifth")
	release   = flag.String("kafka", "", "another 4.x release whose assignors to run")
	idSeed    = flag.Uint64("ids", 0, "the seed of the member ids; the default is a fresh one")
)

var classic = []planner.Strategy{planner.Range, planner.RoundRobin, planner.Sticky, planner.CooperativeSticky}

func TestJava(t *testing.T) {
	var properties []string
	if *release != "" {
		properties = append(properties, "kafka.version="+*release)
	}
	java, err := StartJava(properties...)
	check(t, err)
	defer java.Stop()
	holdAgainst(t, java, planner.Java, append(classic, planner.Uniform, planner.ServerRange), *scenarios)

	document, err := os.ReadFile(rig.Path("../planner/predict/testdata/never-settles.yaml"))
	check(t, err)
	restless := new(planner.Scenario)
	check(t, yaml.Unmarshal(document, restless))
	if _, _, err := java.Assign(NewGroup(restless, rand.New(rand.NewPCG(0, 0)))); !errors.Is(err, ErrUnsettled) {
		t.Errorf("the group that is predicted never to settle gave %v", err)
	}
}

func TestFranzGo(t *testing.T) { holdAgainst(t, FranzGo{}, planner.FranzGo, classic, *scenarios/5) }
func TestSarama(t *testing.T)  { holdAgainst(t, Sarama{}, planner.Sarama, classic, *scenarios/5) }
func TestKafkaGo(t *testing.T) { holdAgainst(t, KafkaGo{}, planner.KafkaGo, classic[:2], *scenarios/5) }

// holdAgainst gives the same seeded scenarios to the planner and to a real assignor, which gets new member ids on
// every run.
func holdAgainst(t *testing.T, assignor Assignor, client planner.Client, strategies []planner.Strategy, n int) {
	seed, version := *idSeed, assignor.Version()
	if seed == 0 {
		seed = rand.Uint64()
	}
	t.Logf("%s, with -ids=%d", version, seed)
	var sample []predicttest.Answer
	for i, strategy := range strategies {
		t.Run(string(strategy), func(t *testing.T) {
			tally := tally{claims: map[planner.Certainty]int{}}
			for k := range uint64(n) {
				s := predicttest.Random(uint64(i)<<32+k, strategy, client)
				plan, rounds, err := assignor.Assign(NewGroup(s, rand.New(rand.NewPCG(seed, k))))
				if errors.Is(err, ErrUnsettled) && promisesNothing(t, s) {
					t.Logf("scenario %d never settles", k)
					continue
				}
				if err != nil {
					t.Fatalf("%v\n%s", err, asJSON(t, s))
				}
				answer := newAnswer(t, version, s, plan, rounds)
				certainty := tally.add(judge(t, answer))
				if tally.claims[certainty] <= fixturesOfEach[client] {
					sample = append(sample, answer)
				}
			}
			t.Log(tally)
		})
	}
	writeFixture(t, string(client), sample)
}

func promisesNothing(t *testing.T, s *planner.Scenario) bool {
	result, err := simulate.Run(t.Context(), s)
	check(t, err)
	return result.Certainty == planner.Estimate
}

// fixturesOfEach is how many answers are kept for each strategy and certainty.
var fixturesOfEach = map[planner.Client]int{planner.Java: 10, planner.FranzGo: 2, planner.Sarama: 3, planner.KafkaGo: 3}

func newAnswer(t *testing.T, by string, s *planner.Scenario, plan Plan, rounds int) predicttest.Answer {
	owners, err := plan.Assignment()
	if err != nil {
		t.Fatalf("%v\n%s", err, asJSON(t, s))
	}
	return predicttest.Answer{By: by, Scenario: s, Owners: owners, Rounds: rounds}
}

func judge(t *testing.T, answer predicttest.Answer) (predicted, actual *planner.Result) {
	t.Helper()
	predicted, actual, err := answer.Judge(t.Context())
	if err != nil {
		t.Fatalf("%v\n%s", err, asJSON(t, answer))
	}
	return predicted, actual
}

func asJSON[T any](t *testing.T, value T) []byte {
	text, err := json.Marshal(value)
	check(t, err)
	return text
}

func writeFixture(t *testing.T, name string, answers []predicttest.Answer) {
	if !*update || t.Failed() {
		return
	}
	var lines bytes.Buffer
	for _, answer := range answers {
		lines.Write(append(asJSON(t, answer), '\n'))
	}
	if err := os.WriteFile(rig.Path("../planner/predict/testdata/"+name+".jsonl"), lines.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
}

// A tally counts the claims, and measures how far off the estimates were.
type tally struct {
	claims                 map[planner.Certainty]int
	sameCounts             int
	peakError, largestMiss float64
}

func (y *tally) add(predicted, actual *planner.Result) planner.Certainty {
	y.claims[predicted.Certainty]++
	if predicted.Certainty == planner.Estimate {
		if slices.Equal(predicttest.Promise(predicted, planner.Counts), predicttest.Promise(actual, planner.Counts)) {
			y.sameCounts++
		}
		miss := math.Abs(float64(peakCount(predicted) - peakCount(actual)))
		y.peakError, y.largestMiss = y.peakError+miss, max(y.largestMiss, miss)
	}
	return predicted.Certainty
}

func peakCount(r *planner.Result) (peak int) {
	for _, share := range r.Consumers {
		peak = max(peak, share.Partitions.Len())
	}
	return peak
}

func (y tally) String() string {
	estimates := y.claims[planner.Estimate]
	text := fmt.Sprintf("%d exact, %d sets, %d counts, %d estimate",
		y.claims[planner.Exact], y.claims[planner.Sets], y.claims[planner.Counts], estimates)
	if estimates == 0 {
		return text
	}
	return text + fmt.Sprintf(" (%.0f%% of those had the real counts; the highest count was off by %.2f on average, %g at most)",
		100*float64(y.sameCounts)/float64(estimates), y.peakError/float64(estimates), y.largestMiss)
}
