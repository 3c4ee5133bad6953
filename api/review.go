package api

import (
	"net/http"

	"planner/internal/access"
	"planner/planner/review"
)

func (s *server) reviewRoutes() { s.route("POST /v1/review", access.Read, s.postReview) }

// @Summary		Hold a proposed scenario against a baseline
// @Description	The baseline is another scenario, a stored plan or the live group. Nothing is stored.
// @Description	A failed gate and a baseline that cannot be read are verdicts, and give 200 too.
// @Tags			stateless
// @Param			request	body		review.Proposal	true	"The proposal, its baseline and the gates"
// @Success		200		{object}	review.Assessment
// @Router			/v1/review [post]
func (s *server) postReview(w http.ResponseWriter, r *http.Request) error {
	var request review.Proposal
	if err := decode(r, &request); err != nil {
		return err
	}
	report, err := s.service.Review(r.Context(), request)
	if err != nil {
		return err
	}
	return respond(w, http.StatusOK, report)
}
