package api

import (
	"context"
	"net/http"

	"planner/storage"
)

// @Summary List the stored topics
// @Tags configs
// @Param limit query int false "The most items on a page"
// @Param after query string false "The next of the page before"
// @Success 200 {object} storage.Page[planner.TopicConfig]
// @Router /v1/clusters/{cluster}/topics [get]
func (s *server) listTopics(w http.ResponseWriter, r *http.Request, q *query) error {
	return listConfigs(s, w, r, q, s.service.Topics)
}

// @Summary List the stored groups
// @Tags configs
// @Param limit query int false "The most items on a page"
// @Param after query string false "The next of the page before"
// @Success 200 {object} storage.Page[planner.GroupConfig]
// @Router /v1/clusters/{cluster}/groups [get]
func (s *server) listGroups(w http.ResponseWriter, r *http.Request, q *query) error {
	return listConfigs(s, w, r, q, s.service.Groups)
}

// listConfigs answers with a page of the cluster's topics or groups.
func listConfigs[C storage.Config](
	s *server, w http.ResponseWriter, r *http.Request, q *query, list func(context.Context, string, storage.Paging) (storage.Page[C], error),
) error {
	cluster, err := s.cluster(r)
	if err != nil {
		return err
	}
	return paged(w, q, func(p storage.Paging) (storage.Page[C], error) { return list(r.Context(), cluster, p) })
}
