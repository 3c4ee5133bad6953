package follow_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"planner/client"
	"planner/client/follow"
	"planner/conformance/rig"
	"planner/planner"
	"planner/planner/diff"
)

// group is a live group that reads one topic of the same name, under steady traffic.
type group struct {
	*testing.T
	ledger

	name        string
	service     *client.Client
	stopService func()
	heartbeat   time.Duration
	partitions  atomic.Int32
	stopTraffic func()
}

// sessionTimeout is the wait for a killed member. It must outlast the stalls of a busy machine.
const sessionTimeout = 15 * time.Second

func newGroup(t *testing.T, name string, partitions int, heartbeat time.Duration) *group {
	g := &group{T: t, name: name, heartbeat: heartbeat}
	g.service, g.stopService = startService(t)
	check(t, kafka.CreateTopic(t.Context(), name, partitions))
	g.partitions.Store(int32(partitions))
	producer, err := kgo.NewClient(kgo.SeedBrokers(kafka.Addr), kgo.RecordPartitioner(kgo.ManualPartitioner()),
		kgo.MetadataMaxAge(5*time.Second))
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	var traffic sync.WaitGroup
	traffic.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			for p := range g.partitions.Load() {
				// A send to a partition that this client has not yet heard of fails, and is no record.
				producer.Produce(t.Context(), &kgo.Record{Topic: name, Partition: p}, nil)
			}
		}
		_ = producer.Flush(t.Context()) // The broker's end offsets say what was written.
		producer.Close()
	})
	g.stopTraffic = func() { cancel(); traffic.Wait() }
	t.Cleanup(g.stopTraffic)
	return g
}

func (g *group) note(member, kind string, partition int32, number int64) {
	g.add(event{time.Now().UnixMicro(), member, kind, int(partition), number})
}

// member is a running consumer. Only a Java one can be killed.
type member struct{ close, kill func() }

func (g *group) startJava(name string, java rig.ClassPath, strategy string, properties ...string) member {
	cmd := java.Java(append([]string{
		"Clients", "consume", g.name, "bootstrap.servers=" + kafka.Addr, "group.id=" + g.name, "auto.offset.reset=earliest",
		"partition.assignment.strategy=" + strategy, "planner.url=" + g.service.URL, "metadata.max.age.ms=2000",
		fmt.Sprint("session.timeout.ms=", sessionTimeout.Milliseconds()),
		fmt.Sprint("heartbeat.interval.ms=", g.heartbeat.Milliseconds()),
	}, properties...)...)
	in, err := cmd.StdinPipe()
	check(g.T, err)
	output, printed := io.Pipe()
	cmd.Stdout = printed
	process, err := rig.Start(cmd)
	check(g.T, err)
	var reader sync.WaitGroup
	reader.Go(func() {
		for lines := bufio.NewScanner(output); lines.Scan(); {
			e := event{member: name}
			if _, err := fmt.Sscan(lines.Text(), &e.micros, &e.kind, &e.partition, &e.number); err != nil {
				g.Errorf("%s printed %q", name, lines.Text())
			}
			g.add(e)
		}
	})
	stop := sync.OnceFunc(func() {
		if g.Failed() {
			g.Logf("%s:\n%s", name, process.Log())
		}
		process.Stop()
		printed.Close()
		reader.Wait()
	})
	g.Cleanup(stop)
	return member{
		kill: func() { stop(); g.note(name, "killed", 0, 0) },
		close: func() {
			fmt.Fprintln(in, "close")
			g.await(name+" and its threads to end", func(h *history) bool { return slices.Contains(h.closed, name) })
		},
	}
}

