package capacity_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"planner/planner"
	"planner/planner/capacity"
	"planner/planner/document"
)

func scenario(t *testing.T, text string) *planner.Scenario {
	t.Helper()
	var s planner.Scenario
	if err := document.DecodeYAML([]byte("{"+text+"}"), &s); err != nil {
		t.Fatal(err)
	}
	return &s
}

func plan(t *testing.T, text string) *capacity.Forecast {
	t.Helper()
	r, err := capacity.Plan(t.Context(), scenario(t, text))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := document.JSON(r); err != nil {
		t.Fatalf("the report is not JSON: %v", err)
	}
	return r
}

// recommended gives 0 for null.
func recommended(r *capacity.Forecast) int {
	if r.Recommended.Consumers == nil {
		return 0
	}
	return *r.Recommended.Consumers
}

func finding(t *testing.T, r *capacity.Forecast, code string) planner.Finding {
	t.Helper()
	at := slices.IndexFunc(r.Findings, func(f planner.Finding) bool { return f.Code == code })
	if at < 0 {
		t.Fatalf("no %s among %+v", code, r.Findings)
	}
	return r.Findings[at]
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(b) }

func TestRecommendation(t *testing.T) {
	const twelve = "topics: [{name: a, partitions: 12, rate: 1200}], "
	const skewed = "topics: [{name: a, partitions: 6, load: [50, 50, 10, 10, 10, 10]}], "
	for name, c := range map[string]struct {
		text string
		want int
	}{
		"headroom is 0.2 by default":     {twelve + "sizing: {consumer_capacity: 400}", 4},
		"a load at the limit fits":       {twelve + "sizing: {consumer_capacity: 500}", 3},
		"rounding does not tip it":       {"topics: [{name: a, partitions: 3, rate: 0.3}], sizing: {consumer_capacity: 0.3, headroom: 0}", 1},
		"whole partitions, not the mean": {twelve + "sizing: {consumer_capacity: 250, headroom: 0}", 6},
		"growth":                         {twelve + "sizing: {consumer_capacity: 500, growth: 2}", 6},
		"a loss":                         {twelve + "sizing: {consumer_capacity: 500, survive_loss: true}", 4},
		"a loss takes a whole pod":       {twelve + "sizing: {consumer_capacity: 500, survive_loss: true, threads_per_pod: 2}", 6},
		"one consumer survives no loss":  {twelve + "sizing: {consumer_capacity: 9000, survive_loss: true}", 2},
		"a floor":                        {twelve + "sizing: {consumer_capacity: 500, min_consumers: 5}", 5},
		"a ceiling":                      {twelve + "sizing: {consumer_capacity: 500, max_consumers: 2}", 0},
		"cost":                           {twelve + "cost: {a: 2}, sizing: {consumer_capacity: 500}", 6},
		"no traffic":                     {"topics: [{name: a, partitions: 3, rate: 0}], sizing: {consumer_capacity: 1}", 1},
		"the consumers' own capacity":    {twelve + "consumers: [{id: c, replicas: 2, capacity: 500}]", 3},
		"weighted under skew":            {skewed + "sizing: {consumer_capacity: 70, headroom: 0}", 2},
		"range keeps neighbours":         {skewed + "strategy: range, sizing: {consumer_capacity: 70, headroom: 0}", 6},
		"uniform may pair the hottest":   {skewed + "strategy: uniform, sizing: {consumer_capacity: 70, headroom: 0}", 6},
		"roundrobin parts neighbours":    {skewed + "strategy: roundrobin, sizing: {consumer_capacity: 70, headroom: 0}", 2},
		"one entry beside a big machine": {
			twelve + "consumers: [{id: big, capacity: 600}, {id: small, replicas: 1, capacity: 200}], sizing: {scale: small, headroom: 0}", 4,
		},
		"losing the big machine": {
			twelve + "consumers: [{id: big, weight: 3}, {id: small}], " +
				"sizing: {scale: small, consumer_capacity: 200, headroom: 0, survive_loss: true}", 7,
		},
		"more counts than a curve shows": {
			"strategy: range, topics: [{name: a, partitions: 3000, rate: 3000}], sizing: {consumer_capacity: 2, headroom: 0}", 1500,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := plan(t, c.text)
			if got := recommended(r); got != c.want {
				t.Errorf("got %d consumers, want %d: %s", got, c.want, r.Recommended.Reason)
			}
			at := slices.IndexFunc(r.Curve, func(p capacity.Point) bool { return p.Consumers == c.want })
			if c.want > 0 && (at < 0 || r.Curve[at].Basis != capacity.Run) {
				t.Error("the recommendation is no run on the curve")
			}
		})
	}
}

