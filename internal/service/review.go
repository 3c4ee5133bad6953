package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"planner/internal/admission"
	"planner/planner"
	"planner/planner/adopt"
	"planner/planner/live"
	"planner/planner/review"
	"planner/storage"
)

// Review holds a proposal against the request's baseline. One that cannot be read makes the verdict unknown, and is no error.
func (s *Service) Review(ctx context.Context, request review.Proposal) (*review.Assessment, error) {
	if err := request.Validate(); err != nil {
		return nil, err
	}
	proposed, base := &request.Scenario, review.Baseline{}
	if request.Baseline != nil {
		base = review.Baseline{Name: "the given baseline", Scenario: request.Baseline}
		if err := admission.Scenario(ctx, base.Scenario, 1); err != nil {
			return nil, err
		}
		if _, err := planner.Compile(base.Scenario); err != nil {
			return nil, review.Under("baseline", err)
		}
	} else if request.Against != "" {
		var err error
		if base, err = s.readBaseline(ctx, &request); err != nil {
			return nil, err
		}
	}
	if err := admission.Scenario(ctx, proposed, 3); err != nil {
		return nil, err
	}
	return review.Run(ctx, proposed, base, request.Gates)
}

// readBaseline reads the baseline that against names. It completes the proposal's topics and traffic, where that is asked.
func (s *Service) readBaseline(ctx context.Context, request *review.Proposal) (base review.Baseline, err error) {
	proposed := &request.Scenario
	key, err := s.GroupKey(cmp.Or(request.Cluster, DefaultCluster), proposed.Name)
	if err != nil {
		return base, err
	}
	if len(proposed.Topics) == 0 {
		if err := proposed.Validate(); err != nil {
			return base, review.Under("scenario", err)
		}
		if proposed.Topics, _, err = s.topicsOf(ctx, key.Cluster, &proposed.Group); unavailable(err) {
			return review.Baseline{Name: request.Against, Unread: err.Error()}, nil
		} else if err != nil {
			return base, review.Under("scenario", err)
		}
	}
	if request.Against == review.AgainstLive {
		base, err = s.liveBaseline(ctx, key, &proposed.Group)
	} else {
		base, err = s.planBaseline(ctx, key, request.Against)
	}
	if unavailable(err) {
		return review.Baseline{Name: base.Name, Unread: err.Error()}, nil
	}
	if err != nil {
		return base, err
	}
	if err := s.catchUp(ctx, key.Cluster, proposed, base.Scenario); err != nil {
		return base, err
	}
	if err := admission.Scenario(ctx, base.Scenario, 1); err != nil || request.Load == nil {
		return base, err
	}
	if err = s.measureAll(ctx, key.Cluster, *request.Load, proposed, base.Scenario); unavailable(err) {
		base.TrafficUnread, err = err.Error(), nil
	} else if base.Live != nil {
		base.Scenario.BalanceOn = proposed.BalanceOn
	}
	return base, err
}

// catchUp gives a proposed topic the baseline's size where it has only fallen behind the broker, as its stored config has.
// A plan would do the same.
func (s *Service) catchUp(ctx context.Context, cluster string, proposed, base *planner.Scenario) error {
	sizes, behind := map[string]int{}, map[string]*planner.Topic{}
	for _, topic := range base.Topics {
		sizes[topic.Name] = topic.Partitions
	}
	for i := range proposed.Topics {
		if topic := &proposed.Topics[i]; topic.Partitions < sizes[topic.Name] && topic.Validate() == nil {
			behind[topic.Name] = topic
		}
	}
	if len(behind) == 0 {
		return nil
	}
	stored, err := s.store.Topics().Named(ctx, cluster, slices.Collect(maps.Keys(behind)))
	for _, config := range stored {
		if topic := behind[config.Name]; topic.Partitions >= config.Partitions {
			growTo(topic, sizes[config.Name])
		}
	}
	return err
}

// unavailable reports whether an error says that what was asked for is not there to be read now.
func unavailable(err error) bool {
	return errors.Is(err, ErrUnreadable) || errors.Is(err, ErrConflict) || errors.Is(err, storage.ErrNotFound)
}

