package service

import (
	"context"
	"fmt"
	"time"

	"planner/internal/admission"
	"planner/planner"
	"planner/planner/check"
	"planner/planner/health"
	"planner/planner/live"
	"planner/planner/track"
	"planner/storage"
)

const (
	// healthSample is the time between the two readings that cross-check a health check's rates.
	healthSample = 500 * time.Millisecond
	// trendPoll is how often a health check looks again at lag whose trend is open.
	trendPoll = time.Second
)

// Health runs every check on a group, which need not be stored. It builds on what the watcher has seen, and stores nothing.
// With wait, it takes what the watcher lacks from the broker: traffic, and for a few seconds the trend of any high lag.
func (s *Service) Health(ctx context.Context, key storage.Key, wait bool) (*health.Health, error) {
	config, missing := s.store.Groups().Get(ctx, key)
	if config, err := optional(config, missing); err != nil {
		return nil, err
	} else if config == nil && s.brokers[key.Cluster] == nil {
		return nil, missing
	}
	if config == nil {
		config = &planner.GroupConfig{Group: planner.Group{Name: key.Name}}
	}
	subjects, err := s.survey(ctx, key.Cluster, []planner.GroupConfig{*config})
	if err != nil {
		return nil, err
	}
	sub := subjects[0]
	if missing != nil && sub.view != nil && sub.view.Kind == live.Absent {
		return nil, fmt.Errorf("%w, and its brokers show none", missing)
	}
	e := sub.evidence(ctx, true)
	if e.Model != nil {
		if err := admission.Scenario(ctx, e.Model.Scenario, 1); err != nil {
			return nil, err
		}
	}
	e.Observe()
	if wait && e.View != nil {
		s.measureRates(ctx, key.Cluster, e)
		s.awaitTrend(ctx, key, e)
	}
	return e.Assess(time.Now().UTC()), ctx.Err()
}

// measureRates reads the traffic where the watcher has none. A failure leaves the stored loads to stand in, as load_from then shows.
func (s *Service) measureRates(ctx context.Context, cluster string, e *health.Evidence) {
	if e.Rates != nil {
		return
	}
	topics, err := s.brokers[cluster].Topics(ctx, e.Topics())
	if err != nil || len(topics) == 0 {
		return
	}
	if load, err := s.brokers[cluster].Measure(ctx, topics, live.Periods{Window: live.DefaultWindow, Sample: healthSample}); err == nil {
		e.UseLoad(load)
	}
}

// awaitTrend looks at the group again until each high lag has a trend, which a commit or the lack of one gives it.
func (s *Service) awaitTrend(ctx context.Context, key storage.Key, e *health.Evidence) {
	for start := time.Now(); check.Undecided(e.Group, e.View, e.Memory) && time.Since(start) < track.Patience+trendPoll; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(trendPoll):
		}
		view, err := s.quickView(ctx, key)
		if err != nil {
			return
		}
		if e.View.Kind == live.FlinkJob {
			view.TakeSubtasks(e.View.Group)
		}
		e.View = view
		e.Observe()
	}
}
