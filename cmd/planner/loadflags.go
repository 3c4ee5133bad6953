package main

import "planner/planner"

// loadFlags ask for the traffic that the broker shows.
type loadFlags struct{}

func (loadFlags) request() *planner.LoadRequest { return nil }
