package service

import (
	"context"

	"planner/planner"
	"planner/storage"
)

// Topic returns a stored topic.
func (s *Service) Topic(ctx context.Context, key storage.Key) (*planner.TopicConfig, error) {
	return s.store.Topics().Get(ctx, key)
}

// Topics lists a cluster's stored topics.
func (s *Service) Topics(ctx context.Context, cluster string, p storage.Paging) (storage.Page[planner.TopicConfig], error) {
	return s.store.Topics().List(ctx, cluster, p)
}

// PutTopic stores a topic's config, and reports whether it is new.
func (s *Service) PutTopic(ctx context.Context, key storage.Key, topic planner.Topic, p Precondition) (stored *planner.TopicConfig, created bool, err error) {
	if err := nameFrom(key, &topic.Name); err != nil {
		return nil, false, err
	}
	if err := topic.Validate(); err != nil {
		return nil, false, err
	}
	err = s.store.LockCluster(ctx, key.Cluster, func(q storage.Queries) error {
		if created, err = checkRevision(ctx, q.Topics(), key, p); err != nil {
			return err
		}
		stored, err = q.Topics().Put(ctx, key, topic)
		return err
	})
	return stored, created, err
}

// DeleteTopic deletes a topic's config. The plans that were made from it stay.
func (s *Service) DeleteTopic(ctx context.Context, key storage.Key, p Precondition) error {
	return s.store.LockCluster(ctx, key.Cluster, func(q storage.Queries) error {
		if _, err := checkRevision(ctx, q.Topics(), key, p); err != nil {
			return err
		}
		return q.Topics().Delete(ctx, key)
	})
}
