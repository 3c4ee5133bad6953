package follow

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"planner/planner"
	"planner/planner/export"
)

// member is one member of a group that is being balanced.
type member struct {
	// key is the broker's member id, and name the id that a plan may know it by.
	key, name  string
	topics     []string
	owned      map[string][]int32
	generation int32
	// version is that of the plan that it holds.
	version int
	// lastSeat is its seat before this round, under the plan that it holds, and seat the one after. Both count from 1.
	lastSeat, seat int

	weight   float64
	routes   []string
	load     int64
	assigned map[string][]int32
}

// partition is one partition of a group that is being balanced.
type partition struct {
	topic  string
	number int32
	// seat is the index of the planned consumer, or -1.
	seat        int
	load        int64
	route       string
	copartition int

	// claimed says that some member may still be reading it. The holder is the only one that claims it
	// in the newest generation.
	claimed    bool
	generation int32
	holder     *member
	owner      *member
}

// assign fills each member's assigned partitions for one round of a cooperative rebalance, and returns the
// plan that it followed. Planned members get their planned partitions, and the rest are spread by [spread].
// With no plan that is all of them. A partition that passes between two members goes to nobody in this round.
//
// A leader that has just failed to reach the service, and holds an older plan than another member, moves
// nothing: what the members own is the best copy of the newer plan. It gives that up only where a member
// without that plan would be left idle.
//
// Class Assignments in the Java follower does the same, and testdata/assignments.json holds them together.
func assign(p *plan, fresh bool, counts map[string]int32, members []*member) *plan {
	members = slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return len(m.topics) == 0 })
	slices.SortFunc(members, func(a, b *member) int { return cmp.Or(strings.Compare(a.name, b.name), strings.Compare(a.key, b.key)) })
	newest := 0
	for _, m := range members {
		newest = max(newest, m.version)
	}
	if !fresh && newest > 0 && (p == nil || p.Version < newest) {
		assignRound(&export.FollowerPlan{}, counts, members, false)
		if !slices.ContainsFunc(members, func(m *member) bool { return m.version < newest && m.load == 0 }) {
			return nil
		}
	}
	assignRound(&cmp.Or(p, &plan{}).FollowerPlan, counts, members, true)
	return p
}

func assignRound(p *export.FollowerPlan, counts map[string]int32, members []*member, mayMove bool) {
	partitions := listPartitions(p, counts, members)
	seated := seat(p, partitions, members)
	var rest []*partition
	for _, part := range partitions {
		if part.seat >= 0 && seated[part.seat] != nil && seated[part.seat].subscribes(part.topic) {
			part.owner = seated[part.seat]
			part.owner.load += part.load
		} else {
			rest = append(rest, part)
		}
	}
	spread(bundle(rest, members), members, mayMove)
	for _, part := range partitions {
		if part.owner != nil && (!part.claimed || part.holder == part.owner) {
			part.owner.assigned[part.topic] = append(part.owner.assigned[part.topic], part.number)
		}
	}
}

// subscribes needs the topics sorted, as franz-go leaves them.
func (m *member) subscribes(topic string) bool {
	_, ok := slices.BinarySearch(m.topics, topic)
	return ok
}

// listPartitions returns the live partitions by topic and number, with what the plan and the members say of them.
func listPartitions(p *export.FollowerPlan, counts map[string]int32, members []*member) []*partition {
	planned := map[string]export.FollowerTopic{}
	for _, topic := range p.Topics {
		planned[topic.Name] = topic
	}
	var all []*partition
	byTopic := map[string][]*partition{}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		byTopic[name] = topicPartitions(name, int(counts[name]), planned[name])
		all = append(all, byTopic[name]...)
	}
	for _, m := range members {
		m.load, m.assigned = 0, map[string][]int32{}
		for topic, numbers := range m.owned {
			for _, number := range numbers {
				if number >= 0 && number < counts[topic] {
					byTopic[topic][number].claim(m)
				}
			}
		}
	}
	return all
}

// topicPartitions gives a partition that the plan lacks the mean load of its topic.
func topicPartitions(name string, count int, planned export.FollowerTopic) []*partition {
	mean, total := int64(export.MeanLoad), int64(0)
	for i, load := range planned.Loads {
		total += int64(load)
		mean = total / int64(i+1)
	}
	partitions := make([]*partition, count)
	for number, route := range planner.RouteIndex(planned.Routes, count) {
		part := &partition{topic: name, number: int32(number), seat: -1, load: mean, copartition: planned.Copartition}
		if number < len(planned.Owners) {
			part.seat, part.load = planned.Owners[number], int64(planned.Loads[number])
		}
		if route >= 0 {
			part.route = planned.Routes[route].Name
		}
		partitions[number] = part
	}
	return partitions
}

func (p *partition) claim(m *member) {
	switch {
	case !p.claimed || m.generation > p.generation:
		p.claimed, p.generation, p.holder = true, m.generation, m
	case m.generation == p.generation && p.holder != m:
		p.holder = nil
	}
}
