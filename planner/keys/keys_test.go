package keys_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"planner/planner"
	"planner/planner/document"
	"planner/planner/keys"
)

func ask(t *testing.T, yaml string) (*keys.KeyReport, error) {
	t.Helper()
	var request keys.KeyRequest
	if err := document.DecodeYAML([]byte(yaml), &request); err != nil {
		t.Fatal(err)
	}
	return keys.Run(t.Context(), &request)
}

func answer(t *testing.T, yaml string) *keys.KeyReport {
	t.Helper()
	report, err := ask(t, yaml)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

const orders = "topics: [{name: orders, partitions: 12}]\n"

// Of 12 partitions, Java gives abc 3, kafka 4 and foobar 6. Range gives 0-5 to a, and 6-11 to b.
func TestKeysReachPartitionsAndConsumers(t *testing.T) {
	const group = orders + "strategy: range\nconsumers: [{id: a}, {id: b}]\nkeys: [abc, kafka, abc]\ncounts: {foobar: 8, abc: 1}\n"
	r := answer(t, group+"static: true")
	if top := r.Keys[0]; top.Key != "foobar" || *top.Partition != 6 || top.Consumer != "b" || r.Keys[1].Consumer != "a" {
		t.Errorf("keys: %+v", r.Keys)
	}
	if !slices.Equal(r.Skew.Load, []float64{0, 0, 0, 3, 1, 0, 8, 0, 0, 0, 0, 0}) || r.Skew.Imbalance != 8 || r.Skew.Empty != 9 ||
		!maps.Equal(r.Skew.Consumers, map[string]float64{"a": 4, "b": 8}) {
		t.Errorf("skew: %+v", r.Skew)
	}
	if len(r.Findings) != 1 || r.Findings[0].Subject != "foobar" {
		t.Errorf("findings: %+v", r.Findings)
	}
	if r := answer(t, group); r.Certainty != planner.Sets || r.Keys[0].Consumer != "" || r.Skew.Consumers != nil {
		t.Errorf("random member ids decide, yet an owner is named: %+v", r)
	}
}

func TestEncodingsAndRandomKeys(t *testing.T) {
	for _, sample := range []string{"encoding: hex\nkeys: ['616263']", "encoding: base64\nkeys: [YWJj]"} {
		if r := answer(t, orders+sample); *r.Keys[0].Partition != 3 || len(r.Findings) > 0 {
			t.Errorf("%s: %+v", sample, r)
		}
	}
	if r := answer(t, orders+"partitioner: librdkafka\ncounts: {'': 12}"); r.Keys[0].Partition != nil || r.Skew.Imbalance != 1 {
		t.Errorf("an empty key is spread at random: %+v", r)
	}
}

const routed = "topics: [{name: orders, partitions: 3, routes: [{name: main, weight: 2}, {name: canary, weight: 1}]}]\n"

func TestARouteLeadsToItsConsumer(t *testing.T) {
	r := answer(t, routed+"consumers: [{id: old}, {id: new, routes: [canary]}]\nroute: canary\nkeys: [x, y]")
	if *r.Keys[1].Partition != 2 || r.Keys[1].Consumer != "new" || r.Skew.Imbalance != 1 || r.Skew.Empty != 0 {
		t.Errorf("%+v", r)
	}
}

func TestBadRequests(t *testing.T) {
	for yaml, want := range map[string]string{
		orders:                                               "keys: give from 1",
		orders + "counts: {a: -1, b: 1}":                     "counts.a: must be from 0",
		orders + "counts: {a: 0}":                            "counts: must not all be 0",
		orders + "keys: [zz]\nencoding: hex":                 `keys: "zz" is not hex`,
		orders + "keys: [a]\nencoding: utf16":                "encoding: must be",
		orders + "keys: [a]\ntopic: refunds":                 "topic: must name",
		orders + "keys: [a]\nroute: main":                    "route: orders has no routes",
		orders + "keys: [a]\npartitioner: kafka-go":          "partitioner: kafka-go ignores keys",
		routed + "keys: [a]":                                 `route: must be one of the routes of orders: "canary", "main"`,
		routed + "keys: [a]\nroute: main\npartitioner: java": "partitioner: cannot be set",
		"topics: [{name: t, partitions: 0}]\nkeys: [a]":      "topics[0].partitions",
	} {
		if _, err := ask(t, yaml); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", yaml, err, want)
		}
	}
}
