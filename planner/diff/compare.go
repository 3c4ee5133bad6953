package diff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"planner/planner"
	"planner/planner/live"
)

// comparison holds one side, a plan, against members and topics seen elsewhere.
type comparison struct {
	*Report
	model   *planner.Model
	planned *planner.Result
	topics  map[string]live.Topic
	// base and other name the two sides in messages.
	base, other string
	// spare has, for each autoscaled entry, how many of its members may be absent.
	spare map[string]int
}

// compareTopics reports the topics and partitions that only one side has. A topic that the plan knows and leaves
// unread counts only where it is among those that the other side reads.
func (c *comparison) compareTopics(read []string) {
	layout := c.model.Layout
	for t, name := range layout.Topics {
		topic, exists := c.topics[name]
		planned := c.model.Topics[t].Partitions
		switch {
		case !exists:
			c.add(Difference{Kind: TopicMissing, Topic: name}, "topic %s is in %s and not in %s", name, c.base, c.other)
		case topic.Partitions != planned:
			kind := PartitionsAdded
			if topic.Partitions < planned {
				kind = PartitionsMissing
			}
			set := span(name, min(planned, topic.Partitions), max(planned, topic.Partitions))
			c.add(Difference{Kind: kind, Topic: name, Partitions: &set},
				"%s has %d partitions in %s and %d in %s: only one has %s", name, planned, c.base, topic.Partitions, c.other, set)
		}
	}
	others := slices.DeleteFunc(slices.Collect(maps.Keys(c.topics)), func(name string) bool { return slices.Contains(c.model.Unread, name) })
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(others, read...)))) {
		if _, planned := layout.Find(name); !planned {
			c.add(Difference{Kind: TopicAdded, Topic: name}, "topic %s is in %s and not in %s", name, c.other, c.base)
		}
	}
}

func span(topic string, from, to int) planner.Partitions {
	var indices []int32
	for n := from; n < to; n++ {
		indices = append(indices, int32(n))
	}
	return planner.NewLayout(map[string]int{topic: to}).Set(indices)
}

// compareMembers reports the members that only one side has, and those that read other topics.
func (c *comparison) compareMembers(x *matching) {
	for consumer, member := range x.memberOf {
		planned := c.model.Members[consumer]
		about := Difference{Consumer: planned.ID}
		switch {
		case member < 0 && c.spare[planned.Entry.ID] > 0:
			c.spare[planned.Entry.ID]--
		case member < 0:
			about.Kind = MemberMissing
			c.add(about, "%s is in %s and not in %s", planned.ID, c.base, c.other)
		case x.members[member].Offline:
			about.Kind = MemberOffline
			c.add(about, "%s has stopped, and keeps its partitions until its session ends", planned.ID)
		case c.model.Strategy != planner.Flink:
			if topics := c.differing(x.planned[consumer], x.reads[member]); len(topics) > 0 {
				about.Kind = SubscriptionDiffers
				c.add(about, "%s subscribes to %.200s on only one side", planned.ID, strings.Join(topics, ", "))
			}
		}
	}
	for member, consumer := range x.consumerOf {
		if consumer < 0 {
			c.add(Difference{Kind: MemberUnexpected, Consumer: x.name(member)}, "%s is in %s and not in %s", x.name(member), c.other, c.base)
		}
	}
}

// differing names the topics that both sides have and only one of two subscriptions holds.
func (c *comparison) differing(a, b string) (topics []string) {
	for t := 0; a != b && t < len(a); t++ {
		if _, exists := c.topics[c.model.Layout.Topics[t]]; exists && a[t] != b[t] {
			topics = append(topics, c.model.Layout.Topics[t])
		}
	}
	return topics
}

