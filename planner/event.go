package planner

// Limits on a scenario's events. The size of a group is its partitions, members and subscriptions added up.
const (
	MaxEvents = 100
	// MaxEventOutput bounds the group's size, summed over the steps.
	MaxEventOutput = 5_000_000
	// MaxEventWork bounds the group's size, summed over the rebalances. A rolling restart has two for each member.
	MaxEventWork = 50_000_000
)

// Event is one change to a running group. Exactly one field is set.
type Event struct {
	// A consumer that joins, with all its replicas at once.
	Join *Consumer `json:"join,omitempty"`
	// The id of a member that leaves for good.
	Leave string `json:"leave,omitempty"`
	// The id of a member that stops and comes back. For Flink, the job restarts from its state.
	Restart string `json:"restart,omitempty"`
	// Every member restarts, one after the other. For Flink, the job restarts from its state.
	RollingRestart bool `json:"rolling_restart,omitempty" yaml:"rolling_restart"`
	// A consumer gets another number of replicas.
	Scale *Scale `json:"scale,omitempty"`
	// A topic with more partitions than before. Without load, rate or bytes, its old total is spread evenly.
	Grow *Topic `json:"grow,omitempty"`
	// The group, or one consumer, reads other topics.
	Subscribe *Resubscription `json:"subscribe,omitempty"`
	// A Flink job is restored at this parallelism.
	Parallelism *int `json:"parallelism,omitempty"`
}

// Scale sets the replicas of a consumer. The highest-numbered ones leave first.
type Scale struct {
	Consumer string `json:"consumer"`
	Replicas int    `json:"replicas"`
}

// Resubscription replaces a subscription.
type Resubscription struct {
	// A member, or a consumer with all its replicas. The default is the whole group.
	Consumer string   `json:"consumer,omitempty"`
	Topics   []string `json:"topics"`
}

// Step is the group once it has settled after one event.
type Step struct {
	// The event in words.
	Event     string    `json:"event"`
	Strategy  Strategy  `json:"strategy"`
	Certainty Certainty `json:"certainty"`
	Consumers []Share   `json:"consumers"`
	// The partitions whose owner is open, where all the others are exact.
	Candidates []Candidates `json:"candidates,omitempty"`
	// Its moves are counted from the step before.
	Summary Summary `json:"summary"`
	// The partitions that end with another owner than in the step before.
	Moved Partitions `json:"moved" swaggertype:"object"`
	// The partitions that go unread for a while.
	Paused     Partitions `json:"paused" swaggertype:"object"`
	Disruption Disruption `json:"disruption"`
	Findings   []Finding  `json:"findings"`
}

// Disruption is what one event, or a list of them, costs on the way.
type Disruption struct {
	// The rebalances until the group has settled.
	Rounds int `json:"rounds"`
	// How often a partition changes hands. One that goes and comes back counts twice.
	Handovers    int     `json:"handovers"`
	HandoverLoad float64 `json:"handover_load"`
	// How often a partition stops being read. A restart stops some twice.
	Pauses     int     `json:"pauses"`
	PausedLoad float64 `json:"paused_load"`
	// Whether this is only one way that it can go, because the owners on the way are not exact.
	Sampled bool `json:"sampled"`
}

// Add counts a further event in.
func (d *Disruption) Add(more Disruption) {
	*d = Disruption{
		Rounds:    d.Rounds + more.Rounds,
		Handovers: d.Handovers + more.Handovers, HandoverLoad: d.HandoverLoad + more.HandoverLoad,
		Pauses: d.Pauses + more.Pauses, PausedLoad: d.PausedLoad + more.PausedLoad,
		Sampled: d.Sampled || more.Sampled,
	}
}
