package follow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"sync/atomic"

	"github.com/twmb/franz-go/pkg/kgo"

	"planner/planner"
	"planner/planner/routing"
)

// RouteHeader is the record header that names a route.
const RouteHeader = "planner-route"

// ErrNoRoutes is the error for a record whose topic's routes have never been fetched.
var ErrNoRoutes = errors.New("the topic's routes have never been fetched")

// Router is a [kgo.Partitioner] that follows the routes of stored topics. It serves one client, which must
// be given it twice: to [kgo.RecordPartitioner] and to [kgo.WithHooks].
//
// It never guesses: a record that it cannot place fails. A franz-go partitioner cannot say why, so send
// through [Router.Produce] or [Router.ProduceSync] to get the reason as the error.
type Router struct {
	// Route names a record's route. The default reads [RouteHeader]. Set it before the client is made.
	Route func(*kgo.Record) string
	// Others partitions the topics that the router was not given. The default is franz-go's own.
	Others kgo.Partitioner

	topics map[string]*routedTopic
}

// mapping is the routes of one revision of a topic.
type mapping struct {
	routes map[string][]int
	// needs is the number of partitions that the routes reach.
	needs int
}

type routedTopic struct {
	router *Router
	stored *document[mapping]
	// inUse lags behind stored until the client has seen the partitions that a new mapping needs.
	inUse atomic.Pointer[mapping]
	// visible is the topic's partition count as the client last gave it.
	visible atomic.Int64
}

// NewRouter returns a router for these topics.
func NewRouter(service Service, topics ...string) (*Router, error) {
	service, err := service.withDefaults()
	if err != nil {
		return nil, err
	}
	if len(topics) == 0 {
		return nil, errors.New("follow: a router needs the names of the topics that have routes")
	}
	r := &Router{Route: routeHeader, Others: kgo.UniformBytesPartitioner(64<<10, true, true, nil), topics: map[string]*routedTopic{}}
	for _, topic := range topics {
		parse := func(body []byte) (*mapping, error) { return parseMapping(body, topic) }
		r.topics[topic] = &routedTopic{router: r, stored: newDocument(service, "/topics/"+url.PathEscape(topic), parse)}
	}
	return r, nil
}

func routeHeader(record *kgo.Record) string {
	for _, header := range slices.Backward(record.Headers) {
		if header.Key == RouteHeader {
			return string(header.Value)
		}
	}
	return ""
}

func parseMapping(body []byte, name string) (*mapping, error) {
	var topic planner.Topic
	if err := json.Unmarshal(body, &topic); err != nil {
		return nil, err
	}
	if topic.Name != name || len(topic.Routes) == 0 {
		return nil, fmt.Errorf("it has no routes of topic %s", name)
	}
	m := &mapping{routes: map[string][]int{}}
	for _, route := range topic.Routes {
		if len(route.Partitions) == 0 {
			return nil, fmt.Errorf("route %.100q has no partitions", route.Name)
		}
		m.routes[route.Name], m.needs = route.Partitions, max(m.needs, slices.Max(route.Partitions)+1)
	}
	return m, topic.Validate()
}

// OnNewClient implements [kgo.HookNewClient]. It waits up to two seconds for the first routes.
func (r *Router) OnNewClient(client *kgo.Client) {
	var polls []<-chan struct{}
	for _, topic := range r.topics {
		polls = append(polls, topic.stored.watch(client.Context(), func() {
			visible := int(topic.visible.Load())
			if m := topic.stored.latest.Load().value; m != nil && visible > 0 && visible < m.needs {
				topic.visible.Store(0)
				client.ForceMetadataRefresh()
			}
		}))
	}
	awaitFirst(polls...)
}

// Produce is client.Produce, but a record that cannot be placed fails with the reason.
func (r *Router) Produce(ctx context.Context, client *kgo.Client, record *kgo.Record, promise func(*kgo.Record, error)) {
	client.Produce(ctx, record, func(record *kgo.Record, err error) {
		if promise != nil {
			promise(record, explain(record, err))
		}
	})
}

// ProduceSync is client.ProduceSync, but a record that cannot be placed fails with the reason.
func (r *Router) ProduceSync(ctx context.Context, client *kgo.Client, records ...*kgo.Record) kgo.ProduceResults {
	results := client.ProduceSync(ctx, records...)
	for i := range results {
		results[i].Err = explain(results[i].Record, results[i].Err)
	}
	return results
}

// refusal is the key under which a record's context holds the reason that it was not placed.
type refusal struct{}

func explain(record *kgo.Record, err error) error {
	if err != nil {
		if reason, ok := record.Context.Value(refusal{}).(error); ok {
			// The record may be sent again, and fail for another reason.
			record.Context = context.WithValue(record.Context, refusal{}, nil)
			return reason
		}
	}
	return err
}

// ForTopic implements [kgo.Partitioner].
func (r *Router) ForTopic(name string) kgo.TopicPartitioner {
	if topic, ok := r.topics[name]; ok {
		return topic
	}
	return r.Others.ForTopic(name)
}

func (*routedTopic) RequiresConsistency(*kgo.Record) bool { return true }

// Partition returns -1, which franz-go refuses, for a record that it cannot place.
func (t *routedTopic) Partition(record *kgo.Record, count int) int {
	partition, err := t.place(record, count)
	if err != nil {
		err = fmt.Errorf("follow: cannot route a record to %s: %w", record.Topic, err)
		record.Context = context.WithValue(record.Context, refusal{}, err)
		return -1
	}
	return partition
}

func (t *routedTopic) place(record *kgo.Record, count int) (int, error) {
	t.visible.Store(int64(count))
	stored, m := t.stored.latest.Load(), t.inUse.Load()
	if stored.value == nil {
		return 0, fmt.Errorf("%w: %w", ErrNoRoutes, stored.err)
	}
	if m != stored.value && (m == nil || stored.value.needs <= count) {
		m = stored.value
		t.inUse.Store(m)
	}
	route := t.router.Route(record)
	partitions, ok := m.routes[route]
	switch {
	case route == "":
		return 0, fmt.Errorf("it names no route: set the header %s", RouteHeader)
	case !ok:
		return 0, fmt.Errorf("the topic has no route %.100q", route)
	}
	partition := partitions[rand.IntN(len(partitions))]
	if record.Key != nil {
		partition = routing.Pick(record.Key, partitions)
	}
	if partition >= count {
		return 0, fmt.Errorf("route %q needs partition %d, but the broker shows only %d partitions", route, partition, count)
	}
	return partition, nil
}
