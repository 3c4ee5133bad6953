package main

import (
	"context"
	"errors"
	"fmt"

	"planner/internal/render"
	"planner/planner"
	"planner/planner/simulate"
)

// scenarioFlags are those of a command that answers a question about a file.
type scenarioFlags struct {
	File string `arg:"" help:"A scenario, as YAML or JSON; - is standard input."`
	outputFlags
}

// answerScenario reads the file, and shows what ask makes of it.
func answerScenario[T any](ctx context.Context, t *terminal, flags scenarioFlags,
	ask func(context.Context, *planner.Scenario) (T, error), draw func(*render.Page, T),
) error {
	scenario, err := readDocument[planner.Scenario](t, flags.File)
	if err != nil {
		return err
	}
	answer, err := ask(ctx, scenario)
	if err != nil {
		return fmt.Errorf("%s: %w", flags.File, err)
	}
	return show(t, flags.outputFlags, answer, draw)
}

type simulateCommand struct{ scenarioFlags }

func (c *simulateCommand) Run(ctx context.Context, t *terminal) error {
	return answerScenario(ctx, t, c.scenarioFlags, simulate.Run, (*render.Page).Result)
}

type compareCommand struct{ scenarioFlags }

func (c *compareCommand) Run(ctx context.Context, t *terminal) error {
	return answerScenario(ctx, t, c.scenarioFlags, simulate.Compare, (*render.Page).Comparison)
}

type ownersCommand struct {
	scenarioFlags
	Consumer  []string `sep:"none" placeholder:"ID" help:"A consumer's id or a subtask's number. It may repeat."`
	Partition []string `placeholder:"TOPIC-N" help:"A partition, such as orders-19. It may repeat."`
}

func (c *ownersCommand) Run(ctx context.Context, t *terminal) error {
	if len(c.Consumer)+len(c.Partition) == 0 {
		return errors.New("give --consumer or --partition")
	}
	return answerScenario(ctx, t, c.scenarioFlags, func(ctx context.Context, s *planner.Scenario) (*simulate.Owners, error) {
		result, err := simulate.Run(ctx, s)
		if err != nil {
			return nil, err
		}
		return simulate.Lookup(result, simulate.Question{Consumers: c.Consumer, Partitions: c.Partition})
	}, (*render.Page).Owners)
}
