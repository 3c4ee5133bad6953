package web

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"planner/internal/access"
	"planner/internal/service"
	"planner/planner"
	"planner/storage"
)

const (
	groupsPerPage = 25
	// groupsCounted keeps the heading as quick as the list.
	groupsCounted = 500
)

type groupsPage struct {
	Cluster  service.Cluster
	Clusters []service.Cluster
	Search   string
	// Later says that this is not the first page.
	Later  bool
	Counts storage.StatusCounts
	storage.Page[storage.GroupStatus]
	// Server is the service's address, as a shell word.
	Server string
	Tokens bool
}

func (s *site) groups(w http.ResponseWriter, r *http.Request) (err error) {
	q := r.URL.Query()
	cluster, paging := cmp.Or(q.Get("cluster"), service.DefaultCluster), storage.Paging{After: q.Get("after"), Limit: groupsPerPage}
	page := groupsPage{
		Cluster: s.cluster(cluster), Clusters: s.service.Clusters(), Search: q.Get("search"), Later: paging.After != "",
		Server: shellURL(r, ""), Tokens: s.tokens.Required(),
	}
	if page.Page, err = s.service.Statuses(r.Context(), cluster, page.Search, paging); err != nil {
		return err
	}
	if page.Counts, err = s.service.CountStatuses(r.Context(), cluster, groupsCounted); err != nil {
		return err
	}
	return show(s, w, r, http.StatusOK, "groups", page)
}

func (s *site) cluster(name string) service.Cluster {
	return service.Cluster{Name: name, Live: slices.Contains(s.service.Clusters(), service.Cluster{Name: name, Live: true})}
}

type unplannedPage struct {
	Key              storage.Key
	Live, CanPropose bool
}

// group leads to a group's latest plan, or offers to make its first.
func (s *site) group(w http.ResponseWriter, r *http.Request) error {
	key, err := s.groupKey(r)
	if err != nil {
		return err
	}
	latest, err := s.service.PlanEntry(r.Context(), key, storage.Latest)
	if err == nil {
		return redirect(w, r, planURL(key, latest.Version))
	}
	if errors.Is(err, storage.ErrNotFound) {
		_, err = s.service.Group(r.Context(), key)
	}
	if err != nil {
		return err
	}
	page := unplannedPage{key, s.cluster(key.Cluster).Live, access.From(r.Context()).Can(access.Write)}
	return show(s, w, r, http.StatusOK, "unplanned", page)
}

func (s *site) propose(w http.ResponseWriter, r *http.Request) error {
	key, err := s.groupKey(r)
	if err != nil {
		return err
	}
	var request planner.PlanRequest
	if r.URL.Query().Has("measure") {
		request.Load = &planner.LoadRequest{}
	}
	plan, created, err := s.service.Propose(r.Context(), key, request)
	if err != nil {
		return err
	}
	if !created {
		return redirect(w, r, planURL(key, plan.Version)+"?unchanged")
	}
	return redirect(w, r, planURL(key, plan.Version))
}
