package follow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"maps"
	"net/url"
	"slices"
	"sync"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/client/follow/wire"
	"planner/planner"
	"planner/planner/export"
)

// Balancer is a cooperative [kgo.GroupBalancer] that follows its group's approved plan. It serves one
// client, which must be given it twice: to [kgo.Balancers] and to [kgo.WithHooks]. Polling starts with
// that client and ends when the client is closed.
type Balancer struct {
	service    Service
	id         string
	instanceID string
	plans      *document[plan]

	mu sync.Mutex
	// balanced says that this member computed the assignment of the generation that it last joined.
	balanced bool
	// applied is the plan that the group runs. It is nil unless it falls to this member to start a rebalance.
	applied *wire.Member
	// given is what the leader sent with this member's last assignment.
	given wire.Member
}

// plan is a fetched plan.
type plan struct {
	export.FollowerPlan

	digest uint64
}

// NewBalancer returns a balancer for the member with this id: a consumer of the plan, or a consumer entry
// with replicas. With an empty id, the member is known by its [kgo.InstanceID].
func NewBalancer(service Service, id string) (*Balancer, error) {
	service, err := service.withDefaults()
	if err != nil {
		return nil, err
	}
	if err := planner.CheckID(id); id != "" && err != nil {
		return nil, fmt.Errorf("follow: the id %w", err)
	}
	return &Balancer{service: service, id: id}, nil
}

// OnNewClient implements [kgo.HookNewClient]. It waits up to two seconds for the first plan.
func (b *Balancer) OnNewClient(client *kgo.Client) {
	group, _ := client.OptValue(kgo.ConsumerGroup).(string)
	b.instanceID, _ = client.OptValue(kgo.InstanceID).(string)
	if b.id == "" && b.instanceID == "" {
		b.service.Logger.Warn("planner: with neither an id nor an instance id, no plan can name this member", "group", group)
	}
	path := "/groups/" + url.PathEscape(group) + "/plans/approved/follow"
	b.plans = newDocument(b.service, path, func(body []byte) (*plan, error) { return parsePlan(body, group) })

	// The leader acts on a plan one poll after it first sees it. By then every member holds it.
	var seen *plan
	awaitFirst(b.plans.watch(client.Context(), func() {
		now := b.plans.latest.Load()
		if now.err == nil && seen != nil && now.value.digest == seen.digest && b.takeDuty(seen) {
			b.service.Logger.Info("planner: rebalancing to the approved plan", "group", group, "version", seen.Version)
			client.ForceRebalance()
		}
		seen = now.value
	}))
}

func parsePlan(body []byte, group string) (*plan, error) {
	hash := fnv.New64a()
	hash.Write(body)
	p := &plan{digest: hash.Sum64()}
	if err := json.Unmarshal(body, &p.FollowerPlan); err != nil {
		return nil, err
	}
	if p.Group != group {
		return nil, fmt.Errorf("it is no plan of group %q", group)
	}
	return p, p.Validate()
}

// takeDuty reports, once for each generation, that this member must start a rebalance to apply p.
func (b *Balancer) takeDuty(p *plan) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	due := b.applied != nil && b.applied.PlanDigest != p.digest
	if due {
		b.applied = nil
	}
	return due
}

func (b *Balancer) held() *reading[plan] {
	if b.plans == nil {
		b.service.Logger.Error("planner: no plan is fetched, because the balancer was not passed to kgo.WithHooks")
		return &reading[plan]{}
	}
	return b.plans.latest.Load()
}

func userData(id string, p *plan) wire.Member {
	if p == nil {
		return wire.Member{ID: id}
	}
	return wire.Member{ID: id, PlanVersion: p.Version, PlanDigest: p.digest}
}

// ProtocolName implements [kgo.GroupBalancer].
func (*Balancer) ProtocolName() string { return planner.PlanProtocol }

// IsCooperative implements [kgo.GroupBalancer].
func (*Balancer) IsCooperative() bool { return true }

