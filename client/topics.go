package client

import (
	"context"
	"net/http"

	"planner/planner"
)

// Topic reads a topic's config.
func (c *Client) Topic(ctx context.Context, name string) (*planner.TopicConfig, error) {
	return fetch[planner.TopicConfig](ctx, c, topicRequest(http.MethodGet, name))
}

// PutTopic stores a topic's config under its name.
func (c *Client) PutTopic(ctx context.Context, topic planner.Topic) (*planner.TopicConfig, error) {
	return fetch[planner.TopicConfig](ctx, c, withBody(topicRequest(http.MethodPut, topic.Name), topic))
}
