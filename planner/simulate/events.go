package simulate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"planner/planner"
	"planner/planner/check"
	"planner/planner/predict"
	"planner/planner/routing"
	"planner/planner/words"
)

// add appends a valid consumer, or each of its replicas.
func (s *script) add(c planner.Consumer) {
	if c.Replicas == nil {
		s.scenario.Consumers = append(s.scenario.Consumers, c)
		return
	}
	replicas := *c.Replicas
	c.Replicas, c.MinReplicas, c.MaxReplicas = nil, nil, nil
	entry := c.ID
	s.scalable[entry] = c
	for i := range replicas {
		c.ID = planner.ReplicaID(entry, i)
		s.scenario.Consumers = append(s.scenario.Consumers, c)
	}
}

func (s *script) join(c planner.Consumer, sc *scene) error {
	alone := planner.Group{Consumers: []planner.Consumer{c}, Pattern: ".*"}
	if err := alone.Validate(); err != nil {
		return sc.blame(err)
	}
	sc.title = c.ID + " joins"
	if c.Replicas != nil {
		sc.title += fmt.Sprintf(" with %d replicas", *c.Replicas)
	}
	s.scenario.Consumers = slices.Clone(s.scenario.Consumers)
	s.add(c)
	return nil
}

// member returns the index of a member in the latest model.
func (s *script) member(id string, sc *scene) (int, error) {
	member, ok := s.model.FindMember(id)
	if _, scalable := s.scalable[id]; !ok && scalable {
		return 0, sc.invalid("%q has replicas: name one, such as %s", id, planner.ReplicaID(id, 0))
	} else if !ok {
		return 0, sc.invalid("the group has no member %q at this point", id)
	}
	return member, nil
}

func (s *script) leave(id string, sc *scene) error {
	member, err := s.member(id, sc)
	if err != nil {
		return err
	}
	if len(s.model.Members) == 1 {
		return sc.invalid("%q is the last member", id)
	}
	if s.model.Members[member].Static && s.model.Strategy != planner.Modulo {
		sc.findings = append(sc.findings, planner.Finding{
			Code: "static-member-leaves", Severity: planner.Info, Subject: id,
			Message: "a static member sends no leave, so its partitions go unread until its session times out",
			Fix:     "remove the member with the admin API when it stops",
		})
	}
	sc.title, s.scenario.Consumers = id+" leaves", without(s.scenario.Consumers, id)
	return nil
}

func without(consumers []planner.Consumer, id string) []planner.Consumer {
	return slices.DeleteFunc(slices.Clone(consumers), func(c planner.Consumer) bool { return c.ID == id })
}

func (s *script) restart(id string, sc *scene) error {
	member, err := s.member(id, sc)
	if s.isFlink() {
		s.restartAll(sc)
	} else {
		sc.title, sc.restarts = id+" restarts", []int{member}
	}
	return err
}

func (s *script) restartAll(sc *scene) {
	if s.isFlink() {
		sc.title = "the job restarts from its state"
		return
	}
	sc.title = "rolling restart"
	for member := range s.model.Members {
		sc.restarts = append(sc.restarts, member)
	}
}

// replicaNumber returns n for the id of replica n of a consumer, and otherwise -1.
func replicaNumber(id, consumer string) int {
	n, err := strconv.Atoi(strings.TrimPrefix(id, consumer+"-"))
	if err != nil || planner.ReplicaID(consumer, n) != id {
		return -1
	}
	return n
}

func (s *script) scale(to planner.Scale, sc *scene) error {
	replica, ok := s.scalable[to.Consumer]
	if !ok {
		return sc.invalid("the group has no consumer %q with replicas", to.Consumer)
	}
	if to.Replicas < 0 || to.Replicas > planner.MaxMembers {
		return sc.invalid("replicas must be from 0 to %d, not %d", planner.MaxMembers, to.Replicas)
	}
	s.scenario.Consumers = slices.DeleteFunc(slices.Clone(s.scenario.Consumers), func(c planner.Consumer) bool {
		return replicaNumber(c.ID, to.Consumer) >= to.Replicas
	})
	sc.idle = len(s.scenario.Consumers) == len(s.model.Members)
	for n := range to.Replicas {
		replica.ID = planner.ReplicaID(to.Consumer, n)
		if _, running := s.model.FindMember(replica.ID); !running {
			s.scenario.Consumers, sc.idle = append(s.scenario.Consumers, replica), false
		}
	}
	sc.title = fmt.Sprintf("%s scales to %d", to.Consumer, to.Replicas)
	return nil
}

