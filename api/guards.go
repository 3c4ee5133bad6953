package api

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/go-chi/cors"

	"planner/internal/access"
)

type middleware = func(http.Handler) http.Handler

// guards keep web pages on other sites from using the service through a visitor's browser.
func (s *server) guards() ([]middleware, error) {
	protection := http.NewCrossOriginProtection()
	protection.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.fail(w, r, fmt.Errorf("%w: this request comes from a page on another origin, which --cors-origins does not list", access.ErrForbidden))
	}))
	for _, origin := range s.Origins {
		if err := protection.AddTrustedOrigin(origin); err != nil || strings.Contains(origin, "*") {
			return nil, fmt.Errorf("%q is not an origin: it has the form scheme://host[:port], with no path and no wildcard", origin)
		}
	}
	guards := []middleware{protection.Handler}
	if !s.Tokens.Required() {
		guards = append(guards, s.loopbackOnly)
	}
	if len(s.Origins) > 0 {
		guards = append(guards, cors.Handler(cors.Options{
			AllowedOrigins: s.Origins,
			AllowedMethods: []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete},
			AllowedHeaders: []string{"Authorization", "Content-Type", "If-Match", "If-None-Match", "Idempotency-Key"},
			ExposedHeaders: []string{"ETag", "Location", "Retry-After", requestIDHeader},
			MaxAge:         600,
		}))
	}
	return guards, nil
}

// loopbackOnly refuses other host names, which a hostile page can point at 127.0.0.1.
func (s *server) loopbackOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !access.IsLoopback(r.Host) {
			s.fail(w, r, fmt.Errorf("%w: without tokens the service answers only to localhost, and not to the host %q", access.ErrForbidden, r.Host))
			return
		}
		next.ServeHTTP(w, r)
	})
}
