package planner

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestAssignmentRoundTrip(t *testing.T) {
	var a Assignment
	if err := json.Unmarshal([]byte(`{"c2": {"u": [3, 1, 1], "t": [0]}, "c10": {"u": [0]}, "idle": {"t": []}}`), &a); err != nil {
		t.Fatal(err)
	}
	if text, _ := json.Marshal(&a); string(text) != `{"c10":{"u":[0]},"c2":{"t":[0],"u":[1,3]},"idle":{}}` {
		t.Errorf("got %s", text)
	}
	for partition, want := range map[Partition]string{{"u", 3}: "c2", {"u", 2}: "", {"u", 4}: "", {"u", -1}: "", {"v", 0}: ""} {
		if got, ok := a.Owner(partition.Topic, partition.Number); got != want || ok != (want != "") {
			t.Errorf("%s: got %q", partition, got)
		}
	}
}

func TestBadAssignments(t *testing.T) {
	for document, want := range map[string]string{
		`{"a": {"t": [1]}, "b": {"t": [1]}}`:            `t-1 has two owners, "a" and "b"`,
		`{"a": {"t": [-1]}}`:                            "must be from 0",
		`{"a": {"t": [1500000], "u": [1500000]}}`:       "covers more than",
		`{"a": {"t t": [0]}}`:                           "not a topic name",
		`{"a": {"v": [-1], "u": [2000000], "t": [-1]}}`: `of "t" must be from 0`,
		`{"a": [0]}`:         "must have the form",
		`{"a": {}, "a": {}}`: "no name twice",
	} {
		if err := json.Unmarshal([]byte(document), new(Assignment)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", document, err)
		}
	}
}

func TestPartitions(t *testing.T) {
	set, err := NewPartitions(map[string][]int{"refunds": {1}, "orders": {5, 0, 2, 1, 2}})
	if err != nil {
		t.Fatal(err)
	}
	if set.String() != "orders 0-2,5; refunds 1" || set.Len() != 5 {
		t.Errorf("got %s", set)
	}
	var read Partitions
	if text, _ := json.Marshal(set); json.Unmarshal(text, &read) != nil || !read.Equal(set) || read.Equal(Partitions{}) {
		t.Errorf("%s came back as %s", text, read)
	}
}

func TestLayoutNamesEachIndex(t *testing.T) {
	l := NewLayout(map[string]int{"b": 2, "a": 1, "C": 2})
	for p, want := range []string{"C-0", "C-1", "a-0", "b-0", "b-1"} {
		got := l.Partition(p)
		if index, ok := l.Index(got.Topic, got.Number); got.String() != want || index != p || !ok {
			t.Errorf("%d is %s, which is %d", p, got, index)
		}
	}
}
