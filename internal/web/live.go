package web

import (
	"errors"
	"net/http"
	"slices"

	"planner/planner"
	"planner/planner/diff"
	"planner/planner/health"
	"planner/storage"
)

const mostDifferences = 8

// livePage holds a plan against the running group. It is a page of its own, which the plan's page fetches, since a
// broker or a Flink job can take many seconds to answer.
type livePage struct {
	planner.PlanHeader
	Key         storage.Key
	Verdict     diff.Verdict
	Differences excerpt[diff.Difference]
	Reasons     excerpt[string]
	// Health is nil where the group cannot be seen.
	Health    *health.Health
	Problems  excerpt[planner.Finding]
	Unchecked excerpt[string]
}

func (s *site) live(w http.ResponseWriter, r *http.Request) error {
	key, plan, err := s.namedPlan(r)
	if err != nil {
		return err
	}
	report, err := s.service.DiffLive(r.Context(), key, plan)
	if err != nil {
		return err
	}
	page := livePage{
		PlanHeader: plan.PlanHeader, Key: key, Verdict: report.Verdict,
		Differences: excerptOf(report.Differences, mostDifferences), Reasons: excerptOf(report.Reasons, mostDifferences),
	}
	page.Differences.More += report.Omitted
	if s.cluster(key.Cluster).Live {
		// Plans outlive their group, which is then not found.
		if page.Health, err = s.service.Health(r.Context(), key, false); err != nil && !errors.Is(err, storage.ErrNotFound) {
			return err
		}
	}
	if page.Health != nil {
		problems := slices.DeleteFunc(page.Health.Findings, func(f planner.Finding) bool { return f.Severity == planner.Info })
		unsaid := slices.DeleteFunc(page.Health.Reasons, func(reason string) bool { return slices.Contains(report.Reasons, reason) })
		page.Problems, page.Unchecked = excerptOf(problems, mostDifferences), excerptOf(unsaid, mostDifferences)
	}
	return show(s, w, r, http.StatusOK, "live", page)
}
