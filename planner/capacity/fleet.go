package capacity

import (
	"cmp"
	"fmt"
	"slices"

	"planner/planner"
	"planner/planner/words"
)

// fleet is a scenario's group at any number of pods. A pod is sizing.threads_per_pod copies of one consumer.
type fleet struct {
	scenario planner.Scenario
	flink    bool
	threads  int
	// fixed has an entry for each member that stays as it is.
	fixed []planner.Consumer
	// template is the consumer that is copied. Its capacity is 1 where none was given.
	template planner.Consumer
	// ids names the copies. The running members come first, so that previous applies to them.
	ids []string
	// sized says that the capacities were given.
	sized bool
	// flattened says that consumers which differ were replaced by like ones.
	flattened bool

	// base is the model of one pod, and largest that of the most pods compiled so far.
	base, largest *planner.Model
	// ranked spares the weighted copy of a fleet a second sort of the same loads.
	ranked planner.Heaviest
}

// newFleet takes the consumers from current, which is nil where the scenario has none.
func newFleet(s *planner.Scenario, strategy planner.Strategy, z *planner.Sizing, current *planner.Model) (f *fleet, err error) {
	f = &fleet{scenario: *s, flink: strategy == planner.Flink, threads: *z.ThreadsPerPod, template: planner.Consumer{ID: "consumer"}}
	if f.scenario.Events = nil; !strategy.HasHistory() {
		f.scenario.Previous = nil
	}
	switch {
	case z.Scale != "":
		err = f.scaleEntry(z, current)
	case len(s.Consumers) > 0:
		f.copyAlike(current)
	case s.Previous != nil:
		f.ids = slices.Clone(s.Previous.Consumers)
	}
	if err != nil {
		return nil, err
	}
	f.template.Capacity = cmp.Or(z.ConsumerCapacity, f.template.Capacity)
	if f.sized = f.template.Capacity != nil; !f.sized {
		f.template.Capacity = new(1.0)
	}
	f.base, err = f.compile(f.members(1), f.scenario.Previous)
	f.largest = f.base
	return f, err
}

