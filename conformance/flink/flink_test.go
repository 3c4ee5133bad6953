package flink_test

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"planner/conformance/rig"
	"planner/internal/flink"
	"planner/internal/flink/flinktest"
	"planner/planner"
	"planner/planner/simulate"
)

var (
	update   = flag.Bool("update", false, "write the real answers to planner/predict/testdata")
	restores = flag.Int("restores", 8, "the length of the chain of random restores")
)

func TestFlink(t *testing.T) {
	t.Parallel()
	for _, r := range []release{flink2, flink1} {
		t.Run(r.flink, func(t *testing.T) {
			s := &suite{cluster: startCluster(t, r)}
			t.Run("restores", s.restores)
			t.Run("colliding topics", s.collidingTopics)
			t.Run("random restores", s.randomRestores)
			t.Run("rescale in place", s.rescaleInPlace)
			t.Run("discovery off", s.discoveryOff)
			if r.legacy {
				t.Run("legacy consumer", s.legacyConsumer)
			}
			t.Logf("%d real assignments; %d had open partitions", s.answers, s.open)
			if *update && !t.Failed() {
				check(t, os.WriteFile(rig.Path("../planner/predict/testdata/flink-"+r.flink+".jsonl"), s.fixtures.Bytes(), 0o644))
			}
		})
	}
}

type suite struct {
	*cluster
	fixtures      bytes.Buffer
	answers, open int
}

func (j *job) scenario(previous *planner.Assignment) *planner.Scenario {
	s := &planner.Scenario{Group: planner.Group{Parallelism: new(j.parallelism), Source: j.source}, Previous: previous}
	for _, topic := range slices.Sorted(slices.Values(j.subscribed)) {
		s.Topics = append(s.Topics, planner.Topic{Name: topic, Partitions: j.topics[topic]})
	}
	return s
}

// judge holds the prediction for the job as it is now, and the REST reader, against the true owners.
func (s *suite) judge(j *job, previous, actual *planner.Assignment) *planner.Assignment {
	j.t.Helper()
	answer := flinktest.Answer{Flink: s.flink, Connector: s.connector, Scenario: j.scenario(previous), Owners: actual}
	result := must(simulate.Run(j.t.Context(), answer.Scenario))
	if err := flinktest.Agrees(result, actual); err != nil {
		j.t.Errorf("%v\n%s", err, must(json.Marshal(answer)))
	}
	if s.answers++; len(result.Candidates) > 0 {
		s.open++
	}
	check(j.t, json.NewEncoder(&s.fixtures).Encode(answer))
	j.expectRead(actual)
	return actual
}

// expectRead holds the REST reader against the true owners.
func (j *job) expectRead(actual *planner.Assignment) {
	j.t.Helper()
	group, err := j.endpoint.Group(j.t.Context(), planner.FlinkJob{Job: j.name}, j.topics)
	check(j.t, err)
	if len(group.Members) != len(actual.Consumers) {
		j.t.Fatalf("read %d subtasks of %d", len(group.Members), len(actual.Consumers))
	}
	for i, set := range actual.Sets() {
		if member := group.Members[i]; member.ID != actual.Consumers[i] || !member.Partitions.Equal(set) {
			j.t.Errorf("read that subtask %s owns %s, but subtask %d owns %s", member.ID, member.Partitions, i, set)
		}
	}
}

// expectSteps holds the end of a list of events against the true owners.
func (j *job) expectSteps(s *planner.Scenario, actual *planner.Assignment, events ...planner.Event) {
	j.t.Helper()
	s.Events = events
	last := must(simulate.Run(j.t.Context(), s)).Steps[len(events)-1]
	check(j.t, flinktest.Agrees(&planner.Result{Certainty: last.Certainty, Consumers: last.Consumers, Candidates: last.Candidates}, actual))
}

func (s *suite) restores(t *testing.T) {
	j := s.newJob(t, planner.KafkaSource, map[string]int{"test-topic": 12})
	atThree := s.judge(j, nil, j.run(3))
	start := j.scenario(nil)
	s.judge(j, atThree, j.run(4))
	j.grow("test-topic", 15)
	grown, _ := j.observe()
	s.judge(j, atThree, grown)
	same := s.judge(j, grown, j.run(4))
	back := s.judge(j, same, j.run(3))
	j.expectSteps(start, back, planner.Event{Parallelism: new(4)}, planner.Event{Grow: &planner.Topic{Name: "test-topic", Partitions: 15}},
		planner.Event{RollingRestart: true}, planner.Event{Parallelism: new(3)})
}

