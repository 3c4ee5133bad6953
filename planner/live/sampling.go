package live

import (
	"cmp"
	"time"

	"planner/planner"
)

// The defaults and limits of a [Sampling].
const (
	DefaultWindow = 15 * time.Minute
	DefaultSample = 3 * time.Second
	MaxWindow     = 30 * 24 * time.Hour
	MinSample     = 100 * time.Millisecond
	MaxSample     = 20 * time.Second
	// MaxIntervals bounds the lookups that a search for the busiest interval makes.
	MaxIntervals = 200
)

// Sampling says how to measure load. Each field is a duration such as 90s, 15m or 24h, and may be left out.
type Sampling struct {
	// How far back to count. The default is 15m.
	Window string `json:"window,omitempty"`
	// Cuts the window into intervals of this length, and takes the rates of the busiest in place of the mean.
	Peak string `json:"peak,omitempty"`
	// The time between the two readings of the end offsets, which the call waits out. The default is 3s.
	Sample string `json:"sample,omitempty"`
}

// Periods is a valid [Sampling]. Peak is 0 for the mean.
type Periods struct {
	Window, Peak, Sample time.Duration
}

// Periods checks the fields and fills in the defaults. The paths in its error start with prefix.
func (s Sampling) Periods(prefix string) (Periods, error) {
	var bad planner.Invalid
	parse := func(field, text string, least, most time.Duration) time.Duration {
		d, err := time.ParseDuration(text)
		if text != "" && (err != nil || d < least || d > most) {
			bad.Add(prefix+field, "must be a duration from %s to %s, not %.40q", least, most, text)
			return 0
		}
		return d
	}
	var p Periods
	p.Window = cmp.Or(parse("window", s.Window, time.Second, MaxWindow), DefaultWindow)
	p.Sample = cmp.Or(parse("sample", s.Sample, MinSample, MaxSample), DefaultSample)
	if len(bad) == 0 {
		p.Peak = parse("peak", s.Peak, p.Window/MaxIntervals, p.Window)
	}
	return p, bad.Err()
}
