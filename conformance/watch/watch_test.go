// Package watch holds the watcher and the health check of the real binary against a real broker and real consumers.
package watch

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"planner/conformance/rig"
	"planner/planner"
	"planner/planner/health"
)

// world is a broker, a JVM of consumers, and a planner that watches them.
type world struct {
	*testing.T
	broker  *rig.Kafka
	service *rig.Planner
	members *rig.Process
	orders  io.Writer
}

func TestWatching(t *testing.T) {
	w := world{T: t}
	var err error
	w.broker, err = rig.StartKafka(rig.KafkaOptions{})
	w.must(err)
	t.Cleanup(w.broker.Stop)
	w.service, err = rig.StartPlanner("--brokers", w.broker.Addr, "--watch-interval", "500ms")
	w.must(err)
	t.Cleanup(w.service.Stop)
	classes, err := w.broker.Jars.Compile("live/Members.java")
	w.must(err)
	jvm := classes.Java("Members", w.broker.Addr)
	w.orders, err = jvm.StdinPipe()
	w.must(err)
	w.members, err = rig.Start(jvm)
	w.must(err)
	t.Cleanup(w.members.Stop)

	for name, test := range map[string]func(world){
		"classic":      func(w world) { w.rebalances("classic", "cooperative-sticky", "heartbeat.interval.ms=300", cooperative) },
		"KIP-848":      func(w world) { w.rebalances("modern", "uniform", "group.protocol=consumer") },
		"speeds":       world.speeds,
		"transactions": world.transactions,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			own := w
			own.T = t
			test(own)
		})
	}
}

const cooperative = "partition.assignment.strategy=org.apache.kafka.clients.consumer.CooperativeStickyAssignor"