func (s *suite) collidingTopics(t *testing.T) {
	j := s.newJob(t, planner.KafkaSource, map[string]int{"orders": 4, "payments": 4})
	owners := s.judge(j, nil, j.run(8))
	start := j.scenario(nil)
	owners = s.judge(j, owners, j.run(8))

	// The dropped topic is still observed, so it is still read.
	j.subscribed = []string{"orders"}
	j.addTopic("orders.v1", 5)
	owners = s.judge(j, owners, j.run(8))
	start.Subscribe, start.Topics = []string{"orders", "payments"}, append(start.Topics, planner.Topic{Name: "orders.v1", Partitions: 5})
	j.expectSteps(start, owners, planner.Event{Subscribe: &planner.Resubscription{Topics: j.subscribed}})
	s.judge(j, owners, j.run(5))
}

// randomRestores has enough partitions for a reader's hash table to grow several times.
func (s *suite) randomRestores(t *testing.T) {
	random := rand.New(rand.NewPCG(1, uint64(len(s.flink))))
	topics := map[string]int{}
	for range 4 {
		topics[fmt.Sprintf("events_%x", random.Uint32())] = 1 + random.IntN(40)
	}
	j := s.newJob(t, planner.KafkaSource, topics)
	owners := s.judge(j, nil, j.run(7))
	for range *restores {
		owners = s.judge(j, owners, j.run(1+random.IntN(12)))
	}
}

func (s *suite) legacyConsumer(t *testing.T) {
	j := s.newJob(t, planner.LegacySource, map[string]int{"my-topic": 17, "my.other": 3})
	owners := s.judge(j, nil, j.run(8))
	owners = s.judge(j, owners, j.run(5))
	j.grow("my-topic", 20)
	grown, _ := j.observe()
	s.judge(j, owners, grown)
}

// rescaleInPlace leaves the old owners' metrics behind. Flink 2 tells them apart even when no record arrives.
func (s *suite) rescaleInPlace(t *testing.T) {
	j := s.newJob(t, planner.KafkaSource, map[string]int{"in.place": 12})
	owners := s.judge(j, nil, j.run(3))
	for _, parallelism := range []int{4, 3} {
		actual := j.rescaleInPlace(parallelism)
		stop := func() {}
		if s.legacy {
			stop = j.keepProducing()
		}
		owners = s.judge(j, owners, actual)
		stop()
		if listed := j.offsetMetrics(); listed <= 12 {
			t.Errorf("Flink lists %d offset metrics, so none was stale", listed)
		}
	}
	if s.legacy {
		impatient := must(flink.Open(flink.Config{URL: s.url, Timeout: 3 * time.Second}))
		j.observe()
		j.awaitCheckpoint()
		j.offsetMetrics()
		j.awaitCheckpoint()
		_, err := impatient.Group(t.Context(), planner.FlinkJob{Job: j.name}, j.topics)
		if err == nil || !strings.Contains(err.Error(), "several subtasks list in.place-") {
			t.Errorf("quiet partitions with stale metrics gave %v", err)
		}
	}
}

// keepProducing writes records until stop is called.
func (j *job) keepProducing() (stop func()) {
	ctx, cancel := context.WithCancel(j.t.Context())
	var producer sync.WaitGroup
	producer.Go(func() {
		for ctx.Err() == nil {
			j.produce()
			time.Sleep(100 * time.Millisecond)
		}
	})
	stop = func() { cancel(); producer.Wait() }
	j.t.Cleanup(stop)
	return stop
}

func (j *job) offsetMetrics() (count int) {
	var details struct{ Vertices []struct{ ID string } }
	var metrics []struct{ ID string }
	j.rest(j.t, http.MethodGet, "/jobs/"+j.id, nil, &details)
	j.rest(j.t, http.MethodGet, "/jobs/"+j.id+"/vertices/"+details.Vertices[0].ID+"/metrics", nil, &metrics)
	for _, metric := range metrics {
		if strings.HasSuffix(metric.ID, ".currentOffset") {
			count++
		}
	}
	return count
}

// discoveryOff has the reader show the new partitions without an owner, and refuse a job that has ended.
func (s *suite) discoveryOff(t *testing.T) {
	j := s.newJob(t, planner.KafkaSource, map[string]int{"frozen": 3})
	j.discoveryMillis = "-1"
	owners := j.run(2)
	j.grow("frozen", 5)
	j.expectRead(owners)

	j.cancel()
	_, err := s.endpoint.Group(t.Context(), planner.FlinkJob{Job: j.name}, j.topics)
	if err == nil || !strings.Contains(err.Error(), "CANCELED") {
		t.Errorf("a cancelled job gave %v", err)
	}
}
