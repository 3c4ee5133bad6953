package client

import (
	"context"
	"net/http"
	"net/url"

	"planner/planner"
	"planner/planner/diff"
)

// Propose asks for a group's next plan, and reports whether it is a new version.
func (c *Client) Propose(ctx context.Context, group string, ask planner.PlanRequest) (*planner.Plan, bool, error) {
	r := withBody(groupRequest(http.MethodPost, group, "plans"), ask)
	if ask.IdempotencyKey != "" {
		r.header = http.Header{"Idempotency-Key": {ask.IdempotencyKey}}
	}
	return call[planner.Plan](ctx, c, r)
}

// Plan reads a plan. Here and below, a version is a number, "latest" or "approved".
func (c *Client) Plan(ctx context.Context, group, version string) (*planner.Plan, error) {
	return fetch[planner.Plan](ctx, c, groupRequest(http.MethodGet, group, "plans", version))
}

// Approve approves a proposed plan.
func (c *Client) Approve(ctx context.Context, group, version string) (*planner.Plan, error) {
	return fetch[planner.Plan](ctx, c, groupRequest(http.MethodPost, group, "plans", version, "approve"))
}

// Reject rejects a proposed plan.
func (c *Client) Reject(ctx context.Context, group, version string) (*planner.Plan, error) {
	return fetch[planner.Plan](ctx, c, groupRequest(http.MethodPost, group, "plans", version, "reject"))
}

// Rollback restores a version's configs and proposes its assignment, and reports whether that is a new version.
func (c *Client) Rollback(ctx context.Context, group, version string, ask planner.RollbackRequest) (*planner.Plan, bool, error) {
	return call[planner.Plan](ctx, c, withBody(groupRequest(http.MethodPost, group, "plans", version, "rollback"), ask))
}

// Diff holds a plan against "live" or another version.
func (c *Client) Diff(ctx context.Context, group, version, against string) (*diff.Report, error) {
	r := groupRequest(http.MethodGet, group, "plans", version, "diff")
	r.query = url.Values{"against": {against}}
	return fetch[diff.Report](ctx, c, r)
}
