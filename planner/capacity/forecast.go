package capacity

import "planner/planner"

// Forecast answers a capacity request. Every load in it includes the growth factor.
type Forecast struct {
	Strategy planner.Strategy `json:"strategy"`
	// The unit of the loads, per second. Absent where no topic has traffic, and each partition counts 1.
	Unit      planner.Measure `json:"unit,omitempty"`
	TotalLoad float64         `json:"total_load"`
	// The question, with its defaults filled in and its lag summed as backlog.
	Sizing      planner.Sizing `json:"sizing"`
	Recommended Recommendation `json:"recommended"`
	// The group as the scenario has it, where it has consumers.
	Current *Point `json:"current,omitempty"`
	// What the weighted strategy needs, where the group runs another and is no Flink job.
	Weighted *Saving `json:"weighted,omitempty"`
	// The consumer counts whose peak is proved lower than that of every smaller count on the curve.
	LowersPeak []int `json:"lowers_peak"`
	// How many more counts might lower the peak: their bounds do not settle it.
	Undecided int `json:"undecided"`
	// One point for each count, ascending.
	Curve []Point `json:"curve"`
	// How many partitions each topic needs, where the sizing gives one partition's throughput.
	Partitions []PartitionCount  `json:"partitions,omitempty"`
	Flink      *FlinkSizing      `json:"flink,omitempty"`
	Findings   []planner.Finding `json:"findings"`
}

// Recommendation is the smallest count that fits.
type Recommendation struct {
	// The members of the group, or Flink's parallelism. Null where nothing fits, or no capacity was given.
	Consumers *int `json:"consumers" extensions:"x-nullable"`
	// The pods that run them or, with sizing.scale, the pods of that entry.
	Pods *int `json:"pods,omitempty"`
	// The busiest consumer's load divided by its capacity, in the bad case.
	PeakUtilisation *float64 `json:"peak_utilisation,omitempty"`
	// The same after the worst loss of one pod.
	LossUtilisation *float64 `json:"loss_utilisation,omitempty"`
	// The time to read the backlog while traffic goes on.
	DrainSeconds *float64 `json:"drain_seconds,omitempty"`
	// The answer in a sentence.
	Reason string `json:"reason"`
}

// Basis says how a point is known.
type Basis string

// The ways of knowing a point.
const (
	// Run means that the strategy was run at this count.
	Run Basis = "run"
	// Bound means that it was not: the peak is a proved least value.
	Bound Basis = "bound"
)

// Point is the group at one size.
type Point struct {
	Consumers int   `json:"consumers"`
	Pods      int   `json:"pods"`
	Basis     Basis `json:"basis"`
	// How sure the run's owners are. Below exact, the peak is the bad case.
	Certainty planner.Certainty `json:"certainty,omitempty"`
	// The load of the consumer that is busiest for its capacity. For a bound, the least that it can be.
	PeakLoad float64 `json:"peak_load"`
	// For a bound, the most that the peak load can be, where that is proved too.
	PeakLoadAtMost *float64 `json:"peak_load_at_most,omitempty"`
	// The peak load divided by that consumer's capacity.
	PeakUtilisation *float64 `json:"peak_utilisation,omitempty"`
	// The peak utilisation after the worst loss of one pod, where the count survives it.
	LossUtilisation *float64 `json:"loss_utilisation,omitempty"`
	// Whether the count fits, after a loss too where that was asked. Null where that is not settled.
	Fits *bool `json:"fits" extensions:"x-nullable"`
	// Whether every consumer is known to be equally busy.
	Even bool `json:"even"`
	// The consumers that own nothing, for a run.
	Idle *int `json:"idle,omitempty"`
	// The time to read the backlog while traffic goes on, for a run. Absent where it would never end.
	DrainSeconds *float64 `json:"drain_seconds,omitempty"`
}

// Saving compares the weighted strategy with the group's own.
type Saving struct {
	// The smallest count that is known to fit under a fresh weighted plan, or null.
	Consumers *int `json:"consumers" extensions:"x-nullable"`
	// Where some counts just below consumers were left open, the lowest of them. sizing.run_all settles them.
	AtLeast int `json:"at_least,omitempty"`
	// How many consumers fewer that is, where both strategies fit.
	Saves *int `json:"saves,omitempty"`
}

func (r *Forecast) add(severity planner.Severity, code, message, fix string) {
	r.Findings = append(r.Findings, planner.Finding{Code: code, Severity: severity, Message: message, Fix: fix})
}
