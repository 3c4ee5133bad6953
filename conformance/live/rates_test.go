package live

import (
	"context"
	"crypto/rand"
	"math"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"planner/planner"
	"planner/planner/live"
)

// recordBytes is large beside a record's framing, and the values do not compress.
const recordBytes = 2000

// stream writes to one partition at a steady rate, with stamps that are off by skew.
type stream struct {
	topic     string
	partition int32
	rate      float64
	skew      time.Duration
}

// produce keeps the streams up with the clock until the test ends. It returns once they have written the
// history that they would have, had they been running for that long already.
func produce(t *testing.T, history time.Duration, streams ...stream) {
	t.Helper()
	began, sent := time.Now().Add(-history), make([]int, len(streams))
	catchUp := func() error {
		var records []*kgo.Record
		for i, s := range streams {
			for ; float64(sent[i]) < time.Since(began).Seconds()*s.rate; sent[i]++ {
				due := began.Add(time.Duration(float64(sent[i]) / s.rate * float64(time.Second)))
				value := make([]byte, recordBytes)
				rand.Read(value)
				records = append(records, &kgo.Record{Topic: s.topic, Partition: s.partition, Timestamp: due.Add(s.skew), Value: value})
			}
		}
		return broker.Client.ProduceSync(context.Background(), records...).FirstErr()
	}
	// The later rounds make up for the time that the first took.
	for range 3 {
		check(t, catchUp())
	}
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		for ; t.Context().Err() == nil; time.Sleep(20 * time.Millisecond) {
			if err := catchUp(); err != nil {
				t.Error(err)
				return
			}
		}
	})
}

func within(t *testing.T, what string, got, want float64) {
	t.Helper()
	t.Logf("%s: measured %g, produced %g (%+.1f%%)", what, got, want, 100*(got/want-1))
	if !(math.Abs(got-want) <= 0.05*want) {
		t.Errorf("%s is off by more than 5%%", what)
	}
}

func measure(t *testing.T, periods live.Periods, names ...string) *live.Load {
	t.Helper()
	topics, err := reader.Topics(t.Context(), names)
	check(t, err)
	load, err := reader.Measure(t.Context(), topics, periods)
	check(t, err)
	return load
}

func TestRatesAreWithinFivePercent(t *testing.T) {
	// In order of name, as the answer is.
	streams := []stream{
		{topic: "rate-fast-clock", rate: 60, skew: 10 * time.Minute},
		{topic: "rate-one-future-stamp", rate: 40},
		{topic: "rate-replayed", rate: 100, skew: -24 * time.Hour},
		{topic: "rate-steady", rate: 80},
		{topic: "rate-trimmed", rate: 50},
	}
	var names []string
	for _, s := range streams {
		fill(t, s.topic, 0)
		names = append(names, s.topic)
	}
	future := &kgo.Record{Topic: "rate-one-future-stamp", Timestamp: time.Now().Add(30 * time.Minute)}
	check(t, broker.Client.ProduceSync(t.Context(), future).FirstErr())
	produce(t, 90*time.Second, streams...)
	trim := kadm.Offsets{}
	trim.AddOffset("rate-trimmed", 0, 50*70, -1)
	_, err := broker.Admin.DeleteRecords(t.Context(), trim)
	check(t, err)

	// The samples are far apart so that a pause of the producer or the broker on a busy machine stays small beside them.
	load := measure(t, live.Periods{Window: time.Minute, Sample: 10 * time.Second}, names...)
	t.Log(load.Notes)
	for i, s := range streams {
		within(t, s.topic+" messages/s", load.Topics[i].Load[0], s.rate)
		within(t, s.topic+" bytes/s", load.Topics[i].Bytes[0], s.rate*recordBytes)
	}
	if load.Method != planner.ByBoth || len(load.Notes) != 3 {
		t.Errorf("want a note each on future stamps, the replay and the trimmed log; got %+v", load.Measurement)
	}
}

func TestBusiestInterval(t *testing.T) {
	fill(t, "peak", 0)
	// Ten a second for twenty minutes, but fifty in the three minutes from eight minutes ago.
	now := time.Now()
	var records []*kgo.Record
	for age := 20 * time.Minute; age > 0; {
		records = append(records, &kgo.Record{Topic: "peak", Timestamp: now.Add(-age)})
		if age <= 8*time.Minute && age > 5*time.Minute {
			age -= time.Second / 50
		} else {
			age -= time.Second / 10
		}
	}
	check(t, broker.Client.ProduceSync(t.Context(), records...).FirstErr())
	periods := live.Periods{Window: 15 * time.Minute, Sample: live.MinSample}
	within(t, "the mean", measure(t, periods, "peak").Topics[0].Load[0], (12*10+3*50)/15.0)
	periods.Peak = time.Minute
	within(t, "the peak", measure(t, periods, "peak").Topics[0].Load[0], 50)
}
