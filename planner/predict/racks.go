package predict

import (
	"slices"

	"planner/planner"
)

// noRack is the rack of a member without client.rack. Assignors take it to be near every partition.
const noRack = 0

// A rackMap numbers the racks of the members and of the replicas from 1.
type rackMap struct {
	count  int // noRack included
	member []int32
	// The racks of partition p are replicas[starts[p]:starts[p+1]], ascending and distinct.
	replicas, starts []int32
}

// newRackMap returns nil unless both a member and a topic name racks.
func newRackMap(m *planner.Model) *rackMap {
	if !slices.ContainsFunc(m.Topics, func(t *planner.Topic) bool { return len(t.Racks) > 0 }) || !membersHaveRacks(m) {
		return nil
	}
	numbers := map[string]int32{"": noRack}
	number := func(name string) int32 {
		rack, known := numbers[name]
		if !known {
			rack = int32(len(numbers))
			numbers[name] = rack
		}
		return rack
	}
	r := &rackMap{member: make([]int32, len(m.Members)), starts: make([]int32, 1, m.Layout.Len()+1)}
	for i := range m.Members {
		r.member[i] = number(m.Members[i].Entry.Rack)
	}
	var racks []int32
	for _, topic := range m.Topics {
		for n := range topic.Partitions {
			racks = racks[:0]
			for i := 0; len(topic.Racks) > 0 && i < len(topic.Racks[n]); i++ {
				if rack := number(topic.Racks[n][i]); rack != noRack {
					racks = append(racks, rack)
				}
			}
			slices.Sort(racks)
			r.replicas = append(r.replicas, slices.Compact(racks)...)
			r.starts = append(r.starts, int32(len(r.replicas)))
		}
	}
	r.count = len(numbers)
	return r
}

func membersHaveRacks(m *planner.Model) bool {
	return slices.ContainsFunc(m.Members, func(member planner.Member) bool { return member.Entry.Rack != "" })
}

func (r *rackMap) of(p int) []int32 { return r.replicas[r.starts[p]:r.starts[p+1]] }

// near reports whether a member in this rack counts as local to partition p.
func (r *rackMap) near(rack int32, p int) bool {
	_, found := slices.BinarySearch(r.of(p), rack)
	return found || rack == noRack
}

// matter is the test by which Java turns to racks (KIP-881), for these members and the partitions from lo to hi:
// some member shares a rack with a replica, and the partitions do not all cover the same racks.
func (r *rackMap) matter(members map[int32][]int32, lo, hi int) bool {
	differ := false
	for p := lo + 1; p < hi && !differ; p++ {
		differ = !slices.Equal(r.of(p), r.of(lo))
	}
	return differ && slices.ContainsFunc(r.replicas[r.starts[lo]:r.starts[hi]], func(rack int32) bool { return members[rack] != nil })
}

// byRack splits members by rack, and keeps their order.
func (r *rackMap) byRack(members []int32) map[int32][]int32 {
	split := map[int32][]int32{}
	for _, member := range members {
		split[r.member[member]] = append(split[r.member[member]], member)
	}
	return split
}

// releaseFar frees the partitions whose owner is not near them, and reports whether there were any.
func (r *rackMap) releaseFar(owners []int32) (released bool) {
	for p, owner := range owners {
		if owner >= 0 && !r.near(r.member[owner], p) {
			owners[p], released = planner.NoOwner, true
		}
	}
	return released
}

// sortByMembersNear orders partitions by the number of members in their racks, and then by index.
func (r *rackMap) sortByMembersNear(partitions []int32) {
	members := make([]int64, r.count)
	for _, rack := range r.member {
		members[rack]++
	}
	keys := make([]int64, len(partitions))
	for i, p := range partitions {
		keys[i] = int64(p)
		for _, rack := range r.of(int(p)) {
			keys[i] += members[rack] << 32
		}
	}
	slices.Sort(keys)
	for i, key := range keys {
		partitions[i] = int32(key)
	}
}
