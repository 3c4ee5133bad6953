package service

import (
	"context"
	"fmt"

	"planner/planner"
	"planner/planner/routing"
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

// PutTopic stores a topic's config with its routes' mapping filled in, and reports whether it is new.
// An edit of routes that sends keys to other partitions is a conflict, unless confirmRemap is set.
func (s *Service) PutTopic(
	ctx context.Context, key storage.Key, topic planner.Topic, p Precondition, confirmRemap bool,
) (stored *planner.TopicConfig, created bool, err error) {
	if err := nameFrom(key, &topic.Name); err != nil {
		return nil, false, err
	}
	if err := topic.Validate(); err != nil {
		return nil, false, err
	}
	err = s.store.LockCluster(ctx, key.Cluster, func(q storage.Queries) error {
		if created, err = p.check(ctx, key, q.Topics().Stamp); err != nil {
			return err
		}
		stored, err = replaceTopic(ctx, q, key.Cluster, topic, confirmRemap)
		return err
	})
	return stored, created, err
}

// replaceTopic writes a topic over whatever is stored under its name. It needs the cluster's lock.
func replaceTopic(
	ctx context.Context, q storage.Queries, cluster string, topic planner.Topic, confirmRemap bool,
) (*planner.TopicConfig, error) {
	key := storage.Key{Cluster: cluster, Name: topic.Name}
	stored, err := optional(q.Topics().Get(ctx, key))
	if err != nil {
		return nil, err
	}
	return writeTopic(ctx, q, key, stored, topic, confirmRemap)
}

// writeTopic is the one way in which a topic is written. Stored, which may be nil, was read under the same cluster lock.
func writeTopic(
	ctx context.Context, q storage.Queries, key storage.Key, stored *planner.TopicConfig, topic planner.Topic, confirmRemap bool,
) (*planner.TopicConfig, error) {
	var old *planner.Topic
	if stored != nil {
		old = &stored.Topic
	}
	topic.Routes = routing.Evolve(old, &topic)
	// Without routes, producers go by the broker's count, and the config moves no key.
	if old != nil && len(old.Routes)+len(topic.Routes) > 0 && !confirmRemap {
		if remaps := routing.RemapFindings([]planner.Topic{*old}, []planner.Topic{topic}); len(remaps) > 0 {
			return nil, unconfirmedRemap(remaps[0].Message)
		}
	}
	return q.Topics().Put(ctx, key, topic)
}

func unconfirmedRemap(harm string) error {
	return fmt.Errorf("%w: %s; to go ahead, repeat this with confirm_remap=true (--confirm-remap)", ErrConflict, harm)
}

// DeleteTopic deletes a topic's config. The plans that were made from it stay.
// One that has routes needs confirmRemap, as no later config can be held against their mapping.
func (s *Service) DeleteTopic(ctx context.Context, key storage.Key, p Precondition, confirmRemap bool) error {
	return s.store.LockCluster(ctx, key.Cluster, func(q storage.Queries) error {
		if _, err := p.check(ctx, key, q.Topics().Stamp); err != nil {
			return err
		}
		if !confirmRemap {
			stored, err := q.Topics().Get(ctx, key)
			if err != nil {
				return err
			}
			if len(stored.Routes) > 0 {
				return unconfirmedRemap("deleting " + key.Name + " forgets its routes: any of its keys can then change partition, which breaks their order")
			}
		}
		return q.Topics().Delete(ctx, key)
	})
}
