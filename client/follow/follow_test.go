package follow_test

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"planner/client/follow"
	"planner/planner/routing"
)

func ExampleBalancer() {
	balancer, err := follow.NewBalancer(follow.Service{URL: "http://localhost:8080"}, "big")
	if err != nil {
		panic(err)
	}
	client, err := kgo.NewClient(kgo.ConsumerGroup("payments"), kgo.ConsumeTopics("orders"),
		kgo.Balancers(balancer), kgo.WithHooks(balancer))
	if err != nil {
		panic(err)
	}
	defer client.Close()
}

// stage is a fake broker with a topic t of four partitions, and a service with one document.
type stage struct {
	*testing.T

	service            follow.Service
	brokers            []string
	body               atomic.Value
	polls, notModified atomic.Int32
}

func newStage(t *testing.T, uri, body string) *stage {
	cluster, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(4, "t"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cluster.Close)
	s := &stage{T: t, brokers: cluster.ListenAddrs()}
	s.body.Store(body)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer s.polls.Add(1)
		body := s.body.Load().(string)
		etag := fmt.Sprintf(`"%d"`, crc32.ChecksumIEEE([]byte(body)))
		w.Header().Set("ETag", etag)
		switch {
		case r.RequestURI != uri || r.Header.Get("Authorization") != "Bearer secret" || body == "":
			w.WriteHeader(http.StatusNotFound)
		case r.Header.Get("If-None-Match") == etag:
			s.notModified.Add(1)
			w.WriteHeader(http.StatusNotModified)
		default:
			fmt.Fprint(w, body)
		}
	}))
	t.Cleanup(server.Close)
	s.service = follow.Service{URL: server.URL, Token: "secret", Interval: 20 * time.Millisecond, Logger: slog.New(slog.DiscardHandler)}
	return s
}

func (s *stage) client(options ...kgo.Opt) *kgo.Client {
	client, err := kgo.NewClient(append(options, kgo.SeedBrokers(s.brokers...), kgo.MetadataMinAge(10*time.Millisecond))...)
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(client.Close)
	return client
}

func (s *stage) await(what string, done func() bool) {
	s.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("gave up waiting for %s", what)
		}
	}
}

// serve changes the document and waits until it has been polled a few times.
func (s *stage) serve(body string) {
	s.body.Store(body)
	from := s.polls.Load()
	s.await("polls", func() bool { return s.polls.Load() > from+6 })
}

func planBody(version int, owners string) string {
	return fmt.Sprintf(`{"group": "dc-1/g", "version": %d, "consumers": [{"id": "a", "weight": 1}, {"id": "b", "weight": 1}],
		"topics": [{"name": "t", "owners": [%s], "loads": [1, 1, 1, 1]}]}`, version, owners)
}

func TestBalancerFollowsEachPlanAndKeepsTheLast(t *testing.T) {
	s := newStage(t, "/v1/clusters/default/groups/dc-1%2Fg/plans/approved/follow", planBody(1, "0, 0, 0, 1"))
	var mu sync.Mutex
	owners := []byte("----")
	join := func(id string, options ...kgo.Opt) *kgo.Client {
		balancer, err := follow.NewBalancer(s.service, id)
		if err != nil {
			t.Fatal(err)
		}
		mark := func(from, to byte) func(context.Context, *kgo.Client, map[string][]int32) {
			return func(_ context.Context, _ *kgo.Client, partitions map[string][]int32) {
				mu.Lock()
				defer mu.Unlock()
				for _, p := range partitions["t"] {
					if owners[p] != from {
						t.Errorf("partition %d goes from %c to %c, but the owners are %s", p, from, to, owners)
					}
					owners[p] = to
				}
			}
		}
		name := (id + "b")[0]
		return s.client(append(options, kgo.ConsumerGroup("dc-1/g"), kgo.ConsumeTopics("t"), kgo.HeartbeatInterval(50*time.Millisecond),
			kgo.Balancers(balancer), kgo.WithHooks(balancer),
			kgo.OnPartitionsAssigned(mark('-', name)), kgo.OnPartitionsRevoked(mark(name, '-')))...)
	}
	expect := func(want string) {
		t.Helper()
		s.await(want, func() bool {
			mu.Lock()
			defer mu.Unlock()
			return string(owners) == want
		})
	}
	leader := join("", kgo.InstanceID("b"))
	expect("bbbb")
	a := join("a")
	expect("aaab")

	_, before := a.GroupMetadata()
	s.serve(planBody(2, "1, 0, 1, 0"))
	expect("baba")
	s.serve(planBody(2, "1, 0, 1, 0"))
	if _, after := a.GroupMetadata(); after != before+2 || s.notModified.Load() == 0 {
		t.Errorf("a new plan took %d generations, with %d conditional polls", after-before, s.notModified.Load())
	}

	leader.Close()
	join("", kgo.InstanceID("b"))
	expect("baba")
	s.serve(planBody(3, "0, 1, 1, 1"))
	expect("abbb")

	s.serve(planBody(4, "7, 7, 7, 7"))
	a.Close()
	expect("bbbb")
	s.serve(planBody(3, "0, 1, 1, 1"))
	join("a")
	expect("abbb")
}

