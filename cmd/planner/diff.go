package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"

	"planner/internal/render"
	"planner/planner"
	"planner/planner/diff"
)

type diffCommand struct {
	Group   string `arg:"" help:"The Kafka group id."`
	Version string `arg:"" optional:"" help:"A number, latest or approved. The default is the approved plan, or with none the latest, unless that was rejected."`
	Against string `default:"live" help:"live, or another version."`
	serverFlags
	outputFlags
}

func (c *diffCommand) Run(ctx context.Context, t *terminal) error {
	report, err := c.client().Diff(ctx, c.Group, cmp.Or(c.Version, "approved"), c.Against)
	if c.Version == "" && refusedWith(err, http.StatusNotFound) {
		report, err = c.diffProposed(ctx, t)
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

// diffProposed is for a group with no approved plan.
func (c *diffCommand) diffProposed(ctx context.Context, t *terminal) (*diff.Report, error) {
	latest, err := c.client().Plan(ctx, c.Group, "latest")
	if err != nil {
		return nil, err
	}
	if latest.State == planner.Rejected {
		return diff.Undecided("no plan is approved, and the latest was rejected"), nil
	}
	fmt.Fprintln(t.stderr, "no plan is approved, so this compares the latest")
	return c.client().Diff(ctx, c.Group, strconv.Itoa(latest.Version), c.Against)
}
