package service

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"planner/internal/kafka"
	"planner/planner"
	"planner/planner/diff"
	"planner/planner/health"
	"planner/planner/live"
	"planner/planner/simulate"
	"planner/storage"
)

// flinkReaders is how many Flink jobs a survey reads at once.
const flinkReaders = 8

// subject is one group in a survey.
type subject struct {
	key    storage.Key
	config *planner.Group
	*storage.Watched
	// stored has the configs of its topics.
	stored []planner.TopicConfig
	// view is nil when the group could not be read. topics has those of its config, its approved plan and its
	// members, and is nil unless all could be read.
	view   *live.View
	topics map[string]live.Topic
	// unread is the first thing that could not be read.
	unread error
}

// survey reads several groups with a number of queries and broker requests that does not grow with theirs.
// What a broker or a Flink job would not show is a fact about a subject, and no error.
func (s *Service) survey(ctx context.Context, cluster string, configs []planner.GroupConfig) ([]*subject, error) {
	names := make([]string, len(configs))
	for i := range configs {
		names[i] = configs[i].Name
	}
	watched, err := s.store.Watched(ctx, cluster, names)
	if err != nil {
		return nil, err
	}
	subjects := make([]*subject, len(configs))
	for i, name := range names {
		subjects[i] = &subject{key: storage.Key{Cluster: cluster, Name: name}, config: &configs[i].Group, Watched: watched[name]}
		if watched[name] == nil {
			subjects[i].Watched = &storage.Watched{}
		}
	}
	if err := s.readStoredTopics(ctx, cluster, subjects); err != nil {
		return nil, err
	}
	broker, err := s.broker(cluster)
	if err != nil {
		for _, sub := range subjects {
			sub.unread = fmt.Errorf("cluster %s has no brokers", cluster)
		}
		return subjects, ctx.Err()
	}
	readings := broker.Views(ctx, names)
	for _, sub := range subjects {
		sub.view, sub.unread = readings[sub.key.Name].View, readings[sub.key.Name].Err
	}
	readLiveTopics(ctx, broker, subjects)
	s.readSubtasks(ctx, subjects)
	return subjects, ctx.Err()
}

// topicsAmong returns the topics that a group names, or those of all that its pattern matches.
func topicsAmong(group *planner.Group, all func() []string) []string {
	if group.Pattern == "" {
		return group.Subscribe
	}
	return selected(group, slices.Clone(all()))
}

func (s *Service) readStoredTopics(ctx context.Context, cluster string, subjects []*subject) (err error) {
	all := sync.OnceValue(func() []string {
		var revisions map[string]int
		revisions, err = s.store.Topics().Revisions(ctx, cluster, nil)
		return slices.Collect(maps.Keys(revisions))
	})
	wanted := make([][]string, len(subjects))
	for i, sub := range subjects {
		wanted[i] = topicsAmong(sub.config, all)
	}
	if err != nil {
		return err
	}
	stored, err := s.store.Topics().Named(ctx, cluster, slices.Concat(wanted...))
	byName := func(t planner.TopicConfig, name string) int { return compareTopicName(t.Topic, name) }
	for i, sub := range subjects {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(wanted[i]))) {
			if t, ok := slices.BinarySearchFunc(stored, name, byName); ok {
				sub.stored = append(sub.stored, stored[t])
			}
		}
	}
	return err
}

func readLiveTopics(ctx context.Context, broker *kafka.Cluster, subjects []*subject) {
	subjects = slices.DeleteFunc(slices.Clone(subjects), func(sub *subject) bool { return sub.view == nil })
	listing := sync.OnceValues(func() ([]string, error) { return broker.TopicNames(ctx) })
	wanted := make([][]string, len(subjects))
	for i, sub := range subjects {
		all := func() []string {
			names, err := listing()
			sub.unread = cmp.Or(sub.unread, err)
			return names
		}
		wanted[i] = topicsAmong(sub.config, all)
		if plan := sub.Approved; plan != nil {
			wanted[i] = slices.Concat(wanted[i], topicsAmong(&plan.Inputs.Group, all), diff.TopicsToRead(plan, &sub.view.Group))
		}
	}
	topics, failed := broker.EachTopic(ctx, slices.Concat(wanted...))
	for i, sub := range subjects {
		sub.topics = map[string]live.Topic{}
		for _, name := range wanted[i] {
			if topic, ok := topics[name]; ok {
				sub.topics[name] = topic
			} else if failed[name] != nil && sub.unread == nil {
				sub.unread = fmt.Errorf("read topic %q: %w", name, failed[name])
			}
		}
		if sub.unread != nil {
			sub.topics = nil
		}
	}
}

