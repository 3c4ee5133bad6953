package api

import (
	"net/http"

	"planner/internal/access"
	"planner/planner/export"
)

func (s *server) followRoutes() {
	s.route("GET "+planPath+"/follow", access.Read, s.followPlan)
	s.queryRoute("GET "+planPath+"/export", access.Read, s.exportJSON)
	s.queryRoute("GET "+planPath+"/export.csv", access.Read, s.exportCSV)
}

// @Summary	Read a plan in the compact form that the Go and Java followers poll
// @Tags		plans
// @Success	200	{object}	export.FollowerPlan
// @Success	304	"If-None-Match has the ETag"
// @Router		/v1/clusters/{cluster}/groups/{group}/plans/{version}/follow [get]
func (s *server) followPlan(w http.ResponseWriter, r *http.Request) error {
	plan, err := s.changedPlan(w, r)
	if plan == nil {
		return err
	}
	compact, err := export.ForFollowers(pathValue(r, "group"), plan)
	if err != nil {
		return err
	}
	return respond(w, http.StatusOK, compact)
}

// @Summary	Export a plan's owners as JSON, for assign() or Flink's setPartitions
// @Tags		plans
// @Param		consumer	query		string	false	"Only this consumer's partitions"
// @Success	200			{object}	export.OwnerList
// @Success	304			"If-None-Match has the ETag"
// @Router		/v1/clusters/{cluster}/groups/{group}/plans/{version}/export [get]
func (s *server) exportJSON(w http.ResponseWriter, r *http.Request, q *query) error {
	list, err := s.changedOwners(w, r, q)
	if list == nil {
		return err
	}
	return respond(w, http.StatusOK, list)
}

// @Summary	Export a plan's owners as CSV
// @Tags		plans
// @Produce	text/csv
// @Param		consumer	query		string	false	"Only this consumer's partitions"
// @Success	200			{string}	string	"The columns are consumer, topic and partition"
// @Success	304			"If-None-Match has the ETag"
// @Router		/v1/clusters/{cluster}/groups/{group}/plans/{version}/export.csv [get]
func (s *server) exportCSV(w http.ResponseWriter, r *http.Request, q *query) error {
	list, err := s.changedOwners(w, r, q)
	if list == nil {
		return err
	}
	text, err := list.CSV()
	if err == nil {
		write(w, http.StatusOK, "text/csv; charset=utf-8", text)
	}
	return err
}

// changedOwners returns nil and no error when it has answered 304.
func (s *server) changedOwners(w http.ResponseWriter, r *http.Request, q *query) (*export.OwnerList, error) {
	consumer := q.exact("consumer")
	if err := q.err(); err != nil {
		return nil, err
	}
	plan, err := s.changedPlan(w, r)
	if plan == nil {
		return nil, err
	}
	return export.List(pathValue(r, "group"), plan, consumer)
}
