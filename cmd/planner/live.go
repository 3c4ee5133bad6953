package main

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"planner/internal/render"
	"planner/internal/service"
	"planner/planner"
	"planner/planner/adopt"
	"planner/planner/document"
	"planner/planner/live"
	"planner/storage"
)

type liveCommands struct {
	Live   liveCommand   `cmd:"" help:"Show a running group's members and lag. With --brokers it needs no service."`
	Import importCommand `cmd:"" help:"Measure and store a running group, and say what would balance it. Takes --brokers too."`
}

// runningGroup names a group, to be read through the service or straight from the brokers.
type runningGroup struct {
	Group string `arg:"" help:"The Kafka group id."`
	sourceFlags
	serverFlags
	outputFlags
}

// AfterApply lets a named service win over brokers that only the environment gives, as those may be meant for serve.
func (g *runningGroup) AfterApply(command *kong.Context) error { //nolint:unparam // kong fixes the signature
	typed := func(name string) bool {
		return slices.ContainsFunc(command.Path, func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Name == name })
	}
	if !typed("brokers") && !typed("config") && (typed("server") || os.Getenv("PLANNER_SERVER") != "") {
		g.sourceFlags = sourceFlags{}
	}
	return nil
}

func (g *runningGroup) direct() bool { return len(g.Brokers) > 0 || g.Config != "" }

// readDirectly runs a use case in this process, on a service that has no store.
func readDirectly[T any](t *terminal, g *runningGroup, read func(*service.Service, storage.Key) (*T, error)) (*T, error) {
	config, err := g.load(t)
	if err != nil {
		return nil, err
	}
	svc, err := service.New(nil, service.Sources{Clusters: config.Clusters})
	if err != nil {
		return nil, err
	}
	defer svc.Close()
	key, err := svc.GroupKey(g.Cluster, g.Group)
	if err != nil {
		return nil, err
	}
	return read(svc, key)
}

type liveCommand struct{ runningGroup }

func (c *liveCommand) Run(ctx context.Context, t *terminal) error {
	view, err := c.read(ctx, t)
	if err != nil {
		return err
	}
	if err := show(t, c.outputFlags, view, (*render.Page).View); err != nil || view.TotalLag != nil {
		return err
	}
	return exitUnknown
}

func (c *liveCommand) read(ctx context.Context, t *terminal) (*live.View, error) {
	if !c.direct() {
		return c.client().Live(ctx, c.Group)
	}
	return readDirectly(t, &c.runningGroup, func(s *service.Service, key storage.Key) (*live.View, error) {
		return s.Live(ctx, key)
	})
}

type importCommand struct {
	runningGroup
	samplingFlags
	File        string `short:"f" placeholder:"FILE" help:"Write a scenario file, and store nothing. With - print it in place of the report."`
	DryRun      bool   `help:"Store nothing in the service."`
	Replace     bool   `help:"Overwrite the file, or else the group's stored config and its topics' stored loads."`
	BalanceOn   string `placeholder:"UNIT" help:"messages (the default) or bytes."`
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
