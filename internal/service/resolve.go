package service

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"planner/planner"
	"planner/planner/live"
	"planner/storage"
)

// selected returns those of the names that a group's pattern matches.
func selected(group *planner.Group, names []string) []string {
	matches := group.Matcher(new(planner.Invalid))
	return slices.DeleteFunc(names, func(name string) bool { return matches == nil || !matches(name) })
}

// storedTopicNames returns the names under which a group's topics may be stored.
func storedTopicNames(ctx context.Context, q storage.Queries, cluster string, group *planner.Group) ([]string, error) {
	if group.Pattern == "" {
		return group.Subscribe, nil
	}
	all, err := q.Topics().Revisions(ctx, cluster, nil)
	return selected(group, slices.AppendSeq([]string{}, maps.Keys(all))), err
}

func storedTopics(ctx context.Context, q storage.Queries, cluster string, group *planner.Group) ([]planner.TopicConfig, error) {
	names, err := storedTopicNames(ctx, q, cluster, group)
	if err != nil {
		return nil, err
	}
	return q.Topics().Named(ctx, cluster, names)
}

// readConfigs returns a stored group with those of its topics that are stored.
func readConfigs(ctx context.Context, q storage.Queries, key storage.Key) (planner.Configs, error) {
	group, err := q.Groups().Get(ctx, key)
	if err != nil {
		return planner.Configs{}, err
	}
	topics, err := storedTopics(ctx, q, key.Cluster, &group.Group)
	return planner.Configs{Group: *group, Topics: topics}, err
}

// liveTopics returns a group's topics as the broker has them. It is nil without brokers.
func (s *Service) liveTopics(ctx context.Context, cluster string, group *planner.Group) (map[string]live.Topic, error) {
	broker := s.brokers[cluster]
	if broker == nil {
		return nil, nil
	}
	names := group.Subscribe
	if group.Pattern != "" {
		all, err := broker.TopicNames(ctx)
		if err != nil {
			return nil, unreadable(err)
		}
		names = selected(group, all)
	}
	topics, err := broker.Topics(ctx, slices.Compact(slices.Sorted(slices.Values(names))))
	if topics == nil && err == nil {
		topics = map[string]live.Topic{}
	}
	return topics, unreadable(err)
}

// liveGroup reads a group's members: from its Flink job where it names one, and else from the broker.
func (s *Service) liveGroup(ctx context.Context, key storage.Key, group *planner.Group, topics map[string]live.Topic) (*live.Group, error) {
	broker, err := s.broker(key.Cluster)
	if err != nil {
		return nil, err
	}
	if group.Flink == nil {
		members, err := broker.Group(ctx, key.Name)
		return members, unreadable(err)
	}
	endpoint := s.flink[group.Flink.Endpoint]
	if endpoint == nil {
		return nil, fmt.Errorf("%w: the service's configuration has no Flink endpoint %q", ErrUnreadable, group.Flink.Endpoint)
	}
	counts := map[string]int{}
	for name, topic := range topics {
		counts[name] = topic.Partitions
	}
	subtasks, err := endpoint.Group(ctx, *group.Flink, counts)
	return subtasks, unreadable(err)
}

// mergeTopics joins stored topics with the broker's, which are nil where there is no broker to ask.
// It says in findings where the two differ.
func mergeTopics(stored []planner.TopicConfig, seen map[string]live.Topic, racks bool) (topics []planner.Topic, findings []planner.Finding) {
	byName := map[string]planner.Topic{}
	for name, topic := range seen {
		byName[name] = planner.Topic{Name: name, Partitions: topic.Partitions}
	}
	for _, config := range stored {
		topic := config.Topic
		if onBroker := seen[topic.Name].Partitions; seen != nil && onBroker != topic.Partitions {
			findings = append(findings, countFinding(topic.Name, topic.Partitions, onBroker))
			growTo(&topic, onBroker)
		}
		byName[topic.Name] = topic
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		topic := byName[name]
		if racks && len(seen[name].Racks) == topic.Partitions {
			topic.Racks = seen[name].Racks
		}
		topics = append(topics, topic)
	}
	return topics, findings
}

