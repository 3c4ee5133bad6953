package main

import "context"

type exportCommand struct {
	Group    string `arg:"" help:"The Kafka group id."`
	Version  string `arg:"" default:"approved" help:"A number, latest or approved (the default)."`
	Format   string `enum:"json,csv" default:"json" help:"One of json and csv."`
	Consumer string `placeholder:"ID" help:"Only this consumer's partitions."`
	serverFlags
}

func (c *exportCommand) Run(ctx context.Context, t *terminal) error {
	list, err := c.client().Export(ctx, c.Group, c.Version, c.Consumer)
	if err != nil {
		return err
	}
	if c.Format == "json" {
		return show(t, outputFlags{Output: "json"}, list, nil)
	}
	text, err := list.CSV()
	if err == nil {
		_, err = t.stdout.Write(text)
	}
	return err
}
