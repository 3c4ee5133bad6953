package planner

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v4"
)

// Owner indices that name no member.
const (
	// NoOwner marks a partition that nobody owns.
	NoOwner int32 = -1
	// Departed marks, in [Model.Previous], a partition whose owner has left the group.
	Departed int32 = -2
)

// Assignment says who owns each partition. In a document it is {consumer: {topic: [number]}}.
type Assignment struct {
	// Consumers is in the order of [NaturalCompare], and may include consumers that own nothing.
	Consumers []string
	Layout    *Layout
	// Owners has an index into Consumers, or NoOwner, for each partition of Layout.
	Owners []int32
}

// NewAssignment builds an assignment from each consumer's partition numbers by topic.
// It refuses a partition with two owners.
func NewAssignment(owned map[string]map[string][]int) (*Assignment, error) {
	layout, err := layoutOf(owned)
	if err != nil {
		return nil, err
	}
	a := &Assignment{slices.SortedFunc(maps.Keys(owned), NaturalCompare), layout, Unowned(layout.Len())}
	for c, id := range a.Consumers {
		clash := -1
		for topic, numbers := range owned[id] {
			t, _ := layout.Find(topic)
			for _, number := range numbers {
				p := int(layout.Starts[t]) + number
				if a.Owners[p] == NoOwner || a.Owners[p] == int32(c) {
					a.Owners[p] = int32(c)
				} else if clash < 0 || p < clash {
					clash = p
				}
			}
		}
		if clash >= 0 {
			return nil, fmt.Errorf("%s has two owners, %q and %q", layout.Partition(clash), a.Consumers[a.Owners[clash]], id)
		}
	}
	return a, nil
}

// Unowned returns the owners of n partitions that nobody owns.
func Unowned(n int) []int32 { return slices.Repeat([]int32{NoOwner}, n) }

// layoutOf returns the smallest layout that holds every listed partition.
func layoutOf(owned map[string]map[string][]int) (*Layout, error) {
	counts := map[string]int{}
	for _, set := range owned {
		for topic, numbers := range set {
			if len(numbers) == 0 {
				continue
			}
			highest := min(slices.Max(numbers), MaxPartitions)
			if slices.Min(numbers) < 0 {
				highest = MaxPartitions
			}
			counts[topic] = max(counts[topic], highest+1)
		}
	}
	// In the layout's order, so that the same fault is named each time.
	layout, total := NewLayout(counts), 0
	for _, topic := range layout.Topics {
		if err := CheckTopicName(topic); err != nil {
			return nil, err
		}
		if counts[topic] > MaxPartitions {
			return nil, fmt.Errorf("partition numbers of %q must be from 0 to %d", topic, MaxPartitions-1)
		}
		if total += counts[topic]; total > MaxPartitions {
			return nil, fmt.Errorf("covers more than %d partitions", MaxPartitions)
		}
	}
	return layout, nil
}

// Owner returns the id of a partition's owner.
func (a *Assignment) Owner(topic string, number int) (id string, ok bool) {
	p, ok := a.Layout.Index(topic, number)
	if !ok || a.Owners[p] == NoOwner {
		return "", false
	}
	return a.Consumers[a.Owners[p]], true
}

// Sets returns each consumer's partitions, in the order of Consumers.
func (a *Assignment) Sets() []Partitions {
	sets := make([]Partitions, len(a.Consumers))
	for c, indices := range byOwner(a.Owners, len(sets)) {
		sets[c] = a.Layout.Set(indices)
	}
	return sets
}

// byOwner yields each of n owners with the indices of its partitions, ascending.
func byOwner(owners []int32, n int) iter.Seq2[int, []int32] {
	// A counting sort. Slot 0 takes the partitions that have no owner.
	next := make([]int32, n+2)
	for _, owner := range owners {
		next[owner+2]++
	}
	for c := 1; c < len(next); c++ {
		next[c] += next[c-1]
	}
	indices := make([]int32, len(owners))
	for p, owner := range owners {
		at := next[owner+1]
		indices[at], next[owner+1] = int32(p), at+1
	}
	return func(yield func(int, []int32) bool) {
		for c := range n {
			if !yield(c, indices[next[c]:next[c+1]:next[c+1]]) {
				return
			}
		}
	}
}

// MarshalJSON writes {consumer: {topic: [number]}}.
func (a *Assignment) MarshalJSON() ([]byte, error) {
	owned := make(map[string]Partitions, len(a.Consumers))
	for c, set := range a.Sets() {
		owned[a.Consumers[c]] = set
	}
	return json.Marshal(owned, json.Deterministic(true))
}

// UnmarshalJSON reads {consumer: {topic: [number]}}.
func (a *Assignment) UnmarshalJSON(data []byte) error {
	var owned map[string]map[string][]int
	err := json.Unmarshal(data, &owned)
	return a.set(owned, err)
}

// UnmarshalYAML reads {consumer: {topic: [number]}}.
func (a *Assignment) UnmarshalYAML(node *yaml.Node) error {
	var owned map[string]map[string][]int
	err := node.Load(&owned)
	return a.set(owned, err)
}

func (a *Assignment) set(owned map[string]map[string][]int, decodeErr error) error {
	if decodeErr != nil {
		return errors.New("must have the form {consumer: {topic: [partition numbers]}}, with no name twice")
	}
	built, err := NewAssignment(owned)
	if err == nil {
		*a = *built
	}
	return err
}
