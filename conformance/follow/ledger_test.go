package follow_test

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
)

// event is something that happened to a member, timed by the clock that all of them share.
type event struct {
	micros int64
	member string
	// kind is assigned, revoked, read, joined, closed or killed.
	kind      string
	partition int
	// number is the offset that was read, or the generation that was joined.
	number int64
}

// ledger collects what the members of a group say for themselves, apart from the broker and the planner.
type ledger struct {
	mu     sync.Mutex
	events []event
}

func (l *ledger) add(e event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.events = append(l.events, e)
}

// history is a ledger played in order of time.
type history struct {
	owners     map[int]string
	generation int64
	// revoked lists the partitions that were taken from a member, in order.
	revoked []int
	// read has, for each partition, the offset below which every record has been read.
	read   map[int]int64
	closed []string
	faults []string
}

func (l *ledger) history() *history {
	l.mu.Lock()
	defer l.mu.Unlock()
	slices.SortStableFunc(l.events, func(a, b event) int { return cmp.Compare(a.micros, b.micros) })
	h := &history{owners: map[int]string{}, read: map[int]int64{}}
	for _, e := range l.events {
		h.play(e)
	}
	return h
}

func (h *history) play(e event) {
	owner, owned := h.owners[e.partition]
	switch e.kind {
	case "assigned":
		if owned {
			h.faults = append(h.faults, fmt.Sprintf("%s was given partition %d while %s had it", e.member, e.partition, owner))
		}
		h.owners[e.partition] = e.member
	case "revoked":
		if owner == e.member {
			delete(h.owners, e.partition)
			h.revoked = append(h.revoked, e.partition)
		}
	case "read":
		if owner != e.member || e.number > h.read[e.partition] {
			h.faults = append(h.faults, fmt.Sprintf("%s read offset %d of partition %d, whose owner is %q and whose next offset is %d",
				e.member, e.number, e.partition, owner, h.read[e.partition]))
		}
		h.read[e.partition] = max(h.read[e.partition], e.number+1)
	case "joined":
		h.generation = max(h.generation, e.number)
	case "closed":
		h.closed = append(h.closed, e.member)
	case "killed":
		for partition, owner := range h.owners {
			if owner == e.member {
				delete(h.owners, partition)
			}
		}
	}
}
