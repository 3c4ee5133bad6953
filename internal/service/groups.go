package service

import (
	"context"

	"planner/planner"
	"planner/storage"
)

// Group returns a stored group.
func (s *Service) Group(ctx context.Context, key storage.Key) (*planner.GroupConfig, error) {
	return s.store.Groups().Get(ctx, key)
}

// Groups lists a cluster's stored groups.
func (s *Service) Groups(ctx context.Context, cluster string, p storage.Paging) (storage.Page[planner.GroupConfig], error) {
	return s.store.Groups().List(ctx, cluster, p)
}

// PutGroup stores a group's config, and reports whether it is new.
func (s *Service) PutGroup(ctx context.Context, key storage.Key, group planner.Group, p Precondition) (stored *planner.GroupConfig, created bool, err error) {
	if err := nameFrom(key, &group.Name); err != nil {
		return nil, false, err
	}
	if err := group.Validate(); err != nil {
		return nil, false, err
	}
	if err := s.checkEndpoint(&group); err != nil {
		return nil, false, err
	}
	err = s.store.LockGroup(ctx, key, func(q storage.Queries) error {
		if created, err = p.check(ctx, key, q.Groups().Stamp); err != nil {
			return err
		}
		stored, err = q.Groups().Put(ctx, key, group)
		return err
	})
	return stored, created, err
}

func (s *Service) checkEndpoint(group *planner.Group) error {
	if group.Flink != nil && s.flink[group.Flink.Endpoint] == nil {
		return planner.Invalidf("flink.endpoint", "the service's configuration has no Flink endpoint %q", group.Flink.Endpoint)
	}
	return nil
}

// DeleteGroup deletes a group's config. Its plans stay.
func (s *Service) DeleteGroup(ctx context.Context, key storage.Key, p Precondition) error {
	return s.store.LockGroup(ctx, key, func(q storage.Queries) error {
		if _, err := p.check(ctx, key, q.Groups().Stamp); err != nil {
			return err
		}
		return q.Groups().Delete(ctx, key)
	})
}
