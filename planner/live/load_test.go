package live_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"planner/planner"
	"planner/planner/live"
)

var now = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func ago(seconds float64) time.Time { return now.Add(-time.Duration(seconds * float64(time.Second))) }

// record is written and stamped so many seconds before now.
type record struct{ written, stamped float64 }

// log is a partition that answers as a broker does. Its records take 100 bytes each.
type log struct {
	records []record
	start   int64
}

// steady writes at a constant rate between two ages, with stamps that are late by delay.
func steady(rate, from, to, delay float64) []record {
	records := make([]record, int(rate*(from-to)))
	for i := range records {
		age := from - (float64(i)+0.5)/rate
		records[i] = record{age, age + delay}
	}
	return records
}

type topic []log

func at(number int) planner.Partition { return planner.Partition{Topic: "t", Number: number} }

func (t topic) lookup(times map[planner.Partition]time.Time) map[planner.Partition]live.Record {
	found := map[planner.Partition]live.Record{}
	for p, from := range times {
		l := t[p.Number]
		found[p] = live.Record{Offset: -1}
		if i := slices.IndexFunc(l.records[l.start:], func(r record) bool { return !ago(r.stamped).Before(from) }); i >= 0 {
			offset := l.start + int64(i)
			found[p] = live.Record{Offset: offset, Stamp: ago(l.records[offset].stamped)}
		}
	}
	return found
}

func (t topic) sample(age float64) live.Sample {
	type numbers = map[planner.Partition]int64
	s := live.Sample{At: ago(age), Starts: numbers{}, Ends: numbers{}, Sizes: numbers{}}
	for number, l := range t {
		end := int64(len(l.records))
		for end > 0 && l.records[end-1].written < age {
			end--
		}
		p := at(number)
		s.Starts[p], s.Ends[p], s.Sizes[p] = min(l.start, end), end, 100*max(0, end-l.start)
	}
	return s
}

func (t topic) measure(tb testing.TB, peak time.Duration, first, second live.Sample, lookup live.Lookup) *live.Load {
	tb.Helper()
	periods := live.Periods{Window: 10 * time.Minute, Peak: peak, Sample: 3 * time.Second}
	load, err := live.MeasureLoad(periods, map[string]live.Topic{"t": {Partitions: len(t)}}, first, second, lookup)
	if err != nil {
		tb.Fatal(err)
	}
	return load
}

func near(got, want []float64, share float64) bool {
	return slices.EqualFunc(got, want, func(g, w float64) bool { return math.Abs(g-w) <= share*w })
}

func restamped(records []record, i int, stamped float64) []record {
	records[i].stamped = stamped
	return records
}

func TestRates(t *testing.T) {
	var bursts []record
	for age := 1141.0; age > 0; age -= 60 {
		bursts = append(bursts, slices.Repeat([]record{{age, age}}, 600)...)
	}
	for name, c := range map[string]struct {
		topic  topic
		want   []float64
		method planner.RateMethod
		note   string
	}{
		"steady, idle and empty": {
			topic{{records: steady(50, 900, 0, 0)}, {records: steady(5, 900, 700, 0)}, {}}, []float64{50, 0, 0}, planner.ByTimestamps, "",
		},
		"stopped half way":      {topic{{records: steady(50, 900, 300, 0)}}, []float64{25}, planner.ByTimestamps, ""},
		"a burst in the sample": {topic{{records: bursts}}, []float64{10}, planner.ByTimestamps, ""},
		"stamps a little late":  {topic{{records: steady(50, 900, 0, 10)}}, []float64{50}, planner.ByTimestamps, ""},
		"stamps minutes late":   {topic{{records: steady(50, 900, 0, 120)}}, []float64{50}, planner.BySamples, "old timestamps"},
		"a replay beside live traffic": {
			topic{{records: steady(20, 900, 0, 0)}, {records: steady(80, 900, 0, 86400)}},
			[]float64{20, 80}, planner.ByBoth, "t 1: new records carry old",
		},
		"a fast clock": {topic{{records: steady(50, 900, 0, -120)}}, []float64{50}, planner.BySamples, "future"},
		"one future stamp": {
			topic{{records: restamped(steady(50, 1800, 0, 0), 9, -1800)}}, []float64{50}, planner.BySamples, "future",
		},
		"a future stamp gone past": {
			topic{{records: restamped(steady(50, 1800, 0, 0), 9, 300)}}, []float64{50}, planner.BySamples, "out of order",
		},
		"short retention":  {topic{{steady(50, 900, 0, 0), 50 * 800}}, []float64{50}, planner.ByTimestamps, "log starts inside"},
		"nothing retained": {topic{{steady(50, 900, 0, 0), 50 * 900}}, []float64{50}, planner.BySamples, "retention removes"},
		"a young topic": {
			topic{{records: steady(50, 100, 0, 0)}, {records: []record{{4, 4}}}}, []float64{50, 0.01}, planner.ByTimestamps, "first record",
		},
		"an old topic's first record in a partition": {
			topic{{records: steady(50, 900, 0, 0)}, {records: []record{{4, 4}}}}, []float64{50, 1.0 / 600}, planner.ByTimestamps, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			load := c.topic.measure(t, 0, c.topic.sample(3), c.topic.sample(0), c.topic.lookup)
			if !near(load.Topics[0].Load, c.want, 0.025) || load.Method != c.method {
				t.Errorf("got %v by %s, want %v by %s", load.Topics[0].Load, load.Method, c.want, c.method)
			}
			if notes := strings.Join(load.Notes, "\n"); !strings.Contains(notes, c.note) || (notes == "") != (c.note == "") {
				t.Errorf("notes are %q, want %q", notes, c.note)
			}
		})
	}
}

