package api

import (
	"net/http"

	"planner/internal/access"
	"planner/planner"
)

func (s *server) groupRoutes() {
	s.queryRoute("GET "+clusterPath+"/groups", access.Read, s.listGroups)
	s.route("GET "+groupPath, access.Read, s.getGroup)
	s.route("PUT "+groupPath, access.Write, s.putGroup)
	s.route("DELETE "+groupPath, access.Write, s.deleteGroup)
}

// @Summary Read a group's config
// @Tags configs
// @Success 200 {object} planner.GroupConfig
// @Success 304 "If-None-Match has the ETag"
// @Router /v1/clusters/{cluster}/groups/{group} [get]
func (s *server) getGroup(w http.ResponseWriter, r *http.Request) error {
	key, err := s.groupKey(r)
	if err != nil {
		return err
	}
	group, err := s.service.Group(r.Context(), key)
	if err != nil {
		return err
	}
	return respondConfig(w, r, http.StatusOK, group, group.Stamp)
}

// @Summary Store a group's config
// @Description An identical config keeps its revision.
// @Tags configs
// @Param config body planner.Group true "The name may be left out"
// @Param If-Match header string false "The ETag that was read; a stale one gets 412"
// @Success 200,201 {object} planner.GroupConfig
// @Router /v1/clusters/{cluster}/groups/{group} [put]
func (s *server) putGroup(w http.ResponseWriter, r *http.Request) error {
	key, err := s.groupKey(r)
	if err != nil {
		return err
	}
	var body planner.GroupConfig
	if err := decode(r, &body); err != nil {
		return err
	}
	group, created, err := s.service.PutGroup(r.Context(), key, body.Group, precondition(r))
	if err != nil {
		return err
	}
	return respondConfig(w, r, createdOr200(created), group, group.Stamp)
}

// @Summary Delete a group's config, and keep the plans made from it
// @Tags configs
// @Param If-Match header string false "The ETag that was read; a stale one gets 412"
// @Success 204 "Deleted"
// @Router /v1/clusters/{cluster}/groups/{group} [delete]
func (s *server) deleteGroup(w http.ResponseWriter, r *http.Request) error {
	key, err := s.groupKey(r)
	if err != nil {
		return err
	}
	return noContent(w, s.service.DeleteGroup(r.Context(), key, precondition(r)))
}