// readSubtasks puts a Flink job's subtasks in place of the members that the broker cannot show.
func (s *Service) readSubtasks(ctx context.Context, subjects []*subject) {
	var readers errgroup.Group
	readers.SetLimit(flinkReaders)
	for _, sub := range subjects {
		if sub.config.Flink == nil || sub.unread != nil {
			continue
		}
		readers.Go(func() error {
			var job *live.Group
			if job, sub.unread = s.liveGroup(ctx, sub.key, sub.config, sub.topicsOf(sub.config)); sub.unread == nil {
				sub.view.TakeSubtasks(*job)
			}
			return nil
		})
	}
	_ = readers.Wait() // each error is with its subject
}

// topicsOf returns the live topics that a config selects. It is nil when they could not all be read.
func (sub *subject) topicsOf(group *planner.Group, more ...string) map[string]live.Topic {
	if sub.topics == nil {
		return nil
	}
	topics := map[string]live.Topic{}
	for _, name := range slices.Concat(more, topicsAmong(group, func() []string { return slices.Collect(maps.Keys(sub.topics)) })) {
		if topic, ok := sub.topics[name]; ok {
			topics[name] = topic
		}
	}
	return topics
}

// drift holds the live group against its approved plan.
func (sub *subject) drift(ctx context.Context) (_ *diff.Report, version int) {
	plan := sub.Approved
	switch {
	case sub.Err != nil:
		return diff.Undecided(sub.Err.Error()), 0
	case plan == nil:
		return diff.Undecided("the group has no approved plan"), 0
	case sub.unread != nil:
		return diff.Undecided(sub.unread.Error()), plan.Version
	}
	report, err := diff.Live(ctx, plan, &sub.view.Group, sub.topicsOf(&plan.Inputs.Group, diff.TopicsToRead(plan, &sub.view.Group)...))
	if err != nil {
		report = diff.Undecided(err.Error())
	}
	return report, plan.Version
}

// evidence puts together what the checks need, but for the rates. Predicting a weighted layout takes a search, which is optional.
func (sub *subject) evidence(ctx context.Context, search bool) *health.Evidence {
	e := &health.Evidence{Group: sub.config, View: sub.view, Memory: &sub.Memory, Predicted: func() []planner.Finding { return nil }}
	if sub.unread != nil {
		e.Reasons = append(e.Reasons, sub.unread.Error())
	}
	if len(sub.config.Subscribe) == 0 && sub.config.Pattern == "" {
		return e // It is not stored.
	}
	scenario := &planner.Scenario{Group: *sub.config}
	scenario.Topics, _ = mergeTopics(sub.stored, sub.topicsOf(sub.config), false)
	if sub.Approved != nil && sub.Approved.Strategy == planner.Flink && sub.config.Parallelism != nil {
		scenario.Previous = sub.Approved.Assignment()
	}
	m, err := planner.Compile(scenario)
	if err != nil {
		e.Reasons = append(e.Reasons, "the stored config does not fit its topics: "+err.Error())
		return e
	}
	if e.Model = m; sub.view != nil {
		e.Consumers = health.Consumers(m, sub.Approved, &sub.view.Group)
	}
	if search || m.Strategy != planner.Weighted {
		e.Predicted = func() []planner.Finding {
			if result, err := simulate.Run(ctx, scenario); err == nil {
				return result.Findings
			}
			return nil
		}
	}
	return e
}
