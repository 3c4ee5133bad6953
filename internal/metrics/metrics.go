// Package metrics exports the watcher's records and the HTTP traffic to Prometheus.
package metrics

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"planner/internal/service"
)

// Metrics serves /metrics.
type Metrics struct {
	http.Handler
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
}

// New returns the metrics of one replica.
func New(s *service.Service) *Metrics {
	registry := prometheus.NewRegistry()
	m := &Metrics{
		Handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}),
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "planner_http_requests_total", Help: "The HTTP requests that this replica has answered.",
		}, []string{"method", "route", "code"}),
		seconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "planner_http_request_duration_seconds", Help: "How long this replica took to answer.",
			Buckets: prometheus.ExponentialBuckets(0.001, 3, 10),
		}, []string{"method", "route"}),
	}
	registry.MustRegister(m.requests, m.seconds, groups{s},
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Count records a request under the pattern of its route, which is empty if none matched. No caller can add series that way.
func (m *Metrics) Count(method, route string, status int, took time.Duration) {
	if route == "" || !slices.Contains([]string{"GET", "HEAD", "POST", "PUT", "DELETE"}, method) {
		method, route = "other", "other"
	}
	m.requests.WithLabelValues(method, route, strconv.Itoa(cmp.Or(status, http.StatusOK))).Inc()
	m.seconds.WithLabelValues(method, route).Observe(took.Seconds())
}
