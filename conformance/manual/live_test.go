package manual

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"planner/conformance/rig"
)

func TestCommandsAboutARunningGroupWork(t *testing.T) {
	broker, err := rig.StartKafka(rig.KafkaOptions{})
	check(t, err)
	defer broker.Stop()
	check(t, broker.CreateTopic(t.Context(), "orders", 12))
	service, err := rig.StartPlanner("--brokers", broker.Addr)
	check(t, err)
	defer service.Stop()

	const members = 3
	for range members {
		member, err := kgo.NewClient(kgo.SeedBrokers(broker.Addr), kgo.ConsumerGroup("payments"), kgo.ConsumeTopics("orders"),
			kgo.Balancers(kgo.RangeBalancer()), kgo.HeartbeatInterval(200*time.Millisecond), kgo.AutoCommitInterval(200*time.Millisecond))
		check(t, err)
		defer member.Close()
		go func() {
			for !member.PollFetches(context.Background()).IsClientClosed() {
				continue
			}
		}()
		go func() {
			record := func() *kgo.Record { return &kgo.Record{Topic: "orders", Key: []byte(time.Now().String())} }
			for !errors.Is(member.ProduceSync(context.Background(), record()).FirstErr(), kgo.ErrClientClosed) {
				time.Sleep(10 * time.Millisecond)
			}
		}()
	}
	check(t, rig.Eventually(func(ctx context.Context) error {
		view, err := service.Client.Live(ctx, "payments")
		if err == nil && (view.Rebalancing || len(view.Members) != members || view.TotalLag == nil) {
			err = errors.New("the group has not settled")
		}
		return err
	}))

	run, count := shell(t, service, broker.Addr), 0
	run("planner import payments")
	for _, text := range pages(t) {
		for _, command := range liveCommand.FindAllStringSubmatch(text, -1) {
			run(command[1])
			count++
		}
	}
	if count == 0 {
		t.Error("the manual has no command about a running group")
	}
}
