package client

import (
	"context"
	"net/http"
	"net/url"

	"planner/planner"
)

// Topic reads a topic's config.
func (c *Client) Topic(ctx context.Context, name string) (*planner.TopicConfig, error) {
	return fetch[planner.TopicConfig](ctx, c, topicRequest(http.MethodGet, name))
}

// RemapTopic is [Client.PutTopic] for a caller who accepts that keys change partition.
func (c *Client) RemapTopic(ctx context.Context, topic planner.Topic) (*planner.TopicConfig, error) {
	r := withBody(topicRequest(http.MethodPut, topic.Name), topic)
	r.query = url.Values{"confirm_remap": {"true"}}
	return fetch[planner.TopicConfig](ctx, c, r)
}

// PutTopic stores a topic's config under its name. An edit of routes that would remap keys is refused.
func (c *Client) PutTopic(ctx context.Context, topic planner.Topic) (*planner.TopicConfig, error) {
	return fetch[planner.TopicConfig](ctx, c, withBody(topicRequest(http.MethodPut, topic.Name), topic))
}
