package main

import (
	"context"

	"planner/internal/render"
	"planner/planner"
)

type planCommand struct {
	Group          string `arg:"" help:"The Kafka group id."`
	Note           string `help:"Why, for whoever reviews the plan."`
	IdempotencyKey string `placeholder:"KEY" help:"A repeat of the command with this key returns the same plan."`
	measureFlags
	StoreLoad bool `help:"Use live load, and also write it to the topics' configs, which other groups share."`
	serverFlags
	outputFlags
}

func (c *planCommand) Run(ctx context.Context, t *terminal) error {
	request := planner.PlanRequest{Note: c.Note, IdempotencyKey: c.IdempotencyKey}
	if c.sampling() != nil || c.StoreLoad {
		request.Load = &planner.LoadRequest{Sampling: planner.Sampling(c.samplingFlags), Store: c.StoreLoad}
	}
	plan, created, err := c.client().Propose(ctx, c.Group, request)
	if err != nil {
		return err
	}
	return showProposal(t, c.outputFlags, plan, created)
}

func showProposal(t *terminal, flags outputFlags, plan *planner.Plan, created bool) error {
	return show(t, flags, plan, func(page *render.Page, plan *planner.Plan) {
		if !created {
			page.Paragraph("No new version: this one has the same configs and owners.")
		}
		page.Plan(plan)
	})
}

// planArguments name one plan. The version has no default, so that nobody decides on a plan they have not seen.
type planArguments struct {
	Group   string `arg:"" help:"The Kafka group id."`
	Version string `arg:"" help:"A number, latest or approved."`
	serverFlags
	outputFlags
}

type showCommand struct {
	Group   string `arg:"" help:"The Kafka group id."`
	Version string `arg:"" default:"latest" help:"A number, approved or latest (the default)."`
	serverFlags
	outputFlags
}

func (c *showCommand) Run(ctx context.Context, t *terminal) error {
	plan, err := c.client().Plan(ctx, c.Group, c.Version)
	if err != nil {
		return err
	}
	return show(t, c.outputFlags, plan, (*render.Page).Plan)
}

func (c *planArguments) decide(ctx context.Context, t *terminal, decide func(ctx context.Context, group, version string) (*planner.Plan, error)) error {
	plan, err := decide(ctx, c.Group, c.Version)
	if err != nil {
		return err
	}
	return show(t, c.outputFlags, plan, func(page *render.Page, plan *planner.Plan) {
		page.Paragraph("Version %d of group %s is %s by %s.", plan.Version, c.Group, plan.State, plan.DecidedBy)
		if plan.State == planner.Rejected && plan.Restores > 0 {
			page.Paragraph("The configs stay those of version %d. To undo that, roll back to another version.", plan.Restores)
		}
	})
}

type approveCommand struct{ planArguments }

func (c *approveCommand) Run(ctx context.Context, t *terminal) error {
	return c.decide(ctx, t, c.client().Approve)
}

type rejectCommand struct{ planArguments }

func (c *rejectCommand) Run(ctx context.Context, t *terminal) error {
	return c.decide(ctx, t, c.client().Reject)
}

type rollbackCommand struct {
	planArguments
	remapFlags
	Note string `help:"Why, for whoever reviews the plan."`
}

func (c *rollbackCommand) Run(ctx context.Context, t *terminal) error {
	plan, created, err := c.client().Rollback(ctx, c.Group, c.Version, planner.RollbackRequest{Note: c.Note, ConfirmRemap: c.ConfirmRemap})
	if err != nil {
		return err
	}
	return showProposal(t, c.outputFlags, plan, created)
}
