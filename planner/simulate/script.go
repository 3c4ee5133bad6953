package simulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"planner/planner"
)

// scene is the group as one event leaves it, before any partition is assigned.
type scene struct {
	// path is the event's place in the document, and title is the event in words.
	path, title string
	model       *planner.Model
	// restarts lists the members that stop and come back, in order. Such a scene changes nothing else.
	restarts []int
	// discovery says that a running Flink job takes the change in without a restart.
	discovery bool
	// idle says that the group notices nothing.
	idle     bool
	findings []planner.Finding
}

// script applies events to a scenario in which each replica has become a consumer of its own.
// It replaces the scenario's slices and never writes to them, since earlier scenes share them.
type script struct {
	scenario planner.Scenario
	// model is that of the latest scene.
	model *planner.Model
	// scalable holds the consumers that were given with replicas, as the pattern for further ones.
	scalable map[string]planner.Consumer
	// dropped lists the topics that a KafkaSource reads only because they are in its state.
	dropped []string
}

// writeScript checks all the events, and the limits on them, before any is played.
func writeScript(ctx context.Context, m *planner.Model) ([]scene, error) {
	events := m.Scenario.Events
	if len(events) > planner.MaxEvents {
		return nil, planner.Invalidf("events", "has %d events; the limit is %d", len(events), planner.MaxEvents)
	}
	s := &script{scenario: *m.Scenario, model: m, scalable: map[string]planner.Consumer{}}
	s.scenario.Consumers, s.scenario.Previous, s.scenario.Events = nil, nil, nil
	for _, consumer := range m.Scenario.Consumers {
		s.add(consumer)
	}
	scenes, output, work := make([]scene, len(events)), 0, 0
	for i, event := range events {
		next := &scenes[i]
		next.path = fmt.Sprintf("events[%d]", i)
		if err := cmp.Or(ctx.Err(), s.apply(event, next)); err != nil {
			return nil, err
		}
		size := sizeOf(&s.scenario)
		if output += size; output > planner.MaxEventOutput {
			return nil, planner.Invalidf(next.path, "takes the steps past %d partitions, members and subscriptions in all: "+
				"ask for fewer events", planner.MaxEventOutput)
		}
		var err error
		if next.model, err = planner.Compile(new(s.scenario)); err != nil {
			return nil, next.blame(err)
		}
		s.model = next.model
		for _, pool := range s.model.Pools {
			size += len(pool)
		}
		if work += size * max(1, 2*len(next.restarts)); work > planner.MaxEventWork {
			return nil, planner.Invalidf(next.path, "takes the rebalances past %d partitions, members and subscriptions in all: "+
				"ask for fewer events, or restart single members", planner.MaxEventWork)
		}
	}
	return scenes, nil
}

func sizeOf(s *planner.Scenario) (size int) {
	for i := range s.Topics {
		size += min(s.Topics[i].Partitions, planner.MaxPartitions)
	}
	for i := range s.Consumers {
		size += 1 + len(s.Consumers[i].Topics) + len(s.Consumers[i].Routes)
	}
	if s.Parallelism != nil {
		size += min(max(*s.Parallelism, 0), planner.MaxMembers)
	}
	return size
}

// blame moves the faults of the changed scenario to the event that changed it. Their own paths would point
// into lists that the user never wrote.
func (sc *scene) blame(err error) error {
	var faults, moved planner.Invalid
	if !errors.As(err, &faults) {
		return err
	}
	for _, fault := range faults {
		if _, field, inList := strings.Cut(fault.Path, "]."); inList {
			fault.Path = field
		}
		if list, _, _ := strings.Cut(fault.Path, "["); strings.HasSuffix(sc.path, "."+list) {
			fault.Path = ""
		}
		moved.Add(sc.path, "%s", fault)
	}
	return moved.Err()
}

func (sc *scene) invalid(format string, args ...any) error {
	return planner.Invalidf(sc.path, format, args...)
}

func (s *script) apply(e planner.Event, sc *scene) error {
	kinds := []struct {
		name  string
		set   bool
		apply func() error
	}{
		{"join", e.Join != nil, func() error { return s.join(*e.Join, sc) }},
		{"leave", e.Leave != "", func() error { return s.leave(e.Leave, sc) }},
		{"restart", e.Restart != "", func() error { return s.restart(e.Restart, sc) }},
		{"rolling_restart", e.RollingRestart, func() error { s.restartAll(sc); return nil }},
		{"scale", e.Scale != nil, func() error { return s.scale(*e.Scale, sc) }},
		{"grow", e.Grow != nil, func() error { return s.grow(*e.Grow, sc) }},
		{"subscribe", e.Subscribe != nil, func() error { return s.subscribe(*e.Subscribe, sc) }},
		{"parallelism", e.Parallelism != nil, func() error { return s.rescale(*e.Parallelism, sc) }},
	}
	var names []string
	chosen, count := kinds[0], 0
	for _, kind := range kinds {
		if names = append(names, kind.name); kind.set {
			chosen, count = kind, count+1
		}
	}
	if count != 1 {
		return sc.invalid("must have exactly one of %s", strings.Join(names, ", "))
	}
	sc.path += "." + chosen.name
	if s.isFlink() && slices.Contains([]string{"join", "leave", "scale"}, chosen.name) {
		return sc.invalid("is for consumers: a Flink job changes its parallelism")
	}
	return chosen.apply()
}

func (s *script) isFlink() bool { return s.model.Strategy == planner.Flink }
