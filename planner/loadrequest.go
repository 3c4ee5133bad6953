package planner

// LoadRequest asks for a plan on the traffic that the broker shows.
type LoadRequest struct{}
