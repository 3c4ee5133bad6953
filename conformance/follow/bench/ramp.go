package main

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"planner/conformance/rig"
)

const (
	firstRate, lastRate = 300.0, 1280.0
	rise                = 1.03
	stepTime            = 3500 * time.Millisecond
	tick                = 100 * time.Millisecond
	// slack is the work that a consumer may have waiting, and still count as keeping up.
	slack = 25 * time.Millisecond
)

type bench struct {
	kafka  *rig.Kafka
	shares []float64
	groups []*group
	// owed has the fraction of a record that each partition is due, and sent the records that it got.
	owed [partitions]float64
	sent [partitions]int64
}

type group struct {
	name      string
	consumers []*consumer
	// held is the highest rate at which every consumer kept up.
	held float64
}

type consumer struct {
	client *kgo.Client
	speed  float64
	owns   [partitions]atomic.Bool
	done   atomic.Int64
}

func consumerID(i int) string { return fmt.Sprint("c", i) }

// startGroup starts a consumer of each speed. Their member ids sort in that order.
func (b *bench) startGroup(name string, speeds []float64, options func(id string) ([]kgo.Opt, error)) (*group, error) {
	g := &group{name: name}
	b.groups = append(b.groups, g)
	for i, speed := range speeds {
		c := &consumer{speed: speed}
		mark := func(owned bool) func(context.Context, *kgo.Client, map[string][]int32) {
			return func(_ context.Context, _ *kgo.Client, changed map[string][]int32) {
				for _, p := range changed[topic] {
					c.owns[p].Store(owned)
				}
			}
		}
		opts, err := options(consumerID(i))
		if err != nil {
			return nil, err
		}
		c.client, err = kgo.NewClient(append(opts, kgo.SeedBrokers(b.kafka.Addr), kgo.ClientID(consumerID(i)), kgo.ConsumerGroup(name),
			kgo.ConsumeTopics(topic), kgo.OnPartitionsAssigned(mark(true)), kgo.OnPartitionsRevoked(mark(false)))...)
		if err != nil {
			return nil, err
		}
		g.consumers = append(g.consumers, c)
		go c.consume()
	}
	return g, nil
}

// consume takes 1/speed seconds over each record. It keeps time from when the record was sent, so that a
// stall of the machine does not count as work.
func (c *consumer) consume() {
	var free time.Time
	for ctx := c.client.Context(); ctx.Err() == nil; {
		records := c.client.PollFetches(ctx).Records()
		slices.SortFunc(records, func(a, b *kgo.Record) int { return a.Timestamp.Compare(b.Timestamp) })
		for _, record := range records {
			if record.Timestamp.After(free) {
				free = record.Timestamp
			}
			free = free.Add(time.Duration(float64(time.Second) / c.speed))
			if wait := time.Until(free); wait > 10*time.Millisecond {
				time.Sleep(wait)
			}
			c.done.Add(1)
		}
	}
}

// backlog is the time that the consumer needs for the records that it has not yet processed.
func (c *consumer) backlog(sent *[partitions]int64) time.Duration {
	lag := -c.done.Load()
	for p := range c.owns {
		if c.owns[p].Load() {
			lag += sent[p]
		}
	}
	return time.Duration(float64(lag) / c.speed * float64(time.Second))
}

func (b *bench) settled(context.Context) error {
	for _, g := range b.groups {
		owned := 0
		for _, c := range g.consumers {
			from := owned
			for p := range c.owns {
				if c.owns[p].Load() {
					owned++
				}
			}
			if owned == from {
				return fmt.Errorf("a member of %s has no partitions", g.name)
			}
		}
		if owned != partitions {
			return fmt.Errorf("%s has %d partitions", g.name, owned)
		}
	}
	return nil
}

func (b *bench) ramp(ctx context.Context) error {
	if err := rig.Eventually(b.settled); err != nil {
		return err
	}
	for rate := firstRate; rate < lastRate; rate *= rise {
		keptUp, err := b.step(ctx, rate)
		if err != nil {
			return err
		}
		for _, g := range b.groups {
			if !slices.ContainsFunc(g.consumers, func(c *consumer) bool { return !keptUp[c] }) {
				g.held = rate
			}
		}
	}
	for _, g := range b.groups {
		if g.held == 0 {
			return fmt.Errorf("%s held no rate from %.0f records/s up", g.name, firstRate)
		}
	}
	return nil
}

// step sends at a steady rate, and returns the consumers that were level at some time in its last second.
func (b *bench) step(ctx context.Context, rate float64) (map[*consumer]bool, error) {
	keptUp, start := map[*consumer]bool{}, time.Now()
	for elapsed := tick; elapsed <= stepTime; elapsed += tick {
		var records []*kgo.Record
		for p, share := range b.shares {
			for b.owed[p] += rate * share * tick.Seconds(); b.owed[p] >= 1; b.owed[p]-- {
				records = append(records, &kgo.Record{Topic: topic, Partition: int32(p), Timestamp: start.Add(elapsed - tick)})
				b.sent[p]++
			}
		}
		if err := b.kafka.Client.ProduceSync(ctx, records...).FirstErr(); err != nil {
			return nil, err
		}
		time.Sleep(time.Until(start.Add(elapsed)))
		for _, g := range b.groups {
			for _, c := range g.consumers {
				keptUp[c] = keptUp[c] || elapsed > stepTime-time.Second && c.backlog(&b.sent) <= slack
			}
		}
	}
	return keptUp, nil
}

func (b *bench) close() {
	var closing sync.WaitGroup
	for _, g := range b.groups {
		for _, c := range g.consumers {
			closing.Go(c.client.Close)
		}
	}
	closing.Wait()
}
