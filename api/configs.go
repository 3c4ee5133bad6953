package api

import (
	"context"
	"net/http"

	"planner/planner"
	"planner/storage"
)

// @Summary List the stored topics
// @Tags configs
// @Param limit query int false "The most items on a page"
// @Param after query string false "The next of the page before"
// @Success 200 {object} storage.Page[planner.TopicConfig]
// @Router /v1/clusters/{cluster}/topics [get]
func (s *server) listTopics(w http.ResponseWriter, r *http.Request) error {
	return listConfigs(s, w, r, s.service.Topics)
}

// @Summary List the stored groups
// @Tags configs
// @Param limit query int false "The most items on a page"
// @Param after query string false "The next of the page before"
// @Success 200 {object} storage.Page[planner.GroupConfig]
// @Router /v1/clusters/{cluster}/groups [get]
func (s *server) listGroups(w http.ResponseWriter, r *http.Request) error {
	return listConfigs(s, w, r, s.service.Groups)
}

// listConfigs answers with a page of a cluster's topics or groups.
func listConfigs[C storage.Config](
	s *server, w http.ResponseWriter, r *http.Request, list func(context.Context, string, storage.Paging) (storage.Page[C], error),
) error {
	cluster, err := s.cluster(r)
	if err != nil {
		return err
	}
	q := newQuery(r)
	paging := q.paging()
	if err := q.err(); err != nil {
		return err
	}
	page, err := list(r.Context(), cluster, paging)
	if err != nil {
		return err
	}
	return respond(w, http.StatusOK, page)
}

// respondConfig answers with a config and its ETag, or to a GET with 304.
func respondConfig[C storage.Config](w http.ResponseWriter, r *http.Request, status int, config *C, stamp planner.Stamp) error {
	w.Header().Set("ETag", configETag(stamp))
	if r.Method == http.MethodGet && notModified(w, r, configETag(stamp)) {
		return nil
	}
	return respond(w, status, config)
}

func noContent(w http.ResponseWriter, err error) error {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}