func TestOnlySomeCountsLowerThePeak(t *testing.T) {
	for _, strategy := range []string{"weighted", "range", "roundrobin", "cooperative-sticky", "uniform", "flink", "modulo"} {
		r := plan(t, "strategy: "+strategy+", topics: [{name: a, partitions: 12, rate: 12}], sizing: {consumer_capacity: 5}")
		if want := []int{1, 2, 3, 4, 6, 12}; !slices.Equal(r.LowersPeak, want) || r.Curve[3].PeakLoad != 3 || r.Curve[4].PeakLoad != 3 {
			t.Errorf("%s: %v lower the peak, want %v, and 3 partitions at both 4 and 5", strategy, r.LowersPeak, want)
		}
		r = plan(t, "strategy: "+strategy+", topics: [{name: a, partitions: 126, rate: 126}], sizing: {consumer_capacity: 50}")
		for n := 2; n <= 126; n++ {
			if lowers := (125+n)/n < (124+n)/(n-1); lowers != slices.Contains(r.LowersPeak, n) || r.Undecided > 0 {
				t.Errorf("%s: that %d of 126 lowers the peak is %t, with %d undecided", strategy, n, lowers, r.Undecided)
			}
		}
	}
}

func TestPodsAreNotMembers(t *testing.T) {
	r := plan(t, `strategy: range, topics: [{name: a, partitions: 24, rate: 240}], consumers: [{id: app, replicas: 32}],
		sizing: {consumer_capacity: 25, threads_per_pod: 4}`)
	var even []int
	for _, p := range r.Curve {
		if p.Even {
			even = append(even, p.Pods)
		}
	}
	if !slices.Equal(even, []int{1, 2, 3, 6}) || recommended(r) != 12 || *r.Recommended.Pods != 3 {
		t.Errorf("pods %v are even, and the answer is %s", even, r.Recommended.Reason)
	}
	if r.Current.Pods != 8 || *r.Current.Idle != 8 || finding(t, r, "idle-consumers").Numbers["idle"] != 8 {
		t.Errorf("now: %+v, want 8 pods with 8 threads idle", r.Current)
	}
}

func TestNoCountFits(t *testing.T) {
	r := plan(t, "topics: [{name: orders, partitions: 3, load: [0, 0, 100]}], sizing: {consumer_capacity: 50}")
	hot := finding(t, r, "hot-partition")
	if recommended(r) != 0 || hot.Subject != "orders-2" || !near(hot.Numbers["capacity_needed"], 125) ||
		!strings.Contains(hot.Fix, "3 partitions") {
		t.Errorf("got %d consumers and %+v", recommended(r), hot)
	}

	const pair = "topics: [{name: a, partitions: 2, load: [60, 1]}, {name: b, partitions: 2, load: [50, 1]}], sizing: {consumer_capacity: 100}"
	r = plan(t, "strategy: range, "+pair)
	if miss := finding(t, r, "no-count-fits"); recommended(r) != 0 || miss.Subject != "a-0" || *r.Weighted.Consumers != 2 {
		t.Errorf("range stacks both partitions 0, and weighted needs 2; got %+v", miss)
	}
	r = plan(t, "copartition: [[a, b]], "+pair)
	if hot := finding(t, r, "hot-partition"); hot.Numbers["load"] != 110 {
		t.Errorf("copartitioned partitions count as one; got %+v", hot)
	}
}

func TestAHigherCountCanBeWorse(t *testing.T) {
	r := plan(t, `strategy: roundrobin, topics: [{name: a, partitions: 4, load: [50, 1, 1, 50]}], sizing: {consumer_capacity: 80}`)
	if f := finding(t, r, "higher-count-worse"); recommended(r) != 2 || *r.Curve[2].Fits || !strings.Contains(f.Message, "3 will not") {
		t.Errorf("got %d and %+v", recommended(r), f)
	}
}

func TestWhatWeightedSaves(t *testing.T) {
	r := plan(t, `strategy: range, topics: [{name: a, partitions: 6, load: [50, 50, 10, 10, 10, 10]}],
		sizing: {consumer_capacity: 70, headroom: 0}`)
	if *r.Weighted.Consumers != 2 || *r.Weighted.Saves != 4 {
		t.Errorf("weighted needs %d and saves %d, want 2 and 4", *r.Weighted.Consumers, *r.Weighted.Saves)
	}
}

func TestStickyHistory(t *testing.T) {
	r := plan(t, `strategy: cooperative-sticky, topics: [{name: a, partitions: 4, load: [50, 50, 1, 1]}], sizing: {consumer_capacity: 80}`)
	if f := finding(t, r, "depends-on-history"); recommended(r) != 2 || !strings.Contains(f.Fix, "4 consumers") {
		t.Errorf("got %d and %+v", recommended(r), f)
	}
}

