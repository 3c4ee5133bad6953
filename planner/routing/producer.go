package routing

import (
	"fmt"
	"slices"
	"strings"

	"planner/planner"
)

// Producer places keys on one topic as one kind of producer does.
type Producer struct {
	// Partitions has the partitions that it writes to, ascending.
	Partitions []int
	// Place returns a key's partition, or false for a key that the producer does not hash.
	Place func(key []byte) (partition int, ok bool)
}

// ByRoute returns the producer that follows one of a topic's routes.
func ByRoute(topic *planner.Topic, name string) (Producer, error) {
	var names []string
	for _, route := range topic.RouteMapping() {
		if route.Name == name {
			return Producer{route.Partitions, func(key []byte) (int, bool) { return Pick(key, route.Partitions), true }}, nil
		}
		names = append(names, fmt.Sprintf("%q", route.Name))
	}
	if len(names) == 0 {
		return Producer{}, planner.Invalidf("route", "%s has no routes", topic.Name)
	}
	slices.Sort(names)
	return Producer{}, planner.Invalidf("route", "must be one of the routes of %s: %.500s", topic.Name, strings.Join(names, ", "))
}

// ByClient returns the producer that uses a client library's default partitioner.
func ByClient(topic *planner.Topic, client planner.Client) (Producer, error) {
	var hash func(key []byte, count int) int
	switch client {
	case planner.Java, planner.FranzGo:
		hash = javaPartition
	case planner.Librdkafka:
		hash = librdkafkaPartition
	case planner.Sarama:
		hash = saramaPartition
	case planner.KafkaGo:
		return Producer{}, planner.Invalidf("partitioner",
			"kafka-go ignores keys by default: use sarama for its Hash, librdkafka for CRC32Balancer or java for Murmur2Balancer")
	default:
		return Producer{}, planner.Invalidf("partitioner", "must be java, librdkafka, sarama or franz-go, not %.100q", client)
	}
	return Producer{planner.Unrouted(nil, topic.Partitions), func(key []byte) (int, bool) {
		// librdkafka spreads empty keys at random, as it does null ones.
		return hash(key, topic.Partitions), len(key) > 0 || client != planner.Librdkafka
	}}, nil
}
