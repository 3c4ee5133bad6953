package service

import (
	"context"
	"time"

	"planner/planner"
	"planner/planner/track"
)

// applyMeasuredSpeeds puts measured speeds in a draft's inputs as weights, where the group opts in.
func (s *Service) applyMeasuredSpeeds(ctx context.Context, d *draft) error {
	if d.Inputs.Watch == nil || !d.Inputs.Watch.MeasuredWeights {
		return nil
	}
	watched, err := s.store.Watched(ctx, d.key.Cluster, []string{d.key.Name})
	if err != nil || watched[d.key.Name] == nil {
		return err
	}
	speeds := watched[d.key.Name].Memory.ConsumerSpeeds(time.Now())
	note := planner.Finding{
		Code: "no-measured-speeds", Severity: planner.Info,
		Message: "the weights are the configured ones: the watcher has not seen a consumer work through a backlog in the last day",
	}
	if weighed := track.Weigh(d.Inputs.Consumers, speeds); weighed != nil {
		d.Inputs.Consumers = weighed
		note.Code, note.Message = "measured-weights", "the weights are the consumers' speeds in messages/s, as the watcher measured them"
	}
	d.notes = append(d.notes, note)
	return nil
}
