package track_test

import (
	"math"
	"slices"
	"testing"

	"planner/planner"
	"planner/planner/document"
	"planner/planner/live"
	"planner/planner/track"
	"planner/planner/track/tracktest"
)

type (
	moment  = tracktest.Moment
	offsets = tracktest.Offsets
)

// watch stores and reloads the memory after each view, as the watcher does.
func watch(t *testing.T, moments []moment) (*track.Memory, track.Changes) {
	t.Helper()
	memory, changes := &track.Memory{}, track.Changes{}
	for _, m := range moments {
		changes = memory.Observe(m.View(), &planner.Group{}, nil)
		stored, err := document.JSON(memory)
		if err != nil {
			t.Fatal(err)
		}
		memory = &track.Memory{}
		if err := document.DecodeJSON(stored, memory); err != nil {
			t.Fatal(err)
		}
	}
	return memory, changes
}

func TestRebalancesAreCountedOnce(t *testing.T) {
	stable := func(epoch int, members string) moment { return moment{Epoch: epoch, Members: members} }
	modern := func(epoch int, members string) moment {
		return moment{Kind: live.Consumer, Epoch: epoch, Members: members}
	}
	busy := moment{Rebalancing: true, Members: "x y"}
	for name, c := range map[string]struct {
		moments []moment
		count   int
		exact   bool
	}{
		"quiet":                        {[]moment{stable(4, "x"), stable(4, "x")}, 0, true},
		"generations show unseen ones": {[]moment{stable(4, "x"), stable(7, "x")}, 3, true},
		"caught in the middle":         {[]moment{stable(4, "x"), busy, busy, stable(5, "x y")}, 1, true},
		"still in the middle":          {[]moment{stable(4, "x"), busy, busy}, 1, true},
		"no generation, no change":     {[]moment{stable(0, "x"), stable(0, "x")}, 0, false},
		"no generation, a join":        {[]moment{stable(0, "x"), busy, stable(0, "x y")}, 1, false},
		"a generation comes to light":  {[]moment{stable(0, "x"), stable(9, "x y")}, 1, false},
		"a static member restarts":     {[]moment{stable(3, "x y/1"), stable(3, "x y/2")}, 0, true},
		"all leave":                    {[]moment{stable(3, "x"), stable(0, "")}, 1, false},
		"epochs":                       {[]moment{modern(2, "x"), modern(5, "x y")}, 3, true},
		"a hand-over ends":             {[]moment{modern(3, "x"), modern(3, "x y")}, 0, true},
		"made again":                   {[]moment{modern(9, "x"), modern(2, "y")}, 1, false},
		"another protocol":             {[]moment{stable(2, "x"), modern(40, "x y")}, 1, false},
	} {
		for i := range c.moments {
			c.moments[i].Second = 30 * i
		}
		memory, _ := watch(t, c.moments)
		if got := memory.Rebalances(); got.LastHour != c.count || got.Total != c.count || got.Exact != c.exact {
			t.Errorf("%s: got %+v, want %d, exact %t", name, got, c.count, c.exact)
		}
	}
}

func TestRebalancesAreUnknownOrExpire(t *testing.T) {
	at := func(minute, epoch int) moment { return moment{Second: 60 * minute, Epoch: epoch, Members: "x"} }
	for name, moments := range map[string][]moment{
		"one view":     {at(0, 5)},
		"a day's gap":  {at(0, 1), at(1440, 50)},
		"offsets only": {{Kind: live.OffsetsOnly}, {Kind: live.OffsetsOnly, Second: 30}},
	} {
		if memory, _ := watch(t, moments); memory.Rebalances() != nil {
			t.Errorf("%s: got %+v, want unknown", name, memory.Rebalances())
		}
	}
	memory, _ := watch(t, []moment{at(0, 1), at(10, 6), at(50, 7), at(75, 7)})
	if got := memory.Rebalances(); got.LastHour != 1 || got.Total != 6 {
		t.Errorf("got %+v, want 1 in the last hour of 6", got)
	}
}

func TestJoinsAndLeaves(t *testing.T) {
	if _, first := watch(t, []moment{{Members: "x y"}}); first.Joined != nil {
		t.Errorf("the first view has joins: %v", first.Joined)
	}
	_, got := watch(t, []moment{{Members: "x y pod/1"}, {Second: 30, Members: "x z pod/2"}})
	if !slices.Equal(got.Joined, []string{"z"}) || !slices.Equal(got.Left, []string{"y"}) {
		t.Errorf("got %+v, want z in place of y", got)
	}
}

// Both partitions get 100 messages/s. The first consumer manages 40 and the second keeps up.
func TestSpeedsAndRatesWhateverTheCommitInterval(t *testing.T) {
	for _, c := range [][2]int{{30, 5}, {2, 5}, {17, 7}, {30, 120}} {
		viewEvery, commitEvery := c[0], c[1]
		var moments []moment
		for second := 0; second < 1200; second += viewEvery {
			committed, end := int64(second/commitEvery*commitEvery), int64(100*second)
			moments = append(moments, moment{Second: second, Members: "fast slow", Partitions: []offsets{
				{Commit: 100 * committed, End: end}, {Commit: 40 * committed, End: end},
			}})
		}
		memory, _ := watch(t, moments)
		near := func(got, want float64) bool { return math.Abs(got/want-1) < 0.03 }
		speeds := memory.ConsumerSpeeds(memory.At)
		if fast, slow := speeds[0], speeds[1]; fast.Saturated || !near(fast.Rate, 100) || !slow.Saturated || !near(slow.Rate, 40) {
			t.Errorf("views every %d s, commits every %d s: got %+v", viewEvery, commitEvery, speeds)
		}
		if rates := memory.Rates("a"); !near(rates[0], 100) || !near(rates[1], 100) {
			t.Errorf("got rates %v, want 100", rates)
		}
	}
}

func TestRewindsAndRebalancesGiveNoSpeed(t *testing.T) {
	at := func(second int, members string, commit int64) moment {
		return moment{Second: second, Members: members, Partitions: []offsets{{Commit: commit, End: 1e6}, {Commit: commit, End: 1e6}}}
	}
	for name, last := range map[string]moment{"rewind": at(60, "x", 100), "new member": at(60, "x y", 900)} {
		if memory, _ := watch(t, []moment{at(0, "x", 300), at(30, "x", 600), last}); len(memory.Speeds) > 0 {
			t.Errorf("%s: got %+v", name, memory.ConsumerSpeeds(memory.At))
		}
	}
}

func TestWeigh(t *testing.T) {
	consumers := []planner.Consumer{{ID: "slow", Replicas: new(2)}, {ID: "easy"}, {ID: "unseen", Weight: new(2.0)}}
	speeds := []track.ConsumerSpeed{{Consumer: "easy", Rate: 201}}
	if got := track.Weigh(consumers, speeds); got != nil {
		t.Errorf("got weights with no backlog: %v", got)
	}
	speeds = append(speeds,
		track.ConsumerSpeed{Consumer: "slow-0", Rate: 40, Saturated: true},
		track.ConsumerSpeed{Consumer: "slow-1", Rate: 60.4, Saturated: true})
	for i, c := range track.Weigh(consumers, speeds) {
		if want := []float64{50, 200, 100}[i]; *c.Weight != want {
			t.Errorf("%s weighs %g, want %g", c.ID, *c.Weight, want)
		}
	}
	if consumers[0].Weight != nil {
		t.Error("the config was changed")
	}
}
