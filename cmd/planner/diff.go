package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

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
	report, err := c.client().Diff(ctx, c.Group, cmp.Or(c.Version, "approved"), c.Against)
	if c.Version == "" && refusedWith(err, http.StatusNotFound) {
		if report, err = c.client().Diff(ctx, c.Group, "latest", c.Against); err == nil {
			fmt.Fprintln(t.stderr, "no plan is approved, so this compares the latest")
		}
	}
	if err != nil {
		return err
	}
	if err := show(t, c.outputFlags, report, (*render.Page).Diff); err != nil {
		return err
	}
	switch report.Verdict {
	case diff.InSync:
		return nil
	case diff.Drifted:
		return exitFailed
	}
	return exitUnknown
}
