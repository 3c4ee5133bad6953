package planner

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

func compileYAML(t *testing.T, document string) (*Model, error) {
	t.Helper()
	s := new(Scenario)
	if err := yaml.Unmarshal([]byte("{"+document+"}"), s); err != nil {
		t.Fatal(err)
	}
	return Compile(s)
}

func TestCompileIndexesAnUntidyScenario(t *testing.T) {
	m, err := compileYAML(t, `subscribe: [a, b, c], static: true,
		topics: [{name: b, partitions: 2}, {name: other, partitions: 1}, {name: c, partitions: 1}, {name: a, partitions: 2}],
		consumers: [{id: x10, topics: [b, a, a], static: false}, {id: x2, topics: [a]}, {id: w, replicas: 1, topics: [b]}],
		previous: {x2: {a: [1, 7], dropped: [0]}, gone: {b: [0]}, w-0: {b: [1]}}`)
	if err != nil {
		t.Fatal(err)
	}
	var members []string
	for _, member := range m.Members {
		members = append(members, fmt.Sprint(member.ID, ":", member.Static))
	}
	got := fmt.Sprint(members, m.Layout.Topics, m.Unread, m.Subscribers(0), m.Subscribers(1), m.EqualSubscriptions())
	if want := "[w-0:true x2:true x10:false] [a b] [c] [1 2] [0 2] false"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if want := []int32{NoOwner, 1, Departed, 0}; !slices.Equal(m.Previous, want) {
		t.Errorf("the previous owners are %v, want %v", m.Previous, want)
	}
}

func TestCompileNamesTheFault(t *testing.T) {
	const topic = "topics: [{name: t, partitions: 1}], "
	for document, want := range map[string]string{
		topic + "consumers: [{id: a-1}, {id: a, replicas: 2}]":                               `consumers[1].id: two consumers are named "a-1"`,
		topic + "consumers: [{id: a, topics: [t, u]}]":                                       `consumers[0].topics[1]: "u" is not one`,
		topic + "consumers: [{id: a}], subscribe: [u]":                                       `subscribe[0]: there is no topic "u"`,
		topic + "consumers: [{id: a}], pattern: u":                                           `pattern: "u" matches no topic`,
		"consumers: [{id: a}], topics: [{name: t, partitions: 1}, {name: t, partitions: 2}]": `topics: two topics are named "t"`,
	} {
		if _, err := compileYAML(t, document); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestScore(t *testing.T) {
	m, err := compileYAML(t, `topics: [{name: t, partitions: 4, load: [60, 20, 10, 10]}],
		consumers: [{id: big, capacity: 120}, {id: idle, capacity: 40}, {id: small, capacity: 40}],
		previous: {big: {t: [0, 1]}, gone: {t: [2]}}`)
	if err != nil {
		t.Fatal(err)
	}
	// The fair shares are 60, 20 and 20. Partition 1 changes hands, 2 leaves a departed owner, and 3 had none.
	r := m.Score(Outcome{Owners: []int32{0, 2, 2, 0}, Certainty: Counts, Worst: []float64{80, 60, 30}})
	s := r.Summary
	for name, c := range map[string][2]float64{
		"imbalance": {s.Imbalance, 1.5}, "worst imbalance": {*s.WorstImbalance, 3}, "lower bound": {s.LowerBound, 1},
		"peak utilisation": {*s.PeakUtilisation, 0.75}, "worst utilisation": {*s.WorstUtilisation, 1.5},
		"moves": {float64(s.Moves), 2}, "moved load": {s.MovedLoad, 30}, "idle": {float64(s.Idle), 1},
		"the two heaviest": {m.Heaviest(2), 80}, "more than all": {m.Heaviest(9), 100},
	} {
		if math.Abs(c[0]-c[1]) > 1e-9 {
			t.Errorf("%s: got %g, want %g", name, c[0], c[1])
		}
	}
	if back := m.Project(r.Assignment()); !slices.Equal(back, []int32{0, 2, 2, 0}) {
		t.Errorf("the result's owners are %v", back)
	}
}

func TestZeroLoadIsPerfectlyBalanced(t *testing.T) {
	m, err := compileYAML(t, "topics: [{name: t, partitions: 2, rate: 0}], consumers: [{id: a}, {id: b}]")
	if err != nil {
		t.Fatal(err)
	}
	if s := m.Score(Outcome{Owners: []int32{0, 0}}).Summary; s.Imbalance != 1 || !s.Optimal {
		t.Errorf("got %+v", s)
	}
}
