package client

import (
	"context"
	"net/http"

	"planner/planner/keys"
)

// PlaceKeys follows keys to the partitions of a stored or live topic, and on to a group's consumers.
func (c *Client) PlaceKeys(ctx context.Context, topic string, question keys.KeyQuestion) (*keys.KeyReport, error) {
	r := withBody(topicRequest(http.MethodPost, topic), question)
	r.path += "/keys"
	return fetch[keys.KeyReport](ctx, c, r)
}
