package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"planner/internal/render"
	"planner/internal/service"
	"planner/planner/live"
	"planner/storage"
)

// runningGroup names a group, to be read through the service or straight from the brokers.
type runningGroup struct {
	Group string `arg:"" help:"The Kafka group id."`
	sourceFlags
	serverFlags
	outputFlags
}

func (g *runningGroup) direct() bool { return len(g.Brokers) > 0 || g.Config != "" }

// readDirectly runs a use case in this process, on a service that has no store.
func readDirectly[T any](t *terminal, g *runningGroup, read func(*service.Service, storage.Key) (*T, error)) (*T, error) {
	config, err := g.load(t)
	if err != nil {
		return nil, err
	}
	svc, err := service.New(nil, service.Sources{Clusters: config.Clusters})
	if err != nil {
		return nil, err
	}
	defer svc.Close()
	key, err := svc.GroupKey(g.Cluster, g.Group)
	if err != nil {
		return nil, err
	}
	return read(svc, key)
}

type liveCommand struct{ runningGroup }

func (c *liveCommand) Run(ctx context.Context, t *terminal) error {
	view, err := c.read(ctx, t)
	if errors.Is(err, service.ErrUnreadable) || refusedWith(err, http.StatusServiceUnavailable) {
		report(t.stderr, fmt.Errorf("the lag is unknown: %w", err))
		return exitUnknown
	}
	if err != nil {
		return err
	}
	if err := show(t, c.outputFlags, view, (*render.Page).View); err != nil || view.TotalLag != nil {
		return err
	}
	return exitUnknown
}

func (c *liveCommand) read(ctx context.Context, t *terminal) (*live.View, error) {
	if !c.direct() {
		return c.client().Live(ctx, c.Group)
	}
	return readDirectly(t, &c.runningGroup, func(s *service.Service, key storage.Key) (*live.View, error) {
		return s.Live(ctx, key)
	})
}
