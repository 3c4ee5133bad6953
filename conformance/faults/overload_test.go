package faults

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"planner/planner"
)

// largest is a scenario at the limits, with a load on every partition.
func largest() string {
	var loads strings.Builder
	for p := range planner.MaxPartitions {
		fmt.Fprint(&loads, 1+p*7919%1000, ",")
	}
	return fmt.Sprintf(`{"topics":[{"name":"t","partitions":%d,"load":[%s]}],"consumers":[{"id":"c","replicas":%d}]}`,
		planner.MaxPartitions, strings.TrimSuffix(loads.String(), ","), planner.MaxMembers)
}

func TestABurstOfTheLargestScenariosTakesBoundedMemory(t *testing.T) {
	service, body := startPlanner(t, "--heavy-requests", "2"), largest()
	call(t, service, "POST /v1/simulate", body)
	alone := peakMegabytes(t, service)

	const burst = 40
	var served, refused, ended atomic.Int64
	var requests sync.WaitGroup
	for range burst {
		requests.Go(func() {
			defer ended.Add(1)
			r, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, service.URL+"/v1/simulate", strings.NewReader(body))
			answer, err := http.DefaultClient.Do(r)
			if err != nil {
				t.Error(err)
				return
			}
			defer answer.Body.Close()
			switch _, err := io.Copy(io.Discard, answer.Body); {
			case err == nil && answer.StatusCode == http.StatusOK:
				served.Add(1)
			case answer.StatusCode == http.StatusServiceUnavailable && answer.Header.Get("Retry-After") != "":
				refused.Add(1)
			default:
				t.Errorf("got %s, %v", answer.Status, err)
			}
		})
	}
	small := 0
	for ; ended.Load() < burst && small < 100_000; small++ {
		call(t, service, oneLiner, "")
	}
	requests.Wait()
	peak := peakMegabytes(t, service)
	t.Logf("%d served, %d refused, %d small requests meanwhile; %d MB against %d MB for one", served.Load(), refused.Load(), small, peak, alone)
	// Two run at once, and the collector lets the heap double.
	if served.Load() < 2 || refused.Load() == 0 || small < burst || peak > 4*alone {
		t.Error("the burst was not bounded")
	}
}

func TestACallerThatHangsUpStopsItsComputation(t *testing.T) {
	service, body := startPlanner(t), largest()
	before := processorTicks(t, service)
	call(t, service, "POST /v1/compare", body)
	whole := processorTicks(t, service) - before

	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	go service.Call(ctx, "POST /v1/compare", body) //nolint:errcheck // it is cancelled below
	for processorTicks(t, service) < before+whole+whole/4 {
		time.Sleep(5 * time.Millisecond)
	}
	hangUp()
	check(t, service.Await(func(context.Context) error {
		if !strings.Contains(service.Log(), `"status":499`) {
			return io.EOF
		}
		return nil
	}))
	if used := processorTicks(t, service) - before - whole; used > whole*3/4 {
		t.Errorf("the abandoned request used %d ticks of the %d that a whole one takes", used, whole)
	}
}

func TestInputPastALimitIsRefusedInLittleMemory(t *testing.T) {
	const small = `"topics":[{"name":"t","partitions":4}],"consumers":[{"id":"c","replicas":2}]`
	aliases := []byte("a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1]\n")
	for i := 1; i < 40; i++ {
		aliases = fmt.Appendf(aliases, "a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	service := startPlanner(t)
	for name, c := range map[string]struct{ request, body string }{
		"partitions":   {"POST /v1/simulate", `{"topics":[{"name":"t","partitions":2000000000}],"consumers":[{"id":"c"}]}`},
		"topics":       {"POST /v1/compare", `{"topics":[{"name":"t","partitions":2000000},{"name":"u","partitions":2000000}],"consumers":[{"id":"c"}]}`},
		"stored":       {"PUT /v1/clusters/default/topics/t", "partitions: 2000000000"},
		"replicas":     {"POST /v1/simulate", `{"topics":[{"name":"t","partitions":1}],"consumers":[{"id":"c","replicas":2000000000}]}`},
		"parallelism":  {"GET /v1/simulate?topic=t:1&parallelism=2000000000", ""},
		"previous":     {"POST /v1/simulate", `{` + small + `,"previous":{"c-0":{"t":[2000000000]}}}`},
		"events":       {"POST /v1/simulate", `{` + small + `,"events":[` + strings.Repeat(`{"restart":"c-0"},`, 50_000) + `{"restart":"c-0"}]}`},
		"growth":       {"POST /v1/simulate", `{` + small + `,"events":[{"grow":{"name":"t","partitions":2000000000}}]}`},
		"sweep":        {"POST /v1/capacity", `{` + small + `,"sizing":{"consumer_capacity":1,"max_consumers":2000000000}}`},
		"objects":      {"POST /v1/simulate", `{"consumers":[` + strings.Repeat("{},", 2_000_000) + "{}]}"},
		"JSON nesting": {"POST /v1/simulate", `{"previous":` + strings.Repeat("[", 1_000_000)},
		"YAML nesting": {"POST /v1/simulate", "name: " + strings.Repeat("[", 1_000_000)},
		"YAML aliases": {"POST /v1/simulate", string(aliases)},
		"YAML keys":    {"POST /v1/simulate", strings.Repeat("name: a\n", 50_000)},
		"body":         {"POST /v1/simulate", "{" + strings.Repeat(" ", 65<<20)},
	} {
		before := processorTicks(t, service)
		_, err := service.Call(t.Context(), c.request, c.body)
		t.Logf("%s, in %d0 ms of processor time: %.220v", name, processorTicks(t, service)-before, err)
		if status := statusOf(err); status != http.StatusBadRequest && status != http.StatusRequestEntityTooLarge || strings.Contains(err.Error(), "unknown field") {
			t.Errorf("%s: got %.300v", name, err)
		}
	}
	if peak := peakMegabytes(t, service); peak > 256 {
		t.Errorf("the service took %d MB", peak)
	}
}
