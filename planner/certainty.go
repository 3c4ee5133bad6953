package planner

// Certainty says how much of a result will really happen.
type Certainty string

// The certainties, strongest first.
const (
	// Exact promises these owners.
	Exact Certainty = "exact"
	// Sets promises these sets of partitions; random member ids decide who gets which.
	Sets Certainty = "sets"
	// Counts promises these partition counts, in some order.
	Counts Certainty = "counts"
	// Estimate promises something like this: the real assignor is a heuristic that is not reproduced.
	Estimate Certainty = "estimate"
)

// Weaker returns the certainty that promises less.
func Weaker(a, b Certainty) Certainty {
	for _, c := range []Certainty{Estimate, Counts, Sets} {
		if a == c || b == c {
			return c
		}
	}
	return a
}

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
