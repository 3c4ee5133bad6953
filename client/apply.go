package client

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"planner/planner"
)

// Apply stores a scenario's topics and group, all of them or none. Without confirmRemap, an edit that would remap keys is refused.
func (c *Client) Apply(ctx context.Context, scenario *planner.Scenario, confirmRemap bool) (*planner.Applied, error) {
	r := request{method: http.MethodPost, path: "apply", query: url.Values{"confirm_remap": {strconv.FormatBool(confirmRemap)}}}
	return fetch[planner.Applied](ctx, c, withBody(r, scenario))
}
