package service

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"planner/internal/access"
	"planner/planner"
	"planner/planner/live"
	"planner/storage"
)

// Approve makes a proposed plan the group's approved one, unless it is stale. Approving that plan again changes nothing.
func (s *Service) Approve(ctx context.Context, key storage.Key, version storage.Version) (*planner.Plan, error) {
	plan, err := s.Plan(ctx, key, version)
	if err != nil {
		return nil, err
	}
	var seen map[string]live.Topic
	var unread error
	if plan.State == planner.Proposed {
		seen, unread = s.liveTopics(ctx, key.Cluster, &plan.Inputs.Group)
	}
	return s.decide(ctx, key, plan, planner.Approved, func(q storage.Queries) error {
		reasons, err := storedChanges(ctx, q, key, plan)
		switch reasons = append(reasons, growth(plan.Inputs.Topics, seen)...); {
		case err != nil:
			return err
		case len(reasons) > 0:
			return fmt.Errorf("%w: since version %d was made, %s; request a new plan", ErrConflict, plan.Version, strings.Join(reasons, ", and "))
		case unread != nil:
			return fmt.Errorf("version %d cannot be checked for new partitions: %w", plan.Version, unread)
		}
		return nil
	})
}

// Reject turns a proposed plan down. Rejecting it again changes nothing.
func (s *Service) Reject(ctx context.Context, key storage.Key, version storage.Version) (*planner.Plan, error) {
	plan, err := s.Plan(ctx, key, version)
	if err != nil {
		return nil, err
	}
	return s.decide(ctx, key, plan, planner.Rejected, func(storage.Queries) error { return nil })
}

func (s *Service) decide(ctx context.Context, key storage.Key, plan *planner.Plan, state planner.State, allowed func(storage.Queries) error) (*planner.Plan, error) {
	err := s.store.LockGroup(ctx, key, func(q storage.Queries) error {
		entry, err := q.PlanEntry(ctx, key, storage.Version(plan.Version))
		if err != nil {
			return err
		}
		if entry.State == planner.Proposed {
			if err := allowed(q); err != nil {
				return err
			}
			if entry, err = q.Decide(ctx, key, plan.Version, state, access.From(ctx).Name); err != nil {
				return err
			}
		}
		if plan.PlanHeader = entry.PlanHeader; plan.State != state {
			return fmt.Errorf("%w: version %d is %s, and only a proposed plan can be %s", ErrConflict, plan.Version, plan.State, state)
		}
		return nil
	})
	return plan, err
}

// Staleness returns what has changed since a proposed plan was made, each of which forbids its approval.
// A broker that cannot be read is an error only where nothing else settles it.
func (s *Service) Staleness(ctx context.Context, key storage.Key, plan *planner.Plan) ([]string, error) {
	reasons, err := storedChanges(ctx, s.store.Queries, key, plan)
	if err != nil {
		return nil, err
	}
	seen, err := s.liveTopics(ctx, key.Cluster, &plan.Inputs.Group)
	if err != nil && len(reasons) == 0 {
		return nil, err
	}
	return append(reasons, growth(plan.Inputs.Topics, seen)...), nil
}

// storedChanges says which configs changed, and which plan was approved, since a plan was made.
func storedChanges(ctx context.Context, q storage.Queries, key storage.Key, plan *planner.Plan) ([]string, error) {
	entry, err := q.PlanEntry(ctx, key, storage.Version(plan.Version))
	if err != nil {
		return nil, err
	}
	approved, err := approvedVersion(ctx, q, key)
	if err != nil {
		return nil, err
	}
	reasons, err := configChanges(ctx, q, key, &plan.Configs)
	if approved != entry.Replaces {
		reasons = append(reasons, fmt.Sprintf("version %d was approved", approved))
	}
	return reasons, err
}

// configChanges says how the stored configs differ from those that a plan was made from.
func configChanges(ctx context.Context, q storage.Queries, key storage.Key, then *planner.Configs) ([]string, error) {
	groups, err := q.Groups().Revisions(ctx, key.Cluster, []string{key.Name})
	if err != nil {
		return nil, err
	}
	names, err := storedTopicNames(ctx, q, key.Cluster, &then.Group.Group)
	if err != nil {
		return nil, err
	}
	topics, err := q.Topics().Revisions(ctx, key.Cluster, names)
	if err != nil {
		return nil, err
	}
	var changes []string
	compare := func(what string, then, now int) {
		switch {
		case now == 0:
			changes = append(changes, what+" was deleted")
		case then == 0:
			changes = append(changes, what+" was added")
		case then != now:
			changes = append(changes, fmt.Sprintf("%s changed (revision %d to %d)", what, then, now))
		}
	}
	compare("the group's config", then.Group.Revision, groups[key.Name])
	for _, topic := range then.Topics {
		compare("the config of topic "+topic.Name, topic.Revision, topics[topic.Name])
		delete(topics, topic.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(topics)) {
		compare("the config of topic "+name, 0, topics[name])
	}
	return changes, nil
}

// growth says which of the broker's partitions a plan's topics lack.
func growth(planned []planner.Topic, seen map[string]live.Topic) (changes []string) {
	for _, name := range slices.Sorted(maps.Keys(seen)) {
		t, ok := slices.BinarySearchFunc(planned, name, compareTopicName)
		if !ok {
			changes = append(changes, "the broker gained the topic "+name)
		} else if seen[name].Partitions > planned[t].Partitions {
			changes = append(changes, fmt.Sprintf("%s grew from %d to %d partitions on the broker", name, planned[t].Partitions, seen[name].Partitions))
		}
	}
	return changes
}
