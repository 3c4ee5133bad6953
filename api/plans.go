package api

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"planner/internal/access"
	"planner/planner"
	"planner/planner/diff"
	"planner/storage"
)

func (s *server) planRoutes() {
	s.route("POST "+groupPath+"/plans", access.Write, s.propose)
	s.queryRoute("GET "+groupPath+"/plans", access.Read, s.listPlans)
	s.route("GET "+planPath, access.Read, s.getPlan)
	s.route("POST "+planPath+"/approve", access.Approve, s.approve)
	s.route("POST "+planPath+"/reject", access.Approve, s.reject)
	s.queryRoute("POST "+planPath+"/rollback", access.Write, s.rollback)
	s.queryRoute("GET "+planPath+"/diff", access.Read, s.diff)
}

// @Summary	Compute a group's next plan
// @Tags		plans
// @Param		request			body		planner.PlanRequest	false	"What to plan on, and why"
// @Param		Idempotency-Key	header		string				false	"A repeat of the request with this key returns the same plan"
// @Success	201				{object}	planner.Plan		"A new version"
// @Success	200				{object}	planner.Plan		"The latest plan, which has the same configs and owners"
// @Router		/v1/clusters/{cluster}/groups/{group}/plans [post]
func (s *server) propose(w http.ResponseWriter, r *http.Request) error {
	key, err := s.groupKey(r)
	if err != nil {
		return err
	}
	request := planner.PlanRequest{IdempotencyKey: r.Header.Get("Idempotency-Key")}
	if err := decodeOptional(r, &request); err != nil {
		return err
	}
	plan, created, err := s.service.Propose(r.Context(), key, request)
	if err != nil {
		return err
	}
	return respondProposal(w, key, plan, created)
}

func respondProposal(w http.ResponseWriter, key storage.Key, plan *planner.Plan, created bool) error {
	w.Header().Set("Location", fmt.Sprintf("/v1/clusters/%s/groups/%s/plans/%d", key.Cluster, url.PathEscape(key.Name), plan.Version))
	return respond(w, createdOr200(created), plan)
}

// @Summary	List a group's plans, newest first
// @Tags		plans
// @Param		limit	query		int		false	"The most items on a page"
// @Param		after	query		string	false	"The next of the page before"
// @Success	200		{object}	storage.Page[storage.PlanEntry]
// @Router		/v1/clusters/{cluster}/groups/{group}/plans [get]
func (s *server) listPlans(w http.ResponseWriter, r *http.Request, q *query) error {
	key, err := s.groupKey(r)
	if err != nil {
		return err
	}
	return paged(w, q, func(p storage.Paging) (storage.Page[storage.PlanEntry], error) {
		return s.service.Plans(r.Context(), key, p)
	})
}

// @Summary	Read a plan
// @Tags		plans
// @Success	200	{object}	planner.Plan
// @Success	304	"If-None-Match has the ETag"
// @Router		/v1/clusters/{cluster}/groups/{group}/plans/{version} [get]
func (s *server) getPlan(w http.ResponseWriter, r *http.Request) error {
	plan, err := s.changedPlan(w, r)
	if plan == nil {
		return err
	}
	return respond(w, http.StatusOK, plan)
}

// changedPlan returns the plan that the path names, and sets its ETag. Where the caller has it already,
// it answers 304 after one small query and returns nil.
func (s *server) changedPlan(w http.ResponseWriter, r *http.Request) (*planner.Plan, error) {
	key, version, err := s.planKey(r)
	if err != nil {
		return nil, err
	}
	entry, err := s.service.PlanEntry(r.Context(), key, version)
	if err != nil || notModified(w, r, planETag(entry.PlanHeader)) {
		return nil, err
	}
	return s.service.LoadPlan(r.Context(), key, entry)
}

// @Summary		Approve a proposed plan
// @Description	Refused with 409 when, since the plan was made, a config changed, the broker gained partitions or another plan was approved.
// @Tags			plans
// @Success		200	{object}	planner.Plan
// @Router			/v1/clusters/{cluster}/groups/{group}/plans/{version}/approve [post]
func (s *server) approve(w http.ResponseWriter, r *http.Request) error {
	return s.decide(w, r, s.service.Approve)
}

// @Summary	Reject a proposed plan
// @Tags		plans
// @Success	200	{object}	planner.Plan
// @Router		/v1/clusters/{cluster}/groups/{group}/plans/{version}/reject [post]
func (s *server) reject(w http.ResponseWriter, r *http.Request) error {
	return s.decide(w, r, s.service.Reject)
}

func (s *server) decide(w http.ResponseWriter, r *http.Request, decide func(context.Context, storage.Key, storage.Version) (*planner.Plan, error)) error {
	key, version, err := s.planKey(r)
	if err != nil {
		return err
	}
	plan, err := decide(r.Context(), key, version)
	if err != nil {
		return err
	}
	return respond(w, http.StatusOK, plan)
}

// @Summary		Go back to an earlier version
// @Description	Restores that version's configs at once, and proposes its assignment as a new version.
// @Tags			plans
// @Param			request	body		planner.RollbackRequest	false	"Why"
// @Param			confirm_remap	query	bool	false	"The same as in the body"
// @Success		200,201	{object}	planner.Plan
// @Router			/v1/clusters/{cluster}/groups/{group}/plans/{version}/rollback [post]
func (s *server) rollback(w http.ResponseWriter, r *http.Request, q *query) error {
	key, version, err := s.planKey(r)
	if err != nil {
		return err
	}
	request := planner.RollbackRequest{ConfirmRemap: q.flag("confirm_remap")}
	if err := q.err(); err != nil {
		return err
	}
	if err := decodeOptional(r, &request); err != nil {
		return err
	}
	plan, created, err := s.service.Rollback(r.Context(), key, version, request)
	if err != nil {
		return err
	}
	return respondProposal(w, key, plan, created)
}

// @Summary	Hold a plan against the live group, or say what changed since another version
// @Tags		plans
// @Param		against	query		string	false	"live, or a version"	default(live)
// @Success	200		{object}	diff.Report
// @Router		/v1/clusters/{cluster}/groups/{group}/plans/{version}/diff [get]
func (s *server) diff(w http.ResponseWriter, r *http.Request, q *query) error {
	key, version, err := s.planKey(r)
	if err != nil {
		return err
	}
	against := q.text("against")
	base, isVersion := storage.ParseVersion(against)
	if !isVersion && against != "" && against != "live" {
		q.bad.Add("against", "must be live, a version number, latest or approved, not %q", against)
	}
	if err := q.err(); err != nil {
		return err
	}
	plan, err := s.service.Plan(r.Context(), key, version)
	if err != nil {
		return err
	}
	var report *diff.Report
	if isVersion {
		report, err = s.service.DiffVersions(r.Context(), key, plan, base)
	} else {
		report, err = s.service.DiffLive(r.Context(), key, plan)
	}
	if err != nil {
		return err
	}
	return respond(w, http.StatusOK, report)
}
