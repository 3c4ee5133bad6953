package review

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"planner/planner"
	"planner/planner/document"
	"planner/planner/words"
)

// ConfigChange is one field, topic or consumer that is added, removed or changed.
type ConfigChange struct {
	// Such as strategy, topics.orders.partitions or consumers.big.
	Path string `json:"path"`
	// The old value as JSON, cut short where it is long. Absent for an addition.
	Before string `json:"before,omitempty"`
	// The new value. Absent for a removal.
	After string `json:"after,omitempty"`
}

// longValue is the length in bytes from which a value is summed up or cut short.
const longValue = 120

// fields is a JSON object.
type fields map[string]jsontext.Value

func fieldsOf[T any](value T) (f fields, err error) {
	text, err := document.JSON(value)
	if err == nil {
		err = json.Unmarshal(text, &f)
	}
	return f, err
}

// configChanges lists what differs between the two configs. The side after may be nil.
func configChanges(before *side, proposed *planner.Scenario, after *side) ([]ConfigChange, error) {
	if before.live != nil {
		return liveChanges(before, after), nil
	}
	old, err := entries(before.model.Scenario)
	if err != nil {
		return nil, err
	}
	next, err := entries(proposed)
	if err != nil {
		return nil, err
	}
	var changes []ConfigChange
	for _, path := range keysOfBoth(old, next) {
		a, wasThere := old[path]
		b, isThere := next[path]
		if !wasThere || !isThere {
			changes = append(changes, ConfigChange{path, a.brief(), b.brief()})
			continue
		}
		for _, name := range keysOfBoth(a, b) {
			if !slices.Equal(a[name], b[name]) {
				changes = append(changes, changed(path, name, a[name], b[name]))
			}
		}
	}
	return changes, nil
}

func changed(path, name string, a, b jsontext.Value) ConfigChange {
	if path != "" {
		name = path + "." + name
	}
	c := ConfigChange{name, brief(a), brief(b)}
	if c.Before == c.After {
		c.After += ", with other values"
	}
	return c
}

func keysOfBoth[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.SortFunc(keys, planner.NaturalCompare)
	return slices.Compact(keys)
}

// entries splits a config into objects by path. It spells out defaults and sorts sets, so that neither shows as a change.
func entries(s *planner.Scenario) (map[string]fields, error) {
	g := s.Group
	g.Strategy = planner.Strategies(joined(g.Offers(&planner.Consumer{})))
	g.Client, g.BalanceOn = cmp.Or(g.Client, planner.Java), cmp.Or(g.BalanceOn, planner.Messages)
	g.Tolerance, g.Subscribe = cmp.Or(g.Tolerance, new(planner.DefaultTolerance)), sorted(g.Subscribe)
	if g.Subscribe = slices.Compact(g.Subscribe); len(g.Subscribe) == len(s.Topics) {
		g.Subscribe = nil
	}
	g.Consumers, g.Settings, g.Cost, g.Thresholds, g.Watch = nil, nil, nil, nil, nil

	all := map[string]fields{}
	var failed error
	add := func(path, key string) func(fields, error) {
		return func(f fields, err error) {
			delete(f, key)
			if all[path], failed = f, errors.Join(failed, err); f == nil {
				all[path] = fields{}
			}
		}
	}
	add("", "")(fieldsOf(g))
	add("settings", "")(fieldsOf(s.Settings))
	add("cost", "")(fieldsOf(s.Cost))
	add("thresholds", "")(fieldsOf(s.Thresholds))
	add("watch", "")(fieldsOf(s.Watch))
	for _, t := range s.Topics {
		t.Routes = slices.SortedFunc(slices.Values(t.Routes), func(a, b planner.Route) int { return cmp.Compare(a.Name, b.Name) })
		add("topics."+t.Name, "name")(fieldsOf(t))
	}
	for _, c := range s.Consumers {
		c.Strategy, c.Topics, c.Routes = planner.Strategies(joined(c.Strategy.List())), sorted(c.Topics), sorted(c.Routes)
		add("consumers."+c.ID, "id")(fieldsOf(c))
	}
	return all, failed
}

func sorted(names []string) []string { return slices.Sorted(slices.Values(names)) }

func joined(list []planner.Strategy) string {
	names := make([]string, len(list))
	for i, name := range list {
		names[i] = string(name)
	}
	return strings.Join(names, ",")
}

func (f fields) brief() string {
	if f == nil {
		return ""
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		parts = append(parts, name+": "+brief(f[name]))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func brief(value jsontext.Value) string {
	if len(value) <= longValue {
		return string(value)
	}
	var numbers []float64
	if json.Unmarshal(value, &numbers) != nil {
		return fmt.Sprintf("%.*s…", longValue, string(value))
	}
	total := 0.0
	for _, n := range numbers {
		total += n
	}
	return fmt.Sprintf("%d values, %s in all", len(numbers), words.Figure(total))
}

// liveChanges compares only what a broker shows: the strategy, the number of members and the topics' sizes.
func liveChanges(before, after *side) (changes []ConfigChange) {
	if after == nil {
		return nil
	}
	shown := func(s *side) map[string]string {
		values := map[string]string{"strategy": strconv.Quote(string(s.strategy())), "consumers": strconv.Itoa(len(s.model.Members))}
		for _, topic := range s.model.Topics {
			values["topics."+topic.Name+".partitions"] = strconv.Itoa(topic.Partitions)
		}
		return values
	}
	old, next := shown(before), shown(after)
	for _, path := range keysOfBoth(old, next) {
		if old[path] != next[path] {
			changes = append(changes, ConfigChange{path, old[path], next[path]})
		}
	}
	return changes
}
