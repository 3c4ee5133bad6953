package client

import (
	"context"
	"net/http"

	"planner/planner/health"
)

// Health runs the checks on a stored or running group. It can take a few seconds, to see where high lag is heading.
func (c *Client) Health(ctx context.Context, group string) (*health.Health, error) {
	return fetch[health.Health](ctx, c, groupRequest(http.MethodGet, group, "health"))
}
