package api

import (
	"context"
	"net/http"
	"time"

	"planner/internal/access"
)

// Probe is the answer of a healthy service.
type Probe struct {
	Status string `json:"status"`
}

func (s *server) probeRoutes() {
	s.public("GET /healthz", s.healthz)
	s.public("GET /readyz", s.readyz)
	s.route("GET /metrics", access.Read, s.scrape)
}

// @Summary	Whether the process is alive
// @Tags		service
// @Success	200	{object}	Probe
// @Router		/healthz [get]
func (s *server) healthz(w http.ResponseWriter, _ *http.Request) error {
	return respond(w, http.StatusOK, Probe{"ok"})
}

// @Summary	Whether the database answers
// @Tags		service
// @Success	200	{object}	Probe
// @Failure	default	{object}	Problem
// @Router		/readyz [get]
func (s *server) readyz(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
	defer cancel()
	if err := s.service.Ready(ctx); err != nil {
		return err
	}
	return respond(w, http.StatusOK, Probe{"ready"})
}

// @Summary	Prometheus metrics: the watcher's records and this replica's HTTP traffic
// @Tags		service
// @Produce	plain
// @Success	200	{string}	string
// @Router		/metrics [get]
func (s *server) scrape(w http.ResponseWriter, r *http.Request) error {
	s.metrics.ServeHTTP(w, r)
	return nil
}
