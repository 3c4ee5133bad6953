package planner

// Sizing is the question that a capacity request asks.
type Sizing struct{}