// growTo gives a topic at least so many partitions.
func growTo(topic *planner.Topic, partitions int) {
	if partitions > topic.Partitions {
		topic.Partitions, topic.Racks = partitions, nil
		topic.Load, topic.Bytes = padWithMean(topic.Load, partitions), padWithMean(topic.Bytes, partitions)
	}
}

func countFinding(topic string, stored, onBroker int) planner.Finding {
	finding := planner.Finding{
		Code: "partition-count-differs", Severity: planner.Warning, Subject: topic,
		Numbers: map[string]float64{"stored": float64(stored), "live": float64(onBroker)},
		Message: fmt.Sprintf("%s has %d partitions in its config and %d on the broker; the larger count, %d, is used",
			topic, stored, onBroker, max(stored, onBroker)),
		Fix: fmt.Sprintf("give the topic %d partitions on the broker, or correct its config", stored),
	}
	if onBroker > stored {
		finding.Severity, finding.Fix = planner.Info, "update the topic's config; until then, partitions with no stored load get the topic's mean"
	}
	return finding
}

func padWithMean(loads []float64, partitions int) []float64 {
	if len(loads) == 0 {
		return nil
	}
	total := 0.0
	for _, load := range loads {
		total += load
	}
	return slices.Concat(loads, slices.Repeat([]float64{total / float64(len(loads))}, partitions-len(loads)))
}

// ResolveTopics returns the named topics from their stored configs and the broker, in order of name.
func (s *Service) ResolveTopics(ctx context.Context, cluster string, names []string) ([]planner.Topic, []planner.Finding, error) {
	for _, name := range names {
		if _, err := s.TopicKey(cluster, name); err != nil {
			return nil, nil, err
		}
	}
	return s.topicsOf(ctx, cluster, &planner.Group{Subscribe: names})
}

// topicsOf returns the topics that a group would read, whether or not it is stored.
func (s *Service) topicsOf(ctx context.Context, cluster string, group *planner.Group) ([]planner.Topic, []planner.Finding, error) {
	stored, err := storedTopics(ctx, s.store.Queries, cluster, group)
	if err != nil {
		return nil, nil, err
	}
	d := &draft{}
	d.Configs = planner.Configs{Group: planner.GroupConfig{Group: *group}, Topics: stored}
	if err := s.resolve(ctx, cluster, d); err != nil {
		return nil, nil, err
	}
	return d.Inputs.Topics, d.notes, nil
}

// resolve makes a draft's inputs from its configs and the broker. It does without a broker that cannot be read
// only where the configs say which topics there are.
func (s *Service) resolve(ctx context.Context, cluster string, d *draft) (err error) {
	group := &d.Configs.Group.Group
	d.seen, err = s.liveTopics(ctx, cluster, group)
	racks := slices.ContainsFunc(group.Consumers, func(c planner.Consumer) bool { return c.Rack != "" })
	d.Inputs = planner.Scenario{Group: *group}
	d.Inputs.Topics, d.notes = mergeTopics(d.Configs.Topics, d.seen, racks)

	var bad planner.Invalid
	for _, name := range group.Subscribe {
		if _, ok := slices.BinarySearchFunc(d.Inputs.Topics, name, compareTopicName); !ok {
			bad.Add("topics", "cluster %s has no topic %q, stored or on a broker: store its config", cluster, name)
		}
	}
	if group.Pattern != "" && len(d.Inputs.Topics) == 0 {
		bad.Add("pattern", "%q matches no topic of cluster %s, stored or on a broker", group.Pattern, cluster)
	}
	if err == nil {
		return bad.Err()
	}
	if len(bad) > 0 || group.Pattern != "" {
		return err
	}
	d.notes = append(d.notes, planner.Finding{
		Code: "broker-unreadable", Severity: planner.Warning, Message: fmt.Sprintf("only the stored configs were used, as %v", err),
	})
	return nil
}
