package predict_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"planner/internal/flink/flinktest"
	"planner/planner"
	"planner/planner/predict"
)

func predictFlink(t *testing.T, s *planner.Scenario) *planner.Result {
	t.Helper()
	m, err := planner.Compile(s)
	if err != nil {
		t.Fatal(err)
	}
	o, err := predict.Assign(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	return m.Score(o)
}

func flinkScenario(t *testing.T, document string) (s *planner.Scenario) {
	t.Helper()
	if err := json.Unmarshal([]byte(document), &s); err != nil {
		t.Fatal(err)
	}
	return s
}

// The files are written by: go -C conformance test ./flink -update
func TestFlinkAgreesWithRecordedJobs(t *testing.T) {
	files, _ := filepath.Glob("testdata/flink-*.jsonl")
	seen := map[planner.Certainty]int{}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(content) {
			var answer flinktest.Answer
			if err := json.Unmarshal(line, &answer); err != nil {
				t.Fatal(err)
			}
			r := predictFlink(t, answer.Scenario)
			if err := flinktest.Agrees(r, answer.Owners); err != nil {
				t.Errorf("%v\n%s", err, line)
			}
			if seen[r.Certainty]++; r.Certainty != planner.Exact && len(r.Candidates) == 0 {
				t.Errorf("%s with no candidates:\n%s", r.Certainty, line)
			}
		}
	}
	if seen[planner.Exact] < 10 || seen[planner.Counts] < 10 {
		t.Errorf("too few recorded answers: %v", seen)
	}
}

func TestFlinkStartClearsTheSignBit(t *testing.T) {
	// From Java: (topic.hashCode() * 31) & 0x7FFFFFFF. The last name hashes to the lowest int.
	for topic, java := range map[string]int{"test-topic": 505157196, "my-topic": 1397537778, "polygenelubricants": 0} {
		if got := predict.FlinkStart(topic, 49_999); got != java%49_999 {
			t.Errorf("%s starts at %d, not %d", topic, got, java%49_999)
		}
	}
}

func TestFlinkRestores(t *testing.T) {
	const (
		twelve  = `"topics": [{"name": "test-topic", "partitions": 12}], `
		atThree = `"previous": {"0": {"test-topic": [0,3,6,9]}, "1": {"test-topic": [1,4,7,10]}, "2": {"test-topic": [2,5,8,11]}}`
		both    = `"topics": [{"name": "orders", "partitions": 4}, {"name": "payments", "partitions": 4}], `
		crowded = `"3": {"orders": [0], "payments": [0]}, "4": {"orders": [1], "payments": [1]},
			"5": {"orders": [2], "payments": [2]}, "6": {"orders": [3], "payments": [3]}`
	)
	for _, c := range []struct {
		name, scenario string
		certainty      planner.Certainty
		open, finding  string
		moves          int
	}{
		{"a cut inside a bucket", twelve + `"parallelism": 4, ` + atThree, planner.Counts, "test-topic-8[2 3] test-topic-11[2 3]", "", -1},
		{"cuts between buckets", twelve + `"parallelism": 5, ` + atThree, planner.Exact, "", "", 7},
		{"the same parallelism", twelve + `"parallelism": 3, ` + atThree, planner.Exact, "", "", 0},
		{"the legacy consumer", twelve + `"parallelism": 4, "source": "FlinkKafkaConsumer", ` + atThree, planner.Exact, "", "", 9},
		{"skew stays", twelve + `"parallelism": 2, "previous": {"0": {"test-topic": [0,1,2,3,4,5,6,7,8,9,10,11]}, "1": {}}`,
			planner.Exact, "", "", 0},
		{"empty subtasks listed", both + `"parallelism": 8, "previous": {"0": {}, "1": {}, "2": {}, "7": {}, ` + crowded + `}`,
			planner.Exact, "", "", 0},
		{"empty subtasks left out", both + `"parallelism": 8, "previous": {` + crowded + `}`,
			planner.Estimate, "*", "flink-old-parallelism-unknown", 0},
		{"left out, but surely a rescale", both + `"parallelism": 4, "previous": {` + crowded + `}`, planner.Exact, "", "", 8},
		{"left out, and either way the same", `"topics": [{"name": "test-topic", "partitions": 2}], "parallelism": 3,
			"previous": {"0": {"test-topic": [0]}, "1": {"test-topic": [1]}}`, planner.Exact, "", "", 0},
		{"owners that are no subtasks", twelve + `"parallelism": 3, "previous": {"a": {"test-topic": [0]}, "01": {"test-topic": [1]}}`,
			planner.Exact, "", "flink-previous-not-subtasks", 2},
		{"a dropped topic", twelve + `"parallelism": 1, "previous": {"0": {"gone": [0]}}`, planner.Exact, "", "flink-dropped-topic", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := predictFlink(t, flinkScenario(t, "{"+c.scenario+"}"))
			var open, codes []string
			for _, candidates := range r.Candidates {
				open = append(open, fmt.Sprint(candidates.Partition, "", candidates.Owners))
			}
			for _, finding := range r.Findings {
				codes = append(codes, finding.Code)
			}
			if r.Certainty != c.certainty || strings.Join(codes, " ") != c.finding || c.moves >= 0 && r.Summary.Moves != c.moves {
				t.Errorf("%s, %d moves, findings %v", r.Certainty, r.Summary.Moves, codes)
			}
			if got := strings.Join(open, " "); got != c.open && (c.open != "*" || got == "") {
				t.Errorf("open: %s", got)
			}
		})
	}
}

