package apitest

import (
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
)

// Produce writes so many records to each of a topic's first partitions, all stamped this long ago.
func (b *Broker) Produce(topic string, age time.Duration, counts ...int) {
	b.t.Helper()
	var records []*kgo.Record
	stamp := time.Now().Add(-age)
	for p, count := range counts {
		for range count {
			records = append(records, &kgo.Record{Topic: topic, Partition: int32(p), Timestamp: stamp})
		}
	}
	must(b.t, b.Client.ProduceSync(b.t.Context(), records...).FirstErr())
}

// Commit stores offsets on a topic's first partitions, for a group that has no members.
func (b *Broker) Commit(group, topic string, offsets ...int64) {
	b.t.Helper()
	all := kadm.Offsets{}
	for p, offset := range offsets {
		all.AddOffset(topic, int32(p), offset, -1)
	}
	must(b.t, b.Admin.CommitAllOffsets(b.t.Context(), group, all))
}
