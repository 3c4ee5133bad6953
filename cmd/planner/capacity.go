package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"planner/internal/render"
	"planner/planner"
	"planner/planner/capacity"
)

type capacityCommand struct {
	File  string `arg:"" optional:"" help:"A scenario, as YAML or JSON; - is standard input."`
	Group string `placeholder:"ID" help:"In place of a file: a group that the service has stored, or that is running."`
	sizingFlags
	measureFlags
	serverFlags
	outputFlags
}

// sizingFlags override the fields of a scenario's sizing.
type sizingFlags struct {
	ConsumerCapacity    *float64 `placeholder:"RATE" help:"The messages/s that one consumer can process."`
	Headroom            *float64 `placeholder:"SHARE" help:"The share of that to keep free (default 0.2)."`
	Growth              *float64 `placeholder:"FACTOR" help:"A factor on all traffic."`
	ThreadsPerPod       *int     `placeholder:"N" help:"The consumers in one pod."`
	SurviveLoss         bool     `help:"Fit after the loss of any one pod too."`
	Scale               string   `placeholder:"ID" help:"Vary only this consumer's replicas, and keep the others."`
	MinConsumers        *int     `placeholder:"N" help:"The fewest consumers to try."`
	MaxConsumers        *int     `placeholder:"N" help:"The most consumers to try."`
	RunAll              bool     `help:"Run the strategy at every count, and not only near the answer."`
	Backlog             *float64 `placeholder:"MESSAGES" help:"A backlog whose time to drain is wanted."`
	PartitionRate       *float64 `placeholder:"RATE" help:"The messages/s that one partition can carry."`
	PartitionBytes      *float64 `placeholder:"RATE" help:"The bytes/s that one partition can carry."`
	PeakRate            *float64 `placeholder:"RATE" help:"A topic's messages/s at its peak."`
	PeakBytes           *float64 `placeholder:"RATE" help:"A topic's bytes/s at its peak."`
	SlotsPerTaskManager *int     `placeholder:"N" help:"Flink's taskmanager.numberOfTaskSlots."`
}

func (f sizingFlags) over(file *planner.Sizing) *planner.Sizing {
	z := *cmp.Or(file, &planner.Sizing{})
	z.ConsumerCapacity, z.Headroom = cmp.Or(f.ConsumerCapacity, z.ConsumerCapacity), cmp.Or(f.Headroom, z.Headroom)
	z.Growth, z.ThreadsPerPod = cmp.Or(f.Growth, z.Growth), cmp.Or(f.ThreadsPerPod, z.ThreadsPerPod)
	z.SurviveLoss, z.RunAll, z.Scale = f.SurviveLoss || z.SurviveLoss, f.RunAll || z.RunAll, cmp.Or(f.Scale, z.Scale)
	z.MinConsumers, z.MaxConsumers = cmp.Or(f.MinConsumers, z.MinConsumers), cmp.Or(f.MaxConsumers, z.MaxConsumers)
	z.PartitionRate, z.PartitionBytes = cmp.Or(f.PartitionRate, z.PartitionRate), cmp.Or(f.PartitionBytes, z.PartitionBytes)
	z.PeakRate, z.PeakBytes = cmp.Or(f.PeakRate, z.PeakRate), cmp.Or(f.PeakBytes, z.PeakBytes)
	z.SlotsPerTaskManager = cmp.Or(f.SlotsPerTaskManager, z.SlotsPerTaskManager)
	if f.Backlog != nil {
		z.Backlog, z.Lag = f.Backlog, nil
	}
	return &z
}

func (c *capacityCommand) Run(ctx context.Context, t *terminal) error {
	report, err := c.size(ctx, t)
	if err != nil {
		return err
	}
	return show(t, c.outputFlags, report, (*render.Page).Capacity)
}

func (c *capacityCommand) size(ctx context.Context, t *terminal) (*capacity.Forecast, error) {
	switch {
	case c.File == "" && c.Group != "":
		return c.client().Capacity(ctx, c.Group, c.over(nil), c.sampling())
	case c.Group != "":
		return nil, errors.New("give a file or --group, not both")
	case c.sampling() != nil:
		return nil, errors.New("live load is measured by the service: give --group in place of a file")
	case c.File == "" && cmp.Or(c.PeakRate, c.PeakBytes) == nil:
		return nil, errors.New("give a scenario file, --group, or for a new topic --peak-rate or --peak-bytes")
	case c.File == "":
		return capacity.Plan(ctx, &planner.Scenario{Sizing: c.over(nil)})
	}
	scenario, err := readDocument[planner.Scenario](t, c.File)
	if err != nil {
		return nil, err
	}
	scenario.Sizing = c.over(scenario.Sizing)
	report, err := capacity.Plan(ctx, scenario)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.File, err)
	}
	return report, nil
}
