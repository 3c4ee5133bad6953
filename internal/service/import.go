package service

import (
	"context"
	"fmt"

	"planner/internal/admission"
	"planner/planner"
	"planner/planner/adopt"
	"planner/planner/live"
	"planner/planner/words"
	"planner/storage"
)

// Import turns a running group into a scenario, and stores the configs that are missing.
// A service with no store can answer a dry run.
func (s *Service) Import(ctx context.Context, key storage.Key, request adopt.ImportRequest) (*adopt.Imported, error) {
	if err := request.Validate(); err != nil {
		return nil, err
	}
	periods, err := live.NewPeriods(request.Sampling, "")
	if err != nil {
		return nil, err
	}
	stored, err := s.storedGroup(ctx, key)
	if err != nil {
		return nil, err
	}
	view, load, err := s.measureGroup(ctx, key, stored, request.Parallelism, periods)
	if err != nil {
		return nil, err
	}
	if err := admission.Scenario(ctx, &planner.Scenario{Topics: load.Topics}, 1); err != nil {
		return nil, err
	}
	imported, err := adopt.Group(ctx, view, load, stored, request)
	if err != nil || request.DryRun {
		return imported, err
	}
	return imported, s.store.LockCluster(ctx, key.Cluster, func(q storage.Queries) error {
		if err := storeImportedTopics(ctx, q, key.Cluster, imported, request.Replace); err != nil {
			return err
		}
		return storeImportedGroup(ctx, q, key, imported, request.Replace)
	})
}

// storedGroup returns nil for a group that has no config, and in a service with no store.
func (s *Service) storedGroup(ctx context.Context, key storage.Key) (*adopt.Stored, error) {
	if s.store == nil {
		return nil, nil
	}
	configs, err := readConfigs(ctx, s.store.Queries, key)
	if err != nil {
		return optional[adopt.Stored](nil, err)
	}
	approved, err := optional(s.Plan(ctx, key, storage.Approved))
	return &adopt.Stored{Configs: configs, Approved: approved}, err
}

// measureGroup reads a group that can be imported, and the load on its topics. A parallelism stands in for a Flink job that cannot be read.
func (s *Service) measureGroup(
	ctx context.Context, key storage.Key, stored *adopt.Stored, parallelism int, periods live.Periods,
) (*live.View, *live.Load, error) {
	broker, err := s.broker(key.Cluster)
	if err != nil {
		return nil, nil, err
	}
	view, err := s.quickView(ctx, key)
	if err != nil {
		return nil, nil, err
	}
	if len(view.Members) == 0 && stored != nil && stored.Group.Flink != nil {
		if err := s.takeSubtasks(ctx, key, &stored.Group.Group, view); err != nil && parallelism == 0 {
			return nil, nil, err
		}
	}
	if view.Kind == live.Absent {
		return nil, nil, fmt.Errorf("%w: the broker has no group %q", storage.ErrNotFound, key.Name)
	}
	if refusal := adopt.Refusal(view); refusal != "" {
		return nil, nil, fmt.Errorf("%w: group %q cannot be imported now: %s", ErrConflict, key.Name, refusal)
	}
	topics, err := broker.Topics(ctx, view.Reads)
	if err != nil {
		return nil, nil, unreadable(err)
	}
	if len(topics) == 0 {
		return nil, nil, fmt.Errorf("%w: none of the topics of group %q exists", ErrConflict, key.Name)
	}
	load, err := broker.Measure(ctx, topics, periods)
	return view, load, unreadable(err)
}

func storeImportedTopics(ctx context.Context, q storage.Queries, cluster string, im *adopt.Imported, replace bool) error {
	var kept []string
	for _, topic := range im.Scenario.Topics {
		wrote, err := putLoad(ctx, q, cluster, topic, replace)
		if err != nil {
			return err
		}
		if wrote {
			im.StoredTopics = append(im.StoredTopics, topic.Name)
		} else {
			kept = append(kept, topic.Name)
		}
	}
	if len(kept) > 0 {
		im.Note("the stored load of %s is left as it is: give replace to overwrite it", words.List(kept, 10))
	}
	return nil
}

func storeImportedGroup(ctx context.Context, q storage.Queries, key storage.Key, im *adopt.Imported, replace bool) error {
	group := im.Scenario.Group
	if len(group.Consumers) == 0 && group.Parallelism == nil {
		return nil
	}
	stored, err := optional(q.Groups().Stamp(ctx, key))
	if err != nil {
		return err
	}
	if stored != nil && !replace {
		im.Note("the group's stored config is left as it is: give replace to overwrite it")
		return nil
	}
	im.StoredGroup = true
	_, err = q.Groups().Put(ctx, key, group)
	return err
}
