package health

import (
	"cmp"
	"slices"

	"planner/planner"
	"planner/planner/diff"
	"planner/planner/live"
	"planner/planner/track"
)

// Evidence is all that is known of one group.
type Evidence struct {
	// Group is the stored config, or empty.
	Group *planner.Group
	// Model is the stored config with its topics. It is nil without one.
	Model *planner.Model
	// Consumers gives the consumer id of each member id that has one.
	Consumers map[string]string
	// View is nil when the group could not be read. Otherwise call Observe before Assess.
	View   *live.View
	Memory *track.Memory
	// Rates has each topic's measured messages/s, where there was enough traffic to tell.
	Rates map[string][]float64
	// Predicted returns the findings about the layout that the config predicts, if any. They stand in where owners cannot be seen.
	Predicted func() []planner.Finding
	// Reasons says what could not be read.
	Reasons []string
}

// Consumers returns the model's consumer id for each live member that owns something and can be told to be that consumer.
// A member that bears no consumer's name is matched by its overlap with the plan, which may be nil, but only where
// the consumers are alike: a guess must not give it another's weight or capacity.
func Consumers(m *planner.Model, plan *planner.Plan, group *live.Group) map[string]string {
	planned := planner.Result{Certainty: planner.Exact}
	if plan != nil {
		planned.Consumers = plan.Consumers
	}
	capacity := func(member planner.Member) float64 { return *cmp.Or(member.Entry.Capacity, new(0.0)) }
	alike := !slices.ContainsFunc(m.Members, func(member planner.Member) bool {
		return member.Weight != m.Members[0].Weight || capacity(member) != capacity(m.Members[0])
	})
	ids, owners := map[string]string{}, diff.Owners(m, &planned, group)
	for _, member := range group.Members {
		names := member.Names()
		for p := range member.Partitions.All() {
			id, _ := owners.Owner(p.Topic, p.Number)
			if c, ok := m.FindMember(id); ok && (alike || slices.Contains(names[:], id) || member.Follower == m.Members[c].Entry.ID) {
				ids[member.ID] = id
				break
			}
		}
	}
	return ids
}

// Topics names, in order, the topics that the view covers.
func (e *Evidence) Topics() (names []string) {
	for i := range e.View.Partitions {
		if name := e.View.Partitions[i].Topic; i == 0 || name != names[len(names)-1] {
			names = append(names, name)
		}
	}
	return names
}

// Observe shows the view, if there is one, to the memory, and takes the memory's rates where it has none yet.
func (e *Evidence) Observe() track.Changes {
	if e.View == nil {
		return track.Changes{}
	}
	e.dropLeftovers()
	changes := e.Memory.Observe(e.View, e.Group, e.Consumers)
	e.Memory.Reclassify(&e.View.Group, e.View.At)
	rates, messages := map[string][]float64{}, 0.0
	for _, topic := range e.Topics() {
		rates[topic], messages = e.Memory.Rates(topic), messages+e.Memory.Produced(topic)
		if rates[topic] == nil {
			return changes
		}
	}
	e.useRates(rates, messages)
	return changes
}

// dropLeftovers keeps the commits on a topic that was dropped long ago from passing for lag, where the broker shows no subscriptions.
func (e *Evidence) dropLeftovers() {
	switch v := e.View; {
	case v.ShowsTopics() || !v.Kind.Plannable():
	case e.Model != nil:
		v.TakeTopics(e.Model.Layout.Topics)
	case len(v.Members) > 0:
		v.TakeTopics(v.TopicsRead(nil))
	}
}

// UseLoad takes the rates of a measurement.
func (e *Evidence) UseLoad(load *live.Load) {
	seconds := load.SampleSeconds
	if load.Method == planner.ByTimestamps {
		seconds = load.WindowSeconds
	}
	rates, messages, written := map[string][]float64{}, 0.0, 0.0
	for _, topic := range load.Topics {
		rates[topic.Name] = topic.Load
		for _, rate := range topic.Load {
			messages += rate * seconds
		}
	}
	// A young topic's rates cover less than the window.
	for i := range e.View.Partitions {
		written += float64(*cmp.Or(e.View.Partitions[i].End, new(int64)))
	}
	e.useRates(rates, min(messages, written))
}

// useRates takes rates only if they rest on enough messages to be more than noise.
func (e *Evidence) useRates(rates map[string][]float64, messages float64) {
	if e.Rates == nil && messages >= max(200, 20*float64(len(e.View.Partitions))) {
		e.Rates = rates
	}
}
