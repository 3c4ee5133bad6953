package check_test

import (
	"fmt"
	"strings"
	"testing"

	"planner/planner"
	"planner/planner/check"
	"planner/planner/document"
)

func TestPropertiesFiles(t *testing.T) {
	for file, want := range map[string][]string{
		"group.id=g": {"info auto-commit: by default", "info eager-rebalance: under range"},
		"session.timeout.ms=45000\nheartbeat.interval.ms=15000\nenable.auto.commit=false": {
			"no slow-heartbeat", "no session-timeout", "no auto-commit",
		},
		"heartbeat.interval.ms : 15001":                              {"warning slow-heartbeat: to 15000 or less"},
		"session.timeout.ms=6000":                                    {"warning slow-heartbeat: every 3000 ms", "info session-timeout: short pause"},
		"session.timeout.ms=40000\nheartbeat.interval.ms=4\\\n 0000": {"error slow-heartbeat"},
		"session.timeout.ms=60000":                                   {"info session-timeout: dead consumer"},
		"session.timeout.ms=${TIMEOUT}\nheartbeat.interval.ms=20000": {"info unchecked-setting: session.timeout.ms"},
		"group.protocol=CONSUMER":                                    {"no eager-rebalance"},
		"group.remote.assignor=uniform":                              {"error rejected-setting: classic rejects group.remote.assignor"},
		"group.protocol=consumer\nsession.timeout.ms=10\nheartbeat.interval.ms=10\npartition.assignment.strategy=x": {
			"error rejected-setting: rejects session.timeout.ms", "error rejected-setting: rejects heartbeat.interval.ms",
			"error rejected-setting: rejects partition.assignment.strategy", "no slow-heartbeat",
		},
		"partition.assignment.strategy=org.apache.kafka.clients.consumer.CooperativeStickyAssignor": {"no eager-rebalance"},
		"partition.assignment.strategy=cooperative-sticky,range":                                    {"info eager-rebalance: out of the list"},
		"scan.topic-partition-discovery.interval=0 s":                                               {"warning discovery-off"},
	} {
		t.Run(file, func(t *testing.T) {
			settings, err := planner.ParseProperties(file)
			if err != nil {
				t.Fatal(err)
			}
			expect(t, check.Settings(&planner.Group{Settings: settings}), want...)
		})
	}
}

func TestSettingsOfAScenario(t *testing.T) {
	base := topics(6) + group("range", 3)
	runScenarios(t, []scenarioCase{
		{"500 records of 400 ms just fit", base + ", thresholds: {record_ms: 400}", nil},
		{"slower ones do not", base + ", thresholds: {record_ms: 500}", []string{
			"warning short-poll-interval: raise max.poll.interval.ms to 375000, or lower max.poll.records to 400",
		}},
		{"the time follows from capacity", topics(6) + "consumers: [{id: c, capacity: 10}], settings: {max.poll.interval.ms: 60000}", []string{
			"warning short-poll-interval: 500 records at 100 ms each",
		}},
		{"librdkafka polls one record", base + ", client: librdkafka, thresholds: {record_ms: 500}", nil},
		{"one instance id", base + ", settings: {group.instance.id: app}", []string{"error duplicate-instance-id: all 3 consumers"}},
		{"an id for each host", base + ", settings: {group.instance.id: '${HOSTNAME}'}", nil},
		{"uniform implies the protocol", topics(6) + group("uniform", 3) + ", settings: {session.timeout.ms: 45000}", []string{
			"error rejected-setting",
		}},
		{"the broker assigns", base + ", settings: {group.protocol: consumer}", []string{"warning strategy-contradicted: range"}},
		{"another assignor", base + ", settings: {partition.assignment.strategy: RoundRobinAssignor}", []string{"warning strategy-contradicted"}},
		{"the same assignor", base + ", settings: {partition.assignment.strategy: 'RangeAssignor, StickyAssignor'}", nil},
		{"librdkafka needs time to poll", base + ", client: librdkafka, settings: {max.poll.interval.ms: 30000}", []string{
			"error rejected-setting: to 45000 or more",
		}},
		{"librdkafka cannot offer both", base + ", client: librdkafka", []string{"info eager-rebalance: stop the group"}},
		{"pasted text", base + `, settings: "heartbeat.interval.ms=20000\n"`, []string{"warning slow-heartbeat"}},
	})
}

func FuzzPastedProperties(f *testing.F) {
	f.Add("session.timeout.ms = 6000\r\n# note\npartition.assignment.strategy:range,\\\n  sticky\nclient.id=\\u00e9")
	f.Add("group.protocol=consumer\nmax.poll.records=${N}\nscan.topic-partition-discovery.interval=0 s")
	f.Fuzz(func(t *testing.T, file string) {
		const secret = "hunter2hunter2"
		settings, err := planner.ParseProperties(file + "\nssl.key.password=" + secret + "\n")
		if err == nil {
			err = settings.Validate()
		}
		var findings []planner.Finding
		if err == nil {
			findings = check.Settings(&planner.Group{Settings: settings, Thresholds: &planner.Thresholds{RecordMS: new(50.0)}})
		}
		if _, err := document.JSON(findings); err != nil {
			t.Errorf("%+v: %v", findings, err)
		}
		if shown := fmt.Sprint(settings, findings, err); strings.Contains(shown, secret) && !strings.Contains(file, secret) {
			t.Errorf("the secret is in %s", shown)
		}
	})
}
