// Package adopt turns a running group into a scenario, and says how much better it could be balanced.
package adopt

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"planner/planner"
	"planner/planner/diff"
	"planner/planner/live"
)

// ImportOptions supply what the broker cannot show.
type ImportOptions struct {
	// What counts as load. The default is messages.
	BalanceOn planner.Measure `json:"balance_on,omitempty" yaml:"balance_on"`
	// The consumers' library. The default is a guess from their client ids.
	Client planner.Client `json:"client,omitempty"`
	// For a group that shows no members: how many consumers it has when it runs.
	Consumers int `json:"consumers,omitempty"`
	// For a Flink job's group, which shows no members: the parallelism of its source.
	Parallelism int `json:"parallelism,omitempty"`
}

// Imported is a running group in the planner's terms.
type Imported struct {
	// The group's topics, load, members and strategy, with the present owners as previous.
	Scenario *planner.Scenario   `json:"scenario"`
	Load     planner.Measurement `json:"load"`
	// Absent where the broker shows no owners.
	Advice *Rebalance `json:"advice,omitempty"`
	// What was assumed or left out.
	Notes []string `json:"notes,omitempty"`
	// Whether the group and its topics were stored as configs.
	Stored bool `json:"stored"`
}

// Refusal says why a group cannot be imported as it stands, or returns "".
func Refusal(view *live.View) string {
	switch {
	case view.Kind != live.Classic && view.Kind != live.Consumer && view.Kind != live.OffsetsOnly:
		return fmt.Sprintf("it is not a consumer group: its kind is %s", view.Kind)
	case view.Rebalancing:
		return fmt.Sprintf("it is rebalancing (%s): try again when it is stable", view.State)
	case len(view.Reads) == 0:
		return "it has no members and no commits, so its topics are unknown"
	}
	return ""
}

// Group builds the scenario of a group that has no [Refusal]. The load must cover the topics that it reads.
func Group(ctx context.Context, view *live.View, load *live.Load, options ImportOptions) (*Imported, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if err := load.Supports(options.BalanceOn); err != nil {
		return nil, err
	}
	s := &planner.Scenario{Topics: load.Topics}
	s.Name, s.BalanceOn, s.Client = view.Name, options.BalanceOn, options.Client
	for _, topic := range load.Topics {
		s.Subscribe = append(s.Subscribe, topic.Name)
	}
	im := &Imported{Scenario: s, Load: load.Measurement}
	for _, topic := range view.Reads {
		if !slices.Contains(s.Subscribe, topic) {
			im.note("topic %q does not exist, and is left out", topic)
		}
	}
	if len(view.Members) == 0 {
		return im, im.withoutMembers(options)
	}
	if options.Consumers > 0 || options.Parallelism > 0 {
		return nil, planner.Invalidf("", "consumers and parallelism are for a group that shows no members, and this one has some")
	}
	im.takeStrategy(&view.Group)
	named := im.takeMembers(view.Group)
	m, err := planner.Compile(s)
	if err != nil {
		return nil, err
	}
	s.Previous = diff.Owners(m, new(planner.Result), named)
	im.Advice, err = advise(ctx, *s)
	return im, err
}

// Validate checks the options, so that a fault shows before any load is measured.
func (o ImportOptions) Validate() error {
	if o.Consumers < 0 || o.Consumers > planner.MaxMembers {
		return planner.Invalidf("consumers", "must be from 1 to %d, not %d", planner.MaxMembers, o.Consumers)
	}
	group := planner.Group{Subscribe: []string{"any"}, BalanceOn: o.BalanceOn, Client: o.Client}
	o.staff(&group)
	if group.Parallelism == nil {
		group.Consumers = []planner.Consumer{{ID: "any"}}
	}
	return group.Validate()
}

// staff gives a group the consumers or subtasks that the options name.
func (o ImportOptions) staff(group *planner.Group) {
	if o.Consumers != 0 {
		group.Consumers = []planner.Consumer{{ID: "consumer", Replicas: &o.Consumers}}
	}
	if o.Parallelism != 0 {
		group.Strategy, group.Parallelism = planner.Strategies(planner.Flink), &o.Parallelism
	}
}

func (im *Imported) note(format string, args ...any) {
	im.Notes = append(im.Notes, fmt.Sprintf(format, args...))
}

func (im *Imported) withoutMembers(options ImportOptions) error {
	im.note("the broker shows no members, so owners and strategy are unknown, and the topics are those with commits")
	if options.Consumers == 0 && options.Parallelism == 0 {
		im.note("as it is, the scenario serves only for capacity: give consumers, or parallelism for a Flink job")
		return nil
	}
	options.staff(&im.Scenario.Group)
	_, err := planner.Compile(im.Scenario)
	return err
}

// defaultClientIDs tell the libraries apart, where the application has set no client id.
var defaultClientIDs = map[planner.Client]string{
	planner.Librdkafka: "rdkafka", planner.FranzGo: "kgo", planner.Sarama: "sarama", planner.KafkaGo: "segmentio/kafka-go",
}

func (im *Imported) takeStrategy(group *live.Group) {
	s, strategy := im.Scenario, diff.RunningStrategy(group)
	for _, client := range planner.AllClients {
		if mark := defaultClientIDs[client]; s.Client == "" && mark != "" && strings.Contains(group.Members[0].ClientID, mark) {
			s.Client = client
		}
	}
	switch {
	case !slices.Contains(planner.AllStrategies, strategy) || !s.Client.Has(strategy):
		im.note("the group runs %q, which cannot be predicted, so the strategy is %s", strategy, planner.Weighted)
		strategy = planner.Weighted
	case s.Client == "" && !strategy.OnBroker() && strategy != planner.Weighted:
		im.note("the broker does not show the client library, so %s is assumed: give client if it is another", planner.Java)
	}
	s.Strategy = planner.Strategies(strategy)
}
