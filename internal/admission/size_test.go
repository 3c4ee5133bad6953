package admission_test

import (
	"errors"
	"testing"

	"planner/internal/admission"
	"planner/planner"
)

func TestOnlyLargeScenariosNeedAPlace(t *testing.T) {
	// Nobody can get a place at this gate, or wait for one.
	ctx, leave := admission.NewGate(0).Enter(t.Context())
	defer leave()
	grow := func(partitions int) planner.Event { return planner.Event{Grow: &planner.Topic{Partitions: partitions}} }
	for name, c := range map[string]struct {
		partitions, replicas int
		events               []planner.Event
		heavy                bool
	}{
		"small":                {12, 3, nil, false},
		"small, with events":   {12, 3, []planner.Event{grow(24), {RollingRestart: true}, {Leave: "c-0"}}, false},
		"past the limit":       {2_000_000_000, 3, nil, false},
		"large":                {100_000, 3, nil, true},
		"grown large":          {12, 3, []planner.Event{grow(100_000), grow(-1_000_000)}, true},
		"scaled up":            {12, 3, []planner.Event{{Scale: &planner.Scale{Replicas: 10_000}}}, true},
		"restarted one by one": {1000, 100, []planner.Event{{RollingRestart: true}}, true},
	} {
		scenario := &planner.Scenario{Topics: []planner.Topic{{Partitions: c.partitions}}, Events: c.events}
		scenario.Consumers = []planner.Consumer{{Replicas: &c.replicas}}
		if err := admission.Scenario(ctx, scenario, 1); errors.Is(err, admission.ErrBusy) != c.heavy {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
