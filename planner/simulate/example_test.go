package simulate_test

import (
	"context"
	"fmt"
	"log"

	"planner/planner"
	"planner/planner/document"
	"planner/planner/simulate"
)

func ExampleRun() {
	var s planner.Scenario
	if err := document.Decode([]byte(`
strategy: range
static: true
topics: [{name: orders, partitions: 7}]
consumers: [{id: worker, replicas: 3}]
events: [{leave: worker-2}]
`), &s); err != nil {
		log.Fatal(err)
	}
	result, err := simulate.Run(context.Background(), &s)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Certainty)
	for _, share := range result.Consumers {
		fmt.Println(share.ID, share.Partitions)
	}
	fmt.Println(result.Steps[0].Event, "and moves", result.Steps[0].Moved)
	// Output:
	// exact
	// worker-0 orders 0-2
	// worker-1 orders 3-4
	// worker-2 orders 5-6
	// worker-2 leaves and moves orders 3,5-6
}

func ExampleRun_invalid() {
	_, err := simulate.Run(context.Background(), &planner.Scenario{
		Topics: []planner.Topic{{Name: "orders", Partitions: 2, Load: []float64{10}}},
	})
	fmt.Println(err)
	// Output: consumers: at least one is required; topics[0].load: has 1 values for 2 partitions
}

func ExampleCompare() {
	comparison, err := simulate.Compare(context.Background(), &planner.Scenario{
		Topics: []planner.Topic{{Name: "orders", Partitions: 4, Load: []float64{60, 20, 20, 20}}},
		Group:  planner.Group{Strategy: "range", Consumers: []planner.Consumer{{ID: "a"}, {ID: "b"}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for i, contender := range comparison.Strategies {
		if i == 0 || contender.Current {
			fmt.Printf("%s %.2f\n", contender.Strategy, contender.BadCase)
		}
	}
	// Output:
	// weighted 1.00
	// range 1.33
}
