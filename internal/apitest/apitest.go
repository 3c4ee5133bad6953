// Package apitest runs the whole service inside a test: real Postgres, an optional in-process broker, and
// a caller that holds every response against the OpenAPI document. TestMain must call postgrestest.Main.
package apitest

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"planner/api"
	"planner/internal/postgres/postgrestest"
	"planner/internal/service"
	"planner/storage"
)

// Default is the path of the default cluster.
const Default = "/v1/clusters/default"

// Options shape the service under test. The zero value has no brokers and no tokens.
type Options struct {
	// Broker, where set, serves the default cluster.
	Broker  *Broker
	Sources service.Sources
	API     api.Options
	// DatabaseURL, where set, is used in place of a new database.
	DatabaseURL string
	// Pages builds the handler of the paths outside the API.
	Pages func(*service.Service) http.Handler
}

// Server is a running service.
type Server struct {
	t           testing.TB
	URL         string
	DatabaseURL string
	Service     *service.Service
}

// Start runs a service until the test ends.
func Start(t testing.TB, o Options) *Server {
	t.Helper()
	if o.DatabaseURL == "" {
		o.DatabaseURL = postgrestest.URL(t)
	}
	store, err := storage.Open(t.Context(), o.DatabaseURL)
	must(t, err)
	t.Cleanup(store.Close)
	if o.Broker != nil {
		o.Sources.Clusters = o.Broker.asDefault(o.Sources.Clusters)
	}
	svc, err := service.New(store, o.Sources)
	must(t, err)
	t.Cleanup(svc.Close)
	if o.API.Log == nil {
		o.API.Log = slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelError}))
	}
	if o.Pages != nil {
		o.API.Pages = o.Pages(svc)
	}
	handler, err := api.New(svc, o.API)
	must(t, err)
	listener := httptest.NewServer(handler)
	t.Cleanup(listener.Close)
	return &Server{t, listener.URL, o.DatabaseURL, svc}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Response is an answer with its body read.
type Response struct {
	t      testing.TB
	Status int
	Header http.Header
	Body   string
}

// Call sends a request such as "PUT /path", with headers such as "If-Match: 1". A body that does not
// start with { is sent as YAML. It is safe for concurrent use.
func (s *Server) Call(request, body string, headers ...string) *Response {
	s.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(context.Background(), method, s.URL+path, strings.NewReader(body))
	must(s.t, err)
	if body != "" && body[0] != '{' {
		r.Header.Set("Content-Type", "application/yaml")
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if r.Header.Set(name, value); name == "Host" {
			r.Host = value
		}
	}
	answer, err := http.DefaultClient.Do(r)
	must(s.t, err)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	must(s.t, err)
	response := &Response{s.t, answer.StatusCode, answer.Header, string(text)}
	if err := validate(r, response); err != nil {
		s.t.Errorf("%s: the response departs from the OpenAPI document (go generate ./openapi): %.1500v", request, err)
	}
	return response
}

// Want ends the test unless the response has this status and its body holds each of the texts.
func (r *Response) Want(status int, texts ...string) *Response {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("got %d, want %d: %.1500s", r.Status, status, r.Body)
	}
	for _, text := range texts {
		if !strings.Contains(r.Body, text) {
			r.t.Fatalf("the body lacks %s: %.3000s", text, r.Body)
		}
	}
	return r
}

// As decodes a response's body.
func As[T any](r *Response) *T {
	r.t.Helper()
	value := new(T)
	must(r.t, json.Unmarshal([]byte(r.Body), value))
	return value
}
