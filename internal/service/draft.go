package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"planner/internal/admission"
	"planner/planner"
	"planner/planner/diff"
	"planner/planner/live"
	"planner/planner/routing"
	"planner/planner/simulate"
	"planner/storage"
)

// draft is a plan in the making.
type draft struct {
	planner.Computation
	key storage.Key
	// approved is the group's approved plan when the draft began, or nil.
	approved *planner.Plan
	// seen has the group's topics as the broker shows them. It is nil where there is no broker, or it could not be read.
	seen map[string]live.Topic
	// notes are findings about how the inputs were put together.
	notes []planner.Finding
}

func compareTopicName(t planner.Topic, name string) int { return strings.Compare(t.Name, name) }

// newDraft puts a stored group's inputs together, all but previous.
func (s *Service) newDraft(ctx context.Context, key storage.Key) (_ *draft, err error) {
	d := &draft{key: key}
	if d.Configs, err = readConfigs(ctx, s.store.Queries, key); err != nil {
		return nil, err
	}
	if err := s.resolve(ctx, key.Cluster, d); err != nil {
		return nil, err
	}
	return d, admission.Scenario(ctx, &d.Inputs, 1)
}

// findPrevious sets the draft's previous owners: the live group's when it is stable, and else the approved plan's.
func (s *Service) findPrevious(ctx context.Context, d *draft) (err error) {
	if d.approved, err = optional(s.Plan(ctx, d.key, storage.Approved)); err != nil {
		return err
	}
	d.Inputs.Previous, d.StartedFrom = nil, planner.FromNothing
	m, err := planner.Compile(&d.Inputs)
	if err != nil {
		return err
	}
	// Flink's state says nothing to a consumer group, nor the other way round.
	isFlink := m.Strategy == planner.Flink
	fallback := d.approved != nil && (d.approved.Strategy == planner.Flink) == isFlink
	if group := s.stableGroup(ctx, d); group != nil && (group.Kind == live.FlinkJob) == isFlink {
		var planned *planner.Result
		if fallback && m.Strategy.HasHistory() {
			planned = &d.approved.Result
		} else if planned, err = simulate.Run(ctx, &d.Inputs); err != nil {
			return err
		}
		d.Inputs.Previous, d.StartedFrom = diff.Owners(m, planned, group), planner.FromLive
	} else if fallback {
		d.Inputs.Previous, d.StartedFrom = d.approved.Assignment(), planner.FromApproved
	}
	return nil
}

// stableGroup returns the live group when it has members whose owners can be relied on, and else nil.
func (s *Service) stableGroup(ctx context.Context, d *draft) *live.Group {
	if d.seen == nil {
		return nil
	}
	group, err := s.liveGroup(ctx, d.key, &d.Inputs.Group, d.seen)
	note := planner.Finding{Code: "live-owners-unknown", Severity: planner.Warning}
	switch {
	case err != nil:
		note.Message = fmt.Sprintf("the plan does not start from the live group, as %v", err)
	case group.Rebalancing:
		note.Message, note.Fix = "the plan does not start from the live group, which is rebalancing", "plan again when it is stable"
	case len(group.Members) > 0 && slices.Contains([]live.Kind{live.Classic, live.Consumer, live.FlinkJob}, group.Kind):
		return group
	default:
		return nil
	}
	d.notes = append(d.notes, note)
	return nil
}

// finish gives the draft its result, with the findings about its inputs.
func (d *draft) finish(result *planner.Result) {
	if d.approved != nil {
		d.notes = append(d.notes, routing.RemapFindings(d.approved.Inputs.Topics, d.Inputs.Topics)...)
	}
	d.Result, d.Algorithm = *result, planner.Algorithm
	d.Findings = planner.WorstFirst(slices.Concat(d.Findings, d.notes))
}
