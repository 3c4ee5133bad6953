package review

import (
	"fmt"
	"slices"

	"planner/planner"
	"planner/planner/diff"
	"planner/planner/words"
)

const noCommonStrategy = "no-common-strategy"

// rolloutHazards finds what neither side shows alone. It is fatal where the proposal would read nothing.
func rolloutHazards(proposed *planner.Scenario, before *side) (found []planner.Finding, fatal bool) {
	if before == nil {
		return nil, false
	}
	if f, ok := strategyClash(&proposed.Group, before); ok {
		found = append(found, f)
	}
	if f, all, ok := unmatchedTopics(proposed, before); ok {
		return append(found, f), all
	}
	return found, false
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
		old, offer = []planner.Strategy{diff.RunningStrategy(before.live)}, "the running members are only known to offer"
	}
	// KIP-848 members convert a classic group, and Flink and assign() join none.
	negotiatesNothing := func(s planner.Strategy) bool { return s.OnBroker() || s == planner.Flink || s == planner.Modulo }
	if len(next) == 0 || slices.ContainsFunc(slices.Concat(old, next), negotiatesNothing) ||
		slices.ContainsFunc(next, func(s planner.Strategy) bool { return slices.Contains(old, s) }) {
		return planner.Finding{}, false
	}
	return planner.Finding{
		Code: noCommonStrategy, Severity: planner.Error, Subject: "strategy",
		Message: fmt.Sprintf("%s %s, and the new ones offer %s: with no protocol name in common, the broker refuses the new members",
			offer, words.List(old, 5), words.List(next, 5)),
		Fix: fmt.Sprintf("first deploy members that offer both %s and %s, or stop every old member before a new one starts",
			next[0], before.model.Strategy),
	}, true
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
	var lost []string
	all = true
	for _, topic := range proposed.Topics {
		if _, read := before.model.Layout.Find(topic.Name); matches(topic.Name) {
			all = false
		} else if read {
			lost = append(lost, topic.Name)
		}
	}
	if len(lost) == 0 {
		return f, false, false
	}
	slices.Sort(lost)
	f = planner.Finding{
		Code: "topics-unmatched", Severity: planner.Warning, Subject: "pattern", Numbers: map[string]float64{"topics": float64(len(lost))},
		Message: fmt.Sprintf("the group reads %s now, and would stop: under the new client and protocol, the pattern %q does not match",
			words.List(lost, 3), proposed.Pattern),
		Fix: "widen the pattern, unless that is meant",
	}
	if all || proposed.Pattern == before.model.Scenario.Pattern {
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
