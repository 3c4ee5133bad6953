package api

import (
	"net/http"

	"planner/internal/access"
	"planner/planner/adopt"
	"planner/planner/live"
)

func (s *server) liveRoutes() {
	s.route("GET "+groupPath+"/live", access.Read, s.live)
	s.route("POST "+groupPath+"/import", access.Read, s.importGroup)
}

// @Summary		Read a group's members and lag from the broker
// @Description	It needs no stored config. Whatever could not be read is null, and notes says why.
// @Tags			live
// @Success		200	{object}	live.View
// @Router			/v1/clusters/{cluster}/groups/{group}/live [get]
func (s *server) live(w http.ResponseWriter, r *http.Request) error {
	key, err := s.groupKey(r)
	if err != nil {
		return err
	}
	view, err := s.service.Live(r.Context(), key)
	if err != nil {
		return err
	}
	return respond[*live.View](w, http.StatusOK, view)
}

// @Summary		Turn a running group into a scenario and stored configs
// @Description	It measures the load, which takes a few seconds, and stores the configs that are missing.
// @Description	A dry run stores nothing, and needs only the read role.
// @Tags			live
// @Param			request	body		adopt.ImportRequest	false	"How to measure, and what to store"
// @Success		201		{object}	adopt.Imported		"The group's config was written"
// @Success		200		{object}	adopt.Imported		"The group's config was not written"
// @Router			/v1/clusters/{cluster}/groups/{group}/import [post]
func (s *server) importGroup(w http.ResponseWriter, r *http.Request) error {
	key, err := s.groupKey(r)
	if err != nil {
		return err
	}
	var request adopt.ImportRequest
	if err := decodeOptional(r, &request); err != nil {
		return err
	}
	if err := access.From(r.Context()).Need(access.Write); err != nil && !request.DryRun {
		return err
	}
	imported, err := s.service.Import(r.Context(), key, request)
	if err != nil {
		return err
	}
	return respond(w, createdOr200(imported.StoredGroup), imported)
}
