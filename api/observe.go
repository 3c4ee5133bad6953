package api

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"runtime/debug"
	"time"

	"github.com/go-chi/chi/v5"
	chimiddleware "github.com/go-chi/chi/v5/middleware"
)

const requestIDHeader = "X-Request-Id"

// RequestTimeout is the longest that a request may take.
const RequestTimeout = 2 * time.Minute

var usableRequestID = regexp.MustCompile(`^[\w.:/-]{1,128}$`)

// observe gives a request its id, its deadline and its ticket for heavy work, and logs how it ended.
func (s *server) observe(next http.Handler) http.Handler {
	return http.HandlerFunc(func(plain http.ResponseWriter, r *http.Request) {
		start, w := time.Now(), chimiddleware.NewWrapResponseWriter(plain, r.ProtoMajor)
		id := r.Header.Get(requestIDHeader)
		if id == "" || !usableRequestID.MatchString(id) {
			id = rand.Text()
		}
		w.Header().Set(requestIDHeader, id)
		w.Header().Set("X-Content-Type-Options", "nosniff")

		routing := chi.RouteContext(r.Context())
		routing.RoutePath = sentPath(r)
		ctx, cancel := context.WithTimeout(r.Context(), RequestTimeout)
		defer cancel()
		ctx, leave := s.gate.Enter(ctx)
		defer leave()
		defer func() {
			if cause := recover(); cause != nil {
				s.fail(w, r, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
			}
			s.record(r, id, routing.RoutePattern(), w.Status(), time.Since(start))
		}()
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// record logs and counts a request that has ended. route is the pattern that matched, or "".
func (s *server) record(r *http.Request, id, route string, status int, took time.Duration) {
	level := slog.LevelInfo
	if probe := route == "/healthz" || route == "/readyz" || route == "/metrics"; probe && status < http.StatusBadRequest || status == http.StatusNotModified {
		level = slog.LevelDebug
	}
	s.Log.LogAttrs(r.Context(), level, "request", slog.String("request_id", id), slog.String("method", r.Method),
		slog.String("path", sentPath(r)), slog.Int("status", status), slog.Float64("seconds", took.Seconds()))
	s.metrics.Count(r.Method, route, status, took)
}
