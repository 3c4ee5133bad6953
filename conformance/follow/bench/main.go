// Command bench finds the highest input rate that a group holds without growing lag, under range, under
// cooperative-sticky and under an approved plan. Every group reads the same records from Apache Kafka, at
// the same time, while the rate rises in steps. It takes about three minutes.
package main

import (
	"context"
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"planner/client"
	"planner/client/follow"
	"planner/conformance/rig"
	"planner/planner"
	"planner/planner/keys"
)

const (
	topic      = "orders"
	partitions = 24
	keyCount   = 10_000
	target     = 2.0
)

// The records a second that each consumer can process. Both add up to the same.
var unequal, equal = []float64{600, 400, 200}, []float64{400, 400, 400}

// orders are the ways in which three members' ids can sort. A stock assignor deals by that order, which
// random member ids decide anew at each restart.
var orders = [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}

// contest is the groups that have the same consumers.
type contest struct {
	speeds []float64
	// stock has, for range and cooperative-sticky, a group for each order of ids.
	stock   [2][]*group
	planned *group
}

var stockBalancers = [2]kgo.GroupBalancer{kgo.RangeBalancer(), kgo.CooperativeStickyBalancer()}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	// The delay lets each group's members join in one rebalance.
	kafka, err := rig.StartKafka(rig.KafkaOptions{Properties: []string{"group.initial.rebalance.delay.ms=3000"}})
	if err != nil {
		return err
	}
	defer kafka.Stop()
	service, err := rig.StartPlanner("--brokers", kafka.Addr)
	if err != nil {
		return err
	}
	defer service.Stop()
	load, err := workload(ctx)
	if err != nil {
		return err
	}
	if err := kafka.CreateTopic(ctx, topic, partitions); err != nil {
		return err
	}
	if _, err := service.Client.PutTopic(ctx, planner.Topic{Name: topic, Partitions: partitions, Load: load}); err != nil {
		return err
	}

	b := &bench{kafka: kafka, shares: load}
	defer b.close()
	contests := []*contest{{speeds: unequal}, {speeds: equal}}
	for _, c := range contests {
		if err := c.start(ctx, b, service.Client); err != nil {
			return err
		}
	}
	if err := b.ramp(ctx); err != nil {
		return err
	}
	fmt.Printf("%d keys with Zipf frequencies (s = 1), hashed as Java does to %d partitions; the hottest has %.1f%% of the records.\n",
		keyCount, partitions, 100*slices.Max(load))
	fmt.Printf("franz-go consumers. The rate rises %.0f%% every %s.\n", 100*(rise-1), stepTime)
	contests[0].report(fmt.Sprintf(" (target %.1fx)", target))
	contests[1].report("")
	return nil
}

// workload returns each partition's share of the records.
func workload(ctx context.Context) ([]float64, error) {
	sample, total := &keys.KeySample{Counts: map[string]float64{}}, 0.0
	for rank := 1; rank <= keyCount; rank++ {
		sample.Counts[fmt.Sprint("customer-", rank)] = 1 / float64(rank)
		total += 1 / float64(rank)
	}
	report, err := keys.Place(ctx, &planner.Topic{Name: topic, Partitions: partitions}, nil, sample)
	if err != nil {
		return nil, err
	}
	for p := range report.Skew.Load {
		report.Skew.Load[p] /= total
	}
	return report.Skew.Load, nil
}

func (c *contest) start(ctx context.Context, b *bench, service *client.Client) error {
	for s, balancer := range stockBalancers {
		for _, order := range orders {
			speeds := []float64{c.speeds[order[0]], c.speeds[order[1]], c.speeds[order[2]]}
			name := fmt.Sprint(balancer.ProtocolName(), speeds)
			if slices.ContainsFunc(c.stock[s], func(g *group) bool { return g.name == name }) {
				continue
			}
			g, err := b.startGroup(name, speeds, func(string) ([]kgo.Opt, error) { return []kgo.Opt{kgo.Balancers(balancer)}, nil })
			if err != nil {
				return err
			}
			c.stock[s] = append(c.stock[s], g)
		}
	}
	name := fmt.Sprint("plan", c.speeds)
	if err := approve(ctx, service, name, c.speeds); err != nil {
		return err
	}
	var err error
	c.planned, err = b.startGroup(name, c.speeds, func(id string) ([]kgo.Opt, error) {
		balancer, err := follow.NewBalancer(follow.Service{URL: service.URL, Interval: 10 * time.Second}, id)
		return []kgo.Opt{kgo.Balancers(balancer), kgo.WithHooks(balancer)}, err
	})
	return err
}

func approve(ctx context.Context, service *client.Client, name string, speeds []float64) error {
	config := planner.Group{Name: name, Subscribe: []string{topic}}
	for i := range speeds {
		config.Consumers = append(config.Consumers, planner.Consumer{ID: consumerID(i), Weight: &speeds[i]})
	}
	if _, err := service.PutGroup(ctx, config); err != nil {
		return err
	}
	if _, _, err := service.Propose(ctx, name, planner.PlanRequest{}); err != nil {
		return err
	}
	_, err := service.Approve(ctx, name, "latest")
	return err
}

func (c *contest) report(goal string) {
	fmt.Printf("\nConsumers of %v records/s. The highest rate held, by order of member ids:\n", c.speeds)
	var worst, median, best float64
	for s, groups := range c.stock {
		var held []float64
		for _, g := range groups {
			held = append(held, g.held)
		}
		slices.Sort(held)
		n := len(held)
		worst, median, best = max(worst, held[0]), max(median, (held[(n-1)/2]+held[n/2])/2), max(best, held[n-1])
		fmt.Printf("  %-19s %.0f\n", stockBalancers[s].ProtocolName(), held)
	}
	plan := c.planned.held
	fmt.Printf("  %-19s [%.0f]\n", "approved plan", plan)
	fmt.Printf("Plan / better stock assignor%s: %.2fx the rate it holds in every order, %.2fx its median, %.2fx its luckiest\n",
		goal, plan/worst, plan/median, plan/best)
}