func TestConsumptionDoesNotWaitForAServiceThatHangs(t *testing.T) {
	s := newStage(t, "", "")
	hanging := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	t.Cleanup(hanging.Close) // It waits for open requests, so it also shows that polling ends with the client.
	s.service.URL = hanging.URL
	balancer, err := follow.NewBalancer(s.service, "a")
	if err != nil {
		t.Fatal(err)
	}
	client := s.client(kgo.ConsumerGroup("g"), kgo.ConsumeTopics("t"), kgo.Balancers(balancer), kgo.WithHooks(balancer))
	if err := client.ProduceSync(t.Context(), &kgo.Record{Topic: "t"}).FirstErr(); err != nil {
		t.Fatal(err)
	}
	if fetches := client.PollFetches(t.Context()); fetches.NumRecords() != 1 {
		t.Errorf("got %v", fetches)
	}
}

func TestRouterNeverGuesses(t *testing.T) {
	s := newStage(t, "/v1/clusters/default/topics/t", "")
	router, err := follow.NewRouter(s.service, "t")
	if err != nil {
		t.Fatal(err)
	}
	client := s.client(kgo.RecordPartitioner(router), kgo.WithHooks(router), kgo.ProducerLinger(0))
	send := func(route string, key []byte) (int, error) {
		record := &kgo.Record{Topic: "t", Key: key, Headers: []kgo.RecordHeader{{Key: follow.RouteHeader, Value: []byte(route)}}}
		err := router.ProduceSync(t.Context(), client, record).FirstErr()
		return int(record.Partition), err
	}
	follows := func(partitions ...int) bool {
		return !slices.ContainsFunc(strings.Fields("a b c d e f g h i j k l"), func(key string) bool {
			got, err := send("high", []byte(key))
			if err != nil {
				t.Fatal(err)
			}
			return got != routing.Pick([]byte(key), partitions)
		})
	}
	refused := &kgo.Record{Topic: "t", Headers: []kgo.RecordHeader{{Key: follow.RouteHeader, Value: []byte("high")}}}
	if err := router.ProduceSync(t.Context(), client, refused).FirstErr(); !errors.Is(err, follow.ErrNoRoutes) || !strings.Contains(err.Error(), "404") {
		t.Errorf("with no routes: %v", err)
	}

	const routes = `{"name": "t", "partitions": %d, "routes": [
		{"name": "high", "weight": 3, "partitions": [%s]}, {"name": "low", "weight": 1, "partitions": [3]}]}`
	s.serve(fmt.Sprintf(routes, 4, "0, 1, 2"))
	if got, err := send("low", nil); got != 3 || err != nil || !follows(0, 1, 2) {
		t.Errorf("the routes are not followed: %d, %v", got, err)
	}
	refused.Value = make([]byte, 2<<20)
	if err := router.ProduceSync(t.Context(), client, refused).FirstErr(); !errors.Is(err, kerr.MessageTooLarge) {
		t.Errorf("a record that is sent again, and is too large: %v", err)
	}
	for route, want := range map[string]string{"": "names no route", "mid": `has no route "mid"`} {
		if _, err := send(route, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("route %q: %v", route, err)
		}
	}
	for _, body := range []string{"", "<html>", fmt.Sprintf(routes, 6, "0, 1, 2, 4, 5")} {
		if s.serve(body); !follows(0, 1, 2) {
			t.Errorf("the last usable routes were dropped for %q", body)
		}
	}
	if _, err := kadm.NewClient(s.client()).UpdatePartitions(t.Context(), 6, "t"); err != nil {
		t.Fatal(err)
	}
	s.await("the grown routes", func() bool { return follows(0, 1, 2, 4, 5) })
}
