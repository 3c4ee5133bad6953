package service

import (
	"cmp"
	"context"
	"fmt"
	"strings"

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
	// Without routes, producers go by the broker's count, even where the config has more.
	for i, note := range notes {
		if onBroker := int(note.Numbers["live"]); onBroker > 0 && onBroker < topics[0].Partitions && len(topics[0].Routes) == 0 {
			notes[i].Message = fmt.Sprintf("%s has %d partitions in its config, and keys go by the broker's %d", topic.Name, topics[0].Partitions, onBroker)
			topics[0] = planner.Topic{Name: topic.Name, Partitions: onBroker}
		}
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

// liveOwners returns what a group's members or subtasks own now, each under its instance id or else its member id.
func (s *Service) liveOwners(ctx context.Context, key storage.Key) (*planner.Result, error) {
	group, err := s.quickView(ctx, key)
	if err != nil {
		return nil, err
	}
	if group, err = s.completeView(ctx, key, group); err != nil {
		return nil, err
	}
	if group.Caveat() != "" {
		return nil, fmt.Errorf("%w: group %q shows no settled owners: %s", ErrConflict, key.Name, strings.Join(group.Notes, "; "))
	}
	owned := map[string]map[string][]int{}
	for _, member := range group.Members {
		owned[member.Name()] = member.Partitions.Map()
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
