// Package faults kills, starves and overloads the real binary and its Postgres.
package faults

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"testing"

	"planner/client"
	"planner/conformance/rig"
)

const oneLiner = "GET /v1/simulate?topic=orders:12&consumers=5"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startPlanner(t *testing.T, flags ...string) *rig.Planner {
	t.Helper()
	service, err := rig.StartPlanner(flags...)
	check(t, err)
	t.Cleanup(service.Stop)
	return service
}

func call(t *testing.T, service *rig.Planner, request, body string) string {
	t.Helper()
	answer, err := service.Call(t.Context(), request, body)
	check(t, err)
	return string(answer)
}

// statusOf returns the status of a refusal, 200 for no error, and 0 where no answer came.
func statusOf(err error) int {
	if refusal, ok := errors.AsType[*client.Error](err); ok {
		return refusal.Status
	}
	if err == nil {
		return 200
	}
	return 0
}

// procField returns a number from one of the service's files in /proc: the word that follows a label, plus skip.
func procField(t *testing.T, service *rig.Planner, file, label string, skip int) int {
	t.Helper()
	text, err := os.ReadFile("/proc/" + strconv.Itoa(service.PID()) + "/" + file)
	check(t, err)
	_, rest, _ := strings.Cut(string(text), label)
	number, err := strconv.Atoi(strings.Fields(rest)[skip])
	check(t, err)
	return number
}

func peakMegabytes(t *testing.T, service *rig.Planner) int {
	t.Helper()
	return procField(t, service, "status", "VmHWM:", 0) >> 10
}

// processorTicks returns the user time that the service has used, in hundredths of a second.
func processorTicks(t *testing.T, service *rig.Planner) int {
	t.Helper()
	return procField(t, service, "stat", ") ", 11)
}
