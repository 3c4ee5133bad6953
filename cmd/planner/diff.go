package main

import (
	"context"
	"errors"
	"net/http"

	"planner/client"
	"planner/internal/render"
	"planner/planner/diff"
)

type diffCommand struct {
	Group   string `arg:"" help:"The Kafka group id."`
	Version string `arg:"" optional:"" help:"A number, latest or approved. The default is the approved plan, or with none the latest."`
	Against string `default:"live" help:"live, or another version."`
	serverFlags
	outputFlags
}

func (c *diffCommand) Run(ctx context.Context, t *terminal) error {
	versions := []string{c.Version}
	if c.Version == "" {
		versions = []string{"approved", "latest"}
	}
	var report *diff.Report
	var err error
	for _, version := range versions {
		report, err = c.client().Diff(ctx, c.Group, version, c.Against)
		if refusal, ok := errors.AsType[*client.Error](err); !ok || refusal.Status != http.StatusNotFound {
			break
		}
	}
	if err != nil {
		return err
	}
	if err := show(t, c.outputFlags, report, (*render.Page).Diff); err != nil {
		return err
	}
	return map[diff.Verdict]error{diff.Drifted: exitFailed, diff.Unknown: exitUnknown}[report.Verdict]
}
