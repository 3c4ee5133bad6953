package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"planner/internal/access"
	"planner/internal/admission"
	"planner/internal/service"
	"planner/planner"
	"planner/planner/document"
	"planner/storage"
)

// Problem is an RFC 9457 problem document.
type Problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	// Each bad field of the request.
	Errors []planner.FieldError `json:"errors,omitempty"`
	// The id under which the service logged the request.
	RequestID string `json:"request_id"`
}

var (
	errTooLarge = fmt.Errorf("the body is over the limit of %d MiB", document.MaxJSONBytes>>20)
	errMethod   = errors.New("method not allowed")
)

// statusHungUp is never seen by a caller. It keeps a request that its caller abandoned out of the 5xx count.
const statusHungUp = 499

var statuses = []struct {
	err    error
	status int
	// detail, where set, is shown in place of the error's text, which is for the log.
	detail string
}{
	{context.Canceled, statusHungUp, "the request was abandoned"},
	{access.ErrUnauthenticated, http.StatusUnauthorized, ""},
	{access.ErrForbidden, http.StatusForbidden, ""},
	{storage.ErrNotFound, http.StatusNotFound, ""},
	{errMethod, http.StatusMethodNotAllowed, ""},
	{service.ErrConflict, http.StatusConflict, ""},
	{service.ErrStale, http.StatusPreconditionFailed, ""},
	{errTooLarge, http.StatusRequestEntityTooLarge, ""},
	{admission.ErrBusy, http.StatusServiceUnavailable, ""},
	{storage.ErrUnavailable, http.StatusServiceUnavailable, storage.ErrUnavailable.Error()},
	{service.ErrUnreadable, http.StatusServiceUnavailable, ""},
	{context.DeadlineExceeded, http.StatusServiceUnavailable, "the request was stopped at its time limit of " + RequestTimeout.String()},
}

// Explain returns what a caller may be told of an error, and logs what only the operator may.
func Explain(log *slog.Logger, w http.ResponseWriter, r *http.Request, err error) *Problem {
	problem := &Problem{
		Type: "about:blank", Status: http.StatusInternalServerError, Detail: "the service failed; its log has the cause",
		RequestID: w.Header().Get(requestIDHeader),
	}
	if bad, ok := errors.AsType[planner.Invalid](err); ok {
		problem.Status, problem.Detail, problem.Errors = http.StatusBadRequest, err.Error(), bad
	}
	for _, known := range statuses {
		if errors.Is(err, known.err) {
			problem.Status, problem.Detail = known.status, cmp.Or(known.detail, err.Error())
			break
		}
	}
	problem.Title = http.StatusText(problem.Status)
	if problem.Status >= http.StatusInternalServerError {
		log.ErrorContext(r.Context(), "request failed", "request_id", problem.RequestID, "error", err)
	}
	if problem.Status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "2")
	}
	return problem
}

func (s *server) fail(w http.ResponseWriter, r *http.Request, err error) {
	problem := Explain(s.Log, w, r, err)
	w.Header().Del("ETag")
	text, _ := document.JSON(problem) // it holds only text and whole numbers
	write(w, problem.Status, "application/problem+json", append(text, '\n'))
}

func (s *server) notFound(w http.ResponseWriter, r *http.Request) {
	if s.Pages != nil && !strings.HasPrefix(r.URL.Path, "/v1/") {
		s.Pages.ServeHTTP(w, r)
		return
	}
	hint := "/docs lists the calls"
	if strings.HasPrefix(r.URL.Path, "/v1/clusters/") {
		hint += `. Percent-encode a group id, its slashes too; the ids "", "." and ".." cannot be part of a path`
	}
	s.fail(w, r, fmt.Errorf("%w: there is no %s; %s", storage.ErrNotFound, r.URL.EscapedPath(), hint))
}

func (s *server) methodNotAllowed(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
		if s.router.Match(chi.NewRouteContext(), method, sentPath(r)) {
			allowed = append(allowed, method)
		}
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	s.fail(w, r, fmt.Errorf("%w: this path takes %s", errMethod, strings.Join(allowed, ", ")))
}
