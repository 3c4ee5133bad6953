package planner

// Sampling says how to measure load. Each field is a duration such as 90s, 15m or 24h, and may be left out.
type Sampling struct {
	// How far back to count. The default is 15m.
	Window string `json:"window,omitempty"`
	// Cuts the window into intervals of this length, and takes the rates of the busiest in place of the mean.
	Peak string `json:"peak,omitempty"`
	// The time between the two readings of the end offsets, which the call waits out. The default is 3s.
	Sample string `json:"sample,omitempty"`
}

// LoadRequest asks for a plan on the traffic that the broker shows.
type LoadRequest struct {
	Sampling `yaml:",inline"`
	// Also write the measured loads to the topics' configs, which other groups share.
	Store bool `json:"store,omitempty"`
}
