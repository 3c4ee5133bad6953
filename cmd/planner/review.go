package main

import (
	"context"
	"errors"
	"net/http"

	"planner/internal/render"
	"planner/planner"
	"planner/planner/review"
)

type reviewCommand struct {
	File     string `arg:"" help:"The proposed scenario, as YAML or JSON; - is standard input."`
	Baseline string `xor:"baseline" placeholder:"FILE" help:"The scenario to hold it against."`
	Against  string `xor:"baseline" placeholder:"WHAT" help:"Ask the service for the baseline: live, approved, latest or a plan's version."`

	MaxMoves       *int     `placeholder:"N" help:"Fail if more partitions can move."`
	MaxImbalance   *float64 `placeholder:"RATIO" help:"Fail if the imbalance can be higher, such as 1.2."`
	MaxUtilisation *float64 `placeholder:"SHARE" help:"Fail if a consumer can get more of its capacity, such as 0.8."`
	FailOn         string   `enum:"info,warning,error,never" default:"error" help:"Fail on a new finding from this severity up: ${enum}."`
	Allow          []string `placeholder:"CODE" help:"Findings that fail nothing."`
	measureFlags
	serverFlags
	outputFlags
}

func (c *reviewCommand) Run(ctx context.Context, t *terminal) error {
	report, err := c.review(ctx, t)
	if err != nil {
		return err
	}
	if err := show(t, c.outputFlags, report, (*render.Page).Review); err != nil {
		return err
	}
	switch report.Verdict {
	case review.Pass:
		return nil
	case review.Fail:
		return exitFailed
	}
	return exitUnknown
}

func (c *reviewCommand) review(ctx context.Context, t *terminal) (*review.Assessment, error) {
	proposed, err := readDocument[planner.Scenario](t, c.File)
	if err != nil {
		return nil, err
	}
	gates := review.Gates{MaxMoves: c.MaxMoves, MaxImbalance: c.MaxImbalance, MaxUtilisation: c.MaxUtilisation, FailOn: c.FailOn, Allow: c.Allow}
	if err := gates.Validate(); err != nil {
		return nil, err
	}
	if c.Against != "" {
		return c.ask(ctx, review.Proposal{Scenario: *proposed, Against: c.Against, Load: c.sampling(), Gates: gates})
	}
	if c.sampling() != nil {
		return nil, errors.New("live load is measured by the service: give --against")
	}
	base := review.Baseline{Name: c.Baseline}
	if c.Baseline != "" {
		if base.Scenario, err = readDocument[planner.Scenario](t, c.Baseline); err != nil {
			base.Unread = err.Error()
		}
	}
	return review.Run(ctx, proposed, base, gates)
}

// ask calls the service. Unless that finds fault with the request, a failure leaves the baseline unread.
func (c *reviewCommand) ask(ctx context.Context, request review.Proposal) (*review.Assessment, error) {
	report, err := c.client().Review(ctx, request)
	if err == nil || refusedWith(err, http.StatusBadRequest) {
		return report, err
	}
	base := review.Baseline{Name: c.Against, Unread: err.Error()}
	return review.Run(ctx, &request.Scenario, base, request.Gates)
}
