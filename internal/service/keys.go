package service

import (
	"cmp"
	"context"
	"fmt"

	"planner/planner"
	"planner/planner/keys"
	"planner/storage"
)

// PlaceKeys follows keys to the partitions of a stored or live topic and, where the question names a group, to their owners.
func (s *Service) PlaceKeys(ctx context.Context, topic storage.Key, question *keys.KeyQuestion) (*keys.KeyReport, error) {
	topics, notes, err := s.ResolveTopics(ctx, topic.Cluster, []string{topic.Name})
	if err != nil {
		return nil, err
	}
	owners, err := s.keyOwners(ctx, topic.Cluster, question)
	if err != nil {
		return nil, err
	}
	report, err := keys.Place(ctx, &topics[0], owners, &question.KeySample)
	if err == nil {
		report.Findings = planner.WorstFirst(append(report.Findings, notes...))
	}
	return report, err
}

func (s *Service) keyOwners(ctx context.Context, cluster string, question *keys.KeyQuestion) (*planner.Result, error) {
	if question.Group == "" && question.Owners == "" {
		return nil, nil
	}
	key, err := s.GroupKey(cluster, question.Group)
	if err != nil {
		return nil, err
	}
	if question.Owners == "live" {
		return s.liveOwners(ctx, key)
	}
	version, ok := storage.ParseVersion(cmp.Or(question.Owners, "approved"))
	if !ok {
		return nil, planner.Invalidf("owners", "must be live, approved, latest or a plan's version, not %.100q", question.Owners)
	}
	plan, err := s.Plan(ctx, key, version)
	if err != nil {
		return nil, err
	}
	return &plan.Result, nil
}

// liveOwners returns what a consumer group's members own now, each under its instance id or else its member id.
func (s *Service) liveOwners(ctx context.Context, key storage.Key) (*planner.Result, error) {
	group, err := s.liveGroup(ctx, key, &planner.Group{}, nil)
	if err != nil {
		return nil, err
	}
	if group.Rebalancing || len(group.Members) == 0 {
		return nil, fmt.Errorf("%w: group %q shows no settled owners: it is rebalancing, or has no members", ErrConflict, key.Name)
	}
	owned := map[string]map[string][]int{}
	for _, member := range group.Members {
		owned[cmp.Or(member.InstanceID, member.ID)] = member.Partitions.Map()
	}
	assignment, err := planner.NewAssignment(owned)
	if err != nil {
		return nil, fmt.Errorf("%w: in group %q, %w", ErrConflict, key.Name, err)
	}
	result := &planner.Result{Certainty: planner.Exact}
	for i, set := range assignment.Sets() {
		result.Consumers = append(result.Consumers, planner.Share{ID: assignment.Consumers[i], Partitions: set})
	}
	return result, nil
}