// copyAlike makes the template of what all the consumers have in common.
func (f *fleet) copyAlike(current *planner.Model) {
	first := current.Members[0]
	f.template = single(first)
	f.template.ID, f.template.Weight, f.template.Pins = first.Entry.ID, nil, nil
	for _, member := range current.Members {
		c := member.Entry
		f.ids = append(f.ids, member.ID)
		f.flattened = f.flattened || member.Weight != first.Weight || len(c.Pins) > 0
		if c.Capacity == nil || first.Entry.Capacity == nil || *c.Capacity != *first.Entry.Capacity {
			f.template.Capacity = nil
		}
		if c != first.Entry && (!sameSet(c.Topics, first.Entry.Topics) || !sameSet(c.Routes, first.Entry.Routes)) {
			f.template.Topics, f.template.Routes, f.flattened = nil, nil, true
		}
		if c.Rack != first.Entry.Rack {
			f.template.Rack, f.flattened = "", true
		}
		if c.Strategy != first.Entry.Strategy {
			f.template.Strategy = planner.Strategies(current.Strategy)
		}
		if !member.Static {
			f.template.Static = new(false)
		}
	}
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// scaleEntry makes the template of the entry that the sizing names, and fixes the other members.
// One with no capacity gets the template's, in proportion to its weight.
func (f *fleet) scaleEntry(z *planner.Sizing, current *planner.Model) error {
	at := -1
	if len(f.scenario.Consumers) > 0 {
		at = slices.IndexFunc(current.Members, func(m planner.Member) bool { return m.Entry.ID == z.Scale })
	}
	if at < 0 {
		return planner.Invalidf("sizing.scale", "there is no consumer %q", z.Scale)
	}
	scaled := current.Members[at]
	capacity := cmp.Or(z.ConsumerCapacity, scaled.Entry.Capacity)
	switch {
	case len(scaled.Entry.Pins) > 0:
		return planner.Invalidf("sizing.scale", "%q has pins, which its copies cannot share", z.Scale)
	case capacity == nil:
		return errNoCapacity
	}
	f.template = single(scaled)
	f.template.ID = z.Scale
	if scaled.Entry.Weight == nil && scaled.Entry.Capacity != nil && scaled.Weight == *scaled.Entry.Capacity {
		f.template.Weight = capacity
	}
	for _, member := range current.Members {
		if member.Entry == scaled.Entry {
			f.ids = append(f.ids, member.ID)
			continue
		}
		c := single(member)
		c.Capacity = cmp.Or(c.Capacity, new(*capacity*member.Weight/scaled.Weight))
		f.fixed = append(f.fixed, c)
	}
	return nil
}

// single returns an entry for just this member.
func single(member planner.Member) planner.Consumer {
	c := *member.Entry
	c.ID, c.Weight, c.Replicas, c.MinReplicas, c.MaxReplicas = member.ID, &member.Weight, nil, nil, nil
	return c
}

func (f *fleet) alike() bool { return len(f.fixed) == 0 }

// fresh reports whether the members differ in nothing, not even in what they own now.
func (f *fleet) fresh() bool { return f.alike() && f.scenario.Previous == nil }

// size is the number of members with this many pods.
func (f *fleet) size(pods int) int { return len(f.fixed) + pods*f.threads }

// members lists the fixed members, and then the copies pod by pod.
func (f *fleet) members(pods int) []planner.Consumer {
	members := append(make([]planner.Consumer, 0, f.size(pods)), f.fixed...)
	f.name(pods * f.threads)
	for _, id := range f.ids[:pods*f.threads] {
		members = append(members, f.template)
		members[len(members)-1].ID = id
	}
	return members
}

// name extends ids to n copies.
func (f *fleet) name(n int) {
	if len(f.ids) >= n {
		return
	}
	taken := make(map[string]bool, len(f.ids))
	for _, id := range f.ids {
		taken[id] = true
	}
	for _, c := range f.fixed {
		taken[c.ID] = true
	}
	for i := len(f.ids); len(f.ids) < n; i++ {
		if id := planner.ReplicaID(f.template.ID, i); !taken[id] {
			f.ids = append(f.ids, id)
		}
	}
}

func (f *fleet) compile(members []planner.Consumer, previous *planner.Assignment) (*planner.Model, error) {
	s := f.scenario
	s.Consumers, s.Previous = members, previous
	if f.flink {
		s.Consumers, s.Parallelism = nil, new(len(members))
	}
	return planner.Compile(&s)
}

// model returns the group at this many pods. A fresh fleet compiles seldom, and cuts a larger model down.
func (f *fleet) model(pods int) (_ *planner.Model, err error) {
	if !f.fresh() {
		return f.compile(f.members(pods), f.scenario.Previous)
	}
	n := f.size(pods)
	if n > len(f.largest.Members) {
		if f.largest, err = f.compile(f.members(min(2*pods, planner.MaxMembers/f.threads)), nil); err != nil {
			return nil, err
		}
	}
	m := *f.largest
	m.Members, m.Pools = m.Members[:n], slices.Clone(m.Pools)
	for i, pool := range m.Pools {
		m.Pools[i] = pool[:min(n, len(pool))]
	}
	return &m, nil
}

// capacity returns that of a member of one of the fleet's models. A Flink subtask carries none.
func (f *fleet) capacity(member *planner.Member) float64 {
	return *cmp.Or(member.Entry.Capacity, f.template.Capacity)
}

// weighted returns the same fleet under a fresh plan of the weighted strategy.
func (f *fleet) weighted() (_ *fleet, err error) {
	w := *f
	w.scenario.Previous = nil
	w.scenario.Group = planner.Group{
		Strategy: planner.Strategies(planner.Weighted), Subscribe: append(slices.Clone(f.base.Layout.Topics), f.base.Unread...),
		BalanceOn: f.scenario.BalanceOn, Cost: f.scenario.Cost, Copartition: f.scenario.Copartition,
		Tolerance: f.scenario.Tolerance, MaxMoves: f.scenario.MaxMoves,
	}
	w.ids, w.fixed, w.template.Strategy = slices.Clone(f.ids), slices.Clone(f.fixed), ""
	for i := range w.fixed {
		w.fixed[i].Strategy = ""
	}
	if w.base, err = w.compile(w.members(1), nil); err != nil {
		return nil, err
	}
	w.largest = w.base
	return &w, nil
}

// describe names a count of the fleet's members, and of its pods where those differ.
func (f *fleet) describe(pods int) string {
	switch {
	case f.flink:
		return fmt.Sprintf("parallelism %d", pods)
	case !f.alike():
		return fmt.Sprintf("%s (%d of them %s)", words.Plural(f.size(pods), "consumer"), pods*f.threads, f.template.ID)
	case f.threads > 1:
		return fmt.Sprintf("%s (%s of %d threads)", words.Plural(f.size(pods), "consumer"), words.Plural(pods, "pod"), f.threads)
	}
	return words.Plural(pods, "consumer")
}