// javaOrder lists ids as a java.util.HashMap does after they were put in this order, early growth included.
// It keeps a crowded bucket as a list, so it holds only for tables that stay under 64 or have no such bucket.
func javaOrder(ids []planner.Partition) []planner.Partition {
	size := 16
	bucket := func(p planner.Partition) int {
		hash := uint32(0)
		for _, c := range p.String() {
			hash = hash*31 + uint32(c)
		}
		return int(hash^hash>>16) % size
	}
	for i, id := range ids {
		sharing := slices.DeleteFunc(slices.Clone(ids[:i]), func(other planner.Partition) bool { return bucket(other) != bucket(id) })
		if len(sharing) >= 8 && size < 64 {
			size *= 2
		}
		if i+1 > size*3/4 {
			size *= 2
		}
	}
	return slices.SortedStableFunc(slices.Values(ids), func(a, b planner.Partition) int { return bucket(a) - bucket(b) })
}

// A naive Flink, with splits added in random order, must stay within the candidates and the worst imbalance.
func TestFlinkRescaleCoversEveryInsertionOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for range 300 {
		old, parallelism := 1+random.IntN(4), 5+random.IntN(6)
		s := &planner.Scenario{Group: planner.Group{Parallelism: &parallelism}}
		held, loads := make([][]planner.Partition, old), map[planner.Partition]float64{}
		// Aa and BB have one hash, so these names crowd the buckets.
		for i := range 1 + random.IntN(12) {
			name := strings.NewReplacer("0", "Aa", "1", "BB").Replace(fmt.Sprintf("%04b", i))
			topic := planner.Topic{Name: name, Partitions: 1 + random.IntN(3)}
			for number := range topic.Partitions {
				p, holder := planner.Partition{Topic: name, Number: number}, random.IntN(old)
				held[holder], loads[p] = append(held[holder], p), float64(random.IntN(100))
				topic.Load = append(topic.Load, loads[p])
			}
			s.Topics = append(s.Topics, topic)
		}
		s.Previous = subtasksHolding(t, held)
		r := predictFlink(t, s)
		for range 5 {
			var all []planner.Partition
			for _, splits := range held {
				random.Shuffle(len(splits), func(i, j int) { splits[i], splits[j] = splits[j], splits[i] })
				all = append(all, javaOrder(splits)...)
			}
			cut, peak := make([][]planner.Partition, parallelism), 0.0
			for subtask := range cut {
				n, load := (len(all)+parallelism-subtask-1)/(parallelism-subtask), 0.0
				cut[subtask], all = all[:n], all[n:]
				for _, p := range cut[subtask] {
					load += loads[p]
				}
				peak = max(peak, load)
			}
			if err := flinktest.Agrees(r, subtasksHolding(t, cut)); err != nil {
				t.Fatal(err)
			}
			worst := r.Summary.Imbalance
			if r.Summary.WorstImbalance != nil {
				worst = *r.Summary.WorstImbalance
			}
			if peak*float64(parallelism) > worst*r.Summary.TotalLoad*(1+1e-9) {
				t.Fatalf("a subtask got %g, above the worst imbalance of %g", peak, worst)
			}
		}
	}
}

func subtasksHolding(t *testing.T, splits [][]planner.Partition) *planner.Assignment {
	t.Helper()
	owned := map[string]map[string][]int{}
	for subtask, held := range splits {
		set := map[string][]int{}
		for _, p := range held {
			set[p.Topic] = append(set[p.Topic], p.Number)
		}
		owned[fmt.Sprint(subtask)] = set
	}
	a, err := planner.NewAssignment(owned)
	if err != nil {
		t.Fatal(err)
	}
	return a
}
