// Package follow makes franz-go clients follow the planner: a [Balancer] gives a group's members the
// partitions of the approved plan, and a [Router] sends records to the partitions of their route.
//
// Both poll the service in the background and keep the last good answer, so neither a rebalance nor a send
// waits for it. The Java classes in client/java speak the same protocol, and one group or topic can mix the two.
package follow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
)

// Service says where the planner is.
type Service struct {
	// URL is the service's address, such as http://planner:8080.
	URL string
	// Token is a bearer token that may read, where the service asks for one.
	Token string
	// Cluster is the service's name for the Kafka cluster. The default is "default".
	Cluster string
	// Interval is the time between polls. The default is 2 seconds.
	Interval time.Duration
	// HTTP defaults to [http.DefaultClient].
	HTTP *http.Client
	// Logger defaults to [slog.Default].
	Logger *slog.Logger
}

const (
	// startWait is how long a new client waits for its first answer, so that it can start on the plan.
	startWait      = 2 * time.Second
	requestTimeout = 10 * time.Second
	maxBodyBytes   = 64 << 20
)

func (s Service) withDefaults() (Service, error) {
	address, err := url.Parse(s.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return s, errURL
	}
	if s.Interval <= 0 {
		s.Interval = 2 * time.Second
	}
	s.Cluster, s.HTTP, s.Logger = cmp.Or(s.Cluster, "default"), cmp.Or(s.HTTP, http.DefaultClient), cmp.Or(s.Logger, slog.Default())
	return s, nil
}

var errURL = errors.New("follow: the service's URL must have the form http://host:port or https://host:port")

// reading is the last good value of a document, and what went wrong with the latest poll, if anything did.
type reading[T any] struct {
	value *T
	err   error
}

// document is one resource of the service, kept up to date.
type document[T any] struct {
	service Service
	path    string
	parse   func(body []byte) (*T, error)
	etag    string
	latest  atomic.Pointer[reading[T]]
}

func newDocument[T any](service Service, path string, parse func([]byte) (*T, error)) *document[T] {
	d := &document[T]{service: service, path: "/v1/clusters/" + url.PathEscape(service.Cluster) + path, parse: parse}
	d.latest.Store(&reading[T]{err: errors.New("the service has not answered yet")})
	return d
}

// watch polls until ctx ends, and calls polled after each poll. The channel closes after the first.
func (d *document[T]) watch(ctx context.Context, polled func()) <-chan struct{} {
	first := make(chan struct{})
	go func() {
		d.poll(ctx)
		close(first)
		for {
			polled()
			select {
			case <-ctx.Done():
				return
			case <-time.After(d.service.Interval):
				d.poll(ctx)
			}
		}
	}()
	return first
}

func awaitFirst(polls ...<-chan struct{}) {
	ctx, cancel := context.WithTimeout(context.Background(), startWait)
	defer cancel()
	for _, first := range polls {
		select {
		case <-first:
		case <-ctx.Done():
		}
	}
}

func (d *document[T]) poll(ctx context.Context) {
	last := d.latest.Load()
	value, err := d.fetch(ctx)
	if err != nil && ctx.Err() == nil && (last.err == nil || last.err.Error() != err.Error()) {
		d.service.Logger.Warn("planner: keeping the last answer, if any", "path", d.path, "error", err)
	}
	d.latest.Store(&reading[T]{cmp.Or(value, last.value), err})
}

// fetch returns nil and no error for a document that has not changed.
func (d *document[T]) fetch(ctx context.Context) (*T, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimRight(d.service.URL, "/")+d.path, nil)
	if err != nil {
		return nil, err
	}
	if d.service.Token != "" {
		request.Header.Set("Authorization", "Bearer "+d.service.Token)
	}
	if d.etag != "" {
		request.Header.Set("If-None-Match", d.etag)
	}
	response, err := d.service.HTTP.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxBodyBytes))
	switch {
	case err != nil:
		return nil, err
	case response.StatusCode == http.StatusNotModified && d.etag != "":
		return nil, nil
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("the service answered HTTP %d", response.StatusCode)
	}
	value, err := d.parse(body)
	if err != nil {
		return nil, fmt.Errorf("the service's answer is unusable: %w", err)
	}
	d.etag = response.Header.Get("ETag")
	return value, nil
}
