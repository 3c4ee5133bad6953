package planner

import (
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

// AllStrategies lists every strategy.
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

var classNames = map[string]Strategy{
	"org.apache.kafka.clients.consumer.RangeAssignor":      Range,
	"org.apache.kafka.clients.consumer.RoundRobinAssignor": RoundRobin,
	"planner.kafka.PlanAssignor":                           Weighted,
}

// List returns the names in order, with Java class names translated.
func (s Strategies) List() []Strategy {
	var list []Strategy
	for name := range strings.SplitSeq(string(s), ",") {
		name = strings.TrimSpace(name)
		if strategy, ok := classNames[name]; ok {
			list = append(list, strategy)
		} else if name != "" {
			list = append(list, Strategy(name))
		}
	}
	return list
}

// ResolveStrategy returns the strategy that the group would run.
func (g *Group) ResolveStrategy(bad *Invalid) Strategy {
	list := g.Strategy.List()
	switch {
	case len(list) == 0 && g.Parallelism != nil:
		return Flink
	case len(list) == 0:
		return Weighted
	case !slices.Contains(AllStrategies, list[0]):
		bad.Add("strategy", "unknown strategy %q: use %s", list[0], oneOf(AllStrategies))
	}
	return list[0]
}
