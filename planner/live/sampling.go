package live

import (
	"cmp"
	"time"

	"planner/planner"
)

// The defaults and limits of a [planner.Sampling].
const (
	DefaultWindow = 15 * time.Minute
	DefaultSample = 3 * time.Second
	MaxWindow     = 30 * 24 * time.Hour
	MinSample     = 100 * time.Millisecond
	MaxSample     = 20 * time.Second
	// MaxIntervals bounds the lookups that a search for the busiest interval makes.
	MaxIntervals = 200
)

// Periods is a valid [planner.Sampling]. Peak is 0 for the mean.
type Periods struct {
	Window, Peak, Sample time.Duration
}

// NewPeriods checks the fields and fills in the defaults. The paths in its error start with prefix.
func NewPeriods(s planner.Sampling, prefix string) (Periods, error) {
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
