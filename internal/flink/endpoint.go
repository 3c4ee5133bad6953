// Package flink reads from Flink's REST API which source subtask owns which Kafka partition. It sends only GET requests.
//
// No endpoint reports the owners. They are inferred from the names of the sources' offset metrics, which can be
// late or stale, so a call polls until it is sure and otherwise fails.
package flink

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"planner/internal/kafka"
	"planner/internal/secret"
)

// DefaultTimeout outlasts two refreshes of the metrics, which Flink makes at most every 10 s by default.
const DefaultTimeout = 25 * time.Second

// maxReplyBytes leaves room for the metric ids of about 100,000 partitions.
const maxReplyBytes = 256 << 20

// Config says how to reach a JobManager, or a proxy in front of it.
type Config struct {
	// The REST address, such as http://jobmanager:8081. It may have a path.
	URL string `yaml:"url"`
	// The deadline of one reading, with all its requests.
	Timeout time.Duration `yaml:"timeout"`
	TLS     *kafka.TLS    `yaml:"tls"`
	// Username and Password are for basic authentication.
	Username string       `yaml:"username"`
	Password secret.Value `yaml:"password"`
	// A bearer token, in place of a password.
	Token secret.Value `yaml:"token"`
}

// Endpoint reads the jobs of one Flink cluster. It is safe for concurrent use.
type Endpoint struct {
	config  Config
	client  *http.Client
	timeout time.Duration

	mu sync.Mutex
	// proofs spares a source that has not restarted a second wait for Flink's metrics. The key is the job's name and the vertex.
	proofs map[string]proof
}

// Open checks the configuration and its secrets. It sends no request.
func Open(config Config) (*Endpoint, error) {
	// The URL is never quoted, since it might hold a password.
	base, err := url.Parse(config.URL)
	switch {
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		return nil, errors.New("url: must start with http:// or https:// and a host")
	case base.User != nil || strings.ContainsAny(config.URL, "?#"):
		return nil, errors.New("url: must have no user, query or fragment; use username and password, or token")
	case config.TLS != nil && base.Scheme != "https":
		return nil, errors.New("tls: needs an https:// url")
	case config.Timeout < 0:
		return nil, errors.New("timeout: must be positive")
	case (config.Username == "") != config.Password.IsZero():
		return nil, errors.New("username and password must be set together")
	case config.Username != "" && !config.Token.IsZero():
		return nil, errors.New("token: cannot be set together with a password")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	if config.TLS != nil {
		if transport.TLSClientConfig, err = config.TLS.Load(); err != nil {
			return nil, fmt.Errorf("tls: %w", err)
		}
	}
	config.URL = strings.TrimRight(config.URL, "/")
	e := &Endpoint{config: config, timeout: cmp.Or(config.Timeout, DefaultTimeout), proofs: map[string]proof{}}
	// Only the operator chooses which hosts are called.
	e.client = &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error {
		return http.ErrUseLastResponse
	}}
	if err := e.authorise(&http.Request{Header: http.Header{}}); err != nil {
		return nil, err
	}
	return e, nil
}

// authorise reads the secret anew, so that a rotated file takes effect.
func (e *Endpoint) authorise(request *http.Request) error {
	password, err := e.config.Password.Read()
	if err != nil {
		return fmt.Errorf("password: %w", err)
	}
	token, err := e.config.Token.Read()
	if err != nil {
		return fmt.Errorf("token: %w", err)
	}
	if password != "" {
		request.SetBasicAuth(e.config.Username, password)
	} else if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return nil
}

// get decodes the JSON at a path. An error never quotes the reply, in which a proxy might echo a secret.
func (e *Endpoint) get(ctx context.Context, path string, into any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.config.URL+path, nil)
	if err != nil {
		return err
	}
	if err := e.authorise(request); err != nil {
		return err
	}
	path, _, _ = strings.Cut(path, "?")
	response, err := e.client.Do(request)
	if err != nil {
		return fmt.Errorf("GET %s: %w", path, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("GET %s: %d %s", path, response.StatusCode, http.StatusText(response.StatusCode))
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxReplyBytes)).Decode(into); err != nil {
		return fmt.Errorf("GET %s: the reply is not Flink's JSON: %w", path, err)
	}
	return nil
}
