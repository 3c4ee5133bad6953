package web

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"planner/internal/admission"
	"planner/planner"
	"planner/storage"
)

// readForm reads a form of up to limit bytes as it is sent, with its punctuation percent-encoded.
func readForm(w http.ResponseWriter, r *http.Request, limit int64) error {
	size := r.ContentLength
	if size < 0 || size > limit {
		size = limit
	}
	if err := admission.Document(r.Context(), int(size)); err != nil {
		return err
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	err := r.ParseForm()
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return planner.Invalidf("", "the form is over the limit of %d KiB: use the planner command or the API", limit>>10)
	}
	if err != nil {
		// The parser's own text would quote the form, which may hold a token.
		return planner.Invalidf("", "the form could not be read")
	}
	return nil
}

func (s *site) groupKey(r *http.Request) (storage.Key, error) {
	cluster, clusterErr := url.PathUnescape(chi.URLParam(r, "cluster"))
	group, err := url.PathUnescape(chi.URLParam(r, "group"))
	if err := errors.Join(clusterErr, err); err != nil {
		return storage.Key{}, planner.Invalidf("", "%v", err)
	}
	return s.service.GroupKey(cluster, group)
}

func versionOf(r *http.Request) (storage.Version, error) {
	version, ok := storage.ParseVersion(chi.URLParam(r, "version"))
	if !ok {
		return 0, fmt.Errorf("%w: a version is a number from 1, latest or approved", storage.ErrNotFound)
	}
	return version, nil
}

// namedPlan returns the plan that the path names.
func (s *site) namedPlan(r *http.Request) (storage.Key, *planner.Plan, error) {
	key, err := s.groupKey(r)
	if err != nil {
		return key, nil, err
	}
	version, err := versionOf(r)
	if err != nil {
		return key, nil, err
	}
	plan, err := s.service.Plan(r.Context(), key, version)
	return key, plan, err
}

func groupURL(cluster, group string) string {
	return "/clusters/" + url.PathEscape(cluster) + "/groups/" + url.PathEscape(group)
}

func planURL(key storage.Key, version int) string {
	return fmt.Sprint(groupURL(key.Cluster, key.Name), "/plans/", version)
}

func redirect(w http.ResponseWriter, r *http.Request, to string) error {
	http.Redirect(w, r, to, http.StatusSeeOther)
	return nil
}
