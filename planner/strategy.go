package planner

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Strategy names a way of assigning partitions.
type Strategy string

// The strategies that can be simulated.
const (
	Weighted          Strategy = "weighted"
	Range             Strategy = "range"
	RoundRobin        Strategy = "roundrobin"
	Sticky            Strategy = "sticky"
	CooperativeSticky Strategy = "cooperative-sticky"
	Uniform           Strategy = "uniform"
	ServerRange       Strategy = "server-range"
	Flink             Strategy = "flink"
	Modulo            Strategy = "modulo"
)

// KafkaJSRoundRobin is the protocol of kafkajs. To a broker it is not roundrobin, so the two cannot share a group.
const KafkaJSRoundRobin Strategy = "RoundRobinAssigner"

// OnBroker reports whether the broker assigns, under the protocol of KIP-848.
func (s Strategy) OnBroker() bool { return s == Uniform || s == ServerRange }

// IsSticky reports whether a stock assignor evens out counts and leaves partitions with their owners where it can.
func (s Strategy) IsSticky() bool { return s == Sticky || s == CooperativeSticky || s == Uniform }

// HasHistory reports whether the owners depend on the previous owners.
func (s Strategy) HasHistory() bool {
	return s != Range && s != RoundRobin && s != ServerRange && s != Modulo
}

// AllStrategies lists every strategy that a group of Kafka's own clients can choose.
var AllStrategies = []Strategy{Weighted, Range, RoundRobin, Sticky, CooperativeSticky, Uniform, ServerRange, Flink, Modulo}

// PlanProtocol is the group protocol name of the consumers that follow an approved plan.
const PlanProtocol = "planner"

// Client names a Kafka client library.
type Client string

// The libraries whose assignors can be predicted.
const (
	Java       Client = "java"
	Librdkafka Client = "librdkafka"
	FranzGo    Client = "franz-go"
	Sarama     Client = "sarama"
	KafkaGo    Client = "kafka-go"
)

// AllClients lists every client library.
var AllClients = []Client{Java, Librdkafka, FranzGo, Sarama, KafkaGo}

// Has reports whether the library can run a strategy. The empty client is Java.
func (c Client) Has(s Strategy) bool {
	return !slices.Contains(lacks[c], s)
}

var lacks = map[Client][]Strategy{
	Librdkafka: {Sticky, Flink},
	FranzGo:    {Flink},
	Sarama:     {Uniform, ServerRange, Flink},
	KafkaGo:    {Sticky, CooperativeSticky, Uniform, ServerRange, Flink},
}

// Strategies is a comma-separated list of strategy or class names, as partition.assignment.strategy
// holds it. A document may write it as a list too.
type Strategies string

var errStrategies = errors.New("must be a name or a list of names")

// UnmarshalJSON accepts a string or a list of strings.
func (s *Strategies) UnmarshalJSON(data []byte) error {
	var names []string
	if json.Unmarshal(data, &names) == nil {
		*s = Strategies(strings.Join(names, ","))
	} else if json.Unmarshal(data, (*string)(s)) != nil {
		return errStrategies
	}
	return nil
}

// UnmarshalYAML accepts a string or a list of strings.
func (s *Strategies) UnmarshalYAML(node *yaml.Node) error {
	var names []string
	if node.Decode(&names) == nil {
		*s = Strategies(strings.Join(names, ","))
	} else if node.Decode((*string)(s)) != nil {
		return errStrategies
	}
	return nil
}

var aliases = map[string]Strategy{
	"org.apache.kafka.clients.consumer.RangeAssignor":             Range,
	"org.apache.kafka.clients.consumer.RoundRobinAssignor":        RoundRobin,
	"org.apache.kafka.clients.consumer.StickyAssignor":            Sticky,
	"org.apache.kafka.clients.consumer.CooperativeStickyAssignor": CooperativeSticky,
	"org.apache.kafka.coordinator.group.assignor.UniformAssignor": Uniform,
	"org.apache.kafka.coordinator.group.assignor.RangeAssignor":   ServerRange,
	"planner.kafka.PlanAssignor":                                  Weighted,

	"RangeAssignor":             Range,
	"RoundRobinAssignor":        RoundRobin,
	"StickyAssignor":            Sticky,
	"CooperativeStickyAssignor": CooperativeSticky,
	"UniformAssignor":           Uniform,
	"PlanAssignor":              Weighted,
	PlanProtocol:                Weighted,
}

// List returns the names in order, each once, with Java class names translated. It also reads the form in which
// a Java consumer logs the setting: [class a.B, class a.C].
func (s Strategies) List() []Strategy {
	var list []Strategy
	for name := range strings.SplitSeq(strings.Trim(string(s), "[] "), ",") {
		name = strings.TrimPrefix(strings.TrimSpace(name), "class ")
		strategy := cmp.Or(aliases[name], Strategy(name))
		if strategy != "" && !slices.Contains(list, strategy) && len(list) <= maxOffers {
			list = append(list, strategy)
		}
	}
	return list
}