// JoinGroupMetadata implements [kgo.GroupBalancer].
func (b *Balancer) JoinGroupMetadata(topics []string, owned map[string][]int32, generation int32) []byte {
	said := userData(b.id, b.held().value)
	b.mu.Lock()
	if b.balanced, b.applied = false, nil; b.given.PlanDigest == said.PlanDigest {
		said.Seat = b.given.Seat
	}
	b.mu.Unlock()
	metadata := kmsg.ConsumerMemberMetadata{Version: 3, Topics: topics, UserData: said.Encode(), Generation: generation}
	for _, topic := range slices.Sorted(maps.Keys(owned)) {
		metadata.OwnedPartitions = append(metadata.OwnedPartitions,
			kmsg.ConsumerMemberMetadataOwnedPartition{Topic: topic, Partitions: owned[topic]})
	}
	return metadata.AppendTo(nil)
}

// ParseSyncAssignment implements [kgo.GroupBalancer].
func (b *Balancer) ParseSyncAssignment(data []byte) (map[string][]int32, error) {
	var assignment kmsg.ConsumerMemberAssignment
	if err := assignment.ReadFrom(data); err != nil {
		return nil, fmt.Errorf("follow: read the assignment: %w", err)
	}
	leader, _ := wire.Decode(assignment.UserData) // Unreadable user data names no leader and no plan.
	b.mu.Lock()
	defer b.mu.Unlock()
	b.given = leader
	// A static leader that restarts is handed its old assignment, and stays leader without balancing.
	if b.balanced || leader.ID != "" && leader.ID == b.instanceID {
		b.applied = &leader
	}
	return kgo.ParseConsumerSyncAssignment(data)
}

// MemberBalancer implements [kgo.GroupBalancer].
func (b *Balancer) MemberBalancer(members []kmsg.JoinGroupResponseMember) (kgo.GroupMemberBalancer, map[string]struct{}, error) {
	group, err := kgo.NewConsumerBalancer(b, members)
	return group, group.MemberTopics(), err
}

// Balance implements [kgo.ConsumerBalancerBalance].
func (b *Balancer) Balance(group *kgo.ConsumerBalancer, counts map[string]int32) kgo.IntoSyncAssignment {
	b.mu.Lock()
	b.balanced = true
	b.mu.Unlock()
	var members []*member
	group.EachMember(func(joined *kmsg.JoinGroupResponseMember, metadata *kmsg.ConsumerMemberMetadata) {
		members = append(members, readMember(joined, metadata))
	})
	held := b.held()
	applied := assign(held.value, held.err == nil, counts, members)
	return syncAssignments{members, userData(b.instanceID, applied)}
}

func readMember(joined *kmsg.JoinGroupResponseMember, metadata *kmsg.ConsumerMemberMetadata) *member {
	said, _ := wire.Decode(metadata.UserData) // A member with unreadable user data is an unknown one.
	m := &member{
		key: joined.MemberID, name: said.ID, version: said.PlanVersion, lastSeat: said.Seat, generation: metadata.Generation,
		owned: map[string][]int32{},
	}
	if joined.InstanceID != nil {
		m.name = cmp.Or(m.name, *joined.InstanceID)
	}
	if !said.Trigger {
		m.topics = metadata.Topics
	}
	for _, owned := range metadata.OwnedPartitions {
		m.owned[owned.Topic] = owned.Partitions
	}
	return m
}

// syncAssignments stands in for [kgo.BalancePlan], which cannot carry user data.
type syncAssignments struct {
	members  []*member
	userData wire.Member
}

func (s syncAssignments) IntoSyncAssignment() []kmsg.SyncGroupRequestGroupAssignment {
	all := make([]kmsg.SyncGroupRequestGroupAssignment, len(s.members))
	for i, m := range s.members {
		s.userData.Seat = m.seat
		assignment := kmsg.ConsumerMemberAssignment{UserData: s.userData.Encode()}
		for _, topic := range slices.Sorted(maps.Keys(m.assigned)) {
			assignment.Topics = append(assignment.Topics, kmsg.ConsumerMemberAssignmentTopic{Topic: topic, Partitions: m.assigned[topic]})
		}
		all[i] = kmsg.SyncGroupRequestGroupAssignment{MemberID: m.key, MemberAssignment: assignment.AppendTo(nil)}
	}
	return all
}
