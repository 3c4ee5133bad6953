package main

import "planner/planner"

// samplingFlags say how load is measured.
type samplingFlags struct {
	Window string `placeholder:"15m" help:"How far back to measure the load."`
	Peak   string `placeholder:"DURATION" help:"Take the window's busiest interval of this length, and not its mean."`
	Sample string `placeholder:"3s" help:"The time between two readings of the end offsets."`
}

// loadFlags ask for the traffic that the broker shows.
type loadFlags struct {
	LiveLoad  bool `help:"Use the load that the broker shows. --window, --peak, --sample and --store-load imply it."`
	StoreLoad bool `help:"Also write that load to the topics' configs, which other groups share."`
	samplingFlags
}

func (f loadFlags) request() *planner.LoadRequest {
	if f == (loadFlags{}) {
		return nil
	}
	return &planner.LoadRequest{Sampling: planner.Sampling(f.samplingFlags), Store: f.StoreLoad}
}
