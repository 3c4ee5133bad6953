package live

import (
	"cmp"
	"errors"
	"fmt"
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

	// unread says why a topic has no partitions here, though it may exist.
	unread map[string]error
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

// NewView works out a group's lag. The logs must cover [Group.TopicsRead], and be no older than the commits.
func NewView(group *Group, commits Commits, logs *Logs) *View {
	v := &View{Group: *group, At: logs.At, Reads: []string{}, Partitions: []PartitionLag{}, unread: map[string]error{}}
	if group.Kind.Commits() {
		v.Reads = append(v.Reads, group.TopicsRead(commits)...)
	}
	for _, topic := range v.Reads {
		if err := logs.Failed[topic]; err != nil {
			v.unread[topic] = err
		}
		for number := range logs.Topics[topic].Partitions {
			p := planner.Partition{Topic: topic, Number: number}
			v.Partitions = append(v.Partitions, newPartitionLag(p, commits, logs.Partitions[p]))
		}
	}
	v.Leftovers = leftovers(commits, v.Reads, logs)
	v.total()
	v.attribute()
	return v
}

// TakeSubtasks makes a Flink job's subtasks the members of its group, and the job's topics those that the group reads.
func (v *View) TakeSubtasks(job Group) {
	job.Name = v.Name
	v.Group = job
	v.TakeTopics(job.TopicsRead(nil))
}

var errNoCommits = errors.New("the group shows no commit on it")

// TakeTopics corrects a view that went by commits, for a caller that knows which topics, in order, the group reads.
func (v *View) TakeTopics(topics []string) {
	for _, topic := range topics {
		if !among(v.Reads, topic) {
			v.unread[topic] = errNoCommits
		}
	}
	v.Reads = append([]string{}, topics...)
	v.Partitions = slices.DeleteFunc(v.Partitions, func(p PartitionLag) bool {
		left := !among(topics, p.Topic)
		if left && p.Commit != nil {
			v.Leftovers = append(v.Leftovers, Leftover{Partition: p.Partition, Commit: *p.Commit})
		}
		return left
	})
	slices.SortFunc(v.Leftovers, compareLeftovers)
	v.total()
	v.attribute()
}

// total sums the lag, and notes each reason why the sum is not the whole.
func (v *View) total() {
	v.TotalLag, v.KnownLag, v.Notes = nil, 0, nil
	certain := v.Reads
	if v.Rebalancing && len(v.Members) > 0 && !v.ShowsTopics() {
		// A topic with commits may have been dropped long ago, and one without may be new.
		certain = v.TopicsRead(nil)
		v.Notes = append(v.Notes, "the broker hides subscriptions during a rebalance, so the topics that count for the total are unknown")
	}
	for _, topic := range v.Reads {
		if err := v.unread[topic]; err != nil {
			v.Notes = append(v.Notes, fmt.Sprintf("the lag of topic %q is unknown, so the total is incomplete: %v", topic, err))
		}
	}
	holes := 0
	for i := range v.Partitions {
		if p := &v.Partitions[i]; p.Lag == nil {
			holes++
		} else if among(certain, p.Topic) {
			v.KnownLag += *p.Lag
		}
	}
	if holes > 0 {
		v.Notes = append(v.Notes, fmt.Sprintf("lag is unknown on %d of %d partitions, so the total is incomplete", holes, len(v.Partitions)))
	}
	if len(v.Notes) == 0 && len(v.Partitions) > 0 {
		v.TotalLag = new(v.KnownLag)
	}
}

func among(sorted []string, topic string) bool {
	_, found := slices.BinarySearch(sorted, topic)
	return found
}

func leftovers(commits Commits, topics []string, logs *Logs) []Leftover {
	var left []Leftover
	for p, commit := range commits {
		read := among(topics, p.Topic)
		if !read || logs.Failed[p.Topic] == nil && p.Number >= logs.Topics[p.Topic].Partitions {
			left = append(left, Leftover{p, commit, read})
		}
	}
	slices.SortFunc(left, compareLeftovers)
	return left
}

func compareLeftovers(a, b Leftover) int { return comparePartitions(a.Partition, b.Partition) }

func comparePartitions(a, b planner.Partition) int {
	return cmp.Or(cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.Number, b.Number))
}

// attribute fills in each partition's owner and each member's lag.
func (v *View) attribute() {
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
			if part.mayBeMarker() {
				continue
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
