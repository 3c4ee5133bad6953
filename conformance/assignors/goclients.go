package assignors

import (
	"cmp"
	"os/exec"
	"slices"
	"strings"

	"github.com/IBM/sarama"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/conformance/rig"
	"planner/planner"
)

// FranzGo runs the balancers of franz-go.
type FranzGo struct{}

var franzBalancers = map[planner.Strategy]kgo.GroupBalancer{
	planner.Range:             kgo.RangeBalancer(),
	planner.RoundRobin:        kgo.RoundRobinBalancer(),
	planner.Sticky:            kgo.StickyBalancer(),
	planner.CooperativeSticky: kgo.CooperativeStickyBalancer(),
}

// Version implements [Assignor].
func (FranzGo) Version() string { return moduleVersion("github.com/twmb/franz-go") }

// Assign implements [Assignor].
func (f FranzGo) Assign(g Group) (Plan, int, error) {
	return settle(g, func(g Group, generation int32) (Plan, error) {
		balance, err := f.Prepare(g, generation)
		if err != nil {
			return nil, err
		}
		plan, err := balance()
		if err != nil {
			return nil, err
		}
		return g.byName(plan.(*kgo.BalancePlan).AsMemberIDMap()), nil
	})
}

// Prepare builds the inputs of one round, and returns the call that balances.
func (FranzGo) Prepare(g Group, generation int32) (func() (kgo.IntoSyncAssignment, error), error) {
	balancer := franzBalancers[g.Strategy]
	members := make([]kmsg.JoinGroupResponseMember, len(g.Members))
	for i, m := range g.Members {
		members[i].MemberID, members[i].ProtocolMetadata = m.ID, balancer.JoinGroupMetadata(g.topicsOf(m), m.Owned, generation)
		if m.Instance != "" {
			members[i].InstanceID = &m.Instance
		}
	}
	// The client sorts before it calls a balancer, in code that is not exported. The tests with a broker cover that.
	key := func(m kmsg.JoinGroupResponseMember) string {
		if m.InstanceID != nil {
			return "0" + *m.InstanceID
		}
		return "1" + m.MemberID
	}
	slices.SortFunc(members, func(a, b kmsg.JoinGroupResponseMember) int { return cmp.Compare(key(a), key(b)) })
	leader, subscribed, err := balancer.MemberBalancer(members)
	sizes := map[string]int32{}
	for _, t := range g.Topics {
		if _, ok := subscribed[t.Name]; ok {
			sizes[t.Name] = int32(t.Partitions)
		}
	}
	return func() (kgo.IntoSyncAssignment, error) {
		return leader.(kgo.GroupMemberBalancerOrError).BalanceOrError(sizes)
	}, err
}

// Sarama runs the balance strategies of sarama.
type Sarama struct{}

var saramaStrategies = map[planner.Strategy]func() sarama.BalanceStrategy{
	planner.Range:             sarama.NewBalanceStrategyRange,
	planner.RoundRobin:        sarama.NewBalanceStrategyRoundRobin,
	planner.Sticky:            sarama.NewBalanceStrategySticky,
	planner.CooperativeSticky: sarama.NewBalanceStrategyCooperativeSticky,
}

// Version implements [Assignor].
func (Sarama) Version() string { return moduleVersion("github.com/IBM/sarama") }

// Assign implements [Assignor].
func (Sarama) Assign(g Group) (Plan, int, error) { return settle(g, saramaRound) }

func saramaRound(g Group, generation int32) (Plan, error) {
	strategy := saramaStrategies[g.Strategy]()
	members, topics := map[string]sarama.ConsumerGroupMemberMetadata{}, map[string][]int32{}
	for _, m := range g.Members {
		metadata := sarama.ConsumerGroupMemberMetadata{Version: 3, Topics: g.topicsOf(m), GenerationID: generation}
		if g.Strategy == planner.CooperativeSticky {
			for topic, numbers := range m.Owned {
				metadata.OwnedPartitions = append(metadata.OwnedPartitions, &sarama.OwnedPartition{Topic: topic, Partitions: numbers})
			}
		} else if len(m.Owned) > 0 {
			var err error
			if metadata.UserData, err = strategy.AssignmentData(m.ID, m.Owned, generation); err != nil {
				return nil, err
			}
		}
		members[m.ID] = metadata
		for _, t := range g.Topics {
			for n := len(topics[t.Name]); n < t.Partitions && slices.Contains(metadata.Topics, t.Name); n++ {
				topics[t.Name] = append(topics[t.Name], int32(n))
			}
		}
	}
	plan, err := strategy.Plan(members, topics)
	return g.byName(plan), err
}

// KafkaGo runs the group balancers of kafka-go.
type KafkaGo struct{}

var kafkaGoBalancers = map[planner.Strategy]kafkago.GroupBalancer{
	planner.Range:      kafkago.RangeGroupBalancer{},
	planner.RoundRobin: kafkago.RoundRobinGroupBalancer{},
}

// Version implements [Assignor].
func (KafkaGo) Version() string { return moduleVersion("github.com/segmentio/kafka-go") }

// Assign implements [Assignor].
func (KafkaGo) Assign(g Group) (Plan, int, error) {
	var members []kafkago.GroupMember
	for _, m := range g.Members {
		// It sends no instance id, so its member id starts with a client id that all members share.
		members = append(members, kafkago.GroupMember{ID: m.ID[len(m.ID)-uuidLength:], Topics: g.topicsOf(m)})
	}
	var partitions []kafkago.Partition
	for _, t := range g.Topics {
		for n := range t.Partitions {
			partitions = append(partitions, kafkago.Partition{Topic: t.Name, ID: n})
		}
	}
	assigned, plan := kafkaGoBalancers[g.Strategy].AssignGroups(members, partitions), Plan{}
	for i, m := range g.Members {
		plan[m.Name] = map[string][]int32{}
		for topic, numbers := range assigned[members[i].ID] {
			for _, n := range numbers {
				plan[m.Name][topic] = append(plan[m.Name][topic], int32(n))
			}
		}
	}
	return plan, 1, nil
}

func (g Group) byName(byID map[string]map[string][]int32) Plan {
	plan := Plan{}
	for _, m := range g.Members {
		plan[m.Name] = byID[m.ID]
	}
	return plan
}

// moduleVersion asks the go command, because a test binary does not record its dependencies.
func moduleVersion(path string) string {
	out, err := exec.Command("go", "-C", rig.Path("."), "list", "-m", path).CombinedOutput()
	if err != nil {
		return path + " of unknown version"
	}
	return strings.TrimSpace(string(out))
}
