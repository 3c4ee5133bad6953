package planner

import "reflect"

// Applied is a scenario as it was stored.
type Applied struct {
	Topics []TopicConfig `json:"topics"`
	// Left out where the scenario has only topics.
	Group *GroupConfig `json:"group,omitempty"`
}

// Storable checks a scenario's topics and group as configs. It returns the group, which subscribes to those topics
// unless it names its own, or nil where there are only topics.
func (s *Scenario) Storable() (*Group, error) {
	if reflect.ValueOf(s.Group).IsZero() {
		return nil, s.ValidateTopics()
	}
	group := s.Group
	if err := CheckGroupID(group.Name); err != nil {
		return nil, Invalidf("name", "is the Kafka group id, and %v", err)
	}
	if len(group.Subscribe) == 0 && group.Pattern == "" {
		for _, topic := range s.Topics {
			group.Subscribe = append(group.Subscribe, topic.Name)
		}
	}
	if len(s.Topics) > 0 {
		if err := s.ValidateTopics(); err != nil {
			return nil, err
		}
	}
	return &group, group.Validate()
}
