// Package kafka reads topics, groups and offsets from a cluster. It sends only requests that change nothing,
// and needs only Describe ACLs. [Open] gives a [Cluster]; the answers are the types of package live.
//
// Commits and log sizes are read through kadm. The other requests are built by hand, each for a reason:
//   - kadm serves metadata from a cache, which hides a topic that has just grown.
//   - Its describe calls drop a whole batch for one denied topic or group, and take a member's garbled bytes for
//     an empty assignment. It has none for Streams groups.
//   - Its offset listings take one time for all partitions, and cannot leave out those that have no leader.
package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"
)

// DefaultTimeout is the deadline of a broker call where the configuration sets none.
const DefaultTimeout = 10 * time.Second

// Config says how to reach a cluster.
type Config struct {
	// Bootstrap addresses, as host:port.
	Brokers []string `yaml:"brokers"`
	// The deadline of each broker call, retries included.
	Timeout time.Duration `yaml:"timeout"`
	// When set, a cluster with any other id is not read.
	ClusterID string `yaml:"cluster_id"`
	TLS       *TLS   `yaml:"tls"`
	SASL      *SASL  `yaml:"sasl"`
}

// Cluster reads one Kafka cluster. It is safe for concurrent use.
type Cluster struct {
	client  *kgo.Client
	admin   *kadm.Client
	timeout time.Duration
	id      string
}

// Open checks the configuration and its secrets. It contacts no broker.
func Open(config Config) (*Cluster, error) {
	if len(config.Brokers) == 0 {
		return nil, errors.New("brokers: at least one address is needed")
	}
	if slices.ContainsFunc(config.Brokers, func(address string) bool { return strings.Contains(address, "://") }) {
		return nil, errors.New("brokers: an address is HOST:PORT, with no scheme; TLS and SASL are set in the config file")
	}
	if config.Timeout < 0 {
		return nil, errors.New("timeout: must be positive")
	}
	timeout := cmp.Or(config.Timeout, DefaultTimeout)
	// Before version 4, asking about a missing topic could create it.
	var oldest kversion.Versions
	oldest.SetMaxKeyVersion(kmsg.Metadata.Int16(), 4)
	options := []kgo.Opt{
		kgo.SeedBrokers(config.Brokers...),
		kgo.ClientID("planner"),
		kgo.MinVersions(&oldest),
		kgo.DisableClientMetrics(),
		// Retries stop early enough for the caller to get their cause rather than a bare deadline.
		kgo.RetryTimeout(timeout / 2),
		// An address that swallows packets leaves time to try another.
		kgo.DialTimeout(timeout / 3),
	}
	if config.TLS != nil {
		tlsConfig, err := config.TLS.Load()
		if err != nil {
			return nil, fmt.Errorf("tls: %w", err)
		}
		options = append(options, kgo.DialTLSConfig(tlsConfig))
	}
	if config.SASL != nil {
		mechanism, err := config.SASL.mechanism(config.TLS != nil, timeout)
		if err != nil {
			return nil, fmt.Errorf("sasl: %w", err)
		}
		options = append(options, kgo.SASL(mechanism))
	}
	client, err := kgo.NewClient(options...)
	if err != nil {
		return nil, fmt.Errorf("brokers: %w", err)
	}
	return &Cluster{client, kadm.NewClient(client), timeout, config.ClusterID}, nil
}

// Close drops the connections.
func (c *Cluster) Close() { c.client.Close() }

// ask sends a request to one broker, under the deadline.
func ask[R kmsg.Response](ctx context.Context, c *Cluster, to kmsg.Requestor, request kmsg.Request) (R, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	response, err := to.Request(ctx, request)
	typed, _ := response.(R)
	return typed, c.explain(err)
}

// askEach splits a request among the brokers that it concerns, under the deadline. Each part fails by itself.
func (c *Cluster) askEach(ctx context.Context, request kmsg.Request) []kgo.ResponseShard {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	shards := c.client.RequestSharded(ctx, request)
	for i := range shards {
		shards[i].Err = c.explain(shards[i].Err)
	}
	return shards
}

var errNoAnswer = errors.New("the broker left it out of its answer")

// explain adds to an error what an operator can do about it.
func (c *Cluster) explain(err error) error {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("no answer from the broker in time (the timeout is %s): %w", c.timeout, err)
	case errors.Is(err, kerr.GroupAuthorizationFailed):
		return fmt.Errorf("needs the Describe ACL on the group: %w", err)
	case errors.Is(err, kerr.TopicAuthorizationFailed):
		return fmt.Errorf("needs the Describe ACL on each topic: %w", err)
	case errors.Is(err, kerr.ClusterAuthorizationFailed):
		return fmt.Errorf("needs the Describe ACL on the cluster: %w", err)
	}
	return err
}

func (c *Cluster) errorFor(code int16) error { return c.explain(kerr.ErrorForCode(code)) }

func text(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}
