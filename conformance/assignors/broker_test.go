package assignors

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"sync"
	"testing"

	"planner/conformance/rig"
	"planner/planner"
	"planner/planner/predict/predicttest"
)

// TestRealGroups covers what a call of an assignor cannot: the ids that the broker mints, the order in which each
// library sorts them, the vote, patterns, and librdkafka.
func TestRealGroups(t *testing.T) {
	c := startCluster(t)
	seeds := c.createRandomTopics(t)
	for client, strategies := range map[planner.Client][]planner.Strategy{
		planner.Java:       {planner.Range, planner.RoundRobin, planner.Uniform, planner.ServerRange},
		planner.Librdkafka: {planner.Range, planner.RoundRobin, planner.CooperativeSticky},
		planner.FranzGo:    {planner.Range, planner.RoundRobin},
		planner.Sarama:     {planner.Range, planner.RoundRobin},
		planner.KafkaGo:    {planner.Range, planner.RoundRobin},
	} {
		var answers []predicttest.Answer
		for _, strategy := range strategies {
			t.Run(fmt.Sprint(client, "/", strategy), func(t *testing.T) {
				var groups []*planner.Scenario
				for _, seed := range seeds {
					groups = append(groups, freshGroup(seed, strategy, client))
				}
				answers = append(answers, c.hold(t, groups...)...)
			})
		}
		if client == planner.Librdkafka {
			writeFixture(t, string(client), answers)
		}
	}
	t.Run("votes", c.testVotes)
	t.Run("patterns", c.testPatterns)
}

// freshGroup is a random group that a one-node cluster can hold, with topics of its own.
func freshGroup(seed uint64, strategy planner.Strategy, client planner.Client) *planner.Scenario {
	s, prefix := predicttest.Random(seed, strategy, client), fmt.Sprintf("s%d.", seed)
	s.Name, s.Previous = fmt.Sprint(prefix, client, ".", strategy), nil
	for i := range s.Topics {
		s.Topics[i].Name, s.Topics[i].Racks = prefix+s.Topics[i].Name, nil
	}
	for i, c := range s.Consumers {
		s.Consumers[i].Rack, s.Consumers[i].Topics = "", nil
		for _, topic := range c.Topics {
			s.Consumers[i].Topics = append(s.Consumers[i].Topics, prefix+topic)
		}
	}
	return s
}

// createRandomTopics returns the first seeds that give a small group of several members. A seed gives the same
// topics under every strategy.
func (c *cluster) createRandomTopics(t *testing.T) (seeds []uint64) {
	for seed := uint64(0); len(seeds) < 12; seed++ {
		if s := freshGroup(seed, planner.Range, planner.Java); len(s.Consumers) > 1 && len(s.Consumers) < 6 {
			c.create(t, s.Topics)
			seeds = append(seeds, seed)
		}
	}
	return seeds
}

func (c *cluster) create(t *testing.T, topics []planner.Topic) {
	var wait sync.WaitGroup
	for _, topic := range topics {
		wait.Go(func() {
			if err := c.CreateTopic(t.Context(), topic.Name, topic.Partitions); err != nil {
				t.Error(err)
			}
		})
	}
	wait.Wait()
}

// hold runs the groups side by side, and judges each once it has settled.
func (c *cluster) hold(t *testing.T, groups ...*planner.Scenario) (answers []predicttest.Answer) {
	for _, s := range groups {
		c.join(t, s)
	}
	tally, by := tally{claims: map[planner.Certainty]int{}}, ""
	if !slices.ContainsFunc(groups, func(s *planner.Scenario) bool { return s.Client != planner.Librdkafka }) {
		by = kcatVersion(t)
	}
	for _, s := range groups {
		answer := newAnswer(t, by, s, c.settled(t, s), 0)
		tally.add(judge(t, answer))
		answers = append(answers, answer)
	}
	t.Log(tally, by)
	return answers
}

func kcatVersion(t *testing.T) string {
	out, err := exec.Command("kcat", "-V").Output()
	check(t, err)
	return regexp.MustCompile(`librdkafka [\d.]+`).FindString(string(out)) + " in kcat"
}

