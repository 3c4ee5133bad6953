package adopt_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"planner/planner"
	"planner/planner/adopt"
	"planner/planner/live"
)

func member(t *testing.T, id, clientID string, numbers ...int) live.Member {
	t.Helper()
	owned, err := planner.NewPartitions(map[string][]int{"orders": numbers})
	if err != nil {
		t.Fatal(err)
	}
	return live.Member{ID: id, ClientID: clientID, Topics: []string{"orders"}, Partitions: owned}
}

func viewOf(assignor string, members ...live.Member) *live.View {
	return &live.View{Group: live.Group{Name: "g", Kind: live.Classic, Assignor: assignor, Members: members}, Reads: []string{"orders"}}
}

func orders(rates ...float64) *live.Load {
	return &live.Load{Topics: []planner.Topic{{Name: "orders", Partitions: len(rates), Load: rates}}}
}

func imported(t *testing.T, view *live.View, load *live.Load, request adopt.ImportRequest) *adopt.Imported {
	t.Helper()
	im, err := adopt.Group(t.Context(), view, load, nil, request)
	if err != nil {
		t.Fatal(err)
	}
	return im
}

func TestHeadline(t *testing.T) {
	view := viewOf("range", member(t, "1", "a", 0, 1), member(t, "2", "b", 2, 3))
	for want, load := range map[string]*live.Load{
		"Your busiest consumer carries 1.8 times its share; these 2 moves bring it to 1.":   orders(45, 45, 5, 5),
		"Your busiest consumer carries 1.5 times its share; this move brings it to 1.":      orders(50, 25, 15, 10),
		"Your busiest consumer carries 1.8 times its share, and no assignment does better.": orders(90, 0, 5, 5),
		"No traffic was measured, so there is no load to balance.":                          orders(0, 0, 0, 0),
	} {
		if got := imported(t, view, load, adopt.ImportRequest{}).Advice.Headline; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMembersKeepLastingNames(t *testing.T) {
	static := member(t, "4", "rdkafka", 3)
	static.InstanceID = "pod"
	east, west := member(t, "5", "twin", 4), member(t, "6", "twin", 5)
	east.Rack, west.Rack = "east", "west"
	view := viewOf("roundrobin",
		member(t, "1", "rdkafka", 0), member(t, "2", "rdkafka", 1), member(t, "3", "solo", 2), static, east, west)
	s := imported(t, view, orders(1, 1, 1, 1, 1, 1), adopt.ImportRequest{}).Scenario
	want := planner.Group{
		Name: "g", Strategy: "roundrobin", Client: planner.Librdkafka, Subscribe: []string{"orders"},
		Consumers: []planner.Consumer{
			{ID: "5", Rack: "east"}, {ID: "6", Rack: "west"}, {ID: "pod", Static: new(true)}, {ID: "rdkafka", Replicas: new(2)}, {ID: "solo"},
		},
	}
	if diff := cmp.Diff(want, s.Group); diff != "" {
		t.Error(diff)
	}
	for number, want := range []string{"rdkafka-0", "rdkafka-1", "solo", "pod", "5", "6"} {
		if got, _ := s.Previous.Owner("orders", number); got != want {
			t.Errorf("orders-%d belongs to %q, want %q", number, got, want)
		}
	}
}

func TestLibraryIsToldOnlyByItsDefaultClientID(t *testing.T) {
	for clientID, want := range map[string]planner.Client{
		"kgo": planner.FranzGo, "app@host (github.com/segmentio/kafka-go)": planner.KafkaGo,
		"consumer-stockgoods-1": "", "consumer-after-sarama-1": "",
	} {
		view := viewOf("range", member(t, "1", "named", 0), member(t, "2", clientID, 1))
		if got := imported(t, view, orders(1, 1), adopt.ImportRequest{}).Scenario.Client; got != want {
			t.Errorf("%s: got %q, want %q", clientID, got, want)
		}
	}
}

func TestUntidyGroupIsImportedWithNotes(t *testing.T) {
	stray := member(t, "3", "c")
	stray.Topics = []string{"gone"}
	view := viewOf("RoundRobinAssigner", member(t, "1", "a", 0, 1), member(t, "2", "b", 1), stray)
	view.Reads = []string{"gone", "orders"}
	im := imported(t, view, orders(1, 1, 1), adopt.ImportRequest{})
	said := strings.Join(im.Notes, "\n") + im.Advice.Headline
	for _, want := range []string{`"gone" does not exist`, `"3" reads no topic`, "cannot be predicted", "no single owner"} {
		if !strings.Contains(said, want) {
			t.Errorf("nothing about %q in %q", want, said)
		}
	}
}

func TestBrokerSideSubscriptions(t *testing.T) {
	byPattern := member(t, "2", "b")
	byPattern.Topics, byPattern.Pattern = nil, "orders|refunds"
	view, load := viewOf("range", member(t, "1", "a", 0), byPattern), orders(1)
	view.Kind = live.Consumer
	load.Topics = append(load.Topics, planner.Topic{Name: "refunds", Partitions: 1, Load: []float64{1}})
	s := imported(t, view, load, adopt.ImportRequest{}).Scenario
	if s.Strategy != "server-range" || !cmp.Equal(s.Consumers, []planner.Consumer{{ID: "a", Topics: []string{"orders"}}, {ID: "b"}}) {
		t.Errorf("got %+v", s.Group)
	}
}

func TestRefusal(t *testing.T) {
	for want, view := range map[string]live.View{
		"rebalancing":          {Group: live.Group{Kind: live.Classic, Rebalancing: true}, Reads: []string{"orders"}},
		"not a consumer group": {Group: live.Group{Kind: live.Streams}, Reads: []string{"orders"}},
		"topics are unknown":   {Group: live.Group{Kind: live.Consumer}},
	} {
		if got := adopt.Refusal(&view); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := adopt.Refusal(viewOf("")); got != "" {
		t.Errorf("an empty group with commits is refused: %s", got)
	}
}

func TestGroupWithoutMembers(t *testing.T) {
	im := imported(t, viewOf(""), orders(1, 1), adopt.ImportRequest{Parallelism: 4})
	if im.Advice != nil || im.Scenario.Previous != nil || im.Scenario.Strategy != "flink" || *im.Scenario.Parallelism != 4 {
		t.Errorf("got %+v", im.Scenario)
	}
	for path, request := range map[string]adopt.ImportRequest{
		"consumers": {Consumers: 2, Parallelism: 2}, "parallelism": {Parallelism: -1},
		"client": {Client: "c"},
	} {
		if err := request.Validate(); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%+v: got %v", request, err)
		}
	}
}
