package service

import (
	"context"
	"fmt"

	"planner/planner"
	"planner/planner/live"
	"planner/storage"
)

// Live reads a group's members and lag. It needs no stored config, and a service with no store can answer it.
// Where a config names a Flink job, the members are that job's subtasks.
func (s *Service) Live(ctx context.Context, key storage.Key) (*live.View, error) {
	broker, err := s.broker(key.Cluster)
	if err != nil {
		return nil, err
	}
	view, err := broker.View(ctx, key.Name)
	if err != nil {
		return nil, unreadable(err)
	}
	return s.completeView(ctx, key, view)
}

// quickView reads a group from the broker without the lookups that give its lag in seconds.
func (s *Service) quickView(ctx context.Context, key storage.Key) (*live.View, error) {
	broker, err := s.broker(key.Cluster)
	if err != nil {
		return nil, err
	}
	reading := broker.Views(ctx, []string{key.Name})[key.Name]
	return reading.View, unreadable(reading.Err)
}

// completeView adds the subtasks of a stored Flink job, and a note where the members are not the whole truth.
func (s *Service) completeView(ctx context.Context, key storage.Key, view *live.View) (*live.View, error) {
	if len(view.Members) == 0 && s.store != nil {
		config, err := optional(s.Group(ctx, key))
		if err != nil {
			return nil, err
		}
		if config != nil && config.Flink != nil {
			if err := s.takeSubtasks(ctx, key, &config.Group, view); err != nil {
				view.Notes = append(view.Notes, fmt.Sprintf("the Flink job's subtasks are unknown, as %v", err))
			}
		}
	}
	if caveat := view.Caveat(); caveat != "" {
		view.Notes = append(view.Notes, caveat)
	}
	return view, nil
}

// takeSubtasks makes a Flink job's subtasks the members of its group's view.
func (s *Service) takeSubtasks(ctx context.Context, key storage.Key, group *planner.Group, view *live.View) error {
	topics, err := s.liveTopics(ctx, key.Cluster, group)
	if err != nil {
		return err
	}
	subtasks, err := s.liveGroup(ctx, key, group, topics)
	if err != nil {
		return err
	}
	view.TakeSubtasks(*subtasks)
	return nil
}
