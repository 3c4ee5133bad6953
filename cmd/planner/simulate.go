package main

import (
	"context"
	"fmt"

	"planner/internal/render"
	"planner/planner"
	"planner/planner/simulate"
)

type simulateCommands struct {
	Simulate simulateCommand `cmd:"" help:"Say who will read which partition. Needs no server."`
}

type simulateCommand struct {
	File string `arg:"" help:"A scenario, as YAML or JSON; - is standard input."`
	outputFlags
}

func (c *simulateCommand) Run(ctx context.Context, t *terminal) error {
	scenario, err := readDocument[planner.Scenario](t, c.File)
	if err != nil {
		return err
	}
	result, err := simulate.Run(ctx, scenario)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	return show(t, c.outputFlags, result, (*render.Page).Result)
}