func TestPeakIsOneIntervalForAllPartitions(t *testing.T) {
	spike := func(rate, from float64) log {
		return log{records: slices.Concat(steady(10, 900, from, 0), steady(rate, from, from-60, 0), steady(10, from-60, 0, 0))}
	}
	logs := topic{spike(100, 300), spike(40, 120)}
	load := logs.measure(t, time.Minute, logs.sample(3), logs.sample(0), logs.lookup)
	if !near(load.Topics[0].Load, []float64{100, 10}, 0.01) || !load.PeakAt.Equal(ago(300)) {
		t.Errorf("got %v from %v", load.Topics[0].Load, load.PeakAt)
	}
}

func TestALogShorterThanThePeakIsNotDiluted(t *testing.T) {
	for name, logs := range map[string]topic{"young": {{records: steady(50, 30, 0, 0)}}, "trimmed": {{steady(50, 900, 0, 0), 50 * 870}}} {
		if load := logs.measure(t, 5*time.Minute, logs.sample(3), logs.sample(0), logs.lookup); !near(load.Topics[0].Load, []float64{50}, 0.01) {
			t.Errorf("%s: got %v", name, load.Topics[0].Load)
		}
	}
}

func TestFailedLookupFallsBackOnSamples(t *testing.T) {
	logs := topic{{records: steady(50, 900, 0, 0)}}
	failing := func(map[planner.Partition]time.Time) map[planner.Partition]live.Record { return nil }
	load := logs.measure(t, time.Minute, logs.sample(3), logs.sample(0), failing)
	if !near(load.Topics[0].Load, []float64{50}, 0.01) || load.Method != planner.BySamples || load.PeakAt != nil {
		t.Errorf("got %+v", load)
	}
}

func TestBytes(t *testing.T) {
	logs := topic{{records: steady(50, 900, 0, 0)}, {records: steady(50, 900, 0, 0)}}
	first, second := logs.sample(3), logs.sample(0)
	const compactedAway = 4_000_000
	first.Sizes[at(1)] -= compactedAway
	second.Sizes[at(1)] -= compactedAway
	if got := logs.measure(t, 0, first, second, logs.lookup).Topics[0].Bytes; !near(got, []float64{5000, 5000}, 0.01) {
		t.Errorf("got %v bytes/s", got)
	}
	second.SizesErr = errors.New("denied")
	if load := logs.measure(t, 0, first, second, logs.lookup); load.Topics[0].Bytes != nil || !strings.Contains(load.Notes[0], "denied") {
		t.Errorf("unknown sizes gave %+v", load)
	}
}

func TestShrinkingLogIsAnError(t *testing.T) {
	logs := topic{{records: steady(50, 900, 0, 0)}}
	recreated := topic{{}}.sample(0)
	if _, err := live.MeasureLoad(live.Periods{Window: time.Minute}, nil, logs.sample(3), recreated, logs.lookup); err == nil {
		t.Error("a recreated topic was measured")
	}
}

func TestSamplingNamesBadFields(t *testing.T) {
	for path, sampling := range map[string]planner.Sampling{
		"load.window": {Window: "soon"}, "load.sample": {Sample: "1h"}, "load.peak": {Window: "24h", Peak: "1s"},
	} {
		_, err := live.NewPeriods(sampling, "load.")
		if bad, _ := errors.AsType[planner.Invalid](err); len(bad) != 1 || bad[0].Path != path {
			t.Errorf("%+v: got %v, want a fault at %s", sampling, err, path)
		}
	}
}
