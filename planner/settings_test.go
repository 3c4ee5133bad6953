package planner_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"planner/planner"
	"planner/planner/document"
)

func TestSecretsInSettingsGoNoFurther(t *testing.T) {
	const pasted = "sasl.jaas.config=Module required \\\n username=\"u\"\n password=\"hunter2\";\n" +
		"ssl.keystore.key=-----BEGIN\nMIIhunter2\nclient.id=app\\\nssl.key.password=hunter2\nsession.timeout.ms=10000\n"
	for _, text := range []string{
		`{"settings": {"sasl.jaas.config": "password=\"hunter2\"", "vault.pin": 2022, "session.timeout.ms": 10000}}`,
		"settings:\n  schema.registry.url: https://u:hunter2@registry\n  ssl.key.password: 2022\n  session.timeout.ms: 10000",
		fmt.Sprintf(`{"settings": %q}`, pasted),
		"settings: |\n  " + strings.ReplaceAll(pasted, "\n", "\n  "),
	} {
		var g planner.Group
		if err := document.Decode([]byte(text), &g); err != nil {
			t.Fatal(err)
		}
		held := fmt.Sprint(g.Settings)
		if strings.Contains(held, "hunter2") || strings.Contains(held, "2022") || g.Settings[planner.SessionTimeout] != "10000" {
			t.Errorf("%s\ngives %s", text, held)
		}
	}
	encoded, err := document.JSON(planner.Group{Settings: planner.Settings{"sasl.password": "hunter2"}})
	if err != nil || strings.Contains(string(encoded), "hunter2") {
		t.Errorf("got %s, %v", encoded, err)
	}
	for _, text := range []string{`{"settings": {"a": ["hunter2"]}}`, "settings: {a: {b: hunter2}}", "settings: [hunter2]", `settings: 'a=hunter2\uZZ'`} {
		if err := document.Decode([]byte(text), &planner.Group{}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gives the error %v", text, err)
		}
	}
}

func TestHarmlessSettingsAreKept(t *testing.T) {
	var g planner.Group
	err := document.Decode([]byte("settings: {fetch.min.bytes: 1, check.crcs: false, auto.offset.reset: earliest}"), &g)
	want := planner.Settings{"fetch.min.bytes": "1", "check.crcs": "false", "auto.offset.reset": "earliest"}
	if err != nil || !maps.Equal(g.Settings, want) {
		t.Errorf("got %v, %v", g.Settings, err)
	}
}

func TestBadSettingsAndThresholdsAreNamed(t *testing.T) {
	g := planner.Group{
		Subscribe: []string{"a"}, Consumers: []planner.Consumer{{ID: "c"}},
		Settings:   planner.Settings{planner.SessionTimeout: "45s", planner.GroupProtocol: "new", planner.MaxPollRecords: "${N}"},
		Thresholds: &planner.Thresholds{Members: new(90.0)}, Watch: &planner.Watch{ProposeGain: new(10.0)},
	}
	var paths []string
	for fault := range strings.SplitSeq(g.Validate().Error(), "; ") {
		paths = append(paths, strings.Split(fault, ":")[0])
	}
	if got, want := strings.Join(paths, " "), "settings.group.protocol settings.session.timeout.ms thresholds.members watch.propose_gain"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAFrameworksSpellingIsNotPassedOver(t *testing.T) {
	for line, want := range map[string]string{
		"spring.kafka.consumer.heartbeat-interval=20s":                 planner.HeartbeatInterval,
		"spring.kafka.consumer.properties.session.timeout.ms=6000":     planner.SessionTimeout,
		"consumer.override.max.poll.records=5000":                      planner.MaxPollRecords,
		"properties.enable.auto.commit=true":                           planner.AutoCommit,
		"KAFKA_MAX_POLL_INTERVAL_MS=1000":                              planner.MaxPollInterval,
		"server.servlet.session.timeout=30m\nzk.session.timeout.ms=10": "",
	} {
		settings, err := planner.ParseProperties(line)
		if err != nil {
			t.Fatal(err)
		}
		if err := settings.Validate(); (err == nil) != (want == "") || err != nil && !strings.HasSuffix(err.Error(), "own name, "+want) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
