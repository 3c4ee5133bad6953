package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"planner/planner"
	"planner/planner/health"
	"planner/planner/words"
	"planner/storage"
)

const (
	// passesPerSearch spaces out the searches for a better plan, each of which reads the group on its own.
	passesPerSearch = 10
	// afterRejection is how long the watcher proposes nothing once a plan was rejected.
	afterRejection = 24 * time.Hour
)

// proposeIfBetter proposes a plan for a group that opted in, when the gain passes its threshold. It returns the version, or 0.
func (w Watcher) proposeIfBetter(ctx context.Context, sub *subject, e *health.Evidence) (int, error) {
	s := w.Service
	if !w.searchIsDue(sub, e.Model) {
		return 0, nil
	}
	latest, err := optional(s.store.PlanEntry(ctx, sub.key, storage.Latest))
	if err != nil || latest != nil && !mayFollow(latest) {
		return 0, err
	}
	sub.Memory.Searched = sub.view.At
	d, err := s.newDraft(ctx, sub.key)
	if err != nil {
		return 0, err
	}
	d.useWatchedRates(e)
	if err := s.complete(ctx, d); err != nil {
		return 0, err
	}
	before, after := d.imbalanceBefore(), d.Summary.Imbalance
	if before == 0 || 1-after/before <= *sub.config.Watch.ProposeGain {
		return 0, nil
	}
	plan, created, err := s.submit(ctx, d, planner.PlanRequest{Note: fmt.Sprintf("The imbalance falls from %s to %s, with %s.",
		words.Figure(before), words.Figure(after), words.Plural(d.Summary.Moves, "move"))})
	if err != nil || !created {
		return 0, err
	}
	return plan.Version, nil
}

// searchIsDue needs a weighted group that opted in, is running steadily, and was not searched for lately.
func (w Watcher) searchIsDue(sub *subject, m *planner.Model) bool {
	opted := sub.config.Watch != nil && sub.config.Watch.ProposeGain != nil && m != nil && m.Strategy == planner.Weighted
	steady := sub.unread == nil && len(sub.view.Members) > 0 && !sub.view.Rebalancing
	return opted && steady && sub.view.At.Sub(sub.Memory.Searched) >= passesPerSearch*w.Interval
}

// mayFollow keeps the watcher from burying a plan that awaits review, and from asking again what was just refused.
func mayFollow(latest *storage.PlanEntry) bool {
	return latest.State != planner.Proposed && (latest.State != planner.Rejected || time.Since(*latest.DecidedAt) >= afterRejection)
}

// useWatchedRates puts the watcher's rates in place of the stored loads, where it has them for every topic.
func (d *draft) useWatchedRates(e *health.Evidence) {
	topics := d.Inputs.Topics
	unmeasured := func(t planner.Topic) bool { return len(e.Rates[t.Name]) != t.Partitions }
	if d.Inputs.BalanceOn == planner.Bytes || slices.ContainsFunc(topics, unmeasured) {
		return
	}
	for i := range topics {
		topics[i].Load, topics[i].Rate = e.Rates[topics[i].Name], nil
	}
	seconds := e.Memory.Topics[topics[0].Name][0].Produced.Seconds
	d.Load = &planner.Measurement{
		At: e.View.At, Method: planner.BySamples, WindowSeconds: seconds, SampleSeconds: seconds,
		Notes: []string{"the rates are the watcher's, smoothed over its passes"},
	}
}

// imbalanceBefore scores the live owners and the approved plan on the draft's inputs, and returns the better: a group
// that has yet to take up a good plan needs no new one. It is 0 when neither gives every partition to a present consumer.
func (d *draft) imbalanceBefore() (imbalance float64) {
	m, err := planner.Compile(&d.Inputs)
	if err != nil {
		return 0
	}
	candidates := [][]int32{m.Previous}
	if d.approved != nil {
		candidates = append(candidates, m.Project(d.approved.Assignment()))
	}
	for _, owners := range candidates {
		if len(owners) == 0 || slices.Min(owners) < 0 {
			continue
		}
		if scored := m.Score(planner.Outcome{Owners: owners}).Summary.Imbalance; imbalance == 0 || scored < imbalance {
			imbalance = scored
		}
	}
	return imbalance
}
