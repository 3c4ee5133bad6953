package planner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxOffers is the most strategies that one consumer can list.
const maxOffers = 16

const noCommonStrategy = "no strategy is offered by every consumer"

// IsNoCommonStrategy reports whether err refuses a group because its consumers have no protocol name in common.
func IsNoCommonStrategy(err error) bool {
	bad, _ := errors.AsType[Invalid](err)
	return slices.ContainsFunc(bad, func(e FieldError) bool { return strings.HasPrefix(e.Message, noCommonStrategy) })
}

// Offers returns the strategies that a consumer offers when it joins, in its order of preference: its own list,
// else the group's, else the default.
func (g *Group) Offers(c *Consumer) []Strategy {
	for _, names := range []Strategies{c.Strategy, g.Strategy} {
		if list := names.List(); len(list) > 0 {
			return list
		}
	}
	if g.Parallelism != nil {
		return []Strategy{Flink}
	}
	return []Strategy{Weighted}
}

// ResolveStrategy returns the strategy that the group would run.
func (g *Group) ResolveStrategy(bad *Invalid) Strategy { return g.elect(bad)[0] }

// A ballot is one list of strategies and the members that offer it.
type ballot struct {
	offers  []Strategy
	members int
	// entry is the first consumer that has the list as its own, or -1 for the group's list.
	entry int
}

func (b ballot) path() string {
	if b.entry < 0 {
		return "strategy"
	}
	return fmt.Sprintf("consumers[%d].strategy", b.entry)
}

// ballots returns the distinct lists. The group's comes first, even if no member uses it.
func (g *Group) ballots() []ballot {
	ballots := []ballot{{offers: g.Offers(&Consumer{}), entry: -1}}
	index := map[Strategies]int{}
	for i := range g.Consumers {
		c, at := &g.Consumers[i], 0
		if c.Strategy != "" {
			if at = index[c.Strategy]; at == 0 {
				at, ballots = len(ballots), append(ballots, ballot{offers: g.Offers(c), entry: i})
				index[c.Strategy] = at
			}
		}
		ballots[at].members += min(max(valueOr(c.Replicas, 1), 1), MaxMembers)
	}
	if len(g.Consumers) == 0 {
		ballots[0].members = 1
	}
	return ballots
}

// elect returns the strategies with the most votes; there is at least one. As on the broker, the candidates are the
// names that every member offers, and each member votes for the first candidate in its list.
func (g *Group) elect(bad *Invalid) []Strategy {
	ballots, faults := g.ballots(), len(*bad)
	for _, b := range ballots {
		b.validate(g.Client, bad)
	}
	fallback := ballots[0].offers[:1]
	if len(*bad) > faults {
		return fallback
	}
	voters := slices.DeleteFunc(ballots, func(b ballot) bool { return b.members == 0 })
	// One member on KIP-848 converts the group, and the broker then assigns for the classic members too.
	onBroker := slices.ContainsFunc(voters, func(b ballot) bool { return b.offers[0].OnBroker() })
	candidates := []Strategy{Uniform, ServerRange}
	if !onBroker {
		candidates = commonOffers(voters)
	}
	if len(candidates) == 0 {
		bad.Add("consumers", "%s, so the broker would refuse some of them (INCONSISTENT_GROUP_PROTOCOL): they offer %s",
			noCommonStrategy, describeOffers(voters))
		return fallback
	}
	winners := count(voters, candidates)
	for _, winner := range winners {
		if isCustom(winner) {
			bad.Add("strategy", "the group would run %.200q, which cannot be predicted: use %s", winner, oneOf(AllStrategies))
		}
	}
	return winners
}

// isCustom reports whether a name is the class of an assignor that Kafka does not ship.
func isCustom(s Strategy) bool {
	return strings.Contains(string(s), ".") && !strings.HasPrefix(string(s), "org.apache.kafka.")
}

func (b ballot) validate(client Client, bad *Invalid) {
	if len(b.offers) > maxOffers {
		bad.Add(b.path(), "lists more than %d strategies", maxOffers)
		return
	}
	for _, s := range b.offers {
		switch {
		case !slices.Contains(AllStrategies, s) && s != KafkaJSRoundRobin && !isCustom(s):
			bad.Add(b.path(), "unknown strategy %.200q: use %s", s, oneOf(AllStrategies))
		case !client.Has(s):
			has := slices.DeleteFunc(slices.Clone(AllStrategies), func(s Strategy) bool { return !client.Has(s) })
			bad.Add(b.path(), "%s has no %s strategy: use %s", client, s, oneOf(has))
		case len(b.offers) == 1:
		case s.OnBroker() || s == Flink || s == Modulo:
			bad.Add(b.path(), "%s cannot be listed with other strategies", s)
		case client == Librdkafka && s == CooperativeSticky:
			bad.Add(b.path(), "librdkafka cannot list %s with other strategies", s)
		}
	}
}

func commonOffers(voters []ballot) []Strategy {
	common := slices.Clone(voters[0].offers)
	for _, b := range voters[1:] {
		common = slices.DeleteFunc(common, func(s Strategy) bool { return !slices.Contains(b.offers, s) })
	}
	return common
}

func describeOffers(voters []ballot) string {
	lists := make([]string, len(voters))
	for i, b := range voters {
		lists[i] = fmt.Sprintf("%.200s", b.offers)
	}
	slices.Sort(lists)
	lists = slices.Compact(lists)
	return strings.Join(lists[:min(len(lists), maxOffers)], " and ")
}

// count returns the candidates with the most votes, by name. That puts weighted last.
func count(voters []ballot, candidates []Strategy) []Strategy {
	votes, most := map[Strategy]int{}, 0
	for _, b := range voters {
		if i := slices.IndexFunc(b.offers, func(s Strategy) bool { return slices.Contains(candidates, s) }); i >= 0 {
			votes[b.offers[i]] += b.members
			most = max(most, votes[b.offers[i]])
		}
	}
	slices.SortFunc(candidates, cmp.Compare)
	return slices.DeleteFunc(candidates, func(s Strategy) bool { return votes[s] < most })
}
