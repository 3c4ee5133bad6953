package api

import (
	"net/http"

	"planner/internal/access"
	"planner/internal/service"
	"planner/storage"
)

func (s *server) clusterRoutes() { s.route("GET /v1/clusters", access.Read, s.listClusters) }

// @Summary	List the clusters that the operator has configured
// @Tags		configs
// @Success	200	{object}	storage.Page[service.Cluster]
// @Router		/v1/clusters [get]
func (s *server) listClusters(w http.ResponseWriter, _ *http.Request) error {
	return respond(w, http.StatusOK, storage.Page[service.Cluster]{Items: s.service.Clusters()})
}
