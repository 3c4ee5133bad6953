// Package adopt turns a running group into a scenario, and says how much better it could be balanced.
package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"planner/planner"
	"planner/planner/diff"
	"planner/planner/live"
)

// ImportRequest says how to measure a group, and supplies what the broker cannot show.
type ImportRequest struct {
	planner.Sampling `yaml:",inline"`
	// Store nothing.
	DryRun bool `json:"dry_run,omitempty" yaml:"dry_run"`
	// Replace the group's stored config, and the loads in its topics' stored configs. By default they are left as they are.
	Replace bool `json:"replace,omitempty"`

	// What counts as load. The default is the stored config's, or messages.
	BalanceOn planner.Measure `json:"balance_on,omitempty" yaml:"balance_on"`
	// The consumers' library. The default is the stored config's, or a guess from their client ids.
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
	// Absent where the broker shows no owners, and for a Flink job.
	Advice *Rebalance `json:"advice,omitempty"`
	// What was assumed or left out.
	Notes []string `json:"notes,omitempty"`
	// Whether the group's config was written.
	StoredGroup bool `json:"stored_group"`
	// The topics whose configs were written.
	StoredTopics []string `json:"stored_topics"`
}

// Refusal says why a group cannot be imported as it stands, or returns "".
func Refusal(view *live.View) string {
	switch {
	case !view.Kind.Plannable() || view.Rebalancing:
		return view.Caveat()
	case len(view.Reads) == 0:
		return "it has no members and no commits, so its topics are unknown"
	}
	return ""
}

// Group builds the scenario of a group that has no [Refusal], for a valid request.
// The load must cover the topics that the group reads. Stored may be nil.
func Group(ctx context.Context, view *live.View, load *live.Load, stored *Stored, request ImportRequest) (*Imported, error) {
	if stored == nil {
		return build(ctx, view, load, nil, request)
	}
	request.Client, request.BalanceOn = cmp.Or(request.Client, stored.Group.Client), cmp.Or(request.BalanceOn, stored.Group.BalanceOn)
	misfit := errors.New("they are for another balance_on")
	if request.BalanceOn.Same(stored.Group.BalanceOn) {
		im, err := build(ctx, view, load, stored, request)
		if misfit = err; !errors.As(err, new(planner.Invalid)) {
			return im, err
		}
	}
	im, err := build(ctx, view, load, nil, request)
	if err == nil {
		im.Note("the stored config's weights and rules are not used: %v", misfit)
	}
	return im, err
}

func build(ctx context.Context, view *live.View, load *live.Load, stored *Stored, request ImportRequest) (_ *Imported, err error) {
	if err := load.Supports(request.BalanceOn); err != nil {
		return nil, err
	}
	s := new(planner.Scenario)
	s.Name, s.BalanceOn, s.Client = view.Name, request.BalanceOn, request.Client
	racks := slices.ContainsFunc(view.Members, func(m live.Member) bool { return m.Rack != "" })
	for _, topic := range load.Topics {
		if !racks {
			topic.Racks = nil
		}
		s.Topics, s.Subscribe = append(s.Topics, topic), append(s.Subscribe, topic.Name)
	}
	im := &Imported{Scenario: s, Load: load.Measurement}
	for _, topic := range view.Reads {
		if !slices.Contains(s.Subscribe, topic) {
			im.Note("topic %q does not exist, and is left out", topic)
		}
	}
	var known map[string]*planner.Consumer
	if stored != nil {
		if known, err = im.takeRules(stored, &view.Group); err != nil {
			return nil, err
		}
		if view.Kind == live.FlinkJob || request.Parallelism > 0 {
			s.Flink, s.Source = stored.Group.Flink, stored.Group.Source
		}
	}
	if len(view.Members) == 0 {
		return im, im.withoutMembers(request)
	}
	if request.Consumers > 0 || request.Parallelism > 0 {
		return nil, planner.Invalidf("", "consumers and parallelism are for a group that shows no members, and this one has some")
	}
	named := &view.Group
	if view.Kind == live.FlinkJob {
		ImportRequest{Parallelism: len(view.Members)}.staff(&s.Group)
	} else {
		im.takeStrategy(&view.Group)
		named = im.takeMembers(view.Group, known)
	}
	m, err := planner.Compile(s)
	if err != nil {
		return nil, err
	}
	if s.Previous = diff.Owners(m, new(planner.Result), named); view.Kind != live.FlinkJob {
		im.Advice, err = advise(ctx, *s)
	}
	return im, err
}

// Validate checks the request, so that a fault shows before any load is measured.
func (r ImportRequest) Validate() error {
	if r.DryRun && r.Replace {
		return planner.Invalidf("replace", "cannot be set together with dry_run")
	}
	if r.Consumers < 0 || r.Consumers > planner.MaxMembers {
		return planner.Invalidf("consumers", "must be from 1 to %d, not %d", planner.MaxMembers, r.Consumers)
	}
	group := planner.Group{Subscribe: []string{"any"}, BalanceOn: r.BalanceOn, Client: r.Client}
	r.staff(&group)
	if group.Parallelism == nil {
		group.Consumers = []planner.Consumer{{ID: "any"}}
	}
	return group.Validate()
}

// staff gives a group the consumers or subtasks that the request names.
func (r ImportRequest) staff(group *planner.Group) {
	if r.Consumers != 0 {
		group.Consumers = []planner.Consumer{{ID: "consumer", Replicas: &r.Consumers}}
	}
	if r.Parallelism != 0 {
		group.Strategy, group.Parallelism = planner.Strategies(planner.Flink), &r.Parallelism
	}
}

// Note adds to Notes.
func (im *Imported) Note(format string, args ...any) {
	im.Notes = append(im.Notes, fmt.Sprintf(format, args...))
}

func (im *Imported) withoutMembers(request ImportRequest) error {
	im.Note("the broker shows no members, so owners and strategy are unknown, and the topics are those with commits")
	if request.Consumers == 0 && request.Parallelism == 0 {
		im.Note("as it is, the scenario serves only for capacity: give consumers, or parallelism for a Flink job")
		return nil
	}
	request.staff(&im.Scenario.Group)
	_, err := planner.Compile(im.Scenario)
	return err
}

// libraryOf tells a library by its default client id, or returns "". Java's holds the group id, which can be any text.
func libraryOf(member live.Member) planner.Client {
	if strings.HasSuffix(member.ClientID, "(github.com/segmentio/kafka-go)") {
		return planner.KafkaGo
	}
	return map[string]planner.Client{"rdkafka": planner.Librdkafka, "kgo": planner.FranzGo, "sarama": planner.Sarama}[member.ClientID]
}

func (im *Imported) takeStrategy(group *live.Group) {
	s, strategy := im.Scenario, diff.RunningStrategy(group)
	for _, member := range group.Members {
		s.Client = cmp.Or(s.Client, libraryOf(member))
	}
	switch {
	case !slices.Contains(planner.AllStrategies, strategy) || !s.Client.Has(strategy):
		im.Note("the group runs %q, which cannot be predicted, so the strategy is %s", strategy, planner.Weighted)
		strategy = planner.Weighted
	case s.Client == "" && !strategy.OnBroker() && strategy != planner.Weighted:
		im.Note("the broker does not show the client library, so %s is assumed: give client if it is another", planner.Java)
	}
	s.Strategy = planner.Strategies(strategy)
}
