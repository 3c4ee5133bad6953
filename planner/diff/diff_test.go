package diff_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"planner/planner"
	"planner/planner/diff"
	"planner/planner/document"
	"planner/planner/live"
	"planner/planner/simulate"
)

func planOf(t *testing.T, scenario string) *planner.Plan {
	t.Helper()
	plan := &planner.Plan{}
	if err := document.Decode([]byte(scenario), &plan.Inputs); err != nil {
		t.Fatal(err)
	}
	result, err := simulate.Run(t.Context(), &plan.Inputs)
	if err != nil {
		t.Fatal(err)
	}
	plan.Result = *result
	return plan
}

// groupOf builds a stable group from members such as "instance=a reads=t,u t=0,1". A member reads t by default.
func groupOf(assignor string, members ...string) *live.Group {
	group := &live.Group{Kind: live.Classic, State: "Stable", Assignor: assignor}
	for i, text := range members {
		member, owned := live.Member{ID: fmt.Sprint("random-", 9-i), ClientID: "app", Host: "h", Topics: []string{"t"}}, map[string][]int{}
		fields := map[string]*string{"instance": &member.InstanceID, "client": &member.ClientID, "host": &member.Host, "follower": &member.Follower}
		for field := range strings.FieldsSeq(text) {
			switch key, value, _ := strings.Cut(field, "="); {
			case fields[key] != nil:
				*fields[key] = value
			case key == "reads":
				member.Topics = strings.Split(value, ",")
			case key == "offline":
				member.Offline = true
			default:
				for number := range strings.SplitSeq(value, ",") {
					n, _ := strconv.Atoi(number)
					owned[key] = append(owned[key], n)
				}
			}
		}
		member.Partitions, _ = planner.NewPartitions(owned)
		group.Members = append(group.Members, member)
	}
	return group
}

func summary(r *diff.Report) string {
	parts := []string{string(r.Verdict)}
	for _, d := range r.Differences {
		if d.Partitions == nil {
			parts = append(parts, string(d.Kind))
		} else {
			parts = append(parts, fmt.Sprintf("%s(%s)", d.Kind, d.Partitions))
		}
	}
	return strings.Join(parts, " ")
}