// compareValidity reports the partitions that lack exactly one owner that subscribes to them.
func (c *comparison) compareValidity(x *matching) {
	layout := c.model.Layout
	owners, twice := x.owners(layout.Len())
	var unowned []int32
	for t, name := range layout.Topics {
		lo, hi := layout.Span(t)
		for p := lo; p < min(hi, lo+c.topics[name].Partitions); p++ {
			if owners[p] == planner.NoOwner {
				unowned = append(unowned, int32(p))
			}
		}
	}
	if set := layout.Set(unowned); set.Len() > 0 && len(x.members) > 0 {
		c.add(Difference{Kind: PartitionsUnowned, Partitions: &set}, "nobody owns %s", brief(set))
	}
	if set := layout.Set(twice); set.Len() > 0 {
		c.add(Difference{Kind: OwnedTwice, Partitions: &set}, "more than one member owns %s", brief(set))
	}
	for member, owned := range x.owned {
		if c.model.Strategy == planner.Flink {
			break // subtasks are given partitions, and subscribe to nothing
		}
		stray := slices.DeleteFunc(slices.Clone(owned), func(p int32) bool {
			t, _ := layout.Locate(int(p))
			return x.reads[member][t] == 1
		})
		if set := layout.Set(stray); set.Len() > 0 {
			c.add(Difference{Kind: OwnerNotSubscribed, Consumer: x.name(member), Partitions: &set},
				"%s owns %s without subscribing to the topic", x.name(member), brief(set))
		}
	}
}

// compareOwners reports how ownership differs, as closely as ComparedAt allows.
func (c *comparison) compareOwners(x *matching) {
	switch c.ComparedAt {
	case planner.Exact:
		c.compareSets(x)
	case planner.Sets:
		// An owner that does not subscribe would be paired with a consumer that does, and so go by two names in one report.
		if !c.Has(OwnerNotSubscribed) {
			x = newMatching(c.model, x.expected, x.observed).byOwnership()
		}
		c.compareSets(x)
	case planner.Counts:
		// With other members or partitions the counts must differ, and that cause is already reported.
		if c.Verdict == InSync {
			c.compareCounts(x)
		}
	case planner.Estimate:
	}
}

func (c *comparison) compareSets(x *matching) {
	expected, actual := c.model.Assignment(slices.Clone(x.expected)), x.assignment()
	due := make([]int, len(x.memberOf))
	for p, consumer := range x.expected {
		if consumer < 0 {
			continue
		}
		due[consumer]++
		if _, autoscaled := c.spare[c.model.Members[consumer].Entry.ID]; autoscaled && x.memberOf[consumer] < 0 {
			expected.Owners[p] = planner.NoOwner
		}
	}
	for _, open := range c.planned.Candidates {
		owner, _ := actual.Owner(open.Topic, open.Number)
		if p, ok := c.model.Layout.Index(open.Topic, open.Number); ok && slices.Contains(open.Owners, owner) {
			expected.Owners[p] = planner.NoOwner
		}
	}
	for consumer, member := range x.memberOf {
		if id := c.model.Members[consumer].ID; member >= 0 && due[consumer] > 0 && x.members[member].Due().Len() == 0 {
			c.add(Difference{Kind: MemberIdle, Consumer: id}, "%s owns nothing in %s, and %d partitions in %s", id, c.other, due[consumer], c.base)
		}
	}
	for _, move := range Moves(expected, actual) {
		c.add(Difference{Kind: PartitionsMoved, From: move.From, Consumer: move.To, Partitions: &move.Partitions},
			"%s: %s in %s, %s in %s", brief(move.Partitions), move.From, c.base, move.To, c.other)
	}
}

func (c *comparison) compareCounts(x *matching) {
	var planned, actual []int
	for _, share := range c.planned.Consumers {
		planned = append(planned, share.Partitions.Len())
	}
	for _, owned := range x.owned {
		actual = append(actual, len(owned))
	}
	slices.Sort(planned)
	slices.Sort(actual)
	if slices.Equal(planned, actual) {
		return
	}
	c.add(Difference{Kind: CountsDiffer}, "members own %.200s partitions in %s, and %.200s in %s",
		fmt.Sprint(planned), c.base, fmt.Sprint(actual), c.other)
	for member, owned := range x.owned {
		if len(owned) == 0 && planned[0] > 0 {
			c.add(Difference{Kind: MemberIdle, Consumer: x.name(member)}, "%s owns nothing in %s", x.name(member), c.other)
		}
	}
}
