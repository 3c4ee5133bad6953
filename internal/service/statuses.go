package service

import (
	"cmp"
	"context"

	"planner/planner"
	"planner/planner/health"
	"planner/storage"
)

// Statuses lists the stored groups whose names hold a text, worst first, with what the watcher last saw of each.
func (s *Service) Statuses(ctx context.Context, cluster, search string, p storage.Paging) (storage.Page[storage.GroupStatus], error) {
	if err := cmp.Or(s.CheckCluster(cluster), checkText("search", search, planner.MaxIDBytes)); err != nil {
		return storage.Page[storage.GroupStatus]{}, err
	}
	return s.store.Statuses(ctx, cluster, search, p)
}

// CountStatuses says how many of a cluster's worst groups need attention.
func (s *Service) CountStatuses(ctx context.Context, cluster string, most int) (storage.StatusCounts, error) {
	return s.store.CountStatuses(ctx, cluster, most)
}

// Status returns what the watcher last saw of a stored group.
func (s *Service) Status(ctx context.Context, key storage.Key) (*storage.GroupStatus, error) {
	return s.store.Status(ctx, key)
}

// History lists the changes that the watcher saw in a stored group, newest first.
func (s *Service) History(ctx context.Context, key storage.Key, p storage.Paging) (storage.Page[health.HistoryEntry], error) {
	if _, err := s.store.Status(ctx, key); err != nil {
		return storage.Page[health.HistoryEntry]{}, err
	}
	return s.store.History(ctx, key, p)
}

// Overview returns the status of every stored group of a cluster, and the latest finished pass, if there was one.
func (s *Service) Overview(ctx context.Context, cluster string) ([]storage.GroupStatus, *storage.FinishedPass, error) {
	statuses, err := s.store.AllStatuses(ctx, cluster)
	if err != nil {
		return nil, nil, err
	}
	pass, err := optional(s.store.LastPass(ctx, cluster))
	return statuses, pass, err
}