func TestLive(t *testing.T) {
	const (
		six      = "topics: [{name: t, partitions: 6}]\n"
		dynamic  = six + "strategy: range\nconsumers: [{id: a}, {id: b}, {id: c}]"
		static   = dynamic + "\nstatic: true"
		sticky   = six + "strategy: cooperative-sticky\nstatic: true\nconsumers: [{id: a}, {id: b}, {id: c}]"
		scaling  = six + "strategy: range\nconsumers: [{id: pod, replicas: 3, min_replicas: 2, max_replicas: 4}]"
		optional = six + "strategy: range\nconsumers: [{id: pod, replicas: 1, min_replicas: 0}]"
		unread   = "topics: [{name: t, partitions: 2}, {name: u, partitions: 1}]\nstrategy: range\nconsumers: [{id: a, topics: [t]}]"
		weighted = six + "consumers: [{id: a, pins: {t: [0, 1, 2]}}, {id: b, pins: {t: [3, 4, 5]}}]"
		pods     = six + "consumers: [{id: pod, replicas: 2, min_replicas: 1, max_replicas: 3}]\nprevious: {pod-0: {t: [0, 1, 2]}, pod-1: {t: [3, 4, 5]}}"
		tied     = six + "consumers: [{id: a, strategy: [range, roundrobin]}, {id: b, strategy: [roundrobin, range]}]"
		two      = "topics: [{name: t, partitions: 2}, {name: u, partitions: 1}]\nstrategy: range\nstatic: true\n" +
			"consumers: [{id: a, topics: [t]}, {id: b, topics: [u]}]"
	)
	job := groupOf("flink", "instance=0 reads=t,u_v1 t=0,1,2,3,4,5 u_v1=0")
	job.Kind = live.FlinkJob
	for name, c := range map[string]struct {
		scenario string
		group    *live.Group
		topics   map[string]int
		want     string
	}{
		"new member ids":            {dynamic, groupOf("range", "t=4,5", "t=0,1", "t=2,3"), nil, "in_sync"},
		"named, but ids are random": {dynamic, groupOf("range", "client=a t=4,5", "client=b t=0,1", "client=c t=2,3"), nil, "in_sync"},
		"other sets":                {dynamic, groupOf("range", "t=0,1", "t=2", "t=3,4,5"), nil, "drifted partitions-moved(t 3)"},
		"static in place":           {static, groupOf("range", "instance=c t=4,5", "instance=a t=0,1", "instance=b t=2,3"), nil, "in_sync"},
		"static swapped": {static, groupOf("range", "instance=a t=2,3", "instance=b t=0,1", "instance=c t=4,5"), nil,
			"drifted partitions-moved(t 0-1) partitions-moved(t 2-3)"},
		"static renamed": {static, groupOf("range", "instance=a t=0,1", "instance=b t=2,3", "instance=x t=4,5"), nil,
			"drifted member-missing member-unexpected partitions-moved(t 4-5)"},
		"static offline":  {static, groupOf("range", "instance=a t=0,1", "instance=b t=2,3", "instance=c offline t=4,5"), nil, "drifted member-offline"},
		"grown":           {dynamic, groupOf("range", "t=0,1", "t=2,3", "t=4,5"), map[string]int{"t": 8}, "drifted partitions-added(t 6-7)"},
		"topic gone":      {dynamic, groupOf("range", "", "", ""), map[string]int{}, "drifted topic-missing member-idle member-idle member-idle"},
		"hole and double": {dynamic, groupOf("range", "t=0,1", "t=1,2,3", "t=4"), nil, "drifted partitions-unowned(t 5) partitions-owned-twice(t 1)"},
		"other strategy":  {dynamic, groupOf("sticky", "t=0,1", "t=2,3", "t=4,5"), nil, "drifted strategy-differs"},
		"stopped":         {dynamic, groupOf(""), nil, "drifted member-missing member-missing member-missing"},
		"rebalancing":     {dynamic, &live.Group{Kind: live.Classic, Rebalancing: true}, nil, "unknown"},
		"connect":         {dynamic, &live.Group{Kind: live.Connect}, nil, "unknown"},
		"flink unseen":    {six + "parallelism: 2", &live.Group{Kind: live.OffsetsOnly}, nil, "unknown"},
		"sticky history":  {sticky, groupOf("cooperative-sticky", "instance=a t=5,4", "instance=b t=0,2", "instance=c t=1,3"), nil, "in_sync"},
		"sticky uneven": {sticky, groupOf("cooperative-sticky", "instance=a t=0,1,2", "instance=b t=3,4,5", "instance=c"), nil,
			"drifted counts-differ member-idle"},
		"scaled in":      {scaling, groupOf("range", "t=3,4,5", "t=0,1,2"), nil, "in_sync"},
		"scaled out":     {scaling, groupOf("range", "t=5", "t=4", "t=2,3", "t=0,1"), nil, "in_sync"},
		"scaled too far": {scaling, groupOf("range", "t=0,1,2,3,4,5"), nil, "drifted member-missing partitions-moved(t 3-5)"},
		"by host": {weighted, groupOf(planner.PlanProtocol, "host=b t=0,1,2", "host=a t=3,4,5"), nil,
			"drifted partitions-moved(t 0-2) partitions-moved(t 3-5)"},
		"by sets":                   {weighted, groupOf(planner.PlanProtocol, "t=3,4,5", "t=0,1,2"), nil, "in_sync"},
		"pods":                      {pods, groupOf(planner.PlanProtocol, "follower=pod t=3,4,5", "follower=pod t=0,1,2"), nil, "in_sync"},
		"pods scaled in":            {pods, groupOf(planner.PlanProtocol, "follower=pod t=0,1,2,3,4,5"), nil, "in_sync"},
		"a replica beyond the plan": {pods, groupOf(planner.PlanProtocol, "follower=pod-0 t=0,1,2", "follower=pod-7 t=3,4,5"), nil, "in_sync"},
		"a tied vote":               {tied, groupOf("roundrobin", "t=0,2,4", "t=1,3,5"), nil, "in_sync"},
		"a topic yet to be made":    {optional, groupOf("range", "reads=t,u t=0,1,2,3,4,5"), nil, "in_sync"},
		"flink reads more":          {six + "parallelism: 1", job, nil, "drifted topic-added"},
		"scaled to zero":            {optional, groupOf(""), nil, "in_sync"},
		"strangers are not zero": {optional, groupOf("range", "reads=x"), nil,
			"drifted subscription-differs partitions-unowned(t 0-5) member-idle"},
		"unread topic":        {unread, groupOf("range", "t=0,1"), map[string]int{"t": 2, "u": 1}, "in_sync"},
		"unread topic in use": {unread, groupOf("range", "reads=t,u t=0,1 u=0"), map[string]int{"t": 2, "u": 1}, "drifted topic-added"},
		"not subscribed": {two, groupOf("range", "instance=a t=1", "instance=b reads=u t=0"), map[string]int{"t": 2, "u": 1},
			"drifted partitions-unowned(u 0) owner-not-subscribed(t 0) partitions-moved(t 0)"},
	} {
		t.Run(name, func(t *testing.T) {
			topics := map[string]live.Topic{}
			if c.topics == nil {
				c.topics = map[string]int{"t": 6}
			}
			for topic, partitions := range c.topics {
				topics[topic] = live.Topic{Partitions: partitions}
			}
			report, err := diff.Live(t.Context(), planOf(t, c.scenario), c.group, topics)
			if err != nil {
				t.Fatal(err)
			}
			if got := summary(report); got != c.want || report.Verdict == diff.Unknown && len(report.Reasons) == 0 {
				t.Errorf("got %q with the reasons %q, want %q", got, report.Reasons, c.want)
			}
		})
	}
}

