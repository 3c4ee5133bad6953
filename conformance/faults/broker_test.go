package faults

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestAHungBrokerGivesUnknownAndHoldsNobodyUp(t *testing.T) {
	// The kernel completes each connection, and nothing ever answers.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer silent.Close()
	config := filepath.Join(t.TempDir(), "config.yaml")
	check(t, os.WriteFile(config, []byte("clusters: {default: {timeout: 3s, brokers: ['"+silent.Addr().String()+"']}}"), 0o600))
	service := startPlanner(t, "--config", config)
	call(t, service, "PUT /v1/clusters/default/topics/orders", "partitions: 6")
	call(t, service, "PUT "+payments, "subscribe: [orders]\nconsumers: [{id: c}]")
	call(t, service, "POST "+payments+"/plans", "")

	// More callers than the service has database connections or places for heavy work.
	const waiting = 60
	answers := make(chan string, waiting)
	var diffs sync.WaitGroup
	for range waiting {
		diffs.Go(func() {
			answer, _ := service.Call(t.Context(), "GET "+payments+"/plans/1/diff", "")
			answers <- string(answer)
		})
	}
	served := 0
	for ; len(answers) == 0 && served < 100_000; served++ {
		call(t, service, oneLiner, "")
		call(t, service, "PUT /v1/clusters/default/topics/other", "partitions: 1")
	}
	diffs.Wait()
	if served < waiting {
		t.Errorf("only %d other requests were served while the diffs waited", served)
	}
	for range waiting {
		if answer := <-answers; !strings.Contains(answer, `"verdict":"unknown"`) {
			t.Fatalf("a diff gave %s", answer)
		}
	}
}
