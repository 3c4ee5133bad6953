package api

import (
	"net/http"

	"planner/internal/access"
	"planner/planner/health"
	"planner/storage"
)

func (s *server) watchRoutes() {
	s.queryRoute("GET "+groupPath+"/health", access.Read, s.health)
	s.route("GET "+groupPath+"/status", access.Read, s.status)
	s.queryRoute("GET "+groupPath+"/history", access.Read, s.history)
	s.queryRoute("GET "+clusterPath+"/status", access.Read, s.statuses)
}

// @Summary	Run the checks on a stored or running group
// @Tags		watch
// @Param		wait	query		bool	false	"Whether to take a few seconds to measure traffic and the trend of high lag (default true)"
// @Success	200		{object}	health.Health
// @Router		/v1/clusters/{cluster}/groups/{group}/health [get]
func (s *server) health(w http.ResponseWriter, r *http.Request, q *query) error {
	key, err := s.groupKey(r)
	if err != nil {
		return err
	}
	wait := q.flag("wait") || !q.values.Has("wait")
	if err := q.err(); err != nil {
		return err
	}
	var report *health.Health
	if report, err = s.service.Health(r.Context(), key, wait); err != nil {
		return err
	}
	return respond(w, http.StatusOK, report)
}

// @Summary	What the watcher last saw of a stored group
// @Tags		watch
// @Success	200	{object}	storage.GroupStatus
// @Router		/v1/clusters/{cluster}/groups/{group}/status [get]
func (s *server) status(w http.ResponseWriter, r *http.Request) error {
	key, err := s.groupKey(r)
	if err != nil {
		return err
	}
	var status *storage.GroupStatus
	if status, err = s.service.Status(r.Context(), key); err != nil {
		return err
	}
	return respond(w, http.StatusOK, status)
}

// @Summary	The changes that the watcher saw in a stored group, newest first
// @Tags		watch
// @Param		limit	query		int		false	"The most items on a page"
// @Param		after	query		string	false	"The next of the page before"
// @Success	200		{object}	storage.Page[health.HistoryEntry]
// @Router		/v1/clusters/{cluster}/groups/{group}/history [get]
func (s *server) history(w http.ResponseWriter, r *http.Request, q *query) error {
	key, err := s.groupKey(r)
	if err != nil {
		return err
	}
	return paged(w, q, func(p storage.Paging) (storage.Page[health.HistoryEntry], error) {
		return s.service.History(r.Context(), key, p)
	})
}

// @Summary	List the stored groups, worst first, with what the watcher last saw of each
// @Tags		watch
// @Param		search	query		string	false	"A part of the group id, in any case"
// @Param		limit	query		int		false	"The most items on a page"
// @Param		after	query		string	false	"The next of the page before"
// @Success	200		{object}	storage.Page[storage.GroupStatus]
// @Router		/v1/clusters/{cluster}/status [get]
func (s *server) statuses(w http.ResponseWriter, r *http.Request, q *query) error {
	cluster, err := s.cluster(r)
	if err != nil {
		return err
	}
	search := q.text("search")
	return paged(w, q, func(p storage.Paging) (storage.Page[storage.GroupStatus], error) {
		return s.service.Statuses(r.Context(), cluster, search, p)
	})
}
