package main

import (
	"context"
	"log/slog"

	"planner/internal/service"
)

// watcherFlags are the flags of serve that set the watcher.
type watcherFlags struct{}

// watch runs the watcher until ctx ends.
func (watcherFlags) watch(context.Context, *service.Service, *slog.Logger) error { return nil }
