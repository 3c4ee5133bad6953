package main

import (
	"context"
	"errors"
	"os"

	"planner/internal/render"
	"planner/internal/service"
	"planner/planner"
	"planner/planner/adopt"
	"planner/planner/document"
	"planner/storage"
)

type importCommand struct {
	runningGroup
	samplingFlags
	File        string `short:"f" placeholder:"FILE" help:"Write a scenario file, and store nothing. With - print it in place of the report."`
	DryRun      bool   `help:"Store nothing in the service."`
	Replace     bool   `help:"Overwrite the file, or else the group's stored config and its topics' stored loads."`
	BalanceOn   string `placeholder:"UNIT" help:"messages or bytes. The default is the stored config's, or messages."`
	Library     string `name:"client" help:"The consumers' library: java, librdkafka, franz-go, sarama or kafka-go."`
	Consumers   int    `placeholder:"N" help:"For a group that shows no members: how many consumers it has when it runs."`
	Parallelism int    `placeholder:"N" help:"For a Flink job's group: the parallelism of its source."`
}

func (c *importCommand) Run(ctx context.Context, t *terminal) error {
	if _, err := os.Lstat(c.File); err == nil && c.File != "-" && !c.Replace {
		return errors.New(c.File + " exists: give --replace to overwrite it")
	}
	imported, err := c.read(ctx, t)
	if err != nil {
		return err
	}
	if c.File != "" {
		text, err := document.YAML(imported.Scenario)
		if err != nil {
			return err
		}
		if c.File == "-" {
			_, err = t.stdout.Write(text)
			return err
		}
		if err := os.WriteFile(c.File, text, 0o666); err != nil {
			return err
		}
	}
	return show(t, c.outputFlags, imported, (*render.Page).Imported)
}

func (c *importCommand) read(ctx context.Context, t *terminal) (*adopt.Imported, error) {
	request := adopt.ImportRequest{
		Sampling: planner.Sampling(c.samplingFlags), DryRun: c.DryRun || c.direct() || c.File != "",
		BalanceOn: planner.Measure(c.BalanceOn), Client: planner.Client(c.Library), Consumers: c.Consumers, Parallelism: c.Parallelism,
	}
	request.Replace = c.Replace && !request.DryRun
	if !c.direct() {
		return c.client().Import(ctx, c.Group, request)
	}
	return readDirectly(t, &c.runningGroup, func(s *service.Service, key storage.Key) (*adopt.Imported, error) {
		return s.Import(ctx, key, request)
	})
}
