package storage_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"planner/internal/postgres/postgrestest"
	"planner/planner"
	"planner/planner/diff"
	"planner/planner/health"
	"planner/planner/track"
	"planner/storage"
)

// watchStore is a database with some stored groups in the cluster "c".
type watchStore struct {
	*storage.Store
	t *testing.T
}

func newWatchStore(t *testing.T, groups ...string) watchStore {
	t.Parallel()
	store, err := storage.Open(t.Context(), postgrestest.URL(t))
	s := watchStore{store, t}
	s.must(err)
	t.Cleanup(store.Close)
	for _, name := range groups {
		_, err := store.Groups().Put(t.Context(), inC(name), planner.Group{Name: name})
		s.must(err)
	}
	return s
}

func inC(name string) storage.Key { return storage.Key{Cluster: "c", Name: name} }

func (s watchStore) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// observation follows the group's latest, and has a history entry that counts n rebalances.
func (s watchStore) observation(name string, status health.Status, n int) []storage.Observation {
	watched, err := s.Watched(s.t.Context(), "c", []string{name})
	s.must(err)
	return []storage.Observation{{
		Name: name, Follows: watched[name].CheckedAt, Status: status, Memory: &track.Memory{},
		Entry: &health.HistoryEntry{Rebalanced: n, Joined: []string{"a member id can hold \x00 and \xff"}},
	}}
}

func (s watchStore) record(name string, status health.Status, n int) {
	s.must(s.Record(s.t.Context(), "c", s.observation(name, status, n), time.Hour))
}

// list pages through the statuses, two at a time.
func (s watchStore) list(search string) string {
	var names []string
	for paging := (storage.Paging{Limit: 2}); ; {
		page, err := s.Statuses(s.t.Context(), "c", search, paging)
		s.must(err)
		for _, status := range page.Items {
			names = append(names, status.Name)
		}
		if paging.After = page.Next; page.Next == "" {
			return strings.Join(names, " ")
		}
	}
}

func (s watchStore) history(name string) (counts []int) {
	for paging := (storage.Paging{Limit: 64}); ; {
		page, err := s.History(s.t.Context(), inC(name), paging)
		s.must(err)
		for _, entry := range page.Items {
			counts = append(counts, entry.Rebalanced)
		}
		if paging.After = page.Next; page.Next == "" {
			return counts
		}
	}
}

func TestStatusesComeWorstFirst(t *testing.T) {
	s := newWatchStore(t, "awaits", "drifted", "even", "failing", "gone", "new:1", "new:2", "uneven", "warned")
	s.record("drifted", health.Status{Verdict: diff.Drifted, Health: health.Healthy}, 0)
	s.record("failing", health.Status{Health: health.Failing}, 0)
	s.record("warned", health.Status{Health: health.Warning}, 0)
	s.record("even", health.Status{Health: health.Healthy, Vitals: health.Vitals{Imbalance: new(1.0)}}, 0)
	s.record("uneven", health.Status{Health: health.Healthy, Vitals: health.Vitals{Imbalance: new(1e200)}}, 0)
	s.record("awaits", health.Status{Health: health.Healthy}, 0)
	_, err := s.AddPlan(t.Context(), inC("awaits"), storage.PlanEntry{Fingerprint: []byte{1}}, &planner.Computation{})
	s.must(err)
	s.must(s.Groups().Delete(t.Context(), inC("gone")))
	if got, want := s.list(""), "failing drifted warned awaits new:1 new:2 uneven even"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	counts, err := s.CountStatuses(t.Context(), "c", 8)
	if want := (storage.StatusCounts{Groups: 8, Drifted: 1, Unhealthy: 2, AwaitingReview: 1, Unwatched: 2}); err != nil || counts != want {
		t.Errorf("got %+v, %v, want %+v", counts, err, want)
	}
	counts, err = s.CountStatuses(t.Context(), "c", 3)
	if want := (storage.StatusCounts{Groups: 3, Drifted: 1, Unhealthy: 2, More: true}); err != nil || counts != want {
		t.Errorf("of the worst three: got %+v, %v, want %+v", counts, err, want)
	}
	_, err = s.Decide(t.Context(), inC("awaits"), 1, planner.Approved, "someone")
	s.must(err)
	if got := s.list("") + "; " + s.list("EVEN") + "; " + s.list("%"); !strings.HasSuffix(got, "even awaits; uneven even; ") {
		t.Errorf("after an approval, and searching: got %s", got)
	}
}

func TestHistoryIsBoundedAndEndsWithItsGroup(t *testing.T) {
	s := newWatchStore(t, "g")
	var want []int
	for n := range storage.MaxHistory + 5 {
		s.record("g", health.Status{}, n)
		want = slices.Insert(want, 0, n)
	}
	if got := s.history("g"); !slices.Equal(got, want[:storage.MaxHistory]) {
		t.Errorf("got %v", got)
	}
	late := s.observation("g", health.Status{}, 0)
	s.must(s.Groups().Delete(t.Context(), inC("g")))
	s.must(s.Record(t.Context(), "c", late, time.Hour))
	if got := s.list("") + fmt.Sprint(s.history("g")); got != "[]" {
		t.Errorf("a deleted group leaves %s", got)
	}
}

func TestOnlyOneOfTwoOverlappingPassesCounts(t *testing.T) {
	s := newWatchStore(t, "g")
	first, second := s.observation("g", health.Status{}, 1), s.observation("g", health.Status{}, 2)
	s.must(s.Record(t.Context(), "c", first, -time.Second))
	s.must(s.Record(t.Context(), "c", second, time.Hour))
	status, err := s.Status(t.Context(), inC("g"))
	if got := s.history("g"); err != nil || !status.Stale || !slices.Equal(got, []int{1}) {
		t.Errorf("got %v and %+v, %v, want the first, which is stale", got, status, err)
	}
}

func TestOnePassAtATimeAndOneForEachInterval(t *testing.T) {
	s := newWatchStore(t)
	runs := func(cluster string, gap time.Duration, during func()) bool {
		ran, err := s.Pass(t.Context(), cluster, gap, func() error { during(); return nil })
		s.must(err)
		return ran
	}
	first := runs("c", time.Hour, func() {
		if runs("c", 0, func() {}) || !runs("other", 0, func() {}) {
			t.Error("a pass must hold back those of its own cluster, and no others")
		}
	})
	if early, due := runs("c", time.Hour, func() {}), runs("c", 0, func() {}); !first || early || !due {
		t.Errorf("ran first %t, early %t, when due %t", first, early, due)
	}
}
