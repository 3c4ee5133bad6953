package simulate

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"planner/planner"
)

// Comparison holds what every strategy makes of one scenario.
type Comparison struct {
	// Best first: those that keep the scenario's rules, then by bad_case, by moves and handovers, by pauses, and by certainty.
	Strategies []Contender `json:"strategies"`
	// The strategies that this group cannot run.
	Unavailable []Unavailable `json:"unavailable,omitempty"`
	// What to know before acting on it.
	Note string `json:"note,omitempty"`
}

// Contender is one strategy's result before any event.
type Contender struct {
	planner.Result
	// Whether the scenario names this strategy.
	Current bool `json:"current"`
	// What selects it in the scenario's client. Several settings have a line each.
	Config string `json:"config"`
	// The imbalance at worst, whatever the member ids, before or after any of the events.
	BadCase float64 `json:"bad_case"`
	// Whether it may break the scenario's pins, routes, copartition or max_moves.
	BreaksRules bool `json:"breaks_rules"`
	// The cost of all the scenario's events together.
	Disruption *planner.Disruption `json:"disruption,omitempty"`
}

// Unavailable says why a strategy was left out.
type Unavailable struct {
	Strategy planner.Strategy `json:"strategy"`
	Reason   string           `json:"reason"`
}

// Compare runs every strategy on a scenario, which must be valid for its own.
func Compare(ctx context.Context, s *planner.Scenario) (*Comparison, error) {
	m, err := planner.Compile(s)
	if err != nil {
		return nil, err
	}
	if _, err := writeScript(ctx, m); err != nil {
		return nil, err
	}
	c := &Comparison{Strategies: []Contender{}}
	if m.Strategy == planner.Flink {
		c.Note = "A Flink source cannot choose its strategy. The others show what as many static consumers would get."
	}
	for _, strategy := range planner.AllStrategies {
		contender, err := contend(ctx, m, strategy)
		switch {
		case errors.As(err, new(planner.Invalid)):
			c.Unavailable = append(c.Unavailable, Unavailable{strategy, err.Error()})
		case err != nil:
			return nil, err
		default:
			c.Strategies = append(c.Strategies, contender)
		}
	}
	slices.SortStableFunc(c.Strategies, func(a, b Contender) int { return slices.Compare(a.rank(), b.rank()) })
	return c, nil
}

func contend(ctx context.Context, m *planner.Model, strategy planner.Strategy) (Contender, error) {
	s, err := recast(m, strategy)
	if err != nil {
		return Contender{}, err
	}
	r, err := Run(ctx, s)
	if err != nil {
		return Contender{}, err
	}
	c := Contender{Result: *r, Current: strategy == m.Strategy, Config: selector(m.Client, strategy)}
	c.judge(r.Summary, r.Findings)
	if c.Steps = nil; len(r.Steps) > 0 {
		c.Disruption = &planner.Disruption{}
	}
	for _, step := range r.Steps {
		c.judge(step.Summary, step.Findings)
		c.Disruption.Add(step.Disruption)
	}
	return c, nil
}

func (c *Contender) judge(sum planner.Summary, findings []planner.Finding) {
	c.BadCase = max(c.BadCase, *cmp.Or(sum.WorstImbalance, &sum.Imbalance))
	c.BreaksRules = c.BreaksRules || slices.ContainsFunc(findings, func(f planner.Finding) bool { return f.Code == "rule-broken" })
}

// rank lists the figures by which contenders are ordered, lowest first.
func (c *Contender) rank() []float64 {
	breaks, cost := 0.0, cmp.Or(c.Disruption, &planner.Disruption{})
	if c.BreaksRules {
		breaks = 1
	}
	doubt := slices.Index([]planner.Certainty{planner.Exact, planner.Sets, planner.Counts, planner.Estimate}, c.Certainty)
	// Rounded, so that the order of a sum cannot decide between equal imbalances.
	return []float64{breaks, math.Round(c.BadCase * 1e9), float64(c.Summary.Moves + cost.Handovers), float64(cost.Pauses), float64(doubt)}
}

// recast returns the model's scenario under another strategy. Flink's subtasks stand in for consumers, and the
// other way round, where nothing is lost by it.
func recast(m *planner.Model, strategy planner.Strategy) (*planner.Scenario, error) {
	s := *m.Scenario
	s.Strategy, s.Consumers = planner.Strategies(strategy), offeringNothing(s.Consumers)
	s.Events = slices.Clone(s.Events)
	for i, event := range s.Events {
		if event.Join != nil {
			s.Events[i].Join = &offeringNothing([]planner.Consumer{*event.Join})[0]
		}
	}
	switch {
	case (strategy == planner.Flink) == (m.Strategy == planner.Flink):
	case len(s.Events) > 0:
		return nil, planner.Invalidf("events", "a Flink job and a consumer group do not go through the same events")
	case strategy != planner.Flink:
		s.Parallelism, s.Source, s.Flink, s.Static = nil, "", nil, true
		for _, subtask := range m.Members {
			s.Consumers = append(s.Consumers, planner.Consumer{ID: subtask.ID})
		}
	case !m.EqualSubscriptions() || slices.ContainsFunc(m.Members, func(member planner.Member) bool {
		return member.Weight != m.Members[0].Weight || len(member.Entry.Pins)+len(member.Entry.Routes) > 0
	}):
		return nil, planner.Invalidf("consumers", "differ in weight, topics, routes or pins, and Flink's subtasks are all alike")
	default:
		s.Parallelism, s.Consumers = new(len(m.Members)), nil
	}
	return &s, nil
}

// offeringNothing returns the consumers without strategies of their own, which would override the group's.
func offeringNothing(consumers []planner.Consumer) []planner.Consumer {
	consumers = slices.Clone(consumers)
	for i := range consumers {
		consumers[i].Strategy = ""
	}
	return consumers
}
