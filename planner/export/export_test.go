package export_test

import (
	"strings"
	"testing"

	"planner/planner"
	"planner/planner/document"
	"planner/planner/export"
	"planner/planner/simulate"
)

func plan(t *testing.T) *planner.Plan {
	t.Helper()
	p := &planner.Plan{PlanHeader: planner.PlanHeader{Version: 4}}
	p.Inputs = planner.Scenario{
		Group: planner.Group{
			Consumers:   []planner.Consumer{{ID: "=a,b", Routes: []string{"new"}, Weight: new(2.0)}, {ID: "pod", Replicas: new(1)}},
			Copartition: [][]string{{"u", "v"}},
		},
		Topics: []planner.Topic{
			{Name: "t", Partitions: 2, Load: []float64{30, 0}, Routes: []planner.Route{{Name: "old", Weight: 2}, {Name: "new", Weight: 1}}},
			{Name: "u", Partitions: 1, Load: []float64{5}}, {Name: "v", Partitions: 1, Load: []float64{5}},
		},
	}
	result, err := simulate.Run(t.Context(), &p.Inputs)
	if err != nil {
		t.Fatal(err)
	}
	p.Result = *result
	return p
}

func TestForFollowers(t *testing.T) {
	exported, err := export.ForFollowers("g", plan(t))
	if err != nil {
		t.Fatal(err)
	}
	want := strings.Join(strings.Fields(`{"group": "g", "version": 4,
		"consumers": [{"id": "=a,b", "weight": 2, "routes": ["new"]}, {"id": "pod-0", "entry": "pod", "weight": 1}],
		"topics": [
			{"name": "t", "owners": [1, 0], "loads": [3000, 1],
				"routes": [{"name": "old", "weight": 2, "partitions": [0]}, {"name": "new", "weight": 1, "partitions": [1]}]},
			{"name": "u", "owners": [1], "loads": [500], "copartition": 1},
			{"name": "v", "owners": [1], "loads": [500], "copartition": 1}]}`), "")
	if got, err := document.JSON(exported); err != nil || strings.TrimSpace(string(got)) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestCSV(t *testing.T) {
	for consumer, want := range map[string]string{
		"":      "consumer,topic,partition\n\"'=a,b\",t,1\npod-0,t,0\npod-0,u,0\npod-0,v,0\n",
		"pod-0": "consumer,topic,partition\npod-0,t,0\npod-0,u,0\npod-0,v,0\n",
	} {
		list, err := export.List("g", plan(t), consumer)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := list.CSV(); err != nil || string(got) != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	escaping, _ := export.List("g", plan(t), "pod-0")
	escaping.Consumers[0].ID = "a\x1b[2J"
	if text, err := escaping.CSV(); err == nil {
		t.Errorf("a terminal would run %q", text)
	}
	if _, err := export.List("g", plan(t), "pod"); err == nil {
		t.Error("an unknown consumer was exported")
	}
}
