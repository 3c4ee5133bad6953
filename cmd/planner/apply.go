package main

import (
	"context"
	"fmt"
	"reflect"

	"planner/internal/render"
	"planner/planner"
)

type applyCommand struct {
	File string `short:"f" required:"" help:"A scenario, or only its topics, or only its group; - is standard input."`
	remapFlags
	serverFlags
}

type remapFlags struct {
	ConfirmRemap bool `help:"Go ahead although a change of routes sends keys to other partitions, which breaks their order."`
}

func (c *applyCommand) Run(ctx context.Context, t *terminal) error {
	scenario, err := readDocument[planner.Scenario](t, c.File)
	if err != nil {
		return err
	}
	group, err := storable(scenario)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	service := c.client()
	putTopic := service.PutTopic
	if c.ConfirmRemap {
		putTopic = service.RemapTopic
	}
	for _, topic := range scenario.Topics {
		stored, err := putTopic(ctx, topic)
		if err != nil {
			return fmt.Errorf("topic %s: %w", topic.Name, err)
		}
		fmt.Fprintf(t.stdout, "topic %s is at revision %d\n", stored.Name, stored.Revision)
	}
	if group != nil {
		stored, err := service.PutGroup(ctx, *group)
		if err != nil {
			return fmt.Errorf("group %s: %w", group.Name, err)
		}
		fmt.Fprintf(t.stdout, "group %s is at revision %d\n", render.Printable(stored.Name), stored.Revision)
	}
	if scenario.Previous != nil || scenario.Events != nil || scenario.Sizing != nil {
		fmt.Fprintln(t.stderr, "previous, events and sizing are not configs, and were not stored")
	}
	return nil
}

// storable checks a whole file before any of it is stored, and returns its group, or nil where it has only topics.
func storable(s *planner.Scenario) (*planner.Group, error) {
	if reflect.ValueOf(s.Group).IsZero() {
		return nil, s.ValidateTopics()
	}
	group := s.Group
	if err := planner.CheckGroupID(group.Name); err != nil {
		return nil, planner.Invalidf("name", "is the Kafka group id, and %v", err)
	}
	if len(group.Subscribe) == 0 && group.Pattern == "" {
		for _, topic := range s.Topics {
			group.Subscribe = append(group.Subscribe, topic.Name)
		}
	}
	if len(s.Topics) > 0 {
		if err := s.ValidateTopics(); err != nil {
			return nil, err
		}
	}
	return &group, group.Validate()
}
