package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"planner/conformance/assignors"
	"planner/conformance/rig"
	"planner/planner"
	"planner/planner/document"
)

// scenario has topics of equal size. With loads, they are log-normal and the consumers are unequal.
func scenario(topics, partitions, consumers int, loads bool) planner.Scenario {
	random, s := rand.New(rand.NewPCG(7, 11)), planner.Scenario{}
	for t := range topics {
		topic := planner.Topic{Name: fmt.Sprint("topic-", t), Partitions: partitions}
		for loads && len(topic.Load) < partitions {
			topic.Load = append(topic.Load, math.Round(500*math.Exp(0.7*random.NormFloat64())))
		}
		s.Topics = append(s.Topics, topic)
	}
	for c := range consumers {
		consumer := planner.Consumer{ID: fmt.Sprint("consumer-", c)}
		if loads {
			consumer.Weight = new(float64(1 + random.IntN(3)))
		}
		s.Consumers = append(s.Consumers, consumer)
	}
	return s
}

func jsonOf[T any](value T) string { return string(must(document.JSON(value))) }

var requestsPerSecond = regexp.MustCompile(`Requests/sec:\s+([\d.]+)`)

func rate(service *rig.Planner) {
	measure := func(path string) float64 {
		must(service.Call(context.Background(), "GET "+path, ""))
		output := must(rig.Command("wrk", "-t1", "-c16", "-d5s", service.URL+path).Output())
		return must(strconv.ParseFloat(string(requestsPerSecond.FindSubmatch(output)[1]), 64))
	}
	base := measure("/healthz")
	for _, query := range []string{"topic=orders:12&consumers=5&strategy=range", "topic=orders:12&consumers=5", "topic=my-topic:32&parallelism=12"} {
		ours := measure("/v1/simulate?" + query)
		fmt.Printf("  %-44s %6.0f/s ÷ /healthz's %6.0f/s = %.2f; at least 0.33: %s\n", query, ours, base, ours/base, verdict(ours*3 >= base))
	}

	var polls []time.Duration
	for i, s := range []planner.Scenario{scenario(1, 12, 3, false), scenario(100, 1000, 1000, false)} {
		path := store(service, fmt.Sprint("polled-", i), s) + "/plans/approved/follow"
		poll := must(http.NewRequest(http.MethodGet, service.URL+path, nil))
		send := func() *http.Response {
			answer := must(http.DefaultClient.Do(poll))
			answer.Body.Close()
			return answer
		}
		poll.Header.Set("If-None-Match", send().Header.Get("ETag")) //nolint:bodyclose // send closes it
		polls = append(polls, median(func() { send() }))            //nolint:bodyclose // send closes it
	}
	atMost("an unchanged poll, 100,000 partitions ÷ 12", polls[1], polls[0], 2)
}

// store keeps a scenario as configs with an approved plan, and returns the group's path.
func store(service *rig.Planner, name string, s planner.Scenario) string {
	s.Name = name
	for _, command := range [][]string{{"apply", "-f", "-"}, {"plan", name}, {"approve", name, "latest"}} {
		run(service, jsonOf(s), command...)
	}
	return "/v1/clusters/default/groups/" + name
}

func run(service *rig.Planner, stdin string, args ...string) {
	if output, code := service.Run(stdin, args...); code == 1 {
		must(code, fmt.Errorf("planner %q: %.500s", args, output))
	}
}

func againstKafka(service *rig.Planner) {
	java := must(assignors.StartJava())
	defer java.Stop()
	for _, c := range []struct {
		what     string
		scenario planner.Scenario
		strategy planner.Strategies
		target   float64
	}{
		{"range, 250 × 2,000 on 1,000 ÷ Kafka's range", scenario(250, 2000, 1000, false), "range", 0.5},
		{"range, 500 × 1,000 on 2,000 ÷ Kafka's range", scenario(500, 1000, 2000, false), "range", 0.5},
		{"weighted, 100 × 1,000 on 1,000 ÷ Kafka's range", scenario(100, 1000, 1000, true), "weighted", 1},
	} {
		c.scenario.Strategy = "range"
		kafka := must(java.Time(assignors.NewGroup(&c.scenario, rand.New(rand.NewPCG(1, 2))), 2*time.Second))
		c.scenario.Strategy = c.strategy
		atMost(c.what, timeCall(service, "POST /v1/simulate", jsonOf(c.scenario)), kafka, c.target)
	}
}
