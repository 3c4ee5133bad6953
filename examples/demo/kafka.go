package main

import (
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"planner/client/follow"
)

// beat is how often the producer sends, and the consumers commit.
const beat = 200 * time.Millisecond

func startBroker() (*kfake.Cluster, error) {
	// The broker keeps its records in memory, so old ones must go.
	options := []kfake.Opt{kfake.NumBrokers(1), kfake.BrokerConfigs(map[string]string{"log.retention.ms": "3600000"})}
	for _, topic := range topics {
		options = append(options, kfake.SeedTopics(int32(topic.Partitions), topic.Name))
	}
	return kfake.NewCluster(options...)
}

// produce sends each partition its load.
func (d *demo) produce(ctx context.Context) error {
	producer, err := kgo.NewClient(kgo.SeedBrokers(d.broker.ListenAddrs()...), kgo.RecordPartitioner(kgo.ManualPartitioner()))
	if err != nil {
		return err
	}
	defer producer.Close()
	for beats := time.Tick(beat); ctx.Err() == nil; <-beats {
		var records []*kgo.Record
		for _, topic := range topics {
			for partition, rate := range topic.Load {
				for range int(rate * beat.Seconds()) {
					records = append(records, &kgo.Record{Topic: topic.Name, Partition: int32(partition)})
				}
			}
		}
		if err := producer.ProduceSync(ctx, records...).FirstErr(); err != nil {
			return err
		}
		d.broker.ApplyRetention()
	}
	return nil
}

// consume is a member that follows the approved plan, and processes so many messages a second.
func (d *demo) consume(ctx context.Context, id string, speed float64) error {
	balancer, err := follow.NewBalancer(follow.Service{URL: d.service.URL, Interval: time.Second / 2, Logger: warnings}, id)
	if err != nil {
		return err
	}
	consumer, err := kgo.NewClient(
		kgo.SeedBrokers(d.broker.ListenAddrs()...), kgo.ClientID(id), kgo.ConsumerGroup(group), kgo.ConsumeTopics(topicNames()...),
		kgo.Balancers(balancer), kgo.WithHooks(balancer),
		kgo.HeartbeatInterval(beat), kgo.AutoCommitInterval(beat), kgo.FetchMaxWait(beat),
	)
	if err != nil {
		return err
	}
	defer consumer.Close()
	for ctx.Err() == nil {
		fetches := consumer.PollRecords(ctx, int(speed*beat.Seconds()))
		if err := fetches.Err(); err != nil && ctx.Err() == nil {
			warnings.Warn("fetch", "consumer", id, "error", err)
		}
		sleep(ctx, time.Duration(float64(fetches.NumRecords())/speed*float64(time.Second)))
	}
	return nil
}
