package simulate

import "planner/planner"

const (
	javaAssignor = "partition.assignment.strategy=org.apache.kafka.clients.consumer."
	onBroker     = "group.protocol=consumer\ngroup.remote.assignor="
	saramaList   = "config.Consumer.Group.Rebalance.GroupStrategies = []sarama.BalanceStrategy{sarama.NewBalanceStrategy"
	kafkaGoList  = "GroupBalancers: []kafka.GroupBalancer{kafka."
)

// selectors has, for each library, the configuration that makes it run each strategy.
var selectors = map[planner.Client]map[planner.Strategy]string{
	planner.Java: {
		planner.Weighted:          "partition.assignment.strategy=planner.kafka.PlanAssignor",
		planner.Range:             javaAssignor + "RangeAssignor",
		planner.RoundRobin:        javaAssignor + "RoundRobinAssignor",
		planner.Sticky:            javaAssignor + "StickyAssignor",
		planner.CooperativeSticky: javaAssignor + "CooperativeStickyAssignor",
		planner.Uniform:           onBroker + "uniform",
		planner.ServerRange:       onBroker + "range",
		planner.Flink:             "KafkaSource in a Flink job; no setting changes its rule",
	},
	planner.Librdkafka: {
		planner.Range:             "partition.assignment.strategy=range",
		planner.RoundRobin:        "partition.assignment.strategy=roundrobin",
		planner.CooperativeSticky: "partition.assignment.strategy=cooperative-sticky",
		planner.Uniform:           onBroker + "uniform",
		planner.ServerRange:       onBroker + "range",
	},
	planner.FranzGo: {
		planner.Weighted:          "kgo.Balancers(b), kgo.WithHooks(b) // b from follow.NewBalancer",
		planner.Range:             "kgo.Balancers(kgo.RangeBalancer())",
		planner.RoundRobin:        "kgo.Balancers(kgo.RoundRobinBalancer())",
		planner.Sticky:            "kgo.Balancers(kgo.StickyBalancer())",
		planner.CooperativeSticky: "kgo.Balancers(kgo.CooperativeStickyBalancer())",
		planner.Uniform:           "kgo.ServerSideBalancer(), kgo.Balancers(kgo.CooperativeStickyBalancer())",
		planner.ServerRange:       "kgo.ServerSideBalancer(), kgo.Balancers(kgo.RangeBalancer())",
	},
	planner.Sarama: {
		planner.Range:             saramaList + "Range()}",
		planner.RoundRobin:        saramaList + "RoundRobin()}",
		planner.Sticky:            saramaList + "Sticky()}",
		planner.CooperativeSticky: saramaList + "CooperativeSticky()}",
	},
	planner.KafkaGo: {
		planner.Range:      kafkaGoList + "RangeGroupBalancer{}}",
		planner.RoundRobin: kafkaGoList + "RoundRobinGroupBalancer{}}",
	},
}

// selector says how to make a library run a strategy that it has.
func selector(client planner.Client, strategy planner.Strategy) string {
	switch line, ok := selectors[client][strategy]; {
	case ok:
		return line
	case strategy == planner.Weighted:
		return "assign each consumer its partitions of the exported plan by hand"
	}
	return "assign by hand: partition n to consumer n mod their number"
}
