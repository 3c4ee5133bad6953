package live

import (
	"math"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"planner/planner/live"
)

func TestLagOfAGroupThatOnlyCommits(t *testing.T) {
	fill(t, "edges", 29, 29, 29, 29, 29)
	commit(t, "edges", "edges", 9, 144, 5, 29)
	trim := kadm.Offsets{}
	trim.AddOffset("edges", 2, 20, -1)
	trimmed, err := broker.Admin.DeleteRecords(t.Context(), trim)
	check(t, err)
	check(t, trimmed.Error())
	producer, err := kgo.NewClient(kgo.SeedBrokers(broker.Addr), kgo.TransactionalID("open"),
		kgo.TransactionTimeout(10*time.Minute), kgo.RecordPartitioner(kgo.ManualPartitioner()))
	check(t, err)
	defer producer.Close()
	check(t, producer.BeginTransaction())
	check(t, producer.ProduceSync(t.Context(), &kgo.Record{Topic: "edges", Partition: 3}).FirstErr())

	type row struct {
		Status live.LagStatus
		Lag    *int64
		Lost   int64
	}
	view := await(t, "edges", anyhow)
	var got []row
	for _, p := range view.Partitions {
		got = append(got, row{p.Status, p.Lag, p.Lost})
	}
	want := []row{
		{live.LagOK, new(int64(20)), 0},
		{live.CommitPastEnd, new(int64(0)), 0},
		{live.CommitBeforeStart, new(int64(9)), 15},
		{live.OpenTransaction, new(int64(1)), 0},
		{live.NoCommit, nil, 0},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if view.Kind != live.OffsetsOnly || view.TotalLag != nil || view.KnownLag != 30 {
		t.Errorf("got %+v", view)
	}
}

func TestLagInSeconds(t *testing.T) {
	fill(t, "aged", 0)
	start := time.Now().Add(-time.Hour)
	var records []*kgo.Record
	for second := range time.Duration(3600) {
		records = append(records, &kgo.Record{Topic: "aged", Timestamp: start.Add(second * time.Second)})
	}
	check(t, broker.Client.ProduceSync(t.Context(), records...).FirstErr())
	commit(t, "aged", "aged", 3000)
	view := await(t, "aged", anyhow)
	want := view.At.Sub(records[3000].Timestamp).Seconds()
	if got := view.Partitions[0].Seconds; got == nil || math.Abs(*got-want) > 0.02*want {
		t.Errorf("seconds: %s", cmp.Diff(&want, got))
	}
}
