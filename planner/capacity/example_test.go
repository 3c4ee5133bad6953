package capacity_test

import (
	"context"
	"fmt"
	"log"

	"planner/planner"
	"planner/planner/capacity"
)

func ExamplePlan() {
	forecast, err := capacity.Plan(context.Background(), &planner.Scenario{
		Topics: []planner.Topic{{Name: "orders", Partitions: 12, Rate: new(1200.0)}},
		Sizing: &planner.Sizing{ConsumerCapacity: new(400.0)},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(*forecast.Recommended.Consumers, forecast.LowersPeak)
	// Output: 4 [1 2 3 4 6 12]
}
