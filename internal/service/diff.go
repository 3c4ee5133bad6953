package service

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"planner/planner"
	"planner/planner/diff"
	"planner/storage"
)

// DiffVersions reports what changes from the version against to the given one.
func (s *Service) DiffVersions(ctx context.Context, key storage.Key, plan *planner.Plan, against storage.Version) (*diff.Report, error) {
	base, err := s.Plan(ctx, key, against)
	if err != nil {
		return nil, err
	}
	return diff.Versions(base, plan)
}

// DiffLive holds a plan against the running group. Whatever cannot be read makes the verdict unknown, and is no error.
func (s *Service) DiffLive(ctx context.Context, key storage.Key, plan *planner.Plan) (*diff.Report, error) {
	report, err := s.diffLive(ctx, key, plan)
	if _, unpredictable := errors.AsType[planner.Invalid](err); unpredictable || errors.Is(err, ErrUnreadable) {
		return diff.Undecided(err.Error()), nil
	}
	return report, err
}

func (s *Service) diffLive(ctx context.Context, key storage.Key, plan *planner.Plan) (*diff.Report, error) {
	broker := s.brokers[key.Cluster]
	if broker == nil {
		return diff.Undecided("cluster " + key.Cluster + " has no brokers: start the service with --brokers, or list them in its --config"), nil
	}
	topics, err := s.liveTopics(ctx, key.Cluster, &plan.Inputs.Group)
	if err != nil {
		return nil, err
	}
	// The config says which Flink job is the group now, as it does for the watcher.
	running, err := optional(s.store.Groups().Get(ctx, key))
	if err != nil {
		return nil, err
	}
	group, err := s.liveGroup(ctx, key, &cmp.Or(running, &plan.Configs.Group).Group, topics)
	if err != nil {
		return nil, err
	}
	if len(group.Members) == 0 {
		watched, err := s.store.Watched(ctx, key.Cluster, []string{key.Name})
		if err != nil {
			return nil, err
		}
		if w := watched[key.Name]; w != nil {
			w.Memory.Reclassify(group, time.Now())
		}
	}
	// A pattern's listing leaves out a denied topic in silence. Asking for it by name tells that from a missing one.
	unseen := slices.DeleteFunc(diff.TopicsToRead(plan, group), func(name string) bool { return topics[name].Partitions > 0 })
	if len(unseen) > 0 {
		more, err := broker.Topics(ctx, unseen)
		if err != nil {
			return nil, unreadable(err)
		}
		maps.Copy(topics, more)
	}
	return diff.Live(ctx, plan, group, topics)
}
