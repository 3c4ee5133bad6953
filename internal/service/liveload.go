package service

import (
	"context"
	"fmt"
	"slices"

	"planner/planner"
	"planner/planner/live"
	"planner/storage"
)

// applyLiveLoad puts measured loads in a draft's inputs, where the request asks for them.
func (s *Service) applyLiveLoad(ctx context.Context, d *draft, request *planner.LoadRequest) error {
	if request == nil {
		return nil
	}
	periods, err := live.NewPeriods(request.Sampling, "load.")
	if err != nil {
		return err
	}
	broker, err := s.broker(d.key.Cluster)
	if err != nil {
		return err
	}
	if d.seen == nil {
		// The draft did without the broker. Live load cannot, so this asks again, for the topics or for the cause.
		if d.seen, err = s.liveTopics(ctx, d.key.Cluster, &d.Inputs.Group); err != nil {
			return err
		}
	}
	if len(d.seen) == 0 {
		return fmt.Errorf("%w: none of the group's topics is on the broker, so there is no load to measure", ErrConflict)
	}
	load, err := broker.Measure(ctx, d.seen, periods)
	if err != nil {
		return unreadable(err)
	}
	if err := load.Supports(d.Inputs.BalanceOn); err != nil {
		return err
	}
	d.Load = &load.Measurement
	for i := range d.Inputs.Topics {
		d.takeLoad(&d.Inputs.Topics[i], load.Topics)
	}
	return nil
}

// takeLoad gives one of the draft's topics its measured load. A config may be ahead of the broker.
func (d *draft) takeLoad(topic *planner.Topic, measured []planner.Topic) {
	i, ok := slices.BinarySearchFunc(measured, topic.Name, compareTopicName)
	if !ok {
		d.Load.Notes = append(d.Load.Notes, topic.Name+": it is not on the broker, so its stored load is used")
		return
	}
	if measured[i].Partitions < topic.Partitions {
		d.Load.Notes = append(d.Load.Notes, topic.Name+": the partitions that are not yet on the broker get the mean of the others")
	}
	fit := func(loads []float64) []float64 {
		return padWithMean(loads[:min(len(loads), topic.Partitions)], topic.Partitions)
	}
	topic.Load, topic.Bytes, topic.Rate = fit(measured[i].Load), fit(measured[i].Bytes), nil
}

// lockToSave takes the lock under which a draft is saved: the group's, or the cluster's when topics are written too.
func (s *Service) lockToSave(
	ctx context.Context, key storage.Key, request *planner.LoadRequest, save func(storage.Queries) error,
) error {
	if request != nil && request.Store {
		return s.store.LockCluster(ctx, key.Cluster, save)
	}
	return s.store.LockGroup(ctx, key, save)
}

// storeLoad writes a draft's measured loads to its topics' configs, where the request asks for that, and bases
// the draft on the new revisions. It needs [Service.lockToSave].
func (d *draft) storeLoad(ctx context.Context, q storage.Queries, request *planner.LoadRequest) error {
	if request == nil || !request.Store {
		return nil
	}
	changes, err := configChanges(ctx, q, d.key, &d.Configs)
	if err != nil {
		return err
	}
	if len(changes) > 0 {
		return fmt.Errorf("%w: while the load was measured, %s; ask again", ErrConflict, changes[0])
	}
	for _, topic := range d.Inputs.Topics {
		if d.seen[topic.Name].Partitions == 0 {
			continue
		}
		if _, err := putLoad(ctx, q, d.key.Cluster, topic, true); err != nil {
			return err
		}
	}
	d.Configs, err = readConfigs(ctx, q, d.key)
	return err
}

// putLoad stores a measured topic that has no config. With replace, it also sets the load in one that has, and keeps
// the rest of that config. It reports whether it wrote, and needs the cluster's lock.
func putLoad(ctx context.Context, q storage.Queries, cluster string, measured planner.Topic, replace bool) (bool, error) {
	key := storage.Key{Cluster: cluster, Name: measured.Name}
	stored, err := optional(q.Topics().Get(ctx, key))
	if err != nil || stored != nil && !replace {
		return false, err
	}
	topic := planner.Topic{Name: measured.Name, Partitions: measured.Partitions}
	if stored != nil {
		topic = stored.Topic
	}
	// A new count can move keys and routes, so it is never a side effect.
	if topic.Partitions != measured.Partitions {
		return false, fmt.Errorf("%w: topic %s has %d partitions in its config and %d on the broker; correct that before storing its load",
			ErrConflict, topic.Name, topic.Partitions, measured.Partitions)
	}
	topic.Load, topic.Rate = measured.Load, nil
	if measured.Bytes != nil {
		topic.Bytes = measured.Bytes
	}
	_, err = writeTopic(ctx, q, key, stored, topic, false)
	return true, err
}
