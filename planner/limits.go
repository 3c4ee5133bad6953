package planner

// Limits on one scenario. Each is checked before memory in proportion to it is taken.
const (
	MaxPartitions = 2_000_000
	MaxTopics     = 100_000
	MaxMembers    = 50_000
	// MaxParallelism is the most subtasks that Flink runs.
	MaxParallelism = 32_768
	// MaxSubscriptions bounds the (member, topic) pairs of a group whose members read different topics.
	MaxSubscriptions = 20_000_000
	// MaxIDBytes bounds a group id and a consumer id.
	MaxIDBytes = 1024
	// MaxLoad keeps the sum of all loads finite.
	MaxLoad = 1e300
	// MinWeight and MaxWeight keep the ratio of two weights or capacities finite.
	MinWeight = 1e-100
	MaxWeight = 1e100
	// MaxFieldErrors is the most faults that one error lists.
	MaxFieldErrors = 100
)