func (s *script) grow(topic planner.Topic, sc *scene) error {
	t := slices.IndexFunc(s.scenario.Topics, func(old planner.Topic) bool { return old.Name == topic.Name })
	if t < 0 {
		return sc.invalid("there is no topic %q", topic.Name)
	}
	old := &s.scenario.Topics[t]
	if len(topic.Routes) == 0 {
		topic.Routes = old.Routes
	}
	discovery, off := check.Discovery(&s.scenario.Group)
	switch err := topic.Validate(); {
	case off && s.isFlink():
		return sc.invalid("%s switches discovery off, so the job would leave the new partitions unread", discovery)
	case slices.Contains(s.dropped, topic.Name):
		return sc.invalid("the job no longer subscribes to %s, and would not discover its new partitions", topic.Name)
	case topic.Partitions <= old.Partitions:
		return sc.invalid("partitions must be more than the %d that %s has: a topic cannot shrink", old.Partitions, old.Name)
	case err != nil:
		return sc.blame(err)
	case len(old.Racks) > 0 && len(topic.Racks) == 0:
		return sc.invalid("racks are required, since %s has them and the broker decides where new partitions go", old.Name)
	}
	topic.Routes = routing.Evolve(old, &topic)
	sc.findings = routing.RemapFindings([]planner.Topic{*old}, []planner.Topic{topic})
	if spreadTraffic(old, &topic) {
		sc.findings = append(sc.findings, planner.Finding{
			Code: "load-spread-evenly", Severity: planner.Info, Subject: topic.Name,
			Message: "growth sends keys to other partitions, so the topic's traffic is taken to be even from here on; a hot key stays hot",
			Fix:     "give the event a load for each partition",
		})
	}
	s.scenario.Topics = slices.Clone(s.scenario.Topics)
	s.scenario.Topics[t] = topic
	_, read := s.model.Layout.Find(topic.Name)
	sc.title, sc.discovery, sc.idle = fmt.Sprintf("%s grows to %d partitions", topic.Name, topic.Partitions), s.isFlink(), !read
	return nil
}

// spreadTraffic gives a grown topic the old totals that it lacks. It reports whether that levels loads that were given one by one.
func spreadTraffic(old, grown *planner.Topic) (levelled bool) {
	total := func(loads []float64) (sum float64) {
		for _, load := range loads {
			sum += load
		}
		levelled = true
		return sum
	}
	if len(grown.Load) == 0 && grown.Rate == nil {
		if grown.Rate = old.Rate; len(old.Load) > 0 {
			grown.Rate = new(total(old.Load))
		}
	}
	if len(grown.Bytes) == 0 && len(old.Bytes) > 0 {
		grown.Bytes = slices.Repeat([]float64{total(old.Bytes) / float64(grown.Partitions)}, grown.Partitions)
	}
	return levelled
}

func (s *script) subscribe(to planner.Resubscription, sc *scene) error {
	if len(to.Topics) == 0 {
		return sc.invalid("topics must name at least one topic")
	}
	topics := slices.Compact(slices.Sorted(slices.Values(to.Topics)))
	sc.title = " subscribes to " + words.List(topics, 5)
	if to.Consumer == "" {
		sc.title = "the group" + sc.title
		s.scenario.Subscribe, s.scenario.Pattern = slices.Concat(topics, s.keptInState(topics, sc)), ""
		return nil
	}
	if s.isFlink() {
		return sc.invalid("consumer cannot be set: all subtasks of a Flink source share one subscription")
	}
	replica, scalable := s.scalable[to.Consumer]
	if scalable {
		replica.Topics = topics
		s.scalable[to.Consumer] = replica
	} else if _, err := s.member(to.Consumer, sc); err != nil {
		return err
	}
	sc.title, s.scenario.Consumers = to.Consumer+sc.title, slices.Clone(s.scenario.Consumers)
	for i, c := range s.scenario.Consumers {
		if c.ID == to.Consumer || scalable && replicaNumber(c.ID, to.Consumer) >= 0 {
			s.scenario.Consumers[i].Topics = topics
		}
	}
	return nil
}

// keptInState returns the topics that a restored KafkaSource goes on reading, though the sorted subscription drops them.
func (s *script) keptInState(subscribed []string, sc *scene) []string {
	if !s.isFlink() || s.scenario.Source == planner.LegacySource {
		return nil
	}
	s.dropped = slices.DeleteFunc(slices.Clone(s.model.Layout.Topics), func(topic string) bool {
		_, stays := slices.BinarySearch(subscribed, topic)
		return stays
	})
	if len(s.dropped) > 0 {
		sc.findings = append(sc.findings, predict.FlinkDropped(s.dropped))
	}
	return s.dropped
}

func (s *script) rescale(parallelism int, sc *scene) error {
	if !s.isFlink() {
		return sc.invalid("is for the flink strategy: consumers join, leave or scale")
	}
	sc.title, s.scenario.Parallelism = fmt.Sprintf("the job is restored at parallelism %d", parallelism), &parallelism
	return nil
}
