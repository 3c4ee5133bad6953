package keys_test

import (
	"context"
	"fmt"
	"log"

	"planner/planner"
	"planner/planner/keys"
)

func ExampleRun() {
	report, err := keys.Run(context.Background(), &keys.KeyRequest{
		Scenario: planner.Scenario{
			Topics: []planner.Topic{{Name: "orders", Partitions: 12}},
			Group:  planner.Group{Strategy: "range", Static: true, Consumers: []planner.Consumer{{ID: "a"}, {ID: "b"}}},
		},
		KeySample: keys.KeySample{Keys: []string{"foobar"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(*report.Keys[0].Partition, report.Keys[0].Consumer)
	// Output: 6 b
}
