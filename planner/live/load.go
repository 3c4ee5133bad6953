package live

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"planner/planner"
)

// Load is the measured traffic of some topics.
type Load struct {
	planner.Measurement
	// Topics is in order of name. Each has its Load; either all have Bytes or none has.
	Topics []planner.Topic
}

// Supports refuses to balance on bytes where the log sizes could not be read.
func (l *Load) Supports(unit planner.Measure) error {
	if unit == planner.Bytes && len(l.Topics) > 0 && l.Topics[0].Bytes == nil {
		return planner.Invalidf("balance_on", "is bytes, but the log sizes could not be read: that needs the Describe ACL on the cluster")
	}
	return nil
}

// Sample is one reading of every partition of some topics.
type Sample struct {
	// When the ends were read.
	At           time.Time
	Starts, Ends map[planner.Partition]int64
	// Sizes has the bytes in each leader's log, unless SizesErr says why they are unknown.
	Sizes    map[planner.Partition]int64
	SizesErr error
}

// meter works out rates over the window that ends at the second sample.
type meter struct {
	Periods
	first, second Sample
	lookup        Lookup

	rates map[planner.Partition]float64
	// opening has the first record in the window, for each partition whose timestamps are still trusted.
	opening map[planner.Partition]Record
	// since has the time from which each of those partitions' logs covers the window.
	since map[planner.Partition]time.Time
	// remarks has the partitions that each remark is about.
	remarks map[string]map[string][]int
}

// MeasureLoad gives each partition's rate in offsets per second. It counts offsets by timestamp, which needs no
// history, and falls back on the difference between the two samples where the timestamps fail a check.
func MeasureLoad(periods Periods, topics map[string]Topic, first, second Sample, lookup Lookup) (*Load, error) {
	m := &meter{
		Periods: periods, first: first, second: second, lookup: lookup, since: map[planner.Partition]time.Time{},
		rates: map[planner.Partition]float64{}, opening: map[planner.Partition]Record{}, remarks: map[string]map[string][]int{},
	}
	for _, p := range slices.SortedFunc(maps.Keys(second.Ends), comparePartitions) {
		if m.arrivals(p) < 0 {
			return nil, fmt.Errorf("the end of %s moved backwards while it was measured", p)
		}
		m.rates[p], m.opening[p] = float64(m.arrivals(p))/m.sampleSeconds(), Record{}
	}
	m.opening = m.firstFrom(m.windowStart())
	m.distrustFuture()
	m.distrustReplays()
	m.distrustJumps()
	m.takeMeans(topics)

	load := new(Load)
	load.At, load.WindowSeconds, load.SampleSeconds = second.At, m.Window.Seconds(), significant(m.sampleSeconds())
	if m.Peak > 0 && len(m.opening) > 0 {
		load.PeakSeconds, load.PeakAt = m.Peak.Seconds(), new(m.takePeak())
	}
	load.Method, load.Notes = m.method(), m.notes()
	for _, name := range slices.Sorted(maps.Keys(topics)) {
		load.Topics = append(load.Topics, m.topic(name, topics[name]))
	}
	return load, nil
}

func (m *meter) arrivals(p planner.Partition) int64 { return m.second.Ends[p] - m.first.Ends[p] }
func (m *meter) sampleSeconds() float64             { return m.second.At.Sub(m.first.At).Seconds() }
func (m *meter) windowStart() time.Time             { return m.second.At.Add(-m.Window) }

// takeMeans sets the mean rate of each trusted partition, over as much of the window as its log covers.
func (m *meter) takeMeans(topics map[string]Topic) {
	for name, topic := range topics {
		born, young := m.birth(name, topic.Partitions)
		for number := range topic.Partitions {
			p := planner.Partition{Topic: name, Number: number}
			opening, trusted := m.opening[p]
			if !trusted {
				continue
			}
			since := m.windowStart()
			if young {
				since = born
				m.remark(p, "the topic's first record is inside the window, so only the time since then counts")
			} else if m.trimmed(p) {
				since = opening.Stamp
				m.remark(p, "the log starts inside the window, so only the time that it covers counts")
			}
			seconds := max(m.second.At.Sub(since).Seconds(), min(m.sampleSeconds(), m.Window.Seconds()))
			m.rates[p], m.since[p] = float64(m.second.Ends[p]-opening.Offset)/seconds, since
		}
	}
}

