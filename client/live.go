package client

import (
	"context"
	"net/http"

	"planner/planner/adopt"
	"planner/planner/live"
)

// Live reads a group's members and lag.
func (c *Client) Live(ctx context.Context, group string) (*live.View, error) {
	return fetch[live.View](ctx, c, groupRequest(http.MethodGet, group, "live"))
}

// Import turns a running group into a scenario and, unless it is a dry run, into stored configs.
func (c *Client) Import(ctx context.Context, group string, ask adopt.ImportRequest) (*adopt.Imported, error) {
	return fetch[adopt.Imported](ctx, c, withBody(groupRequest(http.MethodPost, group, "import"), ask))
}
