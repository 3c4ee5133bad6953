package review

import (
	"fmt"
	"slices"

	"planner/planner"
	"planner/planner/words"
)

const (
	noCommonStrategy = "no-common-strategy"
	stopFirst        = "stop every old member before a new one starts"
)

// rolloutHazards finds what neither side shows alone. It is fatal where the proposal would read nothing.
func rolloutHazards(proposed *planner.Scenario, before *side) (found []planner.Finding, fatal bool) {
	if before == nil {
		return nil, false
	}
	if f, ok := strategyClash(&proposed.Group, before); ok {
		found = append(found, f)
	}
	if old := before.model.Scenario.Name; old != "" && proposed.Name != "" && old != proposed.Name {
		found = append(found, planner.Finding{
			Code: "group-renamed", Severity: planner.Warning, Subject: "name",
			Message: fmt.Sprintf("%q is another group than %q: without its offsets, it skips or repeats records", proposed.Name, old),
			Fix:     "keep the name, or copy the offsets before the new group starts",
		})
	}
	if f, all, ok := unmatchedTopics(proposed, before); ok {
		return append(found, f), all
	}
	return found, false
}

// topicHazards finds the topics that would shrink, and those that the proposal no longer names.
func topicHazards(before, after *side) (found []planner.Finding) {
	var shrunk, dropped []string
	for _, old := range before.model.Topics {
		if t, read := after.model.Layout.Find(old.Name); read && after.model.Topics[t].Partitions < old.Partitions {
			shrunk = append(shrunk, fmt.Sprintf("%s from %d partitions to %d", old.Name, old.Partitions, after.model.Topics[t].Partitions))
		} else if !read && after.model.Scenario.Pattern == "" {
			dropped = append(dropped, old.Name)
		}
	}
	if len(shrunk) > 0 {
		found = append(found, planner.Finding{
			Code: "topic-shrinks", Severity: planner.Error, Subject: "topics",
			Message: "Kafka cannot remove partitions, and this takes " + words.List(shrunk, 3),
			Fix:     "keep the count, or move the traffic to a new topic",
		})
	}
	if len(dropped) > 0 {
		found = append(found, planner.Finding{
			Code: "topics-dropped", Severity: planner.Warning, Subject: "topics", Numbers: map[string]float64{"topics": float64(len(dropped))},
			Message: "the group reads " + words.List(dropped, 3) + " now, and would stop",
			Fix:     "check the spelling of the topics, unless that is meant",
		})
	}
	return found
}

// commonOffers returns the strategies that every consumer offers.
func commonOffers(g *planner.Group) []planner.Strategy {
	common := g.Offers(&planner.Consumer{})
	for i := range g.Consumers {
		offers := g.Offers(&g.Consumers[i])
		if i == 0 {
			common = offers
		}
		common = slices.DeleteFunc(common, func(s planner.Strategy) bool { return !slices.Contains(offers, s) })
	}
	return common
}

// strategyClash finds that old and new members cannot be in the group together, as a rolling deploy needs.
func strategyClash(proposed *planner.Group, before *side) (planner.Finding, bool) {
	old, next := commonOffers(&before.model.Scenario.Group), commonOffers(proposed)
	offer := "the old members offer"
	if before.live != nil {
		old, offer = []planner.Strategy{before.strategy()}, "the running members are only known to offer"
	}
	// The broker converts no group whose assignments carry user data, as the followers' do (KAFKA-18134).
	if before.strategy() == planner.Weighted && slices.ContainsFunc(next, planner.Strategy.OnBroker) {
		return planner.Finding{
			Code: noCommonStrategy, Severity: planner.Error, Subject: "strategy",
			Message: "the broker refuses members with group.protocol=consumer while the old ones follow a weighted plan",
			Fix:     "first move the group to a stock strategy, or " + stopFirst,
		}, true
	}
	// KIP-848 members convert any other classic group, and Flink and assign() join none.
	negotiatesNothing := func(s planner.Strategy) bool { return s.OnBroker() || s == planner.Flink || s == planner.Modulo }
	if len(next) == 0 || slices.ContainsFunc(slices.Concat(old, next), negotiatesNothing) ||
		slices.ContainsFunc(next, func(s planner.Strategy) bool { return slices.Contains(old, s) }) {
		return planner.Finding{}, false
	}
	fix, both := stopFirst, []planner.Strategy{next[0], before.strategy()}
	if canOffer(proposed.Client, both) {
		fix = fmt.Sprintf("first deploy members that offer both %s, or %s", words.List(both, 2), fix)
	}
	return planner.Finding{
		Code: noCommonStrategy, Severity: planner.Error, Subject: "strategy", Fix: fix,
		Message: fmt.Sprintf("%s %s, and the new ones offer %s: with no protocol name in common, the broker refuses the new members",
			offer, words.List(old, 5), words.List(next, 5)),
	}, true
}

// canOffer reports whether one consumer of a library can list all these strategies. Only kafkajs has kafkajs's.
func canOffer(client planner.Client, strategies []planner.Strategy) bool {
	var bad planner.Invalid
	g := planner.Group{Client: client, Strategy: planner.Strategies(joined(strategies))}
	g.ResolveStrategy(&bad)
	return len(bad) == 0 && !slices.Contains(strategies, planner.KafkaJSRoundRobin)
}

// unmatchedTopics finds the topics that the group reads now, that still exist, and that the proposal's pattern misses.
func unmatchedTopics(proposed *planner.Scenario, before *side) (f planner.Finding, all, ok bool) {
	if proposed.Pattern == "" {
		return f, false, false
	}
	matches := proposed.Matcher(new(planner.Invalid))
	if matches == nil {
		return f, false, false
	}
	listed := map[string]bool{}
	all = true
	for _, topic := range proposed.Topics {
		listed[topic.Name], all = true, all && !matches(topic.Name)
	}
	// A proposal whose topics were looked up by its own pattern does not list the ones that it misses.
	samePattern := proposed.Pattern == before.model.Scenario.Pattern
	lost := slices.DeleteFunc(slices.Clone(before.model.Layout.Topics), func(topic string) bool {
		return matches(topic) || !listed[topic] && !samePattern && before.live == nil
	})
	if len(lost) == 0 {
		return f, false, false
	}
	f = planner.Finding{
		Code: "topics-unmatched", Severity: planner.Warning, Subject: "pattern", Numbers: map[string]float64{"topics": float64(len(lost))},
		Message: fmt.Sprintf("the group reads %s now, and would stop: the pattern %q does not match under the proposed client and protocol",
			words.List(lost, 3), proposed.Pattern),
		Fix: "widen the pattern, unless that is meant",
	}
	if all || samePattern {
		f.Severity = planner.Error
	}
	wider := proposed.Group
	wider.Pattern = planner.WidenPattern(proposed.Pattern)
	if matches := wider.Matcher(new(planner.Invalid)); matches != nil && slices.ContainsFunc(lost, matches) {
		f.Fix = fmt.Sprintf("it must match the whole name: use %q", wider.Pattern)
		// A broker does not show a classic member's pattern, so it may well be this one.
		if before.live != nil {
			f.Severity = planner.Error
		}
	}
	return f, all, true
}
