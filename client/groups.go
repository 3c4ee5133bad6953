package client

import (
	"context"
	"net/http"

	"planner/planner"
)

// Group reads a group's config.
func (c *Client) Group(ctx context.Context, id string) (*planner.GroupConfig, error) {
	return fetch[planner.GroupConfig](ctx, c, groupRequest(http.MethodGet, id))
}

// PutGroup stores a group's config under its name.
func (c *Client) PutGroup(ctx context.Context, group planner.Group) (*planner.GroupConfig, error) {
	return fetch[planner.GroupConfig](ctx, c, withBody(groupRequest(http.MethodPut, group.Name), group))
}
