// Package flink_test holds the Flink predictions and the REST reader against a real MiniCluster that reads from a real
// broker. The true owners come from the records that each subtask receives, never from metrics.
package flink_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"planner/conformance/rig"
	"planner/internal/flink"
	"planner/planner"
)

// release is a Flink version with a connector version.
type release struct {
	flink, connector string
	legacy           bool
}

var (
	flink2 = release{"2.2.1", "5.0.0-2.2", false}
	flink1 = release{"1.20.5", "3.4.0-1.20", true}
)

var broker *rig.Kafka

func TestMain(m *testing.M) {
	var err error
	if broker, err = rig.StartKafka(rig.KafkaOptions{}); err != nil {
		log.Fatal(err)
	}
	defer broker.Stop()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var options = []string{
	"rest.bind-port=0", "rest.bind-address=127.0.0.1", "rest.address=127.0.0.1",
	"jobmanager.bind-host=127.0.0.1", "jobmanager.rpc.address=127.0.0.1",
	"taskmanager.bind-host=127.0.0.1", "taskmanager.host=127.0.0.1",
	// The adaptive scheduler rescales a job in place. Each version has its own name for the wait.
	"jobmanager.scheduler=adaptive",
	"jobmanager.adaptive-scheduler.scaling-interval.min=0s",
	"jobmanager.adaptive-scheduler.executing.cooldown-after-rescaling=0s",
	"metrics.fetcher.update-interval=300", "web.refresh-interval=100",
}

// cluster is a running Jobs.java.
type cluster struct {
	release
	url      string
	endpoint *flink.Endpoint
	process  *rig.Process
	commands io.Writer
	answers  *bufio.Reader
}

func startCluster(t *testing.T, r release, more ...string) *cluster {
	jars := must(rig.Maven("flink/pom.xml", "flink.version="+r.flink, "connector.version="+r.connector))
	sources, main := []string{"flink/Jobs.java"}, "Jobs"
	if r.legacy {
		sources, main = append(sources, "flink/LegacyJobs.java"), "LegacyJobs"
	}
	args := slices.Concat([]string{"--add-opens=java.base/java.util=ALL-UNNAMED", main}, options, more)
	cmd := must(jars.Compile(sources...)).Java(args...)
	c := &cluster{release: r, commands: must(cmd.StdinPipe()), answers: bufio.NewReader(must(cmd.StdoutPipe()))}
	c.process = must(rig.Start(cmd))
	t.Cleanup(c.process.Stop)
	c.url = c.answer(t)
	c.endpoint = must(flink.Open(flink.Config{URL: c.url}))
	return c
}

func (c *cluster) answer(t *testing.T) string {
	t.Helper()
	line, err := c.answers.ReadString('\n')
	if err != nil || line == "failed\n" {
		t.Fatalf("Flink failed (%v):\n%s", err, c.process.Log())
	}
	return strings.TrimSpace(line)
}

func (c *cluster) ask(t *testing.T, words ...string) string {
	t.Helper()
	must(fmt.Fprintln(c.commands, strings.Join(words, "\t")))
	return c.answer(t)
}

// rest calls the JobManager, and decodes the reply into reply.
func (c *cluster) rest(t *testing.T, method, path string, body, reply any) {
	t.Helper()
	var content io.Reader
	if body != nil {
		content = bytes.NewReader(must(json.Marshal(body)))
	}
	response, err := http.DefaultClient.Do(must(http.NewRequestWithContext(t.Context(), method, c.url+path, content)))
	check(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s %s: %s", method, path, must(io.ReadAll(response.Body)))
	}
	check(t, json.NewDecoder(response.Body).Decode(reply))
}

// job is a Flink job through its restores. The cluster runs one at a time.
type job struct {
	*cluster
	t           *testing.T
	name, id    string
	source      planner.Source
	parallelism int
	// topics has the partition counts of what the job reads, and subscribed those that it asks for.
	topics     map[string]int
	subscribed []string
	// discoveryMillis is the period of partition discovery. -1 turns it off.
	discoveryMillis string
}

// newJob makes the topics anew, and does not start the job.
func (c *cluster) newJob(t *testing.T, source planner.Source, topics map[string]int) *job {
	j := &job{cluster: c, t: t, name: t.Name(), source: source, topics: map[string]int{}, discoveryMillis: "300"}
	for topic, partitions := range topics {
		j.addTopic(topic, partitions)
	}
	t.Cleanup(func() {
		j.cancel()
		check(t, must(broker.Admin.DeleteTopics(context.Background(), slices.Collect(maps.Keys(j.topics))...)).Error())
	})
	return j
}

func (j *job) addTopic(topic string, partitions int) {
	check(j.t, broker.CreateTopic(j.t.Context(), topic, partitions))
	j.topics[topic], j.subscribed = partitions, append(j.subscribed, topic)
}

func (j *job) grow(topic string, partitions int) {
	check(j.t, broker.GrowTopic(j.t.Context(), topic, partitions))
	j.topics[topic] = partitions
}

func (j *job) cancel() {
	if j.id != "" {
		j.ask(j.t, "cancel", j.id)
		j.id = ""
	}
}

// run starts the job, or restores it from a savepoint if it is running, and returns the true owners.
func (j *job) run(parallelism int) *planner.Assignment {
	j.t.Helper()
	savepoint := ""
	if j.id != "" {
		savepoint = j.ask(j.t, "savepoint", j.id, "file://"+j.t.TempDir())
		j.cancel()
	}
	j.ask(j.t, "forget")
	j.parallelism = parallelism
	j.id = j.ask(j.t, "start", j.name, broker.Addr, string(j.source), strconv.Itoa(parallelism),
		strings.Join(j.subscribed, ","), j.discoveryMillis, savepoint)
	owners, fromStart := j.observe()
	if savepoint != "" && fromStart == owners.Layout.Len() {
		j.t.Fatal("the restored job read everything again, so it had no state")
	}
	return owners
}

// produce writes one record to each partition. It uses a new client, since topics here are made again under old names.
func (j *job) produce() {
	client := must(kgo.NewClient(kgo.SeedBrokers(broker.Addr), kgo.RecordPartitioner(kgo.ManualPartitioner()),
		kgo.DisableIdempotentWrite(), kgo.ProducerLinger(0)))
	defer client.Close()
	var records []*kgo.Record
	for topic, partitions := range j.topics {
		for number := range partitions {
			records = append(records, &kgo.Record{Topic: topic, Partition: int32(number), Value: []byte("x")})
		}
	}
	check(j.t, client.ProduceSync(j.t.Context(), records...).FirstErr())
}

// observe waits until a record of each partition has been read. It returns every subtask with what it read, and
// the number of partitions that were read from offset 0.
func (j *job) observe() (owners *planner.Assignment, fromStart int) {
	j.t.Helper()
	j.produce()
	var seen []string
	check(j.t, j.process.Await(func(context.Context) error {
		seen = strings.FieldsFunc(j.ask(j.t, "seen"), func(r rune) bool { return r == ',' })
		if total := planner.NewLayout(j.topics).Len(); len(seen) < total {
			return fmt.Errorf("%d of %d partitions were read", len(seen), total)
		}
		return nil
	}))
	owned := map[string]map[string][]int{}
	for subtask := range j.parallelism {
		owned[strconv.Itoa(subtask)] = map[string][]int{}
	}
	for _, record := range seen {
		var subtask, topic string
		var number, offset int
		must(fmt.Sscan(record, &subtask, &topic, &number, &offset))
		if owned[subtask][topic] = append(owned[subtask][topic], number); offset == 0 {
			fromStart++
		}
	}
	return must(planner.NewAssignment(owned)), fromStart
}

// rescaleInPlace has the adaptive scheduler change the parallelism under the same job id, and returns the true owners.
func (j *job) rescaleInPlace(parallelism int) *planner.Assignment {
	j.t.Helper()
	var details struct {
		Vertices []struct {
			ID          string
			Parallelism int
			Tasks       struct{ Running int }
		}
	}
	path := "/jobs/" + j.id
	j.rest(j.t, http.MethodGet, path, nil, &details)
	// Without a checkpoint, the job would start afresh.
	j.awaitCheckpoint()
	wanted := fmt.Sprintf(`{%q: {"parallelism": {"lowerBound": %d, "upperBound": %[2]d}}}`, details.Vertices[0].ID, parallelism)
	j.rest(j.t, http.MethodPut, path+"/resource-requirements", json.RawMessage(wanted), &struct{}{})
	check(j.t, j.process.Await(func(context.Context) error {
		j.rest(j.t, http.MethodGet, path, nil, &details)
		if v := details.Vertices[0]; v.Parallelism != parallelism || v.Tasks.Running != parallelism {
			return fmt.Errorf("%d of %d subtasks run", v.Tasks.Running, v.Parallelism)
		}
		return nil
	}))
	j.ask(j.t, "forget")
	j.parallelism = parallelism
	owners, _ := j.observe()
	return owners
}

// awaitCheckpoint returns once a checkpoint that began after the call has completed.
func (j *job) awaitCheckpoint() {
	var checkpoints struct{ Counts struct{ Completed int } }
	first := -1
	check(j.t, j.process.Await(func(context.Context) error {
		j.rest(j.t, http.MethodGet, "/jobs/"+j.id+"/checkpoints", nil, &checkpoints)
		if first < 0 {
			first = checkpoints.Counts.Completed
		}
		if checkpoints.Counts.Completed < first+2 {
			return fmt.Errorf("%d checkpoints have completed", checkpoints.Counts.Completed)
		}
		return nil
	}))
}