func TestDrain(t *testing.T) {
	const group = "strategy: range, topics: [{name: a, partitions: 2, load: [80, 20]}], "
	for sizing, want := range map[string]float64{
		// 800 of the backlog wait behind 80 messages/s, and 20 are spare.
		"backlog: 1000":       40,
		"lag: {a: [0, 1000]}": 1000.0 / 80,
		"backlog: 0":          0,
	} {
		r := plan(t, group+"sizing: {consumer_capacity: 100, "+sizing+"}")
		if got := r.Recommended.DrainSeconds; got == nil || !near(*got, want) || r.Curve[0].DrainSeconds != nil && want > 0 {
			t.Errorf("%s: got %+v, want %g s, and no end to it for one consumer", sizing, r.Recommended, want)
		}
	}
	finding(t, plan(t, group+"sizing: {consumer_capacity: 100, headroom: 0, backlog: 5}"), "never-drains")
}

func TestPartitionCount(t *testing.T) {
	const routes = "routes: [{name: x, weight: 3}, {name: y, weight: 2}, {name: z, weight: 1}]"
	for text, want := range map[string][2]int{
		"consumers: [{id: c, replicas: 8}], sizing: {peak_rate: 10000, partition_rate: 5000}":              {12, 16},
		"consumers: [{id: c, replicas: 3}], sizing: {peak_rate: 10001, partition_rate: 1000}":              {11, 12},
		"sizing: {peak_rate: 10000, partition_rate: 5000, consumer_capacity: 1250, headroom: 0}":           {12, 16},
		"sizing: {peak_bytes: 100e6, partition_bytes: 20e6}":                                               {5, 0},
		"sizing: {peak_bytes: 100e6, partition_bytes: 20e6, growth: 2}":                                    {10, 0},
		"topics: [{name: a, " + routes + "}], sizing: {peak_bytes: 100e6, partition_bytes: 20e6}":          {6, 0},
		"topics: [{name: a, " + routes + "}], sizing: {peak_bytes: 1, partition_bytes: 20e6}":              {3, 0},
		"topics: [{name: a, rate: 900}], sizing: {partition_rate: 100, peak_bytes: 3, partition_bytes: 1}": {9, 0},
	} {
		got := plan(t, text).Partitions[0]
		if got.Recommended != want[0] || got.Even != want[1] || got.Current != 0 {
			t.Errorf("%s: got %+v, want %v", text, got, want)
		}
	}
	// Hashes modulo 4 and 8 agree for half the keys.
	got := plan(t, "topics: [{name: a, partitions: 4, rate: 800}], sizing: {partition_rate: 100}").Partitions[0]
	if got.Current != 4 || got.Recommended != 8 || got.KeysMoved != 0.5 {
		t.Errorf("got %+v", got)
	}
}

func TestPartitionsLeaveRoomForTheSparePod(t *testing.T) {
	// The peak needs 8 consumers, the spare pod makes 10, and each gets 1.5 partitions.
	const sizing = "peak_rate: 10000, partition_rate: 5000, consumer_capacity: 1250, headroom: 0, survive_loss: true, threads_per_pod: 2"
	if got := plan(t, "sizing: {"+sizing+"}").Partitions[0]; got.Recommended != 15 {
		t.Errorf("got %+v", got)
	}
}

func TestAnOverloadedPartitionIsNamedWhereTheMeanFits(t *testing.T) {
	r := plan(t, "topics: [{name: a, partitions: 4, load: [10, 150, 10, 10]}], sizing: {partition_rate: 100}")
	if f := finding(t, r, "partition-overloaded"); f.Subject != "a-1" || !near(f.Numbers["load"], 150) {
		t.Errorf("got %+v", f)
	}
}

func TestConsumersAreSizedForThePeak(t *testing.T) {
	for _, traffic := range []string{"", ", rate: 1200", ", load: [1,1,1,1,1,1,1,1,1,1,1,1]", ", load: [0,0,0,0,0,0,0,0,0,0,0,0]"} {
		// Each partition carries 250 at the peak, and a consumer may take 320.
		r := plan(t, "topics: [{name: a, partitions: 12"+traffic+"}], sizing: {peak_rate: 3000, partition_rate: 500, consumer_capacity: 400}")
		if got := recommended(r); got != 12 {
			t.Errorf("with %q: got %d consumers", traffic, got)
		}
	}
}

func TestBytesRiseWithAPeakOfMessages(t *testing.T) {
	r := plan(t, "balance_on: bytes, topics: [{name: a, partitions: 2, rate: 10, bytes: [100, 100]}], "+
		"sizing: {peak_rate: 100, partition_rate: 500, consumer_capacity: 1500}")
	if r.TotalLoad != 2000 || recommended(r) != 2 {
		t.Errorf("got %d consumers for %g", recommended(r), r.TotalLoad)
	}
}

