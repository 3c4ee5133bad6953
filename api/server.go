// Package api serves the planner over HTTP. A file holds one feature: its routes and their handlers.
// A handler returns its error, and one table in problem.go turns that into a status.
package api

import (
	"log/slog"
	"net/http"
	"runtime"
	"strings"

	"github.com/go-chi/chi/v5"
	chimiddleware "github.com/go-chi/chi/v5/middleware"

	"planner/internal/access"
	"planner/internal/admission"
	"planner/internal/metrics"
	"planner/internal/service"
)

// Options are the operator's choices.
type Options struct {
	Tokens access.Tokens
	// Origins may call the API from a browser.
	Origins []string
	// HeavyRequests is how many large requests run at once. The default is half the processors, and at least 2.
	HeavyRequests int
	Log           *slog.Logger
	// Pages, where set, serves every path outside the API.
	Pages http.Handler
}

type server struct {
	Options
	service *service.Service
	router  chi.Router
	gate    *admission.Gate
	metrics *metrics.Metrics
}

// New returns the handler of the whole service.
//
//	@title			planner
//	@version		1
//	@description	Predicts and plans Kafka partition assignments, and holds them against live groups.
//	@description	Bodies are JSON, or YAML with that Content-Type. Errors are RFC 9457 problem documents.
func New(svc *service.Service, o Options) (http.Handler, error) {
	if o.HeavyRequests <= 0 {
		o.HeavyRequests = max(2, runtime.GOMAXPROCS(0)/2)
	}
	s := &server{Options: o, service: svc, router: chi.NewRouter(), gate: admission.NewGate(o.HeavyRequests), metrics: metrics.New(svc)}
	guards, err := s.guards()
	if err != nil {
		return nil, err
	}
	s.router.Use(s.observe, chimiddleware.GetHead)
	s.router.Use(guards...)
	s.router.NotFound(s.notFound)
	s.router.MethodNotAllowed(s.methodNotAllowed)
	for _, routes := range []func(){
		s.probeRoutes, s.docsRoutes, s.simulateRoutes, s.ownerRoutes, s.capacityRoutes, s.reviewRoutes, s.keyRoutes, s.clusterRoutes,
		s.topicRoutes, s.groupRoutes, s.applyRoutes, s.planRoutes, s.liveRoutes, s.watchRoutes, s.followRoutes,
	} {
		routes()
	}
	return s.router, nil
}

// The paths under which a cluster's resources live.
const (
	clusterPath = "/v1/clusters/{cluster}"
	topicPath   = clusterPath + "/topics/{topic}"
	groupPath   = clusterPath + "/groups/{group}"
	planPath    = groupPath + "/plans/{version}"
)

// handler answers a request, or returns an error before it has written anything.
type handler func(http.ResponseWriter, *http.Request) error

// route serves a pattern such as "GET /v1/clusters" to the callers that have a role. It refuses any parameter,
// so that a call with a made-up one, such as dry_run, does not go ahead.
func (s *server) route(pattern string, role access.Role, handle handler) {
	s.queryRoute(pattern, role, func(w http.ResponseWriter, r *http.Request, q *query) error {
		if err := q.err(); err != nil {
			return err
		}
		return handle(w, r)
	})
}

// queryRoute is route for a call that has parameters. Its handler reads them, and then checks [query.err].
func (s *server) queryRoute(pattern string, role access.Role, handle func(http.ResponseWriter, *http.Request, *query) error) {
	s.public(pattern, func(w http.ResponseWriter, r *http.Request) error {
		caller, err := s.Tokens.Identify(access.Bearer(r))
		if err != nil {
			w.Header().Set("WWW-Authenticate", "Bearer")
			return err
		}
		if err := caller.Need(role); err != nil {
			return err
		}
		return handle(w, r.WithContext(access.With(r.Context(), caller)), newQuery(r))
	})
}

// public serves a pattern to everyone.
func (s *server) public(pattern string, handle handler) {
	method, path, _ := strings.Cut(pattern, " ")
	s.router.MethodFunc(method, path, func(w http.ResponseWriter, r *http.Request) {
		if err := handle(w, r); err != nil {
			s.fail(w, r, err)
		}
	})
}
