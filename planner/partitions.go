package planner

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Partition names one partition.
type Partition struct {
	Topic  string `json:"topic"`
	Number int    `json:"partition"`
}

// String gives Kafka's spelling, such as orders-19.
func (p Partition) String() string { return p.Topic + "-" + strconv.Itoa(p.Number) }

// Partitions is an immutable set of partitions. In JSON it is {topic: [number]}. The zero value is empty.
type Partitions struct {
	layout  *Layout
	indices []int32
}

// Set returns the partitions with these indices, which must ascend. It keeps the slice.
func (l *Layout) Set(indices []int32) Partitions { return Partitions{l, indices} }

// NewPartitions builds a set from partition numbers by topic.
func NewPartitions(byTopic map[string][]int) (Partitions, error) {
	var listed []Partition
	for topic, numbers := range byTopic {
		for _, number := range numbers {
			listed = append(listed, Partition{topic, number})
		}
	}
	return setOf(listed)
}

// setOf sorts the partitions, and gives them the smallest layout that holds them.
func setOf(listed []Partition) (Partitions, error) {
	slices.SortFunc(listed, func(a, b Partition) int {
		return cmp.Or(cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.Number, b.Number))
	})
	listed = slices.Compact(listed)
	s, start := Partitions{&Layout{Starts: []int32{0}}, make([]int32, len(listed))}, 0
	for i, p := range listed {
		if p.Number < 0 || p.Number >= MaxPartitions-start {
			return Partitions{}, fmt.Errorf("%s is not among the %d partitions that a group may have", p, MaxPartitions)
		}
		s.indices[i] = int32(start + p.Number)
		if i+1 == len(listed) || listed[i+1].Topic != p.Topic {
			if err := CheckTopicName(p.Topic); err != nil {
				return Partitions{}, err
			}
			start += p.Number + 1
			s.layout.Topics, s.layout.Starts = append(s.layout.Topics, p.Topic), append(s.layout.Starts, int32(start))
		}
	}
	return s, nil
}

// Len is the size of the set.
func (s Partitions) Len() int { return len(s.indices) }

// All yields the partitions in order of topic, then number.
func (s Partitions) All() iter.Seq[Partition] {
	return func(yield func(Partition) bool) {
		t := -1
		for _, p := range s.indices {
			if t < 0 || p >= s.layout.Starts[t+1] {
				t, _ = s.layout.Locate(int(p))
			}
			if !yield(Partition{s.layout.Topics[t], int(p - s.layout.Starts[t])}) {
				return
			}
		}
	}
}

// Map returns the partition numbers by topic.
func (s Partitions) Map() map[string][]int {
	byTopic := map[string][]int{}
	for p := range s.All() {
		byTopic[p.Topic] = append(byTopic[p.Topic], p.Number)
	}
	return byTopic
}

// Equal reports whether both sets hold the same partitions.
func (s Partitions) Equal(other Partitions) bool {
	return s.Len() == other.Len() && slices.Equal(slices.Collect(s.All()), slices.Collect(other.All()))
}

// String lists the set for people, with runs shortened: "orders 0-2,5; refunds 1".
func (s Partitions) String() string {
	var text []byte
	var last Partition
	inRun := false
	closeRun := func() {
		if inRun {
			text = strconv.AppendInt(append(text, '-'), int64(last.Number), 10)
		}
		inRun = false
	}
	for p := range s.All() {
		if p.Topic == last.Topic && p.Number == last.Number+1 {
			last, inRun = p, true
			continue
		}
		closeRun()
		switch {
		case p.Topic == last.Topic:
			text = append(text, ',')
		case text == nil:
			text = append(text, p.Topic+" "...)
		default:
			text = append(text, "; "+p.Topic+" "...)
		}
		text, last = strconv.AppendInt(text, int64(p.Number), 10), p
	}
	closeRun()
	return string(text)
}

// MarshalJSON writes {topic: [number]}. Legal topic names need no escaping.
func (s Partitions) MarshalJSON() ([]byte, error) {
	text := append(make([]byte, 0, 32+8*s.Len()), '{')
	topic := ""
	for p := range s.All() {
		if p.Topic == topic {
			text = append(text, ',')
		} else {
			if topic != "" {
				text = append(text, "],"...)
			}
			topic = p.Topic
			text = append(append(append(text, '"'), topic...), `":[`...)
		}
		text = strconv.AppendInt(text, int64(p.Number), 10)
	}
	if topic != "" {
		text = append(text, ']')
	}
	return append(text, '}'), nil
}

// UnmarshalJSON reads {topic: [number]}.
func (s *Partitions) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, s) }

// UnmarshalJSONFrom is UnmarshalJSON on a stream. It builds no map, which would double the cost of reading a large plan.
func (s *Partitions) UnmarshalJSONFrom(in *jsontext.Decoder) (err error) {
	if in.PeekKind() != '{' {
		return errors.New("must have the form {topic: [partition numbers]}")
	}
	var listed []Partition
	var numbers []int
	for _, err = in.ReadToken(); err == nil && in.PeekKind() != '}'; {
		var name jsontext.Token
		if name, err = in.ReadToken(); err != nil {
			break
		}
		topic := name.String()
		err = json.UnmarshalDecode(in, &numbers)
		for _, number := range numbers {
			listed = append(listed, Partition{topic, number})
		}
	}
	if err == nil {
		_, err = in.ReadToken()
	}
	if err == nil {
		*s, err = setOf(listed)
	}
	return err
}
