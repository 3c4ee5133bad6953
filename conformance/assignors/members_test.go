package assignors

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/IBM/sarama"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kgo"

	"planner/conformance/rig"
	"planner/planner"
)

// heartbeat is short so that members soon learn of a rebalance.
const heartbeat = 300 * time.Millisecond

// A cluster is a broker, and a JVM for the Java consumers.
type cluster struct {
	*rig.Kafka
	orders io.Writer
}

func startCluster(t *testing.T) *cluster {
	kafka, err := rig.StartKafka(rig.KafkaOptions{})
	check(t, err)
	t.Cleanup(kafka.Stop)
	classes, err := kafka.Jars.Compile("live/Members.java")
	check(t, err)
	cmd := classes.Java("Members", kafka.Addr)
	orders, err := cmd.StdinPipe()
	check(t, err)
	jvm, err := rig.Start(cmd)
	check(t, err)
	t.Cleanup(jvm.Stop)
	return &cluster{kafka, orders}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A joiner is one consumer's configuration.
type joiner struct {
	group, clientID, instance, pattern string
	topics                             []string
	offers                             []planner.Strategy
}

// join starts the scenario's consumers with its client library. They run until the test ends.
func (c *cluster) join(t *testing.T, s *planner.Scenario) {
	join := map[planner.Client]func(*testing.T, joiner){
		planner.Java: c.joinJava, planner.Librdkafka: c.joinKcat, planner.FranzGo: c.joinFranzGo,
		planner.Sarama: c.joinSarama, planner.KafkaGo: c.joinKafkaGo,
	}[cmp.Or(s.Client, planner.Java)]
	g := NewGroup(s, rand.New(rand.NewPCG(rand.Uint64(), 0)))
	for _, m := range g.Members {
		// The random start of the client id stands for the UUID, and its end tells the members apart.
		j := joiner{s.Name, fmt.Sprintf("%x.%s", rand.Uint64(), m.Name), m.Instance, s.Pattern, g.topicsOf(m), nil}
		for i := range s.Consumers {
			if s.Consumers[i].ID == m.Name {
				j.offers = s.Offers(&s.Consumers[i])
			}
		}
		join(t, j)
	}
}

func nameOf(clientID string) string { return clientID[strings.Index(clientID, ".")+1:] }

var javaClasses = map[planner.Strategy]string{
	planner.Range: "Range", planner.RoundRobin: "RoundRobin", planner.Sticky: "Sticky", planner.CooperativeSticky: "CooperativeSticky",
}

func (c *cluster) joinJava(t *testing.T, j joiner) {
	topics, settings := strings.Join(j.topics, ","), []string{"group.id=" + j.group}
	if j.instance != "" {
		settings = append(settings, "group.instance.id="+j.instance)
	}
	patternMark := "~"
	if j.offers[0].OnBroker() {
		patternMark = "/"
		settings = append(settings, "group.protocol=consumer", "group.remote.assignor="+strings.TrimPrefix(string(j.offers[0]), "server-"))
	} else {
		var classes []string
		for _, s := range j.offers {
			classes = append(classes, "org.apache.kafka.clients.consumer."+javaClasses[s]+"Assignor")
		}
		settings = append(settings, "partition.assignment.strategy="+strings.Join(classes, ","),
			fmt.Sprint("heartbeat.interval.ms=", heartbeat.Milliseconds()))
	}
	if j.pattern != "" {
		topics = patternMark + j.pattern
	}
	_, err := fmt.Fprintf(c.orders, "consume\t%s\t%s\t%s\n", j.clientID, topics, strings.Join(settings, "\t"))
	check(t, err)
	t.Cleanup(func() { fmt.Fprintf(c.orders, "stop\t%s\n", j.clientID) })
}

func (c *cluster) joinKcat(t *testing.T, j joiner) {
	args := []string{
		"-b", c.Addr, "-X", "client.id=" + j.clientID, "-X", "partition.assignment.strategy=" + string(j.offers[0]),
		"-X", fmt.Sprint("heartbeat.interval.ms=", heartbeat.Milliseconds()),
	}
	if j.instance != "" {
		args = append(args, "-X", "group.instance.id="+j.instance)
	}
	if j.pattern != "" {
		j.topics = []string{j.pattern}
	}
	process, err := rig.Start(rig.Command("kcat", append(append(args, "-G", j.group), j.topics...)...))
	check(t, err)
	t.Cleanup(process.Stop)
}

func (c *cluster) joinFranzGo(t *testing.T, j joiner) {
	options := []kgo.Opt{
		kgo.SeedBrokers(c.Addr), kgo.ClientID(j.clientID), kgo.ConsumerGroup(j.group), kgo.HeartbeatInterval(heartbeat),
		kgo.Balancers(franzBalancers[j.offers[0]]), kgo.ConsumeTopics(j.topics...),
	}
	if j.instance != "" {
		options = append(options, kgo.InstanceID(j.instance))
	}
	if j.pattern != "" {
		options = append(options, kgo.ConsumeRegex(), kgo.ConsumeTopics(j.pattern))
	}
	client, err := kgo.NewClient(options...)
	check(t, err)
	t.Cleanup(func() { go client.Close() })
}

func (c *cluster) joinSarama(t *testing.T, j joiner) {
	config := sarama.NewConfig()
	config.Version, config.ClientID = sarama.V3_6_0_0, j.clientID
	config.Consumer.Group.InstanceId, config.Consumer.Group.Heartbeat.Interval = j.instance, heartbeat
	config.Consumer.Group.Rebalance.GroupStrategies = []sarama.BalanceStrategy{saramaStrategies[j.offers[0]]()}
	group, err := sarama.NewConsumerGroup([]string{c.Addr}, j.group, config)
	check(t, err)
	go func(ctx context.Context) {
		defer group.Close()
		for ctx.Err() == nil {
			_ = group.Consume(ctx, j.topics, idleHandler{}) // A member that cannot join keeps its group from settling.
		}
	}(t.Context())
}

type idleHandler struct{}

func (idleHandler) Setup(sarama.ConsumerGroupSession) error   { return nil }
func (idleHandler) Cleanup(sarama.ConsumerGroupSession) error { return nil }
func (idleHandler) ConsumeClaim(session sarama.ConsumerGroupSession, _ sarama.ConsumerGroupClaim) error {
	<-session.Context().Done()
	return nil
}

func (c *cluster) joinKafkaGo(t *testing.T, j joiner) {
	reader := kafkago.NewReader(kafkago.ReaderConfig{
		Brokers: []string{c.Addr}, GroupID: j.group, GroupTopics: j.topics, Dialer: &kafkago.Dialer{ClientID: j.clientID},
		GroupBalancers:    []kafkago.GroupBalancer{kafkaGoBalancers[j.offers[0]]},
		HeartbeatInterval: heartbeat, JoinGroupBackoff: heartbeat, MaxWait: heartbeat,
	})
	t.Cleanup(func() { go reader.Close() })
}