// trimmed reports whether retention may have removed records from inside the window.
func (m *meter) trimmed(p planner.Partition) bool {
	start := m.second.Starts[p]
	return start > 0 && m.opening[p].Offset == start && start < m.second.Ends[p]
}

// birth returns the stamp of a topic's first record, where all that the topic ever held lies inside the window.
// It looks at the whole topic, since one quiet partition's first record says nothing about when traffic began.
func (m *meter) birth(topic string, partitions int) (born time.Time, young bool) {
	for number := range partitions {
		p := planner.Partition{Topic: topic, Number: number}
		opening, trusted := m.opening[p]
		switch {
		case !trusted || m.second.Ends[p] == 0:
		case opening.Offset > 0:
			return born, false
		case !young || opening.Stamp.Before(born):
			born, young = opening.Stamp, true
		}
	}
	return born, young
}

// takePeak sets the rates to those of the interval in which the partitions together were busiest, and returns its start.
// One interval serves for all, so that the rates add up to a load that really occurred.
func (m *meter) takePeak() (start time.Time) {
	most := int64(-1)
	var busiest map[planner.Partition]int64
	later := maps.Clone(m.second.Ends)
	for from := m.second.At.Add(-m.Peak); !from.Before(m.windowStart()); from = from.Add(-m.Peak) {
		counts, total := map[planner.Partition]int64{}, int64(0)
		for p, record := range m.firstFrom(from) {
			counts[p], later[p] = max(0, later[p]-record.Offset), record.Offset
			total += counts[p]
		}
		if total > most {
			most, busiest, start = total, counts, from
		}
	}
	for p := range m.opening {
		rate := float64(busiest[p]) / m.Peak.Seconds()
		// Where the log covers only a part of the interval, its records were written in less time.
		if m.since[p].After(start) {
			rate = max(rate, m.rates[p])
		}
		m.rates[p] = rate
	}
	return start
}

func (m *meter) topic(name string, shape Topic) planner.Topic {
	topic := planner.Topic{Name: name, Partitions: shape.Partitions, Racks: shape.Racks}
	for number := range shape.Partitions {
		p := planner.Partition{Topic: name, Number: number}
		topic.Load = append(topic.Load, significant(m.rates[p]))
		if m.second.SizesErr == nil {
			topic.Bytes = append(topic.Bytes, significant(m.rates[p]*m.recordBytes(p)))
		}
	}
	return topic
}

// recordBytes estimates the stored size of a partition's records from its whole log. Compaction and tiered storage
// make that too small, so the log's growth between the samples overrules it where the two clearly disagree.
func (m *meter) recordBytes(p planner.Partition) float64 {
	const enoughArrivals, disagreement = 100, 1.25
	overall := float64(m.second.Sizes[p]) / float64(max(1, m.second.Ends[p]-m.second.Starts[p]))
	growth := m.second.Sizes[p] - m.first.Sizes[p]
	if m.first.SizesErr != nil || growth <= 0 || m.arrivals(p) < enoughArrivals || m.first.Starts[p] != m.second.Starts[p] {
		return overall
	}
	if recent := float64(growth) / float64(m.arrivals(p)); recent > overall*disagreement || overall > recent*disagreement {
		return recent
	}
	return overall
}

func (m *meter) method() planner.RateMethod {
	switch len(m.opening) {
	case len(m.rates):
		return planner.ByTimestamps
	case 0:
		return planner.BySamples
	}
	return planner.ByBoth
}

func (m *meter) remark(p planner.Partition, text string) {
	if m.remarks[text] == nil {
		m.remarks[text] = map[string][]int{}
	}
	m.remarks[text][p.Topic] = append(m.remarks[text][p.Topic], p.Number)
}

func (m *meter) notes() []string {
	var notes []string
	for _, text := range slices.Sorted(maps.Keys(m.remarks)) {
		about := "very many partitions"
		if set, err := planner.NewPartitions(m.remarks[text]); err == nil {
			about = set.String()
		}
		notes = append(notes, about+": "+text)
	}
	if err := m.second.SizesErr; err != nil {
		notes = append(notes, "bytes/s are unknown: "+err.Error())
	}
	return notes
}

// significant keeps four digits, which is more than a measured rate is good for.
func significant(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 4, 64), 64)
	return rounded
}
