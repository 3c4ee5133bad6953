package adopt

import (
	"slices"

	"planner/planner"
	"planner/planner/health"
	"planner/planner/live"
)

// Stored is what the service holds of a group, and a broker cannot show.
type Stored struct {
	planner.Configs
	// Approved may be nil.
	Approved *planner.Plan
}

// takeRules gives the scenario, which has its topics, the stored routes and rules. It returns the stored consumer of each member id that
// has one, or nil where the consumers have nothing to add.
func (im *Imported) takeRules(stored *Stored, group *live.Group) (map[string]*planner.Consumer, error) {
	s, config := im.Scenario, &stored.Group.Group
	s.Cost, s.Copartition, s.Tolerance, s.MaxMoves = config.Cost, config.Copartition, config.Tolerance, config.MaxMoves
	s.Settings, s.Thresholds, s.Watch = config.Settings, config.Thresholds, config.Watch
	for _, topic := range stored.Topics {
		if t := slices.Index(s.Subscribe, topic.Name); t >= 0 {
			s.Topics[t].Routes = topic.Routes
		}
	}
	if !slices.ContainsFunc(config.Consumers, func(c planner.Consumer) bool {
		return c.Weight != nil || c.Capacity != nil || len(c.Pins)+len(c.Routes) > 0
	}) {
		return nil, nil
	}
	m, err := planner.Compile(&planner.Scenario{Group: *config, Topics: s.Topics})
	if err != nil {
		return nil, err
	}
	known := map[string]*planner.Consumer{}
	for memberID, id := range health.Consumers(m, stored.Approved, group) {
		c, _ := m.FindMember(id)
		known[memberID] = m.Members[c].Entry
	}
	return known, nil
}
