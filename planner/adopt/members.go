package adopt

import (
	"cmp"
	"maps"
	"slices"

	"planner/planner"
	"planner/planner/live"
)

// takeMembers makes a consumer of each member. It returns the group with each member calling itself by its consumer's id.
func (im *Imported) takeMembers(group live.Group, known map[string]*planner.Consumer) *live.Group {
	s, members := im.Scenario, slices.Clone(group.Members)
	patterns := map[string]bool{}
	for i := range members {
		members[i].Topics = members[i].Subscribed(s.Subscribe)
		if len(members[i].Topics) == 0 {
			im.Note("member %q reads no topic that exists, and is left out", members[i].Name())
		}
		if members[i].Offline {
			im.Note("static member %q is offline, and is counted as if it ran", members[i].Name())
		}
		patterns[members[i].Pattern] = true
	}
	for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
		if pattern != "" {
			im.Note("the pattern %q is replaced by the topics that it matches now", pattern)
		}
	}
	members = slices.DeleteFunc(members, func(m live.Member) bool { return len(m.Topics) == 0 })
	s.Static = !slices.ContainsFunc(members, func(m live.Member) bool { return m.InstanceID == "" })

	if known != nil && slices.ContainsFunc(members, func(m live.Member) bool { return known[m.ID] == nil }) {
		im.Note("not every member can be told to be one of the stored consumers, so their weights, capacities, pins and routes are not used")
		known = nil
	}

	byName := namesakes(members, known)
	group.Members = nil
	for _, name := range slices.SortedFunc(maps.Keys(byName), planner.NaturalCompare) {
		alike := byName[name]
		consumer := planner.Consumer{ID: name, Rack: alike[0].Rack}
		if entry := known[alike[0].ID]; entry != nil {
			consumer.Weight, consumer.Capacity, consumer.Pins, consumer.Routes = entry.Weight, entry.Capacity, entry.Pins, entry.Routes
		}
		if len(alike) > 1 {
			consumer.Replicas = new(len(alike))
		}
		if len(alike[0].Topics) < len(s.Subscribe) {
			consumer.Topics = alike[0].Topics
		}
		if !s.Static && alike[0].InstanceID == name {
			consumer.Static = new(true)
		}
		s.Consumers = append(s.Consumers, consumer)
		for i, member := range alike {
			member.Follower = consumerID(name, i, len(alike))
			group.Members = append(group.Members, member)
		}
	}
	return &group
}

// namesakes names the members so that a later diff knows them again, restarts notwithstanding: by follower id,
// instance id or client id. Members that share a name become replicas. Where they are not alike, or a name is
// taken, a member keeps its member id.
func namesakes(members []live.Member, known map[string]*planner.Consumer) map[string][]live.Member {
	byName := map[string][]live.Member{}
	for _, member := range members {
		name := cmp.Or(member.Follower, member.InstanceID, member.ClientID)
		byName[name] = append(byName[name], member)
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		sharers := byName[name]
		usable := planner.CheckID(name) == nil
		for i, member := range sharers {
			_, taken := byName[consumerID(name, i, len(sharers))]
			usable = usable && (len(sharers) == 1 || !taken) &&
				member.Rack == sharers[0].Rack && known[member.ID] == known[sharers[0].ID] && slices.Equal(member.Topics, sharers[0].Topics)
		}
		if !usable {
			delete(byName, name)
			for _, member := range sharers {
				byName[member.ID] = append(byName[member.ID], member)
			}
		}
	}
	return byName
}

func consumerID(name string, i, sharers int) string {
	if sharers == 1 {
		return name
	}
	return planner.ReplicaID(name, i)
}
