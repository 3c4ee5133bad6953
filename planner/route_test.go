package planner_test

import (
	"fmt"
	"strings"
	"testing"

	"planner/planner"
)

func tiers() []planner.Route {
	return []planner.Route{{Name: "low", Weight: 1}, {Name: "high", Weight: 3}, {Name: "mid", Weight: 2}}
}

func TestRouteMapping(t *testing.T) {
	for _, c := range []struct {
		partitions int
		routes     []planner.Route
		want       string
	}{
		{6, tiers(), "[{low 1 [5]} {high 3 [0 1 2]} {mid 2 [3 4]}]"},
		{3, tiers(), "[{low 1 [2]} {high 3 [0]} {mid 2 [1]}]"},
		{10, tiers(), "[{low 1 [8 9]} {high 3 [0 1 2 3 4]} {mid 2 [5 6 7]}]"},
		{3, []planner.Route{{Name: "main", Weight: 1e9}, {Name: "canary", Weight: 1}}, "[{main 1e+09 [0 1]} {canary 1 [2]}]"},
		{3, []planner.Route{{Name: "b", Weight: 1}, {Name: "a", Weight: 1}}, "[{b 1 [2]} {a 1 [0 1]}]"},
		{4, []planner.Route{{Name: "a", Weight: 1, Partitions: []int{2, 0}}, {Name: "b", Weight: 1}}, "[{a 1 [0 2]} {b 1 [1 3]}]"},
		{4, []planner.Route{{Name: "a", Weight: 1, Partitions: []int{1}}}, "[{a 1 [1]}]"},
	} {
		topic := planner.Topic{Name: "t", Partitions: c.partitions, Routes: c.routes}
		if err := topic.Validate(); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(topic.RouteMapping()); got != c.want {
			t.Errorf("%v on %d partitions: got %s, want %s", c.routes, c.partitions, got, c.want)
		}
	}
}

func TestBadRoutes(t *testing.T) {
	route := func(name string, partitions ...int) planner.Route {
		return planner.Route{Name: name, Weight: 1, Partitions: partitions}
	}
	for want, routes := range map[string][]planner.Route{
		"routes: each route needs a partition of its own: the topic needs 3": tiers(),
		"routes: each route needs":                              {route("a", 0, 1), route("b")},
		"routes[0].name: must not be blank":                     {route("")},
		"routes[1].name: two routes":                            {route("a"), route("a")},
		"routes[0].weight: must be positive":                    {{Name: "a"}},
		"routes[0].partitions: the topic has partitions 0 to 1": {route("a", 2)},
		"routes[1].partitions: partition 0 is already listed":   {route("a", 0), route("b", 0)},
		"the limit is 1000":                                     make([]planner.Route, 1001),
	} {
		topic := planner.Topic{Name: "t", Partitions: 2, Routes: routes}
		if err := topic.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRoutesNarrowWhoMayOwnAPartition(t *testing.T) {
	reads := func(id string, routes ...string) planner.Consumer { return planner.Consumer{ID: id, Routes: routes} }
	for _, c := range []struct {
		consumers []planner.Consumer
		// The possible owners of orders 0 to 5, and then of plain 0.
		want     string
		findings int
	}{
		{[]planner.Consumer{reads("a", "low"), reads("b"), reads("c")}, "bc bc bc bc bc a bc", 0},
		{[]planner.Consumer{reads("a", "high", "mid", "mid"), reads("b", "mid"), reads("c")}, "a a a ab ab c c", 0},
		{[]planner.Consumer{reads("a", "high"), reads("b", "mid")}, "a a a b b ab ab", 2},
	} {
		m, err := planner.Compile(&planner.Scenario{
			Group:  planner.Group{Consumers: c.consumers},
			Topics: []planner.Topic{{Name: "orders", Partitions: 6, Routes: tiers()}, {Name: "plain", Partitions: 1}},
		})
		if err != nil {
			t.Fatal(err)
		}
		owners := make([]string, m.Layout.Len())
		for p := range owners {
			topic, _ := m.Layout.Locate(p)
			for _, member := range m.Pools[m.Pool(topic, p)] {
				owners[p] += m.Members[member].ID
			}
		}
		if got := strings.Join(owners, " "); got != c.want || len(m.RouteFindings()) != c.findings {
			t.Errorf("got %q and %v, want %q and %d findings", got, m.RouteFindings(), c.want, c.findings)
		}
	}
}

func TestConsumerNamesARouteOfATopicItDoesNotRead(t *testing.T) {
	_, err := planner.Compile(&planner.Scenario{
		Group:  planner.Group{Consumers: []planner.Consumer{{ID: "a"}, {ID: "b", Topics: []string{"plain"}, Routes: []string{"low"}}}},
		Topics: []planner.Topic{{Name: "orders", Partitions: 6, Routes: tiers()}, {Name: "plain", Partitions: 1}},
	})
	if want := `consumers[1].routes[0]: no topic that "b" reads has a route "low"`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
