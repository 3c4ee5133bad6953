package planner

import (
	"fmt"
	"maps"
	"slices"
)

// Sizing is the question that a capacity request asks. Rates are in messages/s, or in bytes/s where the
// name says so or the group balances on bytes.
type Sizing struct {
	// The messages/s that one consumer can process. The default is the capacity of the scenario's consumers.
	ConsumerCapacity *float64 `json:"consumer_capacity,omitempty" yaml:"consumer_capacity"`
	// The share of each consumer's capacity to keep free. The default is 0.2.
	Headroom *float64 `json:"headroom,omitempty"`
	// A factor on all traffic. The default is 1.
	Growth *float64 `json:"growth,omitempty"`
	// The consumers in one pod, each a member of the group. The default is 1.
	ThreadsPerPod *int `json:"threads_per_pod,omitempty" yaml:"threads_per_pod"`
	// Whether the group must still fit after the loss of any one pod.
	SurviveLoss bool `json:"survive_loss,omitempty" yaml:"survive_loss"`
	// The id of the consumer entry whose replicas vary while the others stay. The default is a group of like consumers.
	Scale string `json:"scale,omitempty"`
	// The fewest consumers to try. The default is 1.
	MinConsumers *int `json:"min_consumers,omitempty" yaml:"min_consumers"`
	// The most consumers to try. The default is as many as the strategy can use.
	MaxConsumers *int `json:"max_consumers,omitempty" yaml:"max_consumers"`
	// Whether to run the strategy at every count on the curve, as far as the limit on work allows, and not only near the answer.
	RunAll bool `json:"run_all,omitempty" yaml:"run_all"`

	// The messages waiting to be read, spread over the partitions as the traffic is.
	Backlog *float64 `json:"backlog,omitempty"`
	// The messages waiting in each partition, by topic; in place of backlog.
	Lag map[string][]float64 `json:"lag,omitempty"`

	// The messages/s that one partition can carry.
	PartitionRate *float64 `json:"partition_rate,omitempty" yaml:"partition_rate"`
	// The bytes/s that one partition can carry.
	PartitionBytes *float64 `json:"partition_bytes,omitempty" yaml:"partition_bytes"`
	// A topic's messages/s at its peak, which each topic is sized for. The default is its load.
	PeakRate *float64 `json:"peak_rate,omitempty" yaml:"peak_rate"`
	// A topic's bytes/s at its peak, which each topic is sized for. The default is its bytes.
	PeakBytes *float64 `json:"peak_bytes,omitempty" yaml:"peak_bytes"`

	// Flink's taskmanager.numberOfTaskSlots. The default is 1.
	SlotsPerTaskManager *int `json:"slots_per_task_manager,omitempty" yaml:"slots_per_task_manager"`
}

// DefaultHeadroom is the headroom of a sizing that sets none.
const DefaultHeadroom = 0.2

// MaxSizing bounds each rate, backlog and factor of a sizing, and its inverse is the least positive one,
// so that their products stay finite.
const MaxSizing = 1e30

// WithDefaults returns a copy in which headroom, growth, threads and slots are set. The receiver may be nil.
func (z *Sizing) WithDefaults() Sizing {
	var full Sizing
	if z != nil {
		full = *z
	}
	full.Headroom = new(valueOr(full.Headroom, DefaultHeadroom))
	full.Growth = new(valueOr(full.Growth, 1))
	full.ThreadsPerPod = new(valueOr(full.ThreadsPerPod, 1))
	full.SlotsPerTaskManager = new(valueOr(full.SlotsPerTaskManager, 1))
	return full
}

// Validate checks each number by itself. Paths start at the scenario.
func (z *Sizing) Validate(bad *Invalid) {
	within := func(field string, value *float64, least float64, what string) {
		if value != nil && !(*value >= least && *value <= MaxSizing) {
			bad.Add("sizing."+field, "must be %s, up to %g, not %g", what, MaxSizing, *value)
		}
	}
	within("consumer_capacity", z.ConsumerCapacity, 1/MaxSizing, "a positive number of messages/s")
	within("growth", z.Growth, 1/MaxSizing, "a positive factor, such as 1.5")
	within("backlog", z.Backlog, 0, "0 or more messages")
	within("partition_rate", z.PartitionRate, 1/MaxSizing, "a positive number of messages/s")
	within("partition_bytes", z.PartitionBytes, 1/MaxSizing, "a positive number of bytes/s")
	within("peak_rate", z.PeakRate, 0, "0 or more messages/s")
	within("peak_bytes", z.PeakBytes, 0, "0 or more bytes/s")
	for _, topic := range slices.Sorted(maps.Keys(z.Lag)) {
		lags := z.Lag[topic]
		for n := range lags {
			if !(lags[n] >= 0 && lags[n] <= MaxSizing) {
				within(fmt.Sprintf("lag.%s[%d]", topic, n), &lags[n], 0, "0 or more messages")
				break
			}
		}
	}
	if headroom := valueOr(z.Headroom, 0); !(headroom >= 0 && headroom < 1) {
		bad.Add("sizing.headroom", "must be a share of capacity from 0 to below 1, such as 0.2, not %g", headroom)
	}
	if z.Backlog != nil && len(z.Lag) > 0 {
		bad.Add("sizing.backlog", "cannot be set together with lag")
	}

	count := func(field string, value *int, least int, unit string) {
		if n := valueOr(value, least); n < least || n > MaxMembers {
			bad.Add("sizing."+field, "must be from %d to %d %s, not %d", least, MaxMembers, unit, n)
		}
	}
	count("threads_per_pod", z.ThreadsPerPod, 1, "threads")
	count("slots_per_task_manager", z.SlotsPerTaskManager, 1, "slots")
	count("min_consumers", z.MinConsumers, 1, "consumers")
	count("max_consumers", z.MaxConsumers, min(max(1, valueOr(z.MinConsumers, 1)), MaxMembers), "consumers")
}
