package client

import (
	"context"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"planner/planner"
	"planner/planner/capacity"
	"planner/planner/document"
)

// Capacity sizes a stored or running group. With a sampling, the service measures its traffic.
func (c *Client) Capacity(ctx context.Context, group string, z *planner.Sizing, sampling *planner.Sampling) (*capacity.Forecast, error) {
	r := request{method: http.MethodGet, path: "/v1/capacity"}
	r.query, r.err = queryOf(struct {
		*planner.Sizing
		*planner.Sampling
		Group   string `json:"group"`
		Cluster string `json:"cluster,omitempty"`
		Live    bool   `json:"live_load"`
	}{z, sampling, group, c.Cluster, sampling != nil})
	return fetch[capacity.Forecast](ctx, c, r)
}

// queryOf makes a parameter of each field of a flat object.
func queryOf[T any](object T) (url.Values, error) {
	text, err := document.JSON(object)
	if err != nil {
		return nil, err
	}
	var fields map[string]jsontext.Value
	err = json.Unmarshal(text, &fields)
	query := url.Values{}
	for name, value := range fields {
		if unquoted, notText := jsontext.AppendUnquote(nil, value); notText == nil {
			value = unquoted
		}
		query.Set(name, string(value))
	}
	return query, err
}
