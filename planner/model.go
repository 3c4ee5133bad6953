package planner

import (
	"cmp"
	"slices"
	"sync"
)

// Model is a valid scenario with names turned into indices. Nothing in it but Scenario depends on the
// order of the input. Assignors and checks read it and never change it.
type Model struct {
	Scenario *Scenario
	Strategy Strategy
	// Tied lists the strategies with as many votes as Strategy, which the broker may choose in its place.
	Tied   []Strategy
	Client Client

	// Layout numbers the partitions of the topics that some member reads.
	Layout *Layout
	// Topics is in the order of Layout.Topics.
	Topics []*Topic
	// Unread names the group's topics that no member subscribes to.
	Unread []string
	// Members is in the order of [NaturalCompare].
	Members []Member

	// Pools holds sets of member indices, each ascending. Equal subscriptions give one pool.
	Pools [][]int32
	// TopicPool has, for each topic, the pool of its subscribers.
	TopicPool []int32
	// PartitionPool has, for each partition, the pool that routes allow. It is nil unless a consumer names routes.
	PartitionPool []int32

	// Load has each partition's load times its topic's cost. It is nil when every partition counts 1.
	Load []float64
	// Measured says that Load is traffic, and does not come from costs alone.
	Measured bool
	// Previous has each partition's old owner: a member index, NoOwner or Departed. It is nil without previous.
	Previous []int32
	// Pins has the member that each partition is fixed to, or NoOwner. It is nil without pins.
	Pins []int32
	// Copartition holds disjoint, ascending lists of topic indices.
	Copartition [][]int

	// heaviest sorts Load at most once, for the model and all its copies.
	heaviest func() Heaviest
}

// Compile validates a scenario and indexes it. The error is an [Invalid].
// The model points into the scenario, which must not change afterwards.
func Compile(s *Scenario) (*Model, error) {
	var bad Invalid
	winners := s.elect(&bad)
	m := &Model{Scenario: s, Strategy: winners[0], Tied: winners[1:], Client: cmp.Or(s.Client, Java)}
	s.validate(m.Strategy, &bad)
	topics := s.sortedTopics(&bad)
	if len(bad) > 0 {
		return nil, bad.Err()
	}
	m.Members = s.members(&bad)
	m.compileSubscriptions(topics, &bad)
	if len(bad) > 0 {
		return nil, bad.Err()
	}
	m.compileRoutes(&bad)
	m.compileLoad(topics, &bad)
	m.compilePins(&bad)
	m.compileCopartition(&bad)
	if len(bad) > 0 {
		return nil, bad.Err()
	}
	m.Previous = m.Project(s.Previous)
	if m.Load != nil {
		m.heaviest = sync.OnceValue(func() Heaviest { return NewHeaviest(m.Load) })
	}
	return m, nil
}

// Subscribers returns the members that subscribe to topic t, ascending.
func (m *Model) Subscribers(t int) []int32 { return m.Pools[m.TopicPool[t]] }

// Pool returns the pool of members that may own partition p of topic t, under subscriptions and routes.
func (m *Model) Pool(t, p int) int32 {
	if m.PartitionPool != nil {
		return m.PartitionPool[p]
	}
	return m.TopicPool[t]
}

// EqualSubscriptions reports whether every member subscribes to every topic.
func (m *Model) EqualSubscriptions() bool {
	for t := range m.TopicPool {
		if len(m.Subscribers(t)) != len(m.Members) {
			return false
		}
	}
	return true
}

// LoadOf returns the load of partition p.
func (m *Model) LoadOf(p int) float64 {
	if m.Load == nil {
		return 1
	}
	return m.Load[p]
}

// Heaviest returns the load of the n heaviest partitions.
func (m *Model) Heaviest(n int) float64 {
	if m.heaviest == nil {
		return float64(min(n, m.Layout.Len()))
	}
	return m.heaviest().Sum(n)
}

// Tolerance is the scenario's tolerance, or the default.
func (m *Model) Tolerance() float64 { return valueOr(m.Scenario.Tolerance, DefaultTolerance) }

// FindMember returns the index of the member with this id.
func (m *Model) FindMember(id string) (int, bool) {
	return slices.BinarySearchFunc(m.Members, id, func(member Member, id string) int { return NaturalCompare(member.ID, id) })
}

// Assignment names owners that are indices into the model.
func (m *Model) Assignment(owners []int32) *Assignment {
	ids := make([]string, len(m.Members))
	for i := range m.Members {
		ids[i] = m.Members[i].ID
	}
	return &Assignment{ids, m.Layout, owners}
}

// Project returns the owner that a gives to each of the model's partitions: a member index, NoOwner or
// Departed. Partitions that the model lacks are dropped. It returns nil for nil.
func (m *Model) Project(a *Assignment) []int32 {
	if a == nil {
		return nil
	}
	// Both lists of ids are sorted, so one pass pairs them. Slot 0 is for NoOwner.
	member := make([]int32, len(a.Consumers)+1)
	member[0] = NoOwner
	i := 0
	for c, id := range a.Consumers {
		for i < len(m.Members) && m.Members[i].ID != id && NaturalCompare(m.Members[i].ID, id) < 0 {
			i++
		}
		member[c+1] = Departed
		if i < len(m.Members) && m.Members[i].ID == id {
			member[c+1] = int32(i)
			i++
		}
	}
	owners := Unowned(m.Layout.Len())
	for t, topic := range m.Layout.Topics {
		if old, ok := a.Layout.Find(topic); ok {
			lo, hi := m.Layout.Span(t)
			oldLo, oldHi := a.Layout.Span(old)
			for n, owner := range a.Owners[oldLo:min(oldHi, oldLo+hi-lo)] {
				owners[lo+n] = member[owner+1]
			}
		}
	}
	return owners
}
