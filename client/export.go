package client

import (
	"context"
	"net/http"
	"net/url"

	"planner/planner/export"
)

// Export reads a plan's owners, or only one consumer's partitions where one is named.
func (c *Client) Export(ctx context.Context, group, version, consumer string) (*export.OwnerList, error) {
	r := groupRequest(http.MethodGet, group, "plans", version, "export")
	r.query = url.Values{"consumer": {consumer}}
	return fetch[export.OwnerList](ctx, c, r)
}