// settled waits until the group is stable, with all its members and under the predicted strategy, and owns exactly
// as many partitions as predicted.
func (c *cluster) settled(t *testing.T, s *planner.Scenario) (plan Plan) {
	m, err := planner.Compile(s)
	check(t, err)
	describe := c.describeClassic
	if m.Strategy.OnBroker() {
		describe = c.describeOnBroker
	}
	check(t, rig.Eventually(func(ctx context.Context) error {
		var state string
		if plan, state, err = describe(ctx, s.Name); err != nil {
			return err
		}
		owned := 0
		for _, topics := range plan {
			for _, numbers := range topics {
				owned += len(numbers)
			}
		}
		if state != "Stable "+string(m.Strategy) || len(plan) != len(m.Members) || owned != m.Layout.Len() {
			return fmt.Errorf("%s is %s with %v", s.Name, state, plan)
		}
		return nil
	}))
	return plan
}

func (c *cluster) describeClassic(ctx context.Context, name string) (plan Plan, state string, err error) {
	groups, err := c.Admin.DescribeGroups(ctx, name)
	plan = Plan{}
	for _, member := range groups[name].Members {
		owned := map[string][]int32{}
		if assigned, ok := member.Assigned.AsConsumer(); ok {
			for _, topic := range assigned.Topics {
				owned[topic.Topic] = topic.Partitions
			}
		}
		plan[nameOf(member.ClientID)] = owned
	}
	return plan, groups[name].State + " " + groups[name].Protocol, err
}

func (c *cluster) describeOnBroker(ctx context.Context, name string) (plan Plan, state string, err error) {
	groups, err := c.Admin.DescribeConsumerGroups(ctx, name)
	plan = Plan{}
	for _, member := range groups[name].Members {
		plan[nameOf(member.ClientID)] = map[string][]int32{}
		for _, topic := range member.Assignment.Sorted() {
			plan[nameOf(member.ClientID)][topic.Topic] = topic.Partitions
		}
	}
	strategy := map[string]planner.Strategy{"uniform": planner.Uniform, "range": planner.ServerRange}[groups[name].AssignorName]
	return plan, groups[name].State + " " + string(strategy), err
}

func (c *cluster) testVotes(t *testing.T) {
	topics := []planner.Topic{{Name: "ballots", Partitions: 7}}
	c.create(t, topics)
	var groups []*planner.Scenario
	for i, lists := range [][]planner.Strategies{
		{"range,cooperative-sticky", "range,cooperative-sticky"},
		{"range,cooperative-sticky", "range,cooperative-sticky", "cooperative-sticky"},
		{"range,roundrobin", "roundrobin,range", "roundrobin,range"},
		{"sticky,range,roundrobin", "sticky,range,roundrobin", "roundrobin,range"},
		{"uniform", "server-range", "server-range"},
		{"server-range", "roundrobin", "roundrobin"},
	} {
		s := &planner.Scenario{Group: planner.Group{Name: fmt.Sprint("vote-", i)}, Topics: topics}
		for n, list := range lists {
			s.Consumers = append(s.Consumers, planner.Consumer{ID: fmt.Sprint("c", n), Strategy: list})
		}
		groups = append(groups, s)
		c.join(t, s)
	}
	for _, s := range groups {
		c.settled(t, s)
	}
}

func (c *cluster) testPatterns(t *testing.T) {
	var topics []planner.Topic
	for _, name := range []string{"topic", "topic-1", "topic-2", "topic-dlq", "my-topic", "other"} {
		topics = append(topics, planner.Topic{Name: name, Partitions: 1})
	}
	c.create(t, topics)
	var groups []*planner.Scenario
	add := func(client planner.Client, strategy planner.Strategies, patterns ...string) {
		for _, pattern := range patterns {
			groups = append(groups, &planner.Scenario{
				Group: planner.Group{
					Name: fmt.Sprint("pattern-", len(groups)), Client: client, Strategy: strategy, Pattern: pattern,
					Consumers: []planner.Consumer{{ID: "only"}},
				},
				Topics: append(slices.Clone(topics), planner.Topic{Name: "__consumer_offsets", Partitions: 1}),
			})
		}
	}
	add(planner.Librdkafka, "range", "^topic", "^topic$", "^other|topic-[0-9]", "^__con|other")
	add(planner.FranzGo, "range", "topic", `^topic-\d`, "__con|other")
	add(planner.Java, "uniform", "^topic", "^topic.*", "topic|other", "__con.*|other")
	add(planner.Java, "range", "topic", "topic|other", `topic-\d+`, "^(?!.*-(dlq|2))topic.*", "(?=my).*", "__con.*|other")
	c.hold(t, groups...)
}
