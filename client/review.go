package client

import (
	"context"
	"net/http"

	"planner/planner/review"
)

// Review holds a proposal against a baseline. A request that names no cluster is for the client's.
func (c *Client) Review(ctx context.Context, ask review.Proposal) (*review.Assessment, error) {
	if ask.Cluster == "" {
		ask.Cluster = c.Cluster
	}
	return fetch[review.Assessment](ctx, c, withBody(request{method: http.MethodPost, path: "/v1/review"}, ask))
}
