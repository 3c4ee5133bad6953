package service

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"planner/internal/access"
	"planner/planner/health"
	"planner/storage"
)

// watchBatch is how many groups are read, and then recorded, together.
const watchBatch = 500

// Watcher makes a pass over the stored groups of each cluster that has brokers, at an interval.
// Every replica may run one: together they make one pass for each interval.
type Watcher struct {
	Service  *Service
	Interval time.Duration
	Log      *slog.Logger
}

// Run watches until the context ends. Each cluster has its own ticker, so that one that is down delays no other.
func (w Watcher) Run(ctx context.Context) {
	var clusters sync.WaitGroup
	for _, cluster := range w.Service.Clusters() {
		if !cluster.Live {
			continue
		}
		clusters.Go(func() {
			for ticks := time.Tick(w.Interval); ctx.Err() == nil; {
				if _, err := w.RunOnce(ctx, cluster.Name); err != nil && ctx.Err() == nil {
					w.Log.Error("watch the stored groups", "cluster", cluster.Name, "error", err)
				}
				select {
				case <-ticks:
				case <-ctx.Done():
				}
			}
		})
	}
	clusters.Wait()
}

// RunOnce makes a pass over a cluster, unless some replica is making one or has begun one within the interval.
func (w Watcher) RunOnce(ctx context.Context, cluster string) (ran bool, err error) {
	ctx = access.With(ctx, access.Caller{Name: "watcher", Role: access.Write})
	// A tick comes a little early as often as a little late.
	return w.Service.store.Pass(ctx, cluster, w.Interval*9/10, func() error {
		for paging := (storage.Paging{Limit: watchBatch}); ; {
			page, err := w.Service.store.Groups().List(ctx, cluster, paging)
			if err != nil || len(page.Items) == 0 {
				return err
			}
			subjects, err := w.Service.survey(ctx, cluster, page.Items)
			if err == nil {
				err = w.record(ctx, cluster, subjects)
			}
			if paging.After = page.Next; err != nil || page.Next == "" {
				return err
			}
		}
	})
}

func (w Watcher) record(ctx context.Context, cluster string, subjects []*subject) error {
	observations := make([]storage.Observation, 0, len(subjects))
	for _, sub := range subjects {
		o, err := w.observe(ctx, sub)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			w.Log.Error("watch a group", "cluster", cluster, "group", sub.key.Name, "error", err)
		}
		if o != nil {
			observations = append(observations, *o)
		}
	}
	return w.Service.store.Record(ctx, cluster, observations, max(4*w.Interval, 2*time.Minute))
}

// observe judges one group. It can return an observation together with the error of a proposal.
func (w Watcher) observe(ctx context.Context, sub *subject) (_ *storage.Observation, err error) {
	// The members' bytes come from other people's clients. No one group may end the pass, or the service.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	e := sub.evidence(ctx, false)
	changes := e.Observe()
	h := e.Assess(time.Now().UTC())
	drift, version := sub.drift(ctx)
	status := health.NewStatus(h, drift, version)
	proposed, err := w.proposeIfBetter(ctx, sub, e)
	return &storage.Observation{
		Name: sub.key.Name, Follows: sub.CheckedAt, Status: status, Memory: &sub.Memory,
		Entry: health.NewHistoryEntry(h.At, sub.Status, status, changes, proposed),
	}, err
}