// startGo starts a franz-go member. In the list of balancers, nil stands for the plan's.
func (g *group) startGo(name, id string, balancers ...kgo.GroupBalancer) member {
	balancer, err := follow.NewBalancer(follow.Service{URL: g.service.URL}, id)
	check(g.T, err)
	if i := slices.Index(balancers, nil); i >= 0 {
		balancers[i] = balancer
	}
	report := func(kind string) func(context.Context, *kgo.Client, map[string][]int32) {
		return func(ctx context.Context, consumer *kgo.Client, partitions map[string][]int32) {
			if kind == "revoked" {
				_ = consumer.CommitUncommittedOffsets(ctx) // Without it, records are only read twice.
			}
			for _, p := range partitions[g.name] {
				g.note(name, kind, p, 0)
			}
			_, generation := consumer.GroupMetadata()
			g.note(name, "joined", 0, int64(generation))
		}
	}
	consumer, err := kgo.NewClient(kgo.SeedBrokers(kafka.Addr), kgo.ConsumerGroup(g.name), kgo.ConsumeTopics(g.name),
		kgo.Balancers(balancers...), kgo.WithHooks(balancer), kgo.BlockRebalanceOnPoll(),
		kgo.SessionTimeout(sessionTimeout), kgo.HeartbeatInterval(g.heartbeat), kgo.FetchMaxWait(500*time.Millisecond),
		kgo.MetadataMinAge(time.Second), kgo.MetadataMaxAge(2*time.Second),
		kgo.OnPartitionsAssigned(report("assigned")), kgo.OnPartitionsRevoked(report("revoked")))
	check(g.T, err)
	ctx, cancel := context.WithCancel(g.Context())
	var reader sync.WaitGroup
	reader.Go(func() {
		for ctx.Err() == nil {
			consumer.PollFetches(ctx).EachRecord(func(r *kgo.Record) { g.note(name, "read", r.Partition, r.Offset) })
			consumer.AllowRebalance()
		}
	})
	stop := sync.OnceFunc(func() { cancel(); reader.Wait(); consumer.Close() })
	g.Cleanup(stop)
	return member{close: stop}
}

func (g *group) await(what string, holds func(*history) bool) (h *history) {
	g.Helper()
	eventually(g.T, func(context.Context) error {
		if h = g.history(); len(h.faults) > 0 {
			g.Fatalf("while waiting for %s: %s", what, strings.Join(h.faults[:min(5, len(h.faults))], "\n"))
		}
		if !holds(h) {
			return fmt.Errorf("waiting for %s: the owners are %v", what, h.owners)
		}
		return nil
	})
	return h
}

// awaitOwners waits until every partition has an owner, and the owners are exactly these members.
func (g *group) awaitOwners(names ...string) *history {
	g.Helper()
	slices.Sort(names)
	return g.await(fmt.Sprint(names, " to share all"), func(h *history) bool {
		return len(h.owners) == int(g.partitions.Load()) && slices.Equal(slices.Compact(slices.Sorted(maps.Values(h.owners))), names)
	})
}

// approve stores the topic's loads and the consumers, and approves the plan for them.
func (g *group) approve(load []float64, consumers ...planner.Consumer) *planner.Plan {
	g.Helper()
	_, err := g.service.PutTopic(g.Context(), planner.Topic{Name: g.name, Partitions: len(load), Load: load})
	check(g.T, err)
	_, err = g.service.PutGroup(g.Context(), planner.Group{Name: g.name, Subscribe: []string{g.name}, Consumers: consumers})
	check(g.T, err)
	plan, _, err := g.service.Propose(g.Context(), g.name, planner.PlanRequest{})
	check(g.T, err)
	plan, err = g.service.Approve(g.Context(), g.name, fmt.Sprint(plan.Version))
	check(g.T, err)
	return plan
}

// follows reports whether each of a plan's consumers has one member to itself. Members are named for their
// consumer entry, with a suffix.
func follows(plan *planner.Plan, h *history) bool {
	taken := map[string]bool{}
	for _, share := range plan.Consumers {
		members := map[string]bool{}
		for p := range share.Partitions.All() {
			members[h.owners[p.Number]] = true
		}
		for name := range members {
			if len(members) > 1 || taken[name] || strings.Split(name, "-")[0] != strings.Split(share.ID, "-")[0] {
				return false
			}
			taken[name] = true
		}
	}
	return true
}

// awaitPlan waits until the members say that they follow a plan, and the service agrees.
func (g *group) awaitPlan(plan *planner.Plan) {
	g.Helper()
	g.await(fmt.Sprint("plan ", plan.Version), func(h *history) bool { return follows(plan, h) })
	eventually(g.T, func(ctx context.Context) error {
		report, err := g.service.Diff(ctx, g.name, "approved", "live")
		if err == nil && report.Verdict != diff.InSync {
			err = fmt.Errorf("the diff is %+v", report)
		}
		return err
	})
}

// drain ends the traffic, and waits until every record that the broker holds has been read.
func (g *group) drain() {
	g.Helper()
	g.stopTraffic()
	ends, err := kafka.Admin.ListEndOffsets(g.Context(), g.name)
	check(g.T, err)
	total := int64(0)
	for p := range g.partitions.Load() {
		end := ends[g.name][p].Offset
		g.await(fmt.Sprint("the end of partition ", p), func(h *history) bool { return h.read[int(p)] == end })
		total += end
	}
	g.Logf("all %d records were read", total)
}
