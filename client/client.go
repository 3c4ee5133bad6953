// Package client calls a planner service over HTTP. An answer that is not a success is an [*Error].
// The packages beneath it let franz-go and Java clients follow an approved plan.
package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"planner/planner"
	"planner/planner/document"
)

// Client names a service and one of its clusters. Only URL is required.
type Client struct {
	// URL is the service's address, such as http://localhost:8080.
	URL     string
	Token   string
	Cluster string
	HTTP    *http.Client
}

// Error is the service's refusal of a request.
type Error struct {
	Status int    `json:"status"`
	Detail string `json:"detail"`
	// Fields lists each bad field of the request.
	Fields planner.Invalid `json:"errors"`
}

func (e *Error) Error() string { return e.Detail }

// request is one call. A path that does not start with a slash is within the cluster.
type request struct {
	method, path string
	query        url.Values
	header       http.Header
	body         []byte
	// err is a fault found while the request was being built.
	err error
}

// groupRequest addresses a group, or something beneath it.
func groupRequest(method, group string, beneath ...string) request {
	r := request{method: method, path: "groups/" + url.PathEscape(group)}
	for _, segment := range beneath {
		r.path += "/" + url.PathEscape(segment)
	}
	if err := planner.CheckGroupID(group); err != nil {
		r.err = planner.Invalidf("group", "%v", err)
	}
	return r
}

func topicRequest(method, topic string) request {
	return request{method: method, path: "topics/" + topic, err: planner.CheckTopicName(topic)}
}

func withBody[T any](r request, body T) request {
	text, err := document.JSON(body)
	r.body, r.err = text, errors.Join(r.err, err)
	return r
}

// send returns the status and the body of a successful answer.
func (c *Client) send(ctx context.Context, r request) (int, []byte, error) {
	if r.err != nil {
		return 0, nil, r.err
	}
	if !strings.HasPrefix(r.path, "/") {
		r.path = "/v1/clusters/" + url.PathEscape(cmp.Or(c.Cluster, "default")) + "/" + r.path
	}
	call, err := http.NewRequestWithContext(ctx, r.method, strings.TrimRight(c.URL, "/")+r.path, bytes.NewReader(r.body))
	if err != nil {
		return 0, nil, err
	}
	if call.URL.RawQuery = r.query.Encode(); r.header != nil {
		call.Header = r.header
	}
	call.Header.Set("Content-Type", "application/json")
	if c.Token != "" {
		call.Header.Set("Authorization", "Bearer "+c.Token)
	}
	answer, err := cmp.Or(c.HTTP, http.DefaultClient).Do(call)
	if err != nil {
		return 0, nil, fmt.Errorf("call the service: %w", err)
	}
	defer answer.Body.Close()
	// After a 301 or a 302 a write goes on as a read, whose success would pass for the write's.
	if answer.Request.Method != r.method {
		return 0, nil, fmt.Errorf("the %s was redirected to %s, and not carried out: use the service's address there", r.method, answer.Request.URL.Redacted())
	}
	body, err := io.ReadAll(answer.Body)
	if err != nil || answer.StatusCode < http.StatusMultipleChoices {
		return answer.StatusCode, body, err
	}
	refusal := &Error{Status: answer.StatusCode, Detail: "the service answered " + answer.Status}
	_ = document.ReadBack(body, refusal) // a proxy's answer is no problem document, and its status must do
	return answer.StatusCode, nil, refusal
}

// call decodes a successful answer, and reports whether it was 201 Created.
func call[T any](ctx context.Context, c *Client, r request) (_ *T, created bool, _ error) {
	status, body, err := c.send(ctx, r)
	if err != nil {
		return nil, false, err
	}
	value := new(T)
	if err := document.ReadBack(body, value); err != nil {
		return nil, false, fmt.Errorf("the service's answer is not a planner's: %w", err)
	}
	return value, status == http.StatusCreated, nil
}

// fetch is call for a request that creates nothing.
func fetch[T any](ctx context.Context, c *Client, r request) (*T, error) {
	value, _, err := call[T](ctx, c, r)
	return value, err
}
