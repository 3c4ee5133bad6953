package api

import (
	"net/http"

	"planner/internal/access"
	"planner/planner"
)

func (s *server) applyRoutes() { s.queryRoute("POST "+clusterPath+"/apply", access.Write, s.apply) }

// @Summary		Store a scenario's topics and group, all of them or none
// @Description	A group with neither subscribe nor pattern subscribes to these topics. previous, events and sizing are not stored.
// @Tags			configs
// @Param			scenario		body		planner.Scenario	true	"A scenario, or only its topics, or only its group"
// @Param			confirm_remap	query		bool				false	"Go ahead although keys change partition"
// @Success		200				{object}	planner.Applied
// @Router			/v1/clusters/{cluster}/apply [post]
func (s *server) apply(w http.ResponseWriter, r *http.Request, q *query) error {
	cluster, err := s.cluster(r)
	if err != nil {
		return err
	}
	confirmRemap := q.flag("confirm_remap")
	if err := q.err(); err != nil {
		return err
	}
	var scenario planner.Scenario
	if err := decode(r, &scenario); err != nil {
		return err
	}
	applied, err := s.service.Apply(r.Context(), cluster, &scenario, confirmRemap)
	if err != nil {
		return err
	}
	return respond(w, http.StatusOK, applied)
}
