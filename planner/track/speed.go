package track

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"planner/planner"
	"planner/planner/live"
)

const (
	// speedWindow is the shortest measurement: two commits at Kafka's default interval.
	speedWindow = 10 * time.Second
	// speedLife is how long a speed is believed after it was last measured.
	speedLife = 24 * time.Hour
)

// Offsets are a partition's commit and last stable offset at one moment.
type Offsets struct {
	Commit int64 `json:"commit"`
	Stable int64 `json:"stable"`
}

// Speed is what is kept of one consumer's progress, in messages times their topic's cost.
type Speed struct {
	// Busy covers the windows in which it had a backlog throughout, the latest of which ended at BusyAt.
	Busy   Average   `json:"busy,omitzero"`
	BusyAt time.Time `json:"busy_at,omitzero"`
	// Easy covers the windows since then, in which it had time to spare.
	Easy Average   `json:"easy,omitzero"`
	At   time.Time `json:"at"`
}

// ConsumerSpeed is how fast a consumer was seen to work.
type ConsumerSpeed struct {
	Consumer string `json:"consumer"`
	// Messages/s, each message times its topic's cost, smoothed.
	Rate float64 `json:"rate"`
	// Whether the rate is its full speed, measured on a backlog. Otherwise it can do at least this much.
	Saturated bool `json:"saturated"`
	// When it was last measured.
	At time.Time `json:"measured_at" format:"date-time"`
}

// ConsumerSpeeds returns the speeds that are still believed at a time, in the order of consumer ids.
func (m *Memory) ConsumerSpeeds(now time.Time) []ConsumerSpeed {
	var speeds []ConsumerSpeed
	for _, id := range slices.SortedFunc(maps.Keys(m.Speeds), planner.NaturalCompare) {
		switch s := m.Speeds[id]; {
		case now.Sub(s.BusyAt) < speedLife && s.Busy.Rate() >= s.Easy.Rate():
			speeds = append(speeds, ConsumerSpeed{id, s.Busy.Rate(), true, s.BusyAt})
		case now.Sub(s.At) < speedLife:
			speeds = append(speeds, ConsumerSpeed{id, s.Easy.Rate(), false, s.At})
		}
	}
	return speeds
}

func (m *Memory) observeSpeeds(v *live.View, g *planner.Group, consumers map[string]string) {
	owned := map[string][]*live.PartitionLag{}
	for i := range v.Partitions {
		if lag := &v.Partitions[i]; lag.Owner != "" {
			owned[lag.Owner] = append(owned[lag.Owner], lag)
		}
	}
	fresh := func(lag *live.PartitionLag) bool { return m.Partition(lag.Partition).Moved.Equal(v.At) }
	present := map[string]bool{}
	for i := range v.Members {
		member := &v.Members[i]
		id, presence := cmp.Or(consumers[member.ID], member.Name()), m.Members[member.Name()]
		present[id] = true
		// A pause for a rebalance is no part of a consumer's speed.
		if holds := fingerprint(v.Members[i : i+1]); holds != presence.Owned || v.Rebalancing || member.Offline {
			presence.Owned, presence.Opened = holds, time.Time{}
			continue
		}
		// Both ends of a window are views with a fresh commit, so that a slow committer is not taken for a slow consumer.
		if !slices.ContainsFunc(owned[member.ID], fresh) || v.At.Sub(presence.Opened) < speedWindow {
			continue
		}
		if work, busy, ok := m.closeWindow(owned[member.ID], g.Cost); ok && !presence.Opened.IsZero() {
			m.speedOf(id).add(work, busy, presence.Opened, v.At)
		}
		presence.Opened = v.At
	}
	// Member ids never come back, and there is no end to them.
	maps.DeleteFunc(m.Speeds, func(id string, s *Speed) bool {
		return v.At.Sub(s.At) >= speedLife || !present[id] && v.At.Sub(s.At) >= horizon
	})
}

// closeWindow returns the work done on some partitions since their window opened, and opens the next. The owner was
// busy throughout if it worked on a partition and still has not reached what was readable there at the start.
func (m *Memory) closeWindow(partitions []*live.PartitionLag, cost map[string]float64) (work float64, busy, ok bool) {
	ok = true
	for _, lag := range partitions {
		p := m.Partition(lag.Partition)
		from := p.Window
		p.Window = nil
		if p.Known && lag.Status != live.CommitBeforeStart && lag.Status != live.CommitPastEnd {
			p.Window = &Offsets{p.Commit, *lag.Stable}
		}
		switch {
		case from == nil && p.Window == nil && lag.Status == live.NoCommit:
		case from == nil || p.Window == nil || p.Commit < from.Commit:
			ok = false
		default:
			work += float64(float64(p.Commit-from.Commit) * cmp.Or(cost[lag.Topic], 1))
			busy = busy || from.Commit < p.Commit && p.Commit+1 < from.Stable
		}
	}
	return work, busy, ok
}

func (m *Memory) speedOf(consumer string) *Speed {
	if m.Speeds == nil {
		m.Speeds = map[string]*Speed{}
	}
	if m.Speeds[consumer] == nil {
		m.Speeds[consumer] = &Speed{}
	}
	return m.Speeds[consumer]
}

func (s *Speed) add(work float64, busy bool, from, to time.Time) {
	s.At = to
	if !busy {
		s.Easy.add(work, to.Sub(from))
		return
	}
	if to.Sub(s.BusyAt) >= speedLife {
		s.Busy = Average{}
	}
	s.Busy.add(work, to.Sub(from))
	s.BusyAt, s.Easy = to, Average{}
}
