package planner_test

import (
	"fmt"
	"testing"

	"planner/planner"
	"planner/planner/document"
	"planner/planner/simulate"
)

// BenchmarkSmallAnswer is the work behind a one-line request.
func BenchmarkSmallAnswer(b *testing.B) {
	for name, group := range map[string]planner.Group{
		"weighted": {Consumers: []planner.Consumer{{ID: "c", Replicas: new(5)}}},
		"range":    {Strategy: "range", Consumers: []planner.Consumer{{ID: "c", Replicas: new(5)}}},
		"flink":    {Parallelism: new(12)},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				result, err := simulate.Run(b.Context(), &planner.Scenario{Group: group, Topics: []planner.Topic{{Name: "orders", Partitions: 32}}})
				if err != nil {
					b.Fatal(err)
				}
				textOf(result)
			}
		})
	}
}

// BenchmarkReadResult is the work behind each use of a large stored plan.
func BenchmarkReadResult(b *testing.B) {
	s := &planner.Scenario{Group: planner.Group{Strategy: "range", Consumers: []planner.Consumer{{ID: "c", Replicas: new(1000)}}}}
	for t := range 100 {
		s.Topics = append(s.Topics, planner.Topic{Name: fmt.Sprint("topic-", t), Partitions: 1000})
	}
	result, err := simulate.Run(b.Context(), s)
	if err != nil {
		b.Fatal(err)
	}
	text, _ := document.JSON(result)
	b.ReportAllocs()
	for b.Loop() {
		var read planner.Result
		if err := document.ReadBack(text, &read); err != nil {
			b.Fatal(err)
		}
		read.Assignment()
	}
}