func (s *Service) planBaseline(ctx context.Context, key storage.Key, against string) (review.Baseline, error) {
	version, ok := storage.ParseVersion(against)
	if !ok {
		return review.Baseline{}, planner.Invalidf("against", "must be live, approved, latest or a plan's version, not %q", against)
	}
	plan, err := s.Plan(ctx, key, version)
	if err != nil {
		return review.Baseline{Name: "plan " + against}, err
	}
	return review.Baseline{Name: fmt.Sprintf("%s plan %d", plan.State, plan.Version), Scenario: new(plan.Inputs), Result: &plan.Result}, nil
}

func (s *Service) liveBaseline(ctx context.Context, key storage.Key, proposed *planner.Group) (review.Baseline, error) {
	base := review.Baseline{Name: "the live group"}
	broker, err := s.broker(key.Cluster)
	if err != nil {
		return base, err
	}
	topics, err := s.liveTopics(ctx, key.Cluster, proposed)
	if err != nil {
		return base, err
	}
	if base.Live, err = s.liveGroup(ctx, key, proposed, topics); err != nil {
		return base, err
	}
	view := &live.View{Group: *base.Live, Reads: base.Live.TopicsRead(nil)}
	if len(view.Members) == 0 || view.Caveat() != "" {
		return base, fmt.Errorf("%w: group %q shows no owners: %s", ErrUnreadable, key.Name, cmp.Or(view.Caveat(), "it has no members"))
	}
	if topics, err = broker.Topics(ctx, view.Reads); err != nil {
		return base, unreadable(err)
	}
	base.Scenario, err = s.runningScenario(ctx, key, view, topics, proposed.BalanceOn)
	if _, invalid := errors.AsType[planner.Invalid](err); invalid {
		err = fmt.Errorf("%w: %s", ErrUnreadable, err.Error())
	}
	return base, err
}

// runningScenario describes a group that has members, with its owners as previous and no traffic.
// The stored config's weights and rules count only where it is in the unit of the traffic that will be added.
func (s *Service) runningScenario(
	ctx context.Context, key storage.Key, view *live.View, seen map[string]live.Topic, unit planner.Measure,
) (*planner.Scenario, error) {
	stored, err := s.storedGroup(ctx, key)
	if err != nil {
		return nil, err
	}
	if stored != nil && stored.Group.BalanceOn.Same(unit) {
		// A scenario can name its unit only once it has traffic.
		stored.Group.BalanceOn = ""
	} else {
		stored = nil
	}
	topics, _ := mergeTopics(nil, seen, true)
	imported, err := adopt.Group(ctx, view, &live.Load{Topics: topics}, stored, adopt.ImportRequest{})
	if err != nil {
		return nil, err
	}
	return imported.Scenario, nil
}

// measureAll gives the topics of several scenarios the traffic of one measurement. A topic that has another size
// than on the broker gets its total, spread evenly, and one that is not there keeps what it has.
func (s *Service) measureAll(ctx context.Context, cluster string, sampling planner.Sampling, scenarios ...*planner.Scenario) error {
	periods, err := live.NewPeriods(sampling, "load.")
	if err != nil {
		return err
	}
	broker, err := s.broker(cluster)
	if err != nil {
		return err
	}
	var all planner.Group
	for _, scenario := range scenarios {
		for _, topic := range scenario.Topics {
			if planner.CheckTopicName(topic.Name) == nil {
				all.Subscribe = append(all.Subscribe, topic.Name)
			}
		}
	}
	seen, err := s.liveTopics(ctx, cluster, &all)
	if err != nil {
		return err
	}
	if len(seen) == 0 {
		return fmt.Errorf("%w: none of the topics is on the broker", ErrConflict)
	}
	load, err := broker.Measure(ctx, seen, periods)
	if err != nil {
		return unreadable(err)
	}
	for _, scenario := range scenarios {
		scenario.Topics = slices.Clone(scenario.Topics)
		for i := range scenario.Topics {
			if at, ok := slices.BinarySearchFunc(load.Topics, scenario.Topics[i].Name, compareTopicName); ok {
				takeTraffic(&scenario.Topics[i], &load.Topics[at])
			}
		}
	}
	return nil
}

func takeTraffic(topic, measured *planner.Topic) {
	if topic.Partitions != measured.Partitions {
		topic.Load, topic.Rate = nil, new(0.0)
		for _, load := range measured.Load {
			*topic.Rate += load
		}
		return
	}
	if topic.Load, topic.Rate = measured.Load, nil; measured.Bytes != nil {
		topic.Bytes = measured.Bytes
	}
}
