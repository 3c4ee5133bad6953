package live

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"planner/planner"
)

// View is a group's membership and lag at one moment.
type View struct {
	Group
	// When the end offsets were read.
	At time.Time `json:"read_at" format:"date-time"`
	// The topics that the members subscribe to or own or, where they show none, the topics that have commits.
	Reads []string `json:"topics"`
	// What is left to read on those topics. Null when any part of it is unknown.
	TotalLag *int64 `json:"total_lag" extensions:"x-nullable"`
	// The sum over the partitions whose lag is known: a lower bound where total_lag is null.
	KnownLag int64 `json:"known_lag"`
	// Each partition's lag, in order of topic and number.
	Partitions []PartitionLag `json:"partitions"`
	// Each member's lag, in the order of members.
	Consumers []MemberLag `json:"consumers"`
	// Commits on topics that the group no longer reads, or that no longer exist. They count as no lag.
	Leftovers []Leftover `json:"leftover_offsets,omitempty"`
	// What could not be seen, and why.
	Notes []string `json:"notes,omitempty"`
}

// MemberLag is the lag on the partitions that one member owns.
type MemberLag struct {
	ID string `json:"member_id"`
	// The sum over its partitions. Null when any part of it is unknown.
	Lag *int64 `json:"lag" extensions:"x-nullable"`
	// The highest among its partitions. Null when any of them is unknown.
	Seconds *float64 `json:"lag_seconds" extensions:"x-nullable"`
}

// Leftover is a commit that no longer means anything.
type Leftover struct {
	planner.Partition
	Commit int64 `json:"commit"`
	// Whether the partition is gone. Otherwise no member subscribes to its topic.
	Deleted bool `json:"deleted,omitempty"`
}

// Logs is what the brokers say about some topics. A topic in neither Topics nor Failed does not exist.
type Logs struct {
	At         time.Time
	Topics     map[string]Topic
	Failed     map[string]error
	Partitions map[planner.Partition]Log
}

// TopicsRead returns, in order, the topics that the members subscribe to or own.
// Where the members show none, it returns the topics that have commits.
func (g *Group) TopicsRead(commits Commits) []string {
	topics := map[string]bool{}
	for _, member := range g.Members {
		for _, topic := range member.Topics {
			topics[topic] = true
		}
		for p := range member.Partitions.All() {
			topics[p.Topic] = true
		}
		if member.Target != nil {
			for p := range member.Target.All() {
				topics[p.Topic] = true
			}
		}
	}
	if len(topics) == 0 {
		for p := range commits {
			topics[p.Topic] = true
		}
	}
	return slices.Sorted(maps.Keys(topics))
}

// NewView works out a group's lag. The logs must cover [Group.TopicsRead], and be no older than the commits.
func NewView(group *Group, commits Commits, logs *Logs) *View {
	v := &View{Group: *group, At: logs.At, Reads: []string{}, Partitions: []PartitionLag{}}
	if group.Kind.Commits() {
		v.Reads = append(v.Reads, group.TopicsRead(commits)...)
	}
	complete, holes := true, 0
	for _, topic := range v.Reads {
		if err := logs.Failed[topic]; err != nil {
			complete = false
			v.Notes = append(v.Notes, fmt.Sprintf("topic %q could not be read, so the total is incomplete: %v", topic, err))
		}
		for number := range logs.Topics[topic].Partitions {
			p := planner.Partition{Topic: topic, Number: number}
			lag := newPartitionLag(p, commits, logs.Partitions[p])
			if lag.Lag == nil {
				holes++
			} else {
				v.KnownLag += *lag.Lag
			}
			v.Partitions = append(v.Partitions, lag)
		}
	}
	if holes > 0 {
		v.Notes = append(v.Notes, fmt.Sprintf("lag is unknown on %d of %d partitions, so the total is incomplete", holes, len(v.Partitions)))
	} else if complete && len(v.Partitions) > 0 {
		v.TotalLag = new(v.KnownLag)
	}
	v.Leftovers = leftovers(commits, v.Reads, logs)
	v.Attribute()
	return v
}

func leftovers(commits Commits, topics []string, logs *Logs) []Leftover {
	var left []Leftover
	for p, commit := range commits {
		_, read := slices.BinarySearch(topics, p.Topic)
		if !read || logs.Failed[p.Topic] == nil && p.Number >= logs.Topics[p.Topic].Partitions {
			left = append(left, Leftover{p, commit, read})
		}
	}
	slices.SortFunc(left, func(a, b Leftover) int { return comparePartitions(a.Partition, b.Partition) })
	return left
}

func comparePartitions(a, b planner.Partition) int {
	return cmp.Or(cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.Number, b.Number))
}

// Caveat says why the members and their partitions are not the whole truth, or returns "".
func (g *Group) Caveat() string {
	switch {
	case g.Kind == Absent:
		return "the broker has no such group"
	case !g.Kind.Plannable():
		return fmt.Sprintf("this is not a consumer group: its kind is %s", g.Kind)
	case g.Rebalancing:
		return fmt.Sprintf("the group is rebalancing (%s), so owners may be missing or about to change", g.State)
	case g.Kind == OffsetsOnly:
		return "owners cannot be seen: the group commits offsets without joining, as Flink and assign() do"
	case len(g.Members) == 0:
		return "the group has no members: its consumers have stopped, or take partitions without joining, as Flink and assign() do"
	}
	return ""
}

// Attribute fills in each partition's owner and each member's lag. Call it again after changing the members.
func (v *View) Attribute() {
	v.Consumers = make([]MemberLag, len(v.Members))
	for m, member := range v.Members {
		var lag int64
		var seconds float64
		// In a rebalance the broker may hide what a member owns.
		lagKnown := member.Partitions.Len() > 0 || v.Kind.Plannable() && !v.Rebalancing
		secondsKnown := lagKnown
		for p := range member.Partitions.All() {
			i, ok := slices.BinarySearchFunc(v.Partitions, p, func(l PartitionLag, p planner.Partition) int {
				return comparePartitions(l.Partition, p)
			})
			var part PartitionLag
			if ok {
				v.Partitions[i].Owner = member.ID
				part = v.Partitions[i]
			}
			if lagKnown = lagKnown && part.Lag != nil; lagKnown {
				lag += *part.Lag
			}
			if secondsKnown = secondsKnown && part.Seconds != nil; secondsKnown {
				seconds = max(seconds, *part.Seconds)
			}
		}
		v.Consumers[m].ID = member.ID
		if lagKnown {
			v.Consumers[m].Lag = &lag
		}
		if secondsKnown {
			v.Consumers[m].Seconds = &seconds
		}
	}
}