func (w world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// store makes a topic, and a group of the same name that reads it.
func (w world) store(name string, partitions int, config string) {
	w.must(w.broker.CreateTopic(w.Context(), name, partitions))
	w.put(name, config)
}

func (w world) put(name, config string) {
	_, err := w.service.Call(w.Context(), "PUT /v1/clusters/default/groups/"+name, "subscribe: ["+name+"]\n"+config)
	w.must(err)
}

func (w world) approve(group string) {
	_, _, err := w.service.Client.Propose(w.Context(), group, planner.PlanRequest{})
	w.must(err)
	_, err = w.service.Client.Approve(w.Context(), group, "1")
	w.must(err)
}

func (w world) produce(client *kgo.Client, topic string, counts ...int) {
	var records []*kgo.Record
	for p, count := range counts {
		for range count {
			records = append(records, &kgo.Record{Topic: topic, Partition: int32(p)})
		}
	}
	w.must(client.ProduceSync(w.Context(), records...).FirstErr())
}

// awaitSeries waits until /metrics has each series, written as "name value", for a group.
func (w world) awaitSeries(group string, series func() []string) {
	w.Helper()
	w.must(w.service.Await(func(ctx context.Context) error {
		text, err := w.service.Call(ctx, "GET /metrics", "")
		for _, want := range series() {
			name, value, _ := strings.Cut(want, " ")
			line := fmt.Sprintf("planner_group_%s{cluster=\"default\",group=%q} %s\n", name, group, value)
			if !strings.Contains(string(text), line) {
				return fmt.Errorf("no %s (%w)", line, err)
			}
		}
		return nil
	}))
}

func (w world) awaitHealth(group string, wanted func(*health.Health) bool) (h *health.Health) {
	w.Helper()
	w.must(w.service.Await(func(ctx context.Context) (err error) {
		if h, err = w.service.Client.Health(ctx, group); err == nil && !wanted(h) {
			err = fmt.Errorf("the health is %+v", h)
		}
		return err
	}))
	return h
}

func finds(code string, severity planner.Severity) func(*health.Health) bool {
	return func(h *health.Health) bool {
		return slices.ContainsFunc(h.Findings, func(f planner.Finding) bool { return f.Code == code && f.Severity == severity })
	}
}

// generation is what a Java consumer last said that its generation or epoch is.
func (w world) generation(name string) (generation int) {
	for line := range strings.Lines(w.members.Log()) {
		if words := strings.Split(line, "\t"); len(words) == 4 && words[1] == name {
			generation, _ = strconv.Atoi(words[2])
		}
	}
	return generation
}

// rebalances holds the watcher's count against the generations that a member of the group went through.
func (w world) rebalances(group, strategy string, properties ...string) {
	join := func(i int) {
		_, err := fmt.Fprintf(w.orders, "consume\t%s-%d\t%[1]s\tgroup.id=%[1]s\t%[3]s\n", group, i, strings.Join(properties, "\t"))
		w.must(err)
	}
	w.must(w.broker.CreateTopic(w.Context(), group, 12))
	// A classic group shows its generation once a member has been through a rebalance.
	for i := range 2 {
		join(i)
		w.awaitHealth(group, func(h *health.Health) bool { return h.Imbalance != nil && *h.Imbalance == 1 && *h.ActiveMembers == i+1 })
	}
	w.put(group, "strategy: "+strategy+"\nconsumers: [{id: "+group+", replicas: 2}]")
	w.approve(group)
	w.awaitSeries(group, func() []string {
		return []string{"drift 0", "health 0", "rebalances_total 0", "assigned_partitions 12"}
	})
	if output, code := w.service.Run("", "check", group); code != 0 {
		w.Errorf("a healthy group exits with %d:\n%s", code, output)
	}
	first := w.generation(group + "-0")
	for i := 2; i < 4; i++ {
		join(i)
		w.awaitSeries(group, func() []string {
			return []string{
				"drift 1", "imbalance 1", fmt.Sprint("active_members ", i+1), "rebalances_exact 1",
				fmt.Sprint("rebalances_total ", w.generation(group+"-0")-first),
			}
		})
	}
	w.Logf("%d generations", w.generation(group+"-0")-first)
}

// work reads a topic at a fixed pace until the test ends, and commits four times a second.
func (w world) work(group, name string, perSecond int) {
	client, err := kgo.NewClient(kgo.SeedBrokers(w.broker.Addr), kgo.ConsumerGroup(group), kgo.ConsumeTopics(group), kgo.InstanceID(name),
		kgo.Balancers(kgo.RangeBalancer()), kgo.HeartbeatInterval(200*time.Millisecond), kgo.AutoCommitInterval(250*time.Millisecond))
	w.must(err)
	w.Cleanup(client.Close)
	go func() {
		for ticks := time.Tick(time.Second / 5); w.Context().Err() == nil; <-ticks {
			client.PollRecords(w.Context(), perSecond/5)
		}
	}()
}

func (w world) speeds() {
	const group = "speeds"
	w.store(group, 4, "static: true\nconsumers: [{id: fast}, {id: slow}]\nwatch: {measured_weights: true, propose_gain: 0.2}")
	w.work(group, "fast", 300)
	w.work(group, "slow", 100)
	w.awaitSeries(group, func() []string { return []string{"active_members 2"} })
	w.produce(w.broker.Client, group, 25_000, 25_000, 25_000, 25_000)
	h := w.awaitHealth(group, func(h *health.Health) bool {
		return len(h.Speeds) == 2 && h.Speeds[0].Saturated && h.Speeds[1].Saturated
	})
	for i, want := range []float64{300, 100} {
		if w.Logf("%+v", h.Speeds[i]); math.Abs(h.Speeds[i].Rate/want-1) > 0.1 {
			w.Errorf("want a speed of %g", want)
		}
	}
	w.awaitHealth(group, finds("high-lag", planner.Info))
	var plan *planner.Plan
	w.must(w.service.Await(func(ctx context.Context) (err error) {
		plan, err = w.service.Client.Plan(ctx, group, "latest")
		return err
	}))
	if plan.State != planner.Proposed || plan.Consumers[0].Partitions.Len() != 3 || plan.Load == nil {
		w.Errorf("want a proposal on measured load that gives fast three partitions, got %+v with %+v", plan.PlanHeader, plan.Consumers)
	}
}

// transactions has a marker, then an open transaction and then real records wait behind a commit that stands still.
func (w world) transactions() {
	const group = "transactions"
	w.store(group, 1, "parallelism: 1\nthresholds: {stall_seconds: 1}")
	producer, err := kgo.NewClient(kgo.SeedBrokers(w.broker.Addr), kgo.TransactionalID(group))
	w.must(err)
	defer producer.Close()
	w.must(producer.BeginTransaction())
	w.produce(producer, group, 200)
	w.must(producer.EndTransaction(w.Context(), kgo.TryCommit))
	offsets := kadm.Offsets{}
	offsets.AddOffset(group, 0, 200, -1)
	w.must(w.broker.Admin.CommitAllOffsets(w.Context(), group, offsets))
	w.awaitSeries(group, func() []string { return []string{"lag 1"} })
	rested := time.Now().Add(2 * time.Second)
	if h := w.awaitHealth(group, func(h *health.Health) bool { return h.At.After(rested) }); h.Status != health.Healthy {
		w.Errorf("a lag of one marker gives %+v", h.Checklist)
	}
	w.must(producer.BeginTransaction())
	w.produce(producer, group, 1462)
	if h := w.awaitHealth(group, finds("open-transaction", planner.Warning)); h.Status != health.Warning {
		w.Errorf("an open transaction is no stall: %+v", h.Findings)
	}
	w.must(producer.EndTransaction(w.Context(), kgo.TryCommit))
	w.awaitHealth(group, finds("stalled-consumer", planner.Error))
}
