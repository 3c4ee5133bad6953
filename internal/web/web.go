// Package web serves the review pages: the groups, a plan and the what-if.
//
// The pages call the same use cases as the API, and run behind it as [api.Options.Pages], which gives them request ids,
// deadlines and admission. They are complete without script, which only refreshes the live panel and copies a command.
package web

import (
	"fmt"
	"log/slog"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"planner/internal/access"
	"planner/internal/service"
	"planner/storage"
)

const contentPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; frame-ancestors 'none'; base-uri 'none'"

type site struct {
	service *service.Service
	tokens  access.Tokens
	log     *slog.Logger
}

// handler answers a request, or returns an error before it has written anything.
type handler func(http.ResponseWriter, *http.Request) error

// New returns the handler of the pages.
func New(svc *service.Service, tokens access.Tokens, log *slog.Logger) http.Handler {
	const group = "/clusters/{cluster}/groups/{group}"
	const plan = group + "/plans/{version}"
	s, router := &site{svc, tokens, log}, chi.NewRouter()

	// The API trusts the operator's dashboards, which bring tokens of their own. A form, which rides on a cookie, trusts nobody.
	forms := http.NewCrossOriginProtection()
	forms.SetDenyHandler(s.public(func(http.ResponseWriter, *http.Request) error {
		return fmt.Errorf("%w: this form was sent from another site", access.ErrForbidden)
	}))
	router.Use(
		middleware.SetHeader("Content-Security-Policy", contentPolicy), middleware.SetHeader("Referrer-Policy", "same-origin"),
		forms.Handler, middleware.GetHead,
	)

	router.Get("/", s.as(access.Read, s.groups))
	router.Get(group, s.as(access.Read, s.group))
	router.Post(group+"/plans", s.as(access.Write, s.propose))
	router.Get(plan, s.as(access.Read, s.plan))
	router.Get(plan+"/live", s.as(access.Read, s.live))
	router.Get(plan+"/what-if", s.as(access.Read, s.whatIfPlan))
	router.Post(plan+"/approve", s.as(access.Approve, s.decide(svc.Approve)))
	router.Post(plan+"/reject", s.as(access.Approve, s.decide(svc.Reject)))
	router.Get("/what-if", s.as(access.Read, s.whatIfExample))
	router.Post("/what-if", s.as(access.Read, s.whatIfTyped))
	router.Get("/sign-in", http.RedirectHandler("/", http.StatusSeeOther).ServeHTTP)
	router.Post("/sign-in", s.public(s.signIn))
	router.Post("/sign-out", signOut)
	router.Get("/static/{file}", serveStatic)

	missing := s.public(func(_ http.ResponseWriter, r *http.Request) error {
		return fmt.Errorf("%w: there is no page at %s", storage.ErrNotFound, r.URL.EscapedPath())
	})
	router.NotFound(missing)
	router.MethodNotAllowed(missing)
	return router
}

// public serves a page to everyone.
func (s *site) public(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := handle(w, r); err != nil {
			s.fail(w, r, err)
		}
	}
}

// as serves a page to the callers that have a role, and asks the unknown to sign in.
func (s *site) as(role access.Role, handle handler) http.HandlerFunc {
	return s.public(func(w http.ResponseWriter, r *http.Request) error {
		caller, err := s.identify(r)
		if err != nil {
			return s.askForToken(w, r, signInForm{Next: pageBehind(r)})
		}
		r = r.WithContext(access.With(r.Context(), caller))
		if err = caller.Need(role); err == nil {
			err = handle(w, r)
		}
		if err != nil {
			s.fail(w, r, err)
		}
		return nil
	})
}
