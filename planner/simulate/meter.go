package simulate

import "planner/planner"

// meter adds up the disruption of one event. It follows the partitions that were being read before it,
// at the loads that they had then.
type meter struct {
	model *planner.Model
	// owners has the latest owner of each partition, as [planner.Model.Project] gives it.
	owners []int32
	paused []bool
	total  planner.Disruption
}

func newMeter(before standing) *meter {
	return &meter{
		model: before.model, owners: before.outcome.Owners, paused: make([]bool, len(before.outcome.Owners)),
		total: planner.Disruption{Sampled: before.outcome.Certainty != planner.Exact},
	}
}

// change records the way to new owners, on which all partitions pause or only those that lose their owner.
func (m *meter) change(to standing, pauseAll bool) {
	owners := m.model.Project(to.assignment())
	for p, old := range m.owners {
		if old != planner.NoOwner && (pauseAll || owners[p] != old) {
			m.pause(p)
		}
		if old != planner.NoOwner && owners[p] != planner.NoOwner && owners[p] != old {
			m.handOver(p)
		}
	}
	m.owners, m.total.Sampled = owners, m.total.Sampled || to.outcome.Certainty != planner.Exact
}

func (m *meter) pauseMember(member int) {
	for p, owner := range m.owners {
		if int(owner) == member {
			m.pause(p)
		}
	}
}

// lend records that a member's partitions go to other subscribers while it is away, and then come back.
func (m *meter) lend(member int) {
	lent := false
	for p, owner := range m.owners {
		if int(owner) != member {
			continue
		}
		m.pause(p)
		if t, _ := m.model.Layout.Locate(p); len(m.model.Subscribers(t)) > 1 {
			m.handOver(p)
			m.pause(p)
			m.handOver(p)
			lent = true
		}
	}
	if m.total.Rounds += 2; lent {
		m.total.Rounds++
	}
}

func (m *meter) pause(p int) {
	m.paused[p] = true
	m.total.Pauses++
	m.total.PausedLoad += m.model.LoadOf(p)
}

func (m *meter) handOver(p int) {
	m.total.Handovers++
	m.total.HandoverLoad += m.model.LoadOf(p)
}

func (m *meter) pausedSet() planner.Partitions {
	return partitionsWhere(m.model, func(p int) bool { return m.paused[p] })
}

// moved returns the partitions that had an owner in the model's previous and have another now.
func moved(m *planner.Model, owners []int32) planner.Partitions {
	return partitionsWhere(m, func(p int) bool { return m.Previous[p] != planner.NoOwner && m.Previous[p] != owners[p] })
}

func partitionsWhere(m *planner.Model, holds func(p int) bool) planner.Partitions {
	var indices []int32
	for p := range m.Layout.Len() {
		if holds(p) {
			indices = append(indices, int32(p))
		}
	}
	return m.Layout.Set(indices)
}
