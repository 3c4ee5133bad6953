package planner

// Event is one change to a running group.
type Event struct{}

// Step is the group after one event.
type Step struct{}
