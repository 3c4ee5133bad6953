package planner

// Scenario describes a consumer group together with the topics that it reads.
type Scenario struct {
	Group `yaml:",inline"`

	Topics []Topic `json:"topics"`
	// Who owns what now, as {consumer: {topic: [partition]}}.
	Previous *Assignment `json:"previous,omitempty" swaggertype:"object"`
	// What happens to the group next, in order.
	Events []Event `json:"events,omitempty"`
	// The question that a capacity request asks. Other requests ignore it.
	Sizing *Sizing `json:"sizing,omitempty"`
}

// Group is the part of a scenario that is stored as a group config.
type Group struct {
	// The Kafka group id.
	Name string `json:"name,omitempty"`
	// One strategy, or several in order of preference. The default is weighted.
	Strategy Strategies `json:"strategy,omitempty" swaggertype:"string"`
	// Whose assignor code runs. The default is java.
	Client Client `json:"client,omitempty"`
	// Whether the consumer ids are group.instance.id values.
	Static    bool       `json:"static,omitempty"`
	Consumers []Consumer `json:"consumers,omitempty"`

	// The number of Flink source subtasks, in place of consumers.
	Parallelism *int `json:"parallelism,omitempty"`
	// The Flink source class. The default is KafkaSource.
	Source Source `json:"source,omitempty"`
	// Where the running Flink job can be read.
	Flink *FlinkJob `json:"flink,omitempty"`

	// The group's topics by name. In a scenario the default is every topic.
	Subscribe []string `json:"subscribe,omitempty"`
	// The group's topics by regular expression, matched as the client would match it.
	Pattern string `json:"pattern,omitempty"`

	// What counts as load. The default is messages.
	BalanceOn Measure `json:"balance_on,omitempty" yaml:"balance_on"`
	// A factor on each named topic's load. The default is 1.
	Cost map[string]float64 `json:"cost,omitempty"`
	// Lists of topics whose same-numbered partitions share an owner.
	Copartition [][]string `json:"copartition,omitempty"`
	// To save moves, imbalance may be up to 1 + tolerance times that of a fresh plan. The default is 0.05.
	Tolerance *float64 `json:"tolerance,omitempty"`
	// A cap on the moves that no departure or rule forces.
	MaxMoves *int `json:"max_moves,omitempty" yaml:"max_moves"`

	// The consumers' Kafka properties, by their usual names.
	Settings Settings `json:"settings,omitempty" swaggertype:"object"`
	// This group's own limits for the checks.
	Thresholds *Thresholds `json:"thresholds,omitempty"`
	// What the watcher may do for this group.
	Watch *Watch `json:"watch,omitempty"`
}

// Topic is a topic's size and traffic.
type Topic struct {
	Name       string `json:"name" validate:"optional"`
	Partitions int    `json:"partitions"`
	// The messages/s of each partition.
	Load []float64 `json:"load,omitempty"`
	// The messages/s of the whole topic, spread evenly; in place of load.
	Rate *float64 `json:"rate,omitempty"`
	// The bytes/s of each partition.
	Bytes []float64 `json:"bytes,omitempty"`
	// The racks of each partition's replicas, the leader's first.
	Racks [][]string `json:"racks,omitempty"`
	// Classes of producer that get partitions of their own.
	Routes []Route `json:"routes,omitempty"`
}

// Consumer is one member of a group or, with replicas, several like members.
type Consumer struct {
	ID string `json:"id"`
	// The relative speed. The default is 1, or the capacity when no consumer has a weight.
	Weight *float64 `json:"weight,omitempty"`
	// The load that one member can process, in messages/s (bytes/s when the group balances on bytes).
	Capacity *float64 `json:"capacity,omitempty"`
	// The number of copies, named id-0, id-1 and so on.
	Replicas *int `json:"replicas,omitempty"`
	// The fewest copies that an autoscaler may run without that being drift.
	MinReplicas *int `json:"min_replicas,omitempty" yaml:"min_replicas"`
	// The most copies that an autoscaler may run without that being drift.
	MaxReplicas *int `json:"max_replicas,omitempty" yaml:"max_replicas"`
	// The part of the group's topics that this consumer reads. The default is all of them.
	Topics []string `json:"topics,omitempty"`
	// The producer routes that this consumer reads.
	Routes []string `json:"routes,omitempty"`
	// Partitions fixed to this consumer, by topic.
	Pins map[string][]int `json:"pins,omitempty"`
	// The consumer's client.rack.
	Rack string `json:"rack,omitempty"`
	// Overrides the group's static.
	Static *bool `json:"static,omitempty"`
	// Overrides the group's strategy: the names that this consumer offers.
	Strategy Strategies `json:"strategy,omitempty" swaggertype:"string"`
}

// FlinkJob names a running job at one of the operator's Flink endpoints.
type FlinkJob struct {
	// The name of an endpoint in the service's configuration.
	Endpoint string `json:"endpoint"`
	// The job's name or id.
	Job string `json:"job"`
	// The source vertex's name or id, where the job has several that read the same topics.
	Vertex string `json:"vertex,omitempty"`
}

// Measure is a unit of load.
type Measure string

// The units that a plan can balance on, each per second.
const (
	Messages Measure = "messages"
	Bytes    Measure = "bytes"
)

// Same reports whether two units are one. An unset unit is [Messages].
func (m Measure) Same(other Measure) bool { return (m == Bytes) == (other == Bytes) }

// DefaultTolerance is the tolerance of a group that sets none.
const DefaultTolerance = 0.05

func valueOr[T int | float64 | bool](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}
