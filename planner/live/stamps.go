package live

import (
	"time"

	"planner/planner"
)

// A lookup by time gives the lowest offset stamped at or after that time, and producers choose the stamps. The checks
// here find the partitions where a count between two lookups is wrong. They compare places in the log rather than
// rates, because a few seconds of honest, bursty traffic need not resemble the mean.

// slack is how far stamps may be from the time of writing. It moves a count over the window by 2.5%.
func (m *meter) slack() time.Duration { return max(m.Window/40, 500*time.Millisecond) }

// distrust leaves a partition with its rate from the two samples.
func (m *meter) distrust(p planner.Partition, reason string) {
	delete(m.opening, p)
	m.remark(p, reason+", so the rate is from two samples of the end offset")
}

// firstFrom is [meter.firstFromEach] with one time for every trusted partition.
func (m *meter) firstFrom(at time.Time) map[planner.Partition]Record {
	times := make(map[planner.Partition]time.Time, len(m.opening))
	for p := range m.opening {
		times[p] = at
	}
	return m.firstFromEach(times)
}

// firstFromEach looks up the times. Where the second sample holds no such record, the answer is that sample's end.
// A partition whose lookup fails is distrusted and left out.
func (m *meter) firstFromEach(times map[planner.Partition]time.Time) map[planner.Partition]Record {
	records := m.lookup(times)
	for p := range times {
		if record, ok := records[p]; !ok {
			m.distrust(p, "the lookup by timestamp failed")
		} else if end := m.second.Ends[p]; record.Offset < 0 || record.Offset >= end {
			records[p] = Record{end, m.second.At}
		}
	}
	return records
}

// distrustFuture finds records stamped in the future. Each answers every lookup up to its stamp.
func (m *meter) distrustFuture() {
	for p, record := range m.firstFrom(m.second.At.Add(m.slack())) {
		if record.Offset < m.second.Ends[p] {
			m.distrust(p, "a record is stamped in the future")
		}
	}
}

// distrustReplays finds partitions where records arrived between the samples, but with older stamps,
// and those whose records were removed as fast as they came.
func (m *meter) distrustReplays() {
	for p, record := range m.firstFrom(m.first.At.Add(-m.slack())) {
		switch {
		case m.arrivals(p) == 0:
		case m.second.Starts[p] > m.first.Ends[p]:
			m.distrust(p, "retention removes records as they arrive")
		case record.Offset > m.first.Ends[p]:
			m.distrust(p, "new records carry old timestamps")
		}
	}
}

// distrustJumps finds a record that was written before the window but stamped inside it. All that was written from
// then until its stamp seems to share that one millisecond, and is more than the present rate could bring in the gap.
func (m *meter) distrustJumps() {
	const tolerated = 0.025
	times := map[planner.Partition]time.Time{}
	for p, opening := range m.opening {
		if m.arrivals(p) > 0 && opening.Stamp.Sub(m.windowStart()) > m.slack() {
			times[p] = opening.Stamp.Add(time.Millisecond)
		}
	}
	for p, next := range m.firstFromEach(times) {
		opening := m.opening[p]
		expected := m.rates[p] * opening.Stamp.Sub(m.windowStart()).Seconds()
		if float64(next.Offset-opening.Offset)-expected > tolerated*float64(m.second.Ends[p]-opening.Offset) {
			m.distrust(p, "timestamps are out of order")
		}
	}
}
