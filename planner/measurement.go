package planner

import "time"

// Sampling says how to measure load. Each field is a duration such as 90s, 15m or 24h, and may be left out.
type Sampling struct {
	// How far back to count. The default is 15m.
	Window string `json:"window,omitempty"`
	// Cuts the window into intervals of this length, and takes the rates of the busiest in place of the mean.
	Peak string `json:"peak,omitempty"`
	// The time between the two readings of the end offsets, which the call waits out. The default is 3s.
	Sample string `json:"sample,omitempty"`
}

// RateMethod says how rates were measured.
type RateMethod string

// The ways to measure a rate.
const (
	// ByTimestamps counts the offsets stamped within a window.
	ByTimestamps RateMethod = "timestamps"
	// BySamples compares two readings of the end offsets.
	BySamples RateMethod = "samples"
	// ByBoth uses samples for the partitions whose timestamps are unsound.
	ByBoth RateMethod = "mixed"
)

// Measurement says when and how load was read from the brokers.
type Measurement struct {
	At     time.Time  `json:"measured_at" format:"date-time"`
	Method RateMethod `json:"method"`
	// How far back the timestamps were counted.
	WindowSeconds float64 `json:"window_seconds"`
	// The time between the two readings of the end offsets.
	SampleSeconds float64 `json:"sample_seconds"`
	// The length of the busiest interval, where the rates are that interval's and not the window's mean.
	PeakSeconds float64 `json:"peak_seconds,omitempty"`
	// When the busiest interval began.
	PeakAt *time.Time `json:"peak_at,omitempty" format:"date-time"`
	// Which partitions were measured otherwise than asked, and why.
	Notes []string `json:"notes,omitempty"`
}
