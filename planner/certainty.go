package planner

// Meaning says in plain words what will really happen.
func (c Certainty) Meaning() string {
	switch c {
	case Exact:
		return "these consumers get these partitions"
	case Sets:
		return "these sets of partitions, but random member ids decide who gets which"
	case Counts:
		return "these partition counts, but not always these owners"
	case Estimate:
	}
	return "something like this, as the real assignor is a heuristic"
}
