package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"planner/planner"
	"planner/planner/check"
	"planner/planner/simulate"
	"planner/storage"
)

// Rollback restores an earlier version's configs at once, and proposes its assignment as a new version.
// Like [Service.Propose], it returns the latest plan and false when that is the same.
func (s *Service) Rollback(ctx context.Context, key storage.Key, version storage.Version, request planner.RollbackRequest) (_ *planner.Plan, created bool, _ error) {
	if err := checkText("note", request.Note, maxNoteBytes); err != nil {
		return nil, false, err
	}
	old, err := s.Plan(ctx, key, version)
	if err != nil {
		return nil, false, err
	}
	d, err := s.redraft(ctx, key, old)
	if err != nil {
		return nil, false, err
	}
	var entry *storage.PlanEntry
	err = s.store.LockCluster(ctx, key.Cluster, func(q storage.Queries) error {
		if err := restoreConfigs(ctx, q, key, &old.Configs, request.ConfirmRemap); err != nil {
			return err
		}
		// A topic that was first stored later keeps its config, since other groups may rely on it.
		if d.Configs, err = readConfigs(ctx, q, key); err != nil {
			return err
		}
		if err := d.coversStoredTopics(); err != nil {
			return err
		}
		entry, created, err = d.save(ctx, q, request.Note)
		return err
	})
	if err != nil {
		return nil, false, err
	}
	return s.saved(ctx, d, entry, created)
}

// redraft returns an old plan as a draft that starts from today's owners.
func (s *Service) redraft(ctx context.Context, key storage.Key, old *planner.Plan) (_ *draft, err error) {
	d := &draft{key: key, Computation: old.Computation}
	if d.seen, err = s.liveTopics(ctx, key.Cluster, &old.Inputs.Group); err != nil {
		return nil, err
	}
	if changes := growth(old.Inputs.Topics, d.seen); len(changes) > 0 {
		return nil, fmt.Errorf("%w: version %d no longer covers every partition: %s; store its configs again and request a new plan",
			ErrConflict, old.Version, strings.Join(changes, ", and "))
	}
	if err := s.findPrevious(ctx, d); err != nil {
		return nil, err
	}
	result, err := restored(ctx, old, &d.Inputs)
	if err != nil {
		return nil, err
	}
	d.finish(result)
	if d.StartedFrom, d.Restores = planner.FromRollback, old.Version; old.Strategy == planner.Weighted {
		d.Algorithm = old.Algorithm
	}
	return d, nil
}

// restored returns an old plan's result with its moves counted from the previous owners of the inputs. Only followers can be
// told their owners: a stock strategy is predicted again, since a sticky one or Flink would not go back to them.
func restored(ctx context.Context, old *planner.Plan, inputs *planner.Scenario) (*planner.Result, error) {
	if old.Strategy != planner.Weighted {
		return simulate.Run(ctx, inputs)
	}
	m, err := planner.Compile(inputs)
	if err != nil {
		return nil, err
	}
	outcome := planner.Outcome{Owners: m.Project(old.Assignment()), Certainty: planner.Exact}
	moved, result := m.Score(outcome).Summary, old.Result
	result.Summary.Moves, result.Summary.MovedLoad = moved.Moves, moved.MovedLoad
	result.Findings = check.Scenario(m, outcome, &result)
	return &result, nil
}

// coversStoredTopics refuses an old assignment that would leave partitions of a topic that was stored later with no owner.
func (d *draft) coversStoredTopics() error {
	for _, stored := range d.Configs.Topics {
		if t, ok := slices.BinarySearchFunc(d.Inputs.Topics, stored.Name, compareTopicName); !ok || d.Inputs.Topics[t].Partitions < stored.Partitions {
			return fmt.Errorf("%w: version %d lacks partitions of topic %s, which was stored later; delete that config, or request a new plan",
				ErrConflict, d.Restores, stored.Name)
		}
	}
	return nil
}

func restoreConfigs(ctx context.Context, q storage.Queries, key storage.Key, configs *planner.Configs, confirmRemap bool) error {
	for _, topic := range configs.Topics {
		if _, err := replaceTopic(ctx, q, key.Cluster, topic.Topic, confirmRemap); err != nil {
			return err
		}
	}
	_, err := q.Groups().Put(ctx, key, configs.Group.Group)
	return err
}
