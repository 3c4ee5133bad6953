// Package live describes what a broker or a Flink job shows now. It does no I/O.
package live

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"planner/planner"
)

// Kind says what sort of group a group id names.
type Kind string

// The kinds of group.
const (
	Classic     Kind = "classic"
	Consumer    Kind = "consumer" // KIP-848
	OffsetsOnly Kind = "offsets-only"
	FlinkJob    Kind = "flink"
	Connect     Kind = "connect"
	Share       Kind = "share"
	Streams     Kind = "streams"
	Other       Kind = "other"
	Absent      Kind = "absent"
)

// Commits reports whether groups of this kind record their progress as committed offsets.
func (k Kind) Commits() bool { return k != Absent && k != Connect && k != Share }

// Plannable reports whether groups of this kind give each partition to one consumer, in a way that a plan can describe.
func (k Kind) Plannable() bool {
	return k == Classic || k == Consumer || k == OffsetsOnly || k == FlinkJob
}

// Group is a group's membership at one moment.
type Group struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// The broker's word for it, such as Stable, Empty or PreparingRebalance.
	State string `json:"state"`
	// Whether partitions are changing hands, so that the owners shown may not last.
	Rebalancing bool `json:"rebalancing"`
	// The assignor's name on the wire.
	Assignor string `json:"assignor,omitempty"`
	// The group epoch under KIP-848. For a classic group, its generation, where the members' subscriptions show it.
	Epoch   int      `json:"epoch,omitempty"`
	Members []Member `json:"members"`
}

// ShowsTopics reports whether the members' subscriptions can be seen. A classic rebalance hides them.
func (g *Group) ShowsTopics() bool {
	subscribes := func(m Member) bool { return len(m.Topics) > 0 || m.Pattern != "" }
	return len(g.Members) > 0 && g.Kind.Plannable() && !g.Rebalancing || slices.ContainsFunc(g.Members, subscribes)
}

// TopicsRead returns, in order, the topics that the members subscribe to or own.
// Unless the group shows its topics, it adds those that have commits.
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
	if !g.ShowsTopics() {
		for p := range commits {
			topics[p.Topic] = true
		}
	}
	return slices.Sorted(maps.Keys(topics))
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

// Member is one member of a live group, or one Flink subtask.
type Member struct {
	ID         string `json:"member_id"`
	InstanceID string `json:"instance_id,omitempty"`
	ClientID   string `json:"client_id,omitempty"`
	// The member's address, with no port and no leading slash.
	Host string `json:"host,omitempty"`
	Rack string `json:"rack,omitempty"`
	// The topics that it subscribes to by name.
	Topics []string `json:"topics"`
	// The regular expression that it subscribes with, where the broker resolves it.
	Pattern string `json:"pattern,omitempty"`
	// What it owns now.
	Partitions planner.Partitions `json:"partitions" swaggertype:"object"`
	// What it is to own, under KIP-848.
	Target *planner.Partitions `json:"target,omitempty" swaggertype:"object"`
	// Whether it is a static member that has stopped and keeps its partitions.
	Offline bool `json:"offline,omitempty"`
	// The consumer, or the consumer entry, that a plan follower says it is.
	Follower string `json:"follower,omitempty"`
	// The version of the plan that a plan follower holds.
	PlanVersion int `json:"plan_version,omitempty"`
}

// Name is the instance id of a static member, which outlasts a restart, and otherwise the member id.
func (m *Member) Name() string { return cmp.Or(m.InstanceID, m.ID) }

// Names are the ways in which it can bear a consumer's id, most telling first. Any may be empty.
func (m *Member) Names() [4]string { return [...]string{m.Follower, m.InstanceID, m.ClientID, m.Host} }

// Due is what it is to own: under KIP-848 its target, and otherwise what it owns.
func (m *Member) Due() planner.Partitions { return *cmp.Or(m.Target, &m.Partitions) }

// Subscribed returns those of the topics, which are in order, that it subscribes to by name or by pattern.
func (m *Member) Subscribed(topics []string) []string {
	subscribed := slices.DeleteFunc(slices.Clone(m.Topics), func(topic string) bool { return !among(topics, topic) })
	if m.Pattern != "" {
		// The broker matches whole names with RE2, whose syntax is Go's.
		whole, err := regexp.Compile("^(?:" + m.Pattern + ")$")
		for _, topic := range topics {
			if err == nil && whole.MatchString(topic) {
				subscribed = append(subscribed, topic)
			}
		}
	}
	slices.Sort(subscribed)
	return slices.Compact(subscribed)
}

// NoLeader stands in [Topic.Leaders] for a partition that no broker serves.
const NoLeader = -1

// Topic is a topic as the broker shows it.
type Topic struct {
	Partitions int
	// Racks has the racks of each partition's replicas, the leader's first. It is nil when no broker has a rack.
	Racks [][]string
	// Leaders has the id of each partition's leader, or NoLeader.
	Leaders []int32
}
