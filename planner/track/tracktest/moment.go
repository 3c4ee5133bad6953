// Package tracktest builds the views of a group that tests of its history need.
package tracktest

import (
	"cmp"
	"strings"
	"time"

	"planner/planner"
	"planner/planner/live"
)

// Offsets describe one partition. A negative commit is none, and Open is how many offsets an open transaction holds.
type Offsets struct {
	Commit, Start, End, Open int64
	Err                      error
}

// Moment describes a group that reads the topic "a", whose partitions are dealt out to the members in turn.
type Moment struct {
	Second int
	// Kind is classic unless set.
	Kind        live.Kind
	Epoch       int
	Rebalancing bool
	// Members lists member ids between spaces. An id such as "pod/1" has the instance id "pod".
	Members    string
	Partitions []Offsets
}

// View returns what a broker would show.
func (m Moment) View() *live.View {
	group := &live.Group{Name: "g", Kind: cmp.Or(m.Kind, live.Classic), Epoch: m.Epoch, Rebalancing: m.Rebalancing, Assignor: "roundrobin"}
	ids, layout := strings.Fields(m.Members), planner.NewLayout(map[string]int{"a": len(m.Partitions)})
	for i, id := range ids {
		var owned []int32
		for p := i; p < len(m.Partitions); p += len(ids) {
			owned = append(owned, int32(p))
		}
		member := live.Member{ID: id, Topics: []string{"a"}, Partitions: layout.Set(owned)}
		if instance, _, static := strings.Cut(id, "/"); static {
			member.InstanceID = instance
		}
		group.Members = append(group.Members, member)
	}
	commits := live.Commits{}
	logs := &live.Logs{
		At:     time.Unix(1e9+int64(m.Second), 0).UTC(),
		Topics: map[string]live.Topic{"a": {Partitions: len(m.Partitions)}}, Partitions: map[planner.Partition]live.Log{},
	}
	for number, o := range m.Partitions {
		p := planner.Partition{Topic: "a", Number: number}
		logs.Partitions[p] = live.Log{Start: o.Start, Stable: o.End - o.Open, End: o.End, Err: o.Err}
		if o.Commit >= 0 {
			commits[p] = o.Commit
		}
	}
	return live.NewView(group, commits, logs)
}
