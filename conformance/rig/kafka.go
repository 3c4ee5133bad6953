package rig

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// ClusterID is the id of every cluster that [StartKafka] makes.
const ClusterID = "cGxhbm5lci1jb25mb3JtYQ"

// Kafka is a one-node Apache Kafka cluster on loopback.
type Kafka struct {
	// Addr is a plaintext listener, where every client is a super user.
	Addr string
	Jars ClassPath
	// Client sends each record to the partition that the record names.
	Client *kgo.Client
	Admin  *kadm.Client

	dir     string
	process *Process
}

// KafkaOptions changes the broker that [StartKafka] runs. The zero value is the usual one.
type KafkaOptions struct {
	// Properties are name=value lines that add to the broker's configuration or override it.
	Properties []string
	// Listener is one more listener, such as SASL_SSL://127.0.0.1:9093. Its name is its security protocol.
	Listener string
	// FormatArgs are further arguments to kafka-storage format, such as --add-scram.
	FormatArgs []string
}

// Groups settle at once, and topics appear only when a test makes them.
const brokerProperties = `process.roles=broker,controller
node.id=1
controller.listener.names=CONTROLLER
listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SSL:SSL,SASL_SSL:SASL_SSL
auto.create.topics.enable=false
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
transaction.state.log.num.partitions=1
group.initial.rebalance.delay.ms=0
group.min.session.timeout.ms=1000
group.consumer.heartbeat.interval.ms=500
group.consumer.min.heartbeat.interval.ms=500`

// StartKafka starts a broker and waits until it can serve groups. The caller stops it.
func StartKafka(options KafkaOptions) (*Kafka, error) {
	jars, err := KafkaJars()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "kafka-")
	if err != nil {
		return nil, err
	}
	k := &Kafka{Jars: jars, dir: dir}
	if err := k.start(options); err != nil {
		k.Stop()
		return nil, fmt.Errorf("start Kafka: %w", err)
	}
	return k, nil
}

func (k *Kafka) start(options KafkaOptions) error {
	config, err := k.configure(options)
	if err != nil {
		return err
	}
	format := []string{"kafka.tools.StorageTool", "format", "-t", ClusterID, "-c", config}
	if err := run(k.Jars.Java(slices.Concat(format, options.FormatArgs)...)); err != nil {
		return err
	}
	if k.process, err = Start(k.Jars.Java("kafka.Kafka", config)); err != nil {
		return err
	}
	if k.Client, err = kgo.NewClient(kgo.SeedBrokers(k.Addr), kgo.RecordPartitioner(kgo.ManualPartitioner())); err != nil {
		return err
	}
	k.Admin = kadm.NewClient(k.Client)
	return k.process.Await(func(ctx context.Context) error {
		conn, err := net.Dial("tcp", k.Addr)
		if err != nil {
			return err
		}
		conn.Close()
		_, err = k.Admin.FetchOffsets(ctx, "no-such-group")
		return err
	})
}

func (k *Kafka) configure(options KafkaOptions) (file string, err error) {
	addrs, err := FreeAddrs(2)
	if err != nil {
		return "", err
	}
	k.Addr = addrs[0]
	listeners := "listeners=PLAINTEXT://" + k.Addr + ",CONTROLLER://" + addrs[1]
	if options.Listener != "" {
		listeners += "," + options.Listener
	}
	lines := []string{brokerProperties, listeners, "controller.quorum.voters=1@" + addrs[1], "log.dirs=" + filepath.Join(k.dir, "data")}
	file = filepath.Join(k.dir, "server.properties")
	return file, os.WriteFile(file, []byte(strings.Join(append(lines, options.Properties...), "\n")), 0o600)
}

// Stop kills the broker and deletes its data.
func (k *Kafka) Stop() {
	if k.Client != nil {
		k.Client.Close()
	}
	if k.process != nil {
		k.process.Stop()
	}
	os.RemoveAll(k.dir)
}

// CreateTopic makes a topic and waits until each partition is served.
func (k *Kafka) CreateTopic(ctx context.Context, name string, partitions int) error {
	if _, err := k.Admin.CreateTopic(ctx, int32(partitions), 1, nil, name); err != nil {
		return fmt.Errorf("create topic %s: %w", name, err)
	}
	return k.awaitTopic(name, partitions)
}

// GrowTopic raises a topic's partition count to the given total and waits until each partition is served.
func (k *Kafka) GrowTopic(ctx context.Context, name string, partitions int) error {
	grown, err := k.Admin.UpdatePartitions(ctx, partitions, name)
	if err == nil {
		err = grown.Error()
	}
	if err != nil {
		return fmt.Errorf("grow topic %s: %w", name, err)
	}
	return k.awaitTopic(name, partitions)
}

func (k *Kafka) awaitTopic(name string, partitions int) error {
	return k.process.Await(func(ctx context.Context) error {
		// Asked directly, because kadm would answer from its cache.
		request := kmsg.NewPtrMetadataRequest()
		request.Topics = []kmsg.MetadataRequestTopic{{Topic: &name}}
		response, err := request.RequestWith(ctx, k.Client)
		if err != nil {
			return err
		}
		if shown := len(response.Topics[0].Partitions); shown != partitions {
			return fmt.Errorf("topic %s shows %d of %d partitions", name, shown, partitions)
		}
		ends, err := k.Admin.ListEndOffsets(ctx, name)
		if err != nil {
			return err
		}
		return ends.Error()
	})
}
