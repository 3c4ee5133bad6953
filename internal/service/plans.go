package service

import (
	"context"

	"planner/internal/admission"
	"planner/planner"
	"planner/storage"
)

// Plan returns one version of a group's plan.
func (s *Service) Plan(ctx context.Context, key storage.Key, version storage.Version) (*planner.Plan, error) {
	entry, err := s.store.PlanEntry(ctx, key, version)
	if err != nil {
		return nil, err
	}
	return s.LoadPlan(ctx, key, entry)
}

// PlanEntry returns a plan's state and summary with one small query.
func (s *Service) PlanEntry(ctx context.Context, key storage.Key, version storage.Version) (*storage.PlanEntry, error) {
	return s.store.PlanEntry(ctx, key, version)
}

// Plans lists a group's plans, newest first. They outlive the group's config.
func (s *Service) Plans(ctx context.Context, key storage.Key, p storage.Paging) (storage.Page[storage.PlanEntry], error) {
	page, err := s.store.Plans(ctx, key, p)
	if err == nil && len(page.Items) == 0 && p.After == "" {
		_, err = s.Group(ctx, key)
	}
	return page, err
}

// LoadPlan reads the rest of a plan.
func (s *Service) LoadPlan(ctx context.Context, key storage.Key, entry *storage.PlanEntry) (*planner.Plan, error) {
	if err := admission.Document(ctx, entry.Bytes); err != nil {
		return nil, err
	}
	return s.store.Plan(ctx, key, entry)
}