func TestAdviceThatWouldMislead(t *testing.T) {
	const twelve = "topics: [{name: a, partitions: 12, rate: 1200}], "
	for _, c := range [][3]string{
		{"sizing: {peak_rate: 10000, partition_rate: 5000, consumer_capacity: 1000}", "uneven-count", "26 partitions"},
		{"topics: [{name: a}, {name: b}], sizing: {peak_rate: 10, partition_rate: 5}", "peak-for-each-topic", "its own peak"},
		{twelve + "sizing: {consumer_capacity: 40}", "hot-partition", "at least 38 partitions"},
		{twelve + "sizing: {consumer_capacity: 400, growth: 0.2}", "traffic-cut", "1.2"},
	} {
		if f := finding(t, plan(t, c[0]), c[1]); !strings.Contains(f.Fix, c[2]) {
			t.Errorf("%s: got %+v", c[0], f)
		}
	}
}

func TestFlink(t *testing.T) {
	r := plan(t, "parallelism: 100, topics: [{name: a, partitions: 15}]")
	if f := finding(t, r, "empty-subtasks"); *r.Current.Idle != 85 || !strings.Contains(f.Message, "watermarks") {
		t.Errorf("got %d empty and %+v", *r.Current.Idle, f)
	}

	// Both topics start at subtask 3 of 8, so 8 subtasks are no better than 4.
	r = plan(t, `strategy: flink, topics: [{name: orders, partitions: 4, rate: 400}, {name: payments, partitions: 4, rate: 400}],
		sizing: {consumer_capacity: 250, slots_per_task_manager: 3, survive_loss: true}`)
	has := func(n int) bool {
		return slices.ContainsFunc(r.Flink.Even, func(p capacity.Parallelism) bool { return p.Parallelism == n })
	}
	want := capacity.Parallelism{Parallelism: 4, MinPartitions: 2, MaxPartitions: 2, Slots: 4, TaskManagers: 3}
	if !has(2) || !has(4) || has(8) || *r.Flink.Recommended != want {
		t.Errorf("even: %+v; recommended %+v", r.Flink.Even, r.Flink.Recommended)
	}
}

func TestUnlikeConsumersAreFlagged(t *testing.T) {
	finding(t, plan(t, `topics: [{name: a, partitions: 4, rate: 4}], consumers: [{id: x, weight: 2}, {id: y}],
		sizing: {consumer_capacity: 5}`), "sized-as-like-consumers")
}

func TestBadInputNamesTheFieldAndItsUnit(t *testing.T) {
	const topic = "topics: [{name: a, partitions: 2, rate: 2}], "
	const sized = topic + "sizing: {consumer_capacity: 5, "
	for text, want := range map[string][2]string{
		topic:                                                                {"sizing.consumer_capacity", "messages/s"},
		topic + "sizing: {consumer_capacity: 0}":                             {"sizing.consumer_capacity", "messages/s"},
		topic + "sizing: {peak_bytes: 5}":                                    {"sizing.partition_bytes", "bytes/s"},
		topic + "sizing: {partition_bytes: 5}":                               {"sizing.peak_bytes", "bytes/s"},
		topic + "sizing: {partition_rate: 1e-20}":                            {"sizing", "units"},
		sized + "headroom: 20}":                                              {"sizing.headroom", "share"},
		sized + "growth: -1}":                                                {"sizing.growth", "factor"},
		sized + "backlog: -1}":                                               {"sizing.backlog", "messages"},
		sized + "lag: {a: [1]}}":                                             {"sizing.lag.a", "2 partitions"},
		sized + "threads_per_pod: 0}":                                        {"sizing.threads_per_pod", "threads"},
		sized + "scale: nobody}":                                             {"sizing.scale", "nobody"},
		sized + "max_consumers: 10001}":                                      {"sizing.max_consumers", "limit is 10000"},
		sized + "min_consumers: 3, max_consumers: 2}":                        {"sizing.max_consumers", "from 3"},
		sized + "threads_per_pod: 4, max_consumers: 3}":                      {"sizing.max_consumers", "4 consumers"},
		"strategy: flink, " + sized + "threads_per_pod: 2}":                  {"sizing.threads_per_pod", "slots"},
		"topics: [{name: a, partitions: 2}], sizing: {consumer_capacity: 5}": {"topics", "messages/s"},
	} {
		_, err := capacity.Plan(t.Context(), scenario(t, text))
		if bad, ok := errors.AsType[planner.Invalid](err); !ok || bad[0].Path != want[0] || !strings.Contains(bad[0].Message, want[1]) {
			t.Errorf("%s: got %v, want %v", text, err, want)
		}
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := capacity.Plan(ctx, scenario(t, "topics: [{name: a, partitions: 2, rate: 2}], sizing: {consumer_capacity: 5}"))
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
