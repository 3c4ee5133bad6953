// Package assignors runs the real assignors of Kafka and of the Go client libraries on a scenario.
package assignors

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"planner/planner"
)

// Group is a scenario as an assignor meets it: with the member ids that a broker would mint, in no special order.
type Group struct {
	Strategy planner.Strategy `json:"strategy"`
	Topics   []planner.Topic  `json:"topics"`
	Members  []Member         `json:"members"`
	// Seed gives the topics their ids.
	Seed int64 `json:"seed"`
}

// Member is one joining consumer.
type Member struct {
	// Name is the consumer's id in the scenario.
	Name     string   `json:"name"`
	ID       string   `json:"id"`
	Instance string   `json:"instance"`
	Rack     string   `json:"rack"`
	Topics   []string `json:"topics,omitempty"` // all of them when empty
	// Eager says that it gives up its partitions before it joins.
	Eager bool               `json:"eager"`
	Owned map[string][]int32 `json:"owned"`
}

// Plan has each member's partitions, by its name.
type Plan map[string]map[string][]int32

// Assignor is the real code behind some strategies. It returns the plan on which the group settles, and the number
// of rebalances that took.
type Assignor interface {
	Assign(Group) (plan Plan, rounds int, err error)
	// Version names the code and its release.
	Version() string
}

// NewGroup mints fresh ids for the consumers of a scenario that has no replicas.
func NewGroup(s *planner.Scenario, random *rand.Rand) Group {
	g := Group{Strategy: s.ResolveStrategy(new(planner.Invalid)), Seed: random.Int64()}
	for _, t := range s.Topics {
		g.Topics = append(g.Topics, planner.Topic{Name: t.Name, Partitions: t.Partitions, Racks: t.Racks})
	}
	owned := map[string]planner.Partitions{}
	if s.Previous != nil {
		for c, set := range s.Previous.Sets() {
			owned[s.Previous.Consumers[c]] = set
		}
	}
	for _, i := range random.Perm(len(s.Consumers)) {
		c := s.Consumers[i]
		m := Member{Name: c.ID, Rack: c.Rack, Topics: c.Topics, Owned: map[string][]int32{}}
		m.Eager = slices.ContainsFunc(s.Offers(&c), func(s planner.Strategy) bool { return s != planner.CooperativeSticky })
		// A client id can be anything, so a dynamic member can sort anywhere among the static ones.
		prefix := []string{"A", "b", "consumer-1", "sarama"}[random.IntN(4)]
		if static := c.Static; static != nil && *static || static == nil && s.Static {
			m.Instance, prefix = c.ID, c.ID
		}
		if m.ID = prefix + "-" + uuid(random); g.Strategy.OnBroker() {
			m.ID = uuid(random)
		}
		for p := range owned[c.ID].All() {
			m.Owned[p.Topic] = append(m.Owned[p.Topic], int32(p.Number))
		}
		g.Members = append(g.Members, m)
	}
	return g
}

const uuidLength = 36

func uuid(random *rand.Rand) string {
	return fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x",
		random.Uint32(), random.IntN(1<<16), random.IntN(1<<12), random.IntN(1<<12), random.Int64N(1<<48))
}

// topicsOf returns a member's subscription, sorted.
func (g Group) topicsOf(m Member) []string {
	topics := slices.Clone(m.Topics)
	for i := 0; len(m.Topics) == 0 && i < len(g.Topics); i++ {
		topics = append(topics, g.Topics[i].Name)
	}
	slices.Sort(topics)
	return topics
}

// Assignment converts a plan. It refuses a partition with two owners.
func (p Plan) Assignment() (*planner.Assignment, error) {
	owned := map[string]map[string][]int{}
	for name, topics := range p {
		owned[name] = map[string][]int{}
		for topic, numbers := range topics {
			for _, number := range numbers {
				owned[name][topic] = append(owned[name][topic], int(number))
			}
		}
	}
	return planner.NewAssignment(owned)
}

// ErrUnsettled says that a cooperative group was still rebalancing after 50 rounds.
var ErrUnsettled = errors.New("the group does not settle")

// settle repeats a client's round of assignment for as long as a cooperative member loses a partition and so
// joins again. Before it joins, a cooperative member lets go of the topics that it no longer subscribes to.
func settle(g Group, round func(g Group, generation int32) (Plan, error)) (Plan, int, error) {
	const maxRounds = 50
	g.Members = slices.Clone(g.Members)
	for rounds := 1; rounds <= maxRounds; rounds++ {
		for i, m := range g.Members {
			if g.Strategy == planner.CooperativeSticky {
				g.Members[i].Owned = g.stillHeld(m)
			}
		}
		plan, err := round(g, int32(rounds))
		if err != nil {
			return nil, 0, err
		}
		again := false
		for i, m := range g.Members {
			again = again || g.Strategy == planner.CooperativeSticky && lostAny(m.Owned, plan[m.Name])
			g.Members[i].Owned = plan[m.Name]
		}
		if !again {
			return plan, rounds, nil
		}
	}
	return nil, 0, ErrUnsettled
}

func (g Group) stillHeld(m Member) map[string][]int32 {
	held := map[string][]int32{}
	for _, topic := range g.topicsOf(m) {
		if numbers := m.Owned[topic]; len(numbers) > 0 && !m.Eager {
			held[topic] = numbers
		}
	}
	return held
}

func lostAny(before, after map[string][]int32) bool {
	for topic, numbers := range before {
		if slices.ContainsFunc(numbers, func(n int32) bool { return !slices.Contains(after[topic], n) }) {
			return true
		}
	}
	return false
}
