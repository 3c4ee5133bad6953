package kafka

import (
	"context"
	"fmt"
	"time"

	"planner/planner"
	"planner/planner/live"
)

// Reading is one group's view, or the reason why it could not be read.
type Reading struct {
	View *live.View
	Err  error
}

// Views reads the members and lag of many groups, with a number of requests that does not grow with theirs.
// Every id has an entry in the result, and one group's failure leaves the others whole. Lag is in messages only.
func (c *Cluster) Views(ctx context.Context, ids []string) map[string]Reading {
	groups := c.describe(ctx, ids)
	readings := make(map[string]Reading, len(groups))
	var consuming []string
	for id, d := range groups {
		if d.err != nil {
			readings[id] = Reading{Err: d.err}
		} else if d.group.Kind.Commits() {
			consuming = append(consuming, id)
		}
	}
	// Commits come before end offsets, or a busy group would seem to be past the end.
	commits, failed := c.commits(ctx, consuming)
	var names []string
	for _, id := range consuming {
		if err := failed[id]; err != nil {
			readings[id] = Reading{Err: fmt.Errorf("read the offsets of group %q: %w", id, err)}
		} else {
			names = append(names, groups[id].group.TopicsRead(commits[id])...)
		}
	}
	var logs live.Logs
	logs.Topics, logs.Failed = c.EachTopic(ctx, names)
	logs.At = time.Now().UTC()
	logs.Partitions = c.logs(ctx, logs.Topics)
	for id, d := range groups {
		if readings[id].Err == nil {
			readings[id] = Reading{View: live.NewView(d.group, commits[id], &logs)}
		}
	}
	return readings
}

// View reads one group's members and its lag, in messages and in seconds.
func (c *Cluster) View(ctx context.Context, id string) (*live.View, error) {
	reading := c.Views(ctx, []string{id})[id]
	if reading.Err != nil {
		return nil, reading.Err
	}
	reading.View.EstimateSeconds(c.lookup(ctx))
	return reading.View, nil
}

func (c *Cluster) lookup(ctx context.Context) live.Lookup {
	return func(times map[planner.Partition]time.Time) map[planner.Partition]live.Record {
		millis := make(map[planner.Partition]int64, len(times))
		for p, at := range times {
			millis[p] = max(at.UnixMilli(), 0)
		}
		records := make(map[planner.Partition]live.Record, len(times))
		for p, answer := range c.listOffsets(ctx, millis, readUncommitted) {
			if answer.err == nil {
				records[p] = answer.Record
			}
		}
		return records
	}
}
