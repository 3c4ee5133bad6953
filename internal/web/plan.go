package web

import (
	"context"
	"errors"
	"net/http"
	"time"

	"planner/api"
	"planner/internal/access"
	"planner/internal/service"
	"planner/planner"
	"planner/storage"
)

const (
	mostFindings    = 20
	versionsPerPage = 10
	// stalenessWait keeps a broker that hangs from holding up the page. An approval makes the same check, and waits it out.
	stalenessWait = time.Second
)

type planPage struct {
	*planner.Plan
	Key storage.Key
	URL string
	// Live says that the cluster has brokers.
	Live     bool
	Chart    *chart
	Moves    window[move]
	Findings excerpt[planner.Finding]
	Versions storage.Page[storage.PlanEntry]
	// Stale says why a proposed plan cannot be approved, and Unchecked that this could not be found out.
	Stale     excerpt[string]
	Unchecked bool
	// Refusal is why the decision that was just asked for was not taken.
	Refusal *api.Problem
	// Unchanged says that a new plan was just asked for, and came out as this one.
	Unchanged             bool
	CanDecide, CanPropose bool
}

// Gap is how far the imbalance is above the lower bound, as a share of the bound.
func (p *planPage) Gap() float64 { return max(0, p.Summary.Imbalance/p.Summary.LowerBound-1) }

// MovedShare is the share of the load that changes hands.
func (p *planPage) MovedShare() float64 { return share(p.Summary.MovedLoad, p.Summary.TotalLoad) }

func (s *site) plan(w http.ResponseWriter, r *http.Request) error { return s.showPlan(w, r, nil) }

func (s *site) showPlan(w http.ResponseWriter, r *http.Request, refusal *api.Problem) error {
	key, plan, err := s.namedPlan(r)
	if err != nil {
		return err
	}
	m, err := planner.Compile(&plan.Inputs)
	if err != nil {
		return err
	}
	caller, q := access.From(r.Context()), r.URL.Query()
	page := &planPage{
		Plan: plan, Key: key, URL: planURL(key, plan.Version), Live: s.cluster(key.Cluster).Live,
		Chart: newChart(m, &plan.Result, q.Get("consumer"), skipOf(q, "skip")),
		Moves: windowOf(movesOf(m, plan), skipOf(q, "moves"), movesPerPage), Findings: excerptOf(plan.Findings, mostFindings),
		Refusal: refusal, Unchanged: q.Has("unchanged"), CanDecide: caller.Can(access.Approve), CanPropose: caller.Can(access.Write),
	}
	page.Chart.URL = page.URL
	if page.Versions, err = s.service.Plans(r.Context(), key, storage.Paging{After: q.Get("older"), Limit: versionsPerPage}); err != nil {
		return err
	}
	if plan.State == planner.Proposed {
		if err := s.checkStaleness(r.Context(), page); err != nil {
			return err
		}
	}
	status := http.StatusOK
	if refusal != nil {
		status = refusal.Status
	}
	return show(s, w, r, status, "plan", page)
}

func (s *site) checkStaleness(ctx context.Context, page *planPage) error {
	ctx, cancel := context.WithTimeout(ctx, stalenessWait)
	defer cancel()
	reasons, err := s.service.Staleness(ctx, page.Key, page.Plan)
	if page.Unchecked = errors.Is(err, service.ErrUnreadable) || errors.Is(err, context.DeadlineExceeded); page.Unchecked {
		return nil
	}
	page.Stale = excerptOf(reasons, mostFindings)
	return err
}

// decide approves or rejects. A refusal is shown on the plan's own page.
func (s *site) decide(decision func(context.Context, storage.Key, storage.Version) (*planner.Plan, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		key, err := s.groupKey(r)
		if err != nil {
			return err
		}
		version, err := versionOf(r)
		if err != nil {
			return err
		}
		plan, err := decision(r.Context(), key, version)
		if errors.Is(err, service.ErrConflict) || errors.Is(err, service.ErrUnreadable) {
			return s.showPlan(w, r, api.Explain(s.log, w, r, err))
		}
		if err != nil {
			return err
		}
		return redirect(w, r, planURL(key, plan.Version))
	}
}
