package diff

import (
	"strconv"
	"strings"

	"planner/planner"
	"planner/planner/live"
)

// replicaRange returns the planned, fewest and most members of a consumer entry.
func replicaRange(c *planner.Consumer) (planned, least, most int) {
	planned = 1
	if c.Replicas != nil {
		planned = *c.Replicas
	}
	least, most = planned, planned
	if c.MinReplicas != nil {
		least = *c.MinReplicas
	}
	if c.MaxReplicas != nil {
		most = *c.MaxReplicas
	}
	return planned, least, most
}

// liveReplicas returns how many members each consumer entry runs, brought within its range. A member counts
// for the entry that it is named after. The nameless go to entries with their subscription: first up to each
// one's least, then up to its planned count, then up to its most.
func liveReplicas(m *planner.Model, o *observed) map[string]int {
	counts := map[string]int{}
	var entries []*planner.Consumer
	var reads []string
	for c, subscription := range plannedReads(m) {
		entry := m.Members[c].Entry
		if _, seen := counts[entry.ID]; !seen {
			counts[entry.ID], entries, reads = 0, append(entries, entry), append(reads, subscription)
		}
	}
	nameless := map[string]int{}
	for i := range o.members {
		if entry, ok := namedAfter(&o.members[i], counts); ok {
			counts[entry]++
		} else {
			nameless[o.reads[i]]++
		}
	}
	for stage := range 3 {
		for e, entry := range entries {
			planned, least, most := replicaRange(entry)
			taken := max(0, min([]int{least, planned, most}[stage]-counts[entry.ID], nameless[reads[e]]))
			counts[entry.ID] += taken
			nameless[reads[e]] -= taken
		}
	}
	for _, entry := range entries {
		_, least, most := replicaRange(entry)
		counts[entry.ID] = min(max(counts[entry.ID], least), most)
	}
	return counts
}

func namedAfter(member *live.Member, entries map[string]int) (string, bool) {
	for _, id := range member.Names() {
		if entry, ok := entryNamed(id, entries); ok {
			return entry, true
		}
	}
	return "", false
}

// entryNamed returns the entry whose id this is, with or without a replica's number.
func entryNamed(id string, entries map[string]int) (string, bool) {
	if _, ok := entries[id]; ok {
		return id, id != ""
	}
	dash := strings.LastIndexByte(id, '-')
	if _, err := strconv.Atoi(id[dash+1:]); err != nil || dash < 1 {
		return "", false
	}
	_, ok := entries[id[:dash]]
	return id[:dash], ok
}

// rescaled returns the scenario with each autoscaled entry at the count that pick chooses, and whether any changed.
func rescaled(s *planner.Scenario, pick func(entry string, planned int) int) (*planner.Scenario, bool) {
	scaled, changed := *s, false
	scaled.Consumers, scaled.Previous, scaled.Events = nil, nil, nil
	for _, c := range s.Consumers {
		planned, least, most := replicaRange(&c)
		if count := pick(c.ID, planned); least < most && count != planned {
			c.Replicas, c.Pins, changed = &count, nil, true
		}
		if c.Replicas == nil || *c.Replicas > 0 {
			scaled.Consumers = append(scaled.Consumers, c)
		}
	}
	return &scaled, changed
}
