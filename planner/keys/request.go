package keys

import (
	"context"
	"slices"

	"planner/planner"
	"planner/planner/simulate"
)

// KeyRequest is a scenario with a sample of keys. The scenario may leave its group out and give only topics.
type KeyRequest struct {
	planner.Scenario `yaml:",inline"`
	KeySample        `yaml:",inline"`

	// The topic that the keys are sent to. It may be left out where there is only one.
	Topic string `json:"topic,omitempty"`
}

// Run answers a request. Owners are those of the group before any of the scenario's events.
func Run(ctx context.Context, request *KeyRequest) (*KeyReport, error) {
	scenario := request.Scenario
	scenario.Events = nil
	at := slices.IndexFunc(scenario.Topics, func(t planner.Topic) bool {
		return t.Name == request.Topic || request.Topic == "" && len(scenario.Topics) == 1
	})
	if at < 0 {
		return nil, planner.Invalidf("topic", "must name one of the scenario's %d topics", len(scenario.Topics))
	}
	var group *planner.Result
	var err error
	if len(scenario.Consumers) > 0 || scenario.Parallelism != nil {
		group, err = simulate.Run(ctx, &scenario)
	} else {
		err = scenario.ValidateTopics()
	}
	if err != nil {
		return nil, err
	}
	return Place(ctx, &scenario.Topics[at], group, &request.KeySample)
}

// KeyQuestion is a sample of keys for a topic that the service knows.
type KeyQuestion struct {
	KeySample `yaml:",inline"`

	// The group whose consumers are to be named.
	Group string `json:"group,omitempty"`
	// Whose owners count: live, or a plan's version, latest or approved. The default is approved.
	Owners string `json:"owners,omitempty"`
}
