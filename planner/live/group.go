// Package live describes what a broker or a Flink job shows now. It does no I/O.
package live

import (
	"cmp"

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
