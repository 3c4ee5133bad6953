package planner

import (
	"fmt"
	"slices"
	"strings"
)

// sortedTopics validates the scenario's topics and returns them by name.
func (s *Scenario) sortedTopics(bad *Invalid) []*Topic {
	if len(s.Topics) == 0 || len(s.Topics) > MaxTopics {
		bad.Add("topics", "must list from 1 to %d topics, not %d", MaxTopics, len(s.Topics))
		return nil
	}
	topics, total := make([]*Topic, len(s.Topics)), 0
	for i := range s.Topics {
		from := len(*bad)
		topics[i] = &s.Topics[i]
		topics[i].validate(bad)
		bad.under("topics", i, from)
		if len(*bad) == from {
			total += topics[i].Partitions
		}
		if total > MaxPartitions {
			bad.Add("topics", "have more than %d partitions in all", MaxPartitions)
			return nil
		}
	}
	slices.SortFunc(topics, func(a, b *Topic) int { return strings.Compare(a.Name, b.Name) })
	for i := 1; i < len(topics); i++ {
		if topics[i].Name == topics[i-1].Name && topics[i].Name != "" {
			bad.Add("topics", "two topics are named %q", topics[i].Name)
		}
	}
	return topics
}

func findTopic(sorted []*Topic, name string) (int, bool) {
	return slices.BinarySearchFunc(sorted, name, func(t *Topic, name string) int { return strings.Compare(t.Name, name) })
}

// groupTopics returns the topics that subscribe or pattern selects.
func (s *Scenario) groupTopics(sorted []*Topic, bad *Invalid) []*Topic {
	switch {
	case s.Pattern != "":
		matches := s.Matcher(bad)
		selected := slices.DeleteFunc(slices.Clone(sorted), func(t *Topic) bool { return !matches(t.Name) })
		if len(selected) == 0 {
			bad.Add("pattern", "%q matches no topic, as this client and protocol match it%s", s.Pattern, s.patternHint(sorted))
		}
		return selected
	case len(s.Subscribe) > 0:
		wanted := make(map[string]bool, len(s.Subscribe))
		for i, name := range s.Subscribe {
			wanted[name] = true
			if _, ok := findTopic(sorted, name); !ok {
				bad.Add(fmt.Sprintf("subscribe[%d]", i), "there is no topic %q", name)
			}
		}
		return slices.DeleteFunc(slices.Clone(sorted), func(t *Topic) bool { return !wanted[t.Name] })
	}
	return sorted
}

// compileSubscriptions fills the layout and the pools.
func (m *Model) compileSubscriptions(sorted []*Topic, bad *Invalid) {
	topics := m.Scenario.groupTopics(sorted, bad)
	if len(*bad) > 0 {
		return
	}
	classOf, readers := m.subscriptionClasses(topics, bad)
	m.Layout = &Layout{Topics: make([]string, 0, len(topics)), Starts: make([]int32, 1, len(topics)+1)}
	m.Topics, m.TopicPool = make([]*Topic, 0, len(topics)), make([]int32, 0, len(topics))

	poolOf, entries := map[string]int32{}, 0
	var key []byte
	for t, topic := range topics {
		key = key[:0]
		for _, class := range readers[t] {
			key = append(key, byte(class), byte(class>>8), byte(class>>16))
		}
		pool, known := poolOf[string(key)]
		if !known {
			members := slices.Clone(classOf[0])
			for _, class := range readers[t] {
				members = append(members, classOf[class]...)
			}
			if len(members) == 0 {
				m.Unread = append(m.Unread, topic.Name)
				continue
			}
			if entries += len(members); entries > MaxSubscriptions {
				bad.Add("consumers", "have more than %d unequal subscriptions in all", MaxSubscriptions)
				return
			}
			slices.Sort(members)
			pool = int32(len(m.Pools))
			poolOf[string(key)], m.Pools = pool, append(m.Pools, members)
		}
		m.Topics, m.TopicPool = append(m.Topics, topic), append(m.TopicPool, pool)
		m.Layout.Starts = append(m.Layout.Starts, int32(m.Layout.Len()+topic.Partitions))
		m.Layout.Topics = append(m.Layout.Topics, topic.Name)
	}
}

// subscriptionClasses groups the members that list the same topics. It returns the members of each
// class, and the classes that list each topic. Class 0 lists none, and so reads them all.
func (m *Model) subscriptionClasses(topics []*Topic, bad *Invalid) (classes, readers [][]int32) {
	classes, readers = [][]int32{make([]int32, 0, len(m.Members))}, make([][]int32, len(topics))
	classOf := map[string]int32{"": 0}
	var last *Consumer
	var class int32
	for i := range m.Members {
		entry := m.Members[i].Entry
		if len(entry.Topics) == 0 {
			class = 0
		} else if entry != last {
			key, known := " "+strings.Join(entry.Topics, "\x00"), false
			if class, known = classOf[key]; !known {
				class = int32(len(classes))
				classOf[key], classes = class, append(classes, nil)
				m.addReader(entry, class, topics, readers, bad)
			}
		}
		last, classes[class] = entry, append(classes[class], int32(i))
	}
	return classes, readers
}

func (m *Model) addReader(entry *Consumer, class int32, topics []*Topic, readers [][]int32, bad *Invalid) {
	for i, name := range entry.Topics {
		t, ok := findTopic(topics, name)
		switch {
		case !ok && len(*bad) < MaxFieldErrors:
			bad.Add(m.Scenario.entryPath(entry, fmt.Sprintf("topics[%d]", i)), "%q is not one of the group's topics", name)
		case ok && (len(readers[t]) == 0 || readers[t][len(readers[t])-1] != class):
			readers[t] = append(readers[t], class)
		}
	}
}
