package planner

import "slices"

// Layout numbers the partitions of several topics from 0, so that a fact about every partition is one
// flat slice. Topics are in byte order, which is also Kafka's order for legal names.
type Layout struct {
	Topics []string
	// Starts has the index of each topic's partition 0, and then the total.
	Starts []int32
}

// NewLayout lays out topics with the given partition counts.
func NewLayout(counts map[string]int) *Layout {
	l := &Layout{Topics: make([]string, 0, len(counts)), Starts: make([]int32, len(counts)+1)}
	for name := range counts {
		l.Topics = append(l.Topics, name)
	}
	slices.Sort(l.Topics)
	for t, name := range l.Topics {
		l.Starts[t+1] = l.Starts[t] + int32(counts[name])
	}
	return l
}

// Len is the number of partitions.
func (l *Layout) Len() int { return int(l.Starts[len(l.Topics)]) }

// Find returns the index of a topic.
func (l *Layout) Find(topic string) (t int, ok bool) { return slices.BinarySearch(l.Topics, topic) }

// Span returns the indices of topic t's partitions, from lo up to but excluding hi.
func (l *Layout) Span(t int) (lo, hi int) { return int(l.Starts[t]), int(l.Starts[t+1]) }

// Index returns the index of a partition.
func (l *Layout) Index(topic string, number int) (p int, ok bool) {
	t, ok := l.Find(topic)
	if !ok {
		return 0, false
	}
	lo, hi := l.Span(t)
	return lo + number, number >= 0 && number < hi-lo
}

// Locate returns the topic index and the partition number of index p.
func (l *Layout) Locate(p int) (t, number int) {
	after, _ := slices.BinarySearch(l.Starts, int32(p)+1)
	return after - 1, p - int(l.Starts[after-1])
}

// Partition names index p.
func (l *Layout) Partition(p int) Partition {
	t, number := l.Locate(p)
	return Partition{l.Topics[t], number}
}
