package main

import "planner/planner"

// samplingFlags say how load is measured.
type samplingFlags struct {
	Window string `placeholder:"15m" help:"How far back to measure the load."`
	Peak   string `placeholder:"DURATION" help:"Take the window's busiest interval of this length, and not its mean."`
	Sample string `placeholder:"3s" help:"The time between two readings of the end offsets."`
}

// measureFlags ask for the traffic that the broker shows.
type measureFlags struct {
	LiveLoad bool `help:"Use the load that the broker shows. --window, --peak and --sample imply it."`
	samplingFlags
}

func (f measureFlags) sampling() *planner.Sampling {
	if f == (measureFlags{}) {
		return nil
	}
	return new(planner.Sampling(f.samplingFlags))
}
