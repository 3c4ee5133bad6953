package main

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"planner/internal/service"
)

// watcherFlags are the flags of serve that set the watcher.
type watcherFlags struct {
	WatchInterval time.Duration `default:"30s" help:"The time between passes over the stored groups; 0 turns the watcher off."`
}

// The watcher compares no views that are over an hour apart, so a pass must come well within that.
const minWatchInterval, maxWatchInterval = 100 * time.Millisecond, 30 * time.Minute

// watch runs the watcher until ctx ends.
func (f watcherFlags) watch(ctx context.Context, svc *service.Service, log *slog.Logger) error {
	if f.WatchInterval == 0 {
		return nil
	}
	if f.WatchInterval < minWatchInterval || f.WatchInterval > maxWatchInterval {
		return fmt.Errorf("--watch-interval must be 0, or from %s to %s", minWatchInterval, maxWatchInterval)
	}
	service.Watcher{Service: svc, Interval: f.WatchInterval, Log: log}.Run(ctx)
	return nil
}
