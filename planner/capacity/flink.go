package capacity

import (
	"planner/planner"
	"planner/planner/predict"
)

// FlinkSizing says what a Flink source needs to run.
type FlinkSizing struct {
	// The recommended parallelism, where there is one.
	Recommended *Parallelism `json:"recommended,omitempty"`
	// The parallelisms on the curve that are known to leave no subtask empty, spread the partitions to within one,
	// and give the fullest subtask fewer than any lower one does.
	Even []Parallelism `json:"even"`
}

// Parallelism is one size of a Flink source.
type Parallelism struct {
	Parallelism int `json:"parallelism"`
	// The fewest partitions that a subtask reads.
	MinPartitions int `json:"min_partitions"`
	// The most partitions that a subtask reads.
	MaxPartitions int `json:"max_partitions"`
	// The slots that the source takes. Operators that share its slots add none unless they are wider.
	Slots int `json:"slots"`
	// The TaskManagers that hold the slots, with a spare one where a loss must be survived.
	TaskManagers int `json:"task_managers"`
}

func (r *Forecast) sizeFlink(s *sweep, best int) {
	size := func(parallelism int) Parallelism {
		x := s.known[parallelism]
		if s.fresh() {
			x.fewest, x.fullest = predict.FlinkCounts(s.base.Layout, parallelism)
		}
		p := Parallelism{parallelism, x.fewest, x.fullest, parallelism, ceilDiv(parallelism, *r.Sizing.SlotsPerTaskManager)}
		// A job that loses a TaskManager restarts at the same parallelism, so it needs slots and not subtasks to spare.
		if r.Sizing.SurviveLoss {
			p.TaskManagers++
		}
		return p
	}
	r.Flink = &FlinkSizing{Even: []Parallelism{}}
	if best > 0 {
		r.Flink.Recommended = new(size(best))
	}
	fullest := planner.MaxPartitions + 1
	for _, point := range r.Curve {
		if ceilDiv(s.base.Layout.Len(), point.Pods) >= fullest {
			continue
		}
		if p := size(point.Pods); p.MinPartitions > 0 && p.MaxPartitions-p.MinPartitions <= 1 {
			r.Flink.Even, fullest = append(r.Flink.Even, p), p.MaxPartitions
		}
	}
}
