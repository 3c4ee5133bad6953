package main

import (
	"context"
	"fmt"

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
	if _, err := scenario.Storable(); err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	applied, err := c.client().Apply(ctx, &planner.Scenario{Group: scenario.Group, Topics: scenario.Topics}, c.ConfirmRemap)
	if err != nil {
		return err
	}
	for _, topic := range applied.Topics {
		fmt.Fprintf(t.stdout, "topic %s is at revision %d\n", topic.Name, topic.Revision)
	}
	if group := applied.Group; group != nil {
		fmt.Fprintf(t.stdout, "group %s is at revision %d\n", render.Printable(group.Name), group.Revision)
	}
	if scenario.Previous != nil || scenario.Events != nil || scenario.Sizing != nil {
		fmt.Fprintln(t.stderr, "previous, events and sizing are not configs, and were not stored")
	}
	return nil
}