func TestVersions(t *testing.T) {
	before := planOf(t, "strategy: modulo\ntopics: [{name: t, partitions: 4}]\nconsumers: [{id: a}, {id: b}]")
	after := planOf(t, "strategy: modulo\ntopics: [{name: t, partitions: 5}]\nconsumers: [{id: a}, {id: b}, {id: c}]")
	for want, other := range map[string]*planner.Plan{
		"in_sync": before,
		"drifted partitions-added(t 4) member-unexpected partitions-moved(t 2) partitions-moved(t 3)": after,
	} {
		if report, err := diff.Versions(before, other); err != nil || summary(report) != want {
			t.Errorf("got %q, %v; want %q", summary(report), err, want)
		}
	}
}

func TestVersionsSeeAnUnreadTopicTakenUp(t *testing.T) {
	const topics = "topics: [{name: t, partitions: 2}, {name: u, partitions: 1}]\n"
	report, err := diff.Versions(planOf(t, topics+"consumers: [{id: a, topics: [t]}]"), planOf(t, topics+"consumers: [{id: a}]"))
	if err != nil || summary(report) != "drifted topic-added" {
		t.Errorf("got %q, %v", summary(report), err)
	}
}

func TestOwnersNamesLiveMembers(t *testing.T) {
	plan := planOf(t, "topics: [{name: t, partitions: 6}]\nconsumers: [{id: a, pins: {t: [0, 1]}}, {id: b, pins: {t: [2, 3]}}, {id: c, pins: {t: [4, 5]}}]")
	m, _ := planner.Compile(&plan.Inputs)
	got, _ := json.Marshal(diff.Owners(m, &plan.Result, groupOf("range", "client=c t=0", "t=2,3", "t=1,4", "t=5")))
	if want := `{"a":{"t":[1,4]},"b":{"t":[2,3]},"c":{"t":[0]},"random-6":{"t":[5]}}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnOwnerThatDoesNotSubscribeKeepsOneName(t *testing.T) {
	plan := planOf(t, "strategy: range\ntopics: [{name: t, partitions: 2}, {name: u, partitions: 2}]\n"+
		"consumers: [{id: a, replicas: 2, topics: [t]}, {id: b, replicas: 2, topics: [u]}]")
	group := groupOf("range", "t=1", "", "reads=u t=0", "reads=u")
	report, err := diff.Live(t.Context(), plan, group, map[string]live.Topic{"t": {Partitions: 2}, "u": {Partitions: 2}})
	if err != nil {
		t.Fatal(err)
	}
	named := map[diff.Change][]string{}
	for _, d := range report.Differences {
		named[d.Kind] = append(named[d.Kind], d.Consumer)
	}
	if stray := named[diff.OwnerNotSubscribed]; len(stray) != 1 || slices.Contains(named[diff.MemberIdle], stray[0]) || len(named[diff.MemberIdle]) != 2 {
		t.Errorf("got %v", named)
	}
}
