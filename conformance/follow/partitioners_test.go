package follow_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/IBM/sarama"
	"github.com/twmb/franz-go/pkg/kgo"

	"planner/client/follow"
	"planner/conformance/rig"
	"planner/planner"
	"planner/planner/routing"
)

// sampleKeys returns keys of every length up to 40, of any bytes but the two that kcat's input is split at.
func sampleKeys(n int) [][]byte {
	random, keys := rand.New(rand.NewPCG(5, 6)), make([][]byte, n)
	for i := range keys {
		keys[i] = make([]byte, 0, 40)
		for len(keys[i]) < i%41 {
			if b := byte(random.IntN(256)); b != '\n' && b != '\t' {
				keys[i] = append(keys[i], b)
			}
		}
	}
	return keys
}

// sender produces one record, and returns its partition or its error as text.
type sender func(key []byte, route string) string

func javaSender(t *testing.T, java rig.ClassPath, topic string, properties ...string) sender {
	cmd := java.Java(append([]string{"Clients", "produce", topic, "bootstrap.servers=" + kafka.Addr, "linger.ms=0"}, properties...)...)
	in, err := cmd.StdinPipe()
	check(t, err)
	out, err := cmd.StdoutPipe()
	check(t, err)
	process, err := rig.Start(cmd)
	check(t, err)
	t.Cleanup(process.Stop)
	answers := bufio.NewScanner(out)
	return func(key []byte, route string) string {
		if fmt.Fprintln(in, hex.EncodeToString(key), route); !answers.Scan() {
			t.Fatalf("the producer ended:\n%s", process.Log())
		}
		return answers.Text()
	}
}

func goSender(t *testing.T, topic string, router *follow.Router) sender {
	options := []kgo.Opt{kgo.SeedBrokers(kafka.Addr), kgo.ProducerLinger(0)}
	if router != nil {
		options = append(options, kgo.RecordPartitioner(router), kgo.WithHooks(router))
	}
	producer, err := kgo.NewClient(options...)
	check(t, err)
	t.Cleanup(producer.Close)
	return func(key []byte, route string) string {
		record := &kgo.Record{Topic: topic, Key: key, Headers: []kgo.RecordHeader{{Key: follow.RouteHeader, Value: []byte(route)}}}
		if err := router.ProduceSync(t.Context(), producer, record).FirstErr(); err != nil {
			return err.Error()
		}
		return strconv.Itoa(int(record.Partition))
	}
}

func saramaSender(t *testing.T, topic string) sender {
	config := sarama.NewConfig()
	config.Producer.Return.Successes = true
	producer, err := sarama.NewSyncProducer([]string{kafka.Addr}, config)
	check(t, err)
	t.Cleanup(func() { producer.Close() })
	return func(key []byte, _ string) string {
		partition, _, err := producer.SendMessage(&sarama.ProducerMessage{Topic: topic, Key: sarama.ByteEncoder(key)})
		check(t, err)
		return strconv.Itoa(int(partition))
	}
}

// kcatSender produces all the keys to an empty topic with librdkafka, and looks up where each has landed.
func kcatSender(t *testing.T, topic string, keys [][]byte) sender {
	cmd := rig.Command("kcat", "-P", "-b", kafka.Addr, "-t", topic, "-K", "\t")
	cmd.Stdin = bytes.NewReader(append(bytes.Join(keys, []byte("\tv\n")), "\tv\n"...))
	check(t, cmd.Run())
	output, err := rig.Command("kcat", "-C", "-e", "-q", "-b", kafka.Addr, "-t", topic, "-f", "%p\t%k\n").Output()
	check(t, err)
	landed := map[string]string{}
	for line := range strings.SplitSeq(string(output), "\n") {
		partition, key, _ := strings.Cut(line, "\t")
		landed[key] = partition
	}
	return func(key []byte, _ string) string { return landed[string(key)] }
}

// agree returns the first key that a sender does not put where the planner says.
func agree(send sender, route string, predicted routing.Producer, keys [][]byte) error {
	for _, key := range keys {
		if want, hashed := predicted.Place(key); hashed {
			if got := send(key, route); got != strconv.Itoa(want) {
				return fmt.Errorf("key %x: got %s, want %d", key, got, want)
			}
		}
	}
	return nil
}

func TestDefaultPartitioners(t *testing.T) {
	topic, keys := &planner.Topic{Name: "keyed", Partitions: 21}, sampleKeys(500)
	check(t, kafka.CreateTopic(t.Context(), topic.Name, topic.Partitions))
	for name, send := range map[string]sender{
		"librdkafka": kcatSender(t, topic.Name, keys),
		"java 4":     javaSender(t, java4, topic.Name),
		"java 3.9":   javaSender(t, java3, topic.Name),
		"sarama":     saramaSender(t, topic.Name),
		"franz-go":   goSender(t, topic.Name, nil),
	} {
		predicted, err := routing.ByClient(topic, planner.Client(strings.Fields(name)[0]))
		check(t, err)
		if err := agree(send, "", predicted, keys); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestProducersFollowRoutes(t *testing.T) {
	service, stopService := startService(t)
	topic := planner.Topic{Name: "routed", Partitions: 6, Routes: []planner.Route{
		{Name: "high", Weight: 3}, {Name: "mid", Weight: 2}, {Name: "low", Weight: 1},
	}}
	check(t, kafka.CreateTopic(t.Context(), topic.Name, topic.Partitions))
	router, err := follow.NewRouter(follow.Service{URL: service.URL}, topic.Name)
	check(t, err)
	properties := []string{
		"partitioner.class=planner.kafka.RoutePartitioner", "interceptor.classes=planner.kafka.RouteHeader",
		"planner.url=" + service.URL, "planner.topics=" + topic.Name,
	}
	senders := []sender{
		goSender(t, topic.Name, router),
		javaSender(t, java4, topic.Name, properties...), javaSender(t, java3, topic.Name, properties...),
	}
	for _, send := range senders {
		if got := send([]byte("k"), "high"); !strings.Contains(got, "routes have never been fetched") {
			t.Errorf("with no routes stored, a send gave %s", got)
		}
	}

	var stored *planner.TopicConfig
	allAgree := func(context.Context) error {
		for i, send := range senders {
			for _, route := range stored.Routes {
				predicted, err := routing.ByRoute(&stored.Topic, route.Name)
				check(t, err)
				if err := agree(send, route.Name, predicted, sampleKeys(60)); err != nil {
					return fmt.Errorf("sender %d, route %s: %w", i, route.Name, err)
				}
			}
		}
		return nil
	}
	stored, err = service.PutTopic(t.Context(), topic)
	check(t, err)
	eventually(t, allAgree)

	// The producers' metadata still shows six partitions, and would for five minutes.
	topic.Partitions = 12
	check(t, kafka.GrowTopic(t.Context(), topic.Name, topic.Partitions))
	stored, err = service.RemapTopic(t.Context(), topic)
	check(t, err)
	eventually(t, allAgree)

	stopService()
	check(t, allAgree(t.Context()))
}
