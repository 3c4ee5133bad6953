package api_test

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"planner/internal/apitest"
	"planner/planner"
	"planner/planner/simulate"
	"planner/storage"
)

const plansPath = paymentsPath + "/plans"

func withPayments(t *testing.T) *apitest.Server {
	t.Helper()
	s := apitest.Start(t, apitest.Options{})
	s.Call("PUT "+ordersPath, `{"partitions":6}`).Want(201)
	s.Call("PUT "+paymentsPath, threeEqual).Want(201)
	return s
}

func groupOf(replicas int) string {
	return fmt.Sprintf(`{"subscribe":["orders"],"consumers":[{"id":"c","replicas":%d}]}`, replicas)
}

func TestLifeOfAPlan(t *testing.T) {
	t.Parallel()
	s := withPayments(t)
	s.Call("GET "+plansPath+"/latest", "").Want(404, "has no plan")
	first := s.Call("POST "+plansPath, `{"note":"first"}`).Want(201, `"version":1`, `"state":"proposed"`, `"note":"first"`, `"started_from":"nothing"`)
	s.Call("POST "+plansPath, "").Want(200, first.Body)
	etag := s.Call("GET "+plansPath+"/1", "").Want(200, first.Body).Header.Get("ETag")
	s.Call("GET "+plansPath+"/latest", "", "If-None-Match: "+etag).Want(304)
	s.Call("GET "+plansPath+"/approved", "").Want(404)
	s.Call("POST "+plansPath+"/1/approve", "").Want(200, `"state":"approved"`, `"decided_by":"anonymous"`)
	s.Call("POST "+plansPath+"/1/approve", "").Want(200)
	s.Call("POST "+plansPath+"/1/reject", "").Want(409, "is approved")
	s.Call("GET "+plansPath+"/1", "", "If-None-Match: "+etag).Want(200)
	s.Call("POST "+plansPath, "").Want(200, `"version":1`)

	s.Call("PUT "+paymentsPath, groupOf(2)).Want(200)
	s.Call("POST "+plansPath, "").Want(201, `"version":2`, `"started_from":"approved"`, `"moves":2`)
	s.Call("POST "+plansPath+"/2/reject", "").Want(200, `"state":"rejected"`)
	s.Call("POST "+plansPath+"/2/approve", "").Want(409, "is rejected")
	s.Call("POST "+plansPath, "").Want(201, `"version":3`)
	s.Call("POST "+plansPath+"/latest/approve", "").Want(200)
	s.Call("GET "+plansPath+"/1", "").Want(200, `"state":"superseded"`)
	s.Call("GET "+plansPath+"/3/diff?against=1", "").Want(200, `"verdict":"drifted"`, `"kind":"member-missing"`, `"from":"c-2"`)
	s.Call("GET "+plansPath+"/3/diff?against=2", "").Want(200, `"verdict":"in_sync"`)
	s.Call("GET "+plansPath+"/3/diff", "").Want(200, `"verdict":"unknown"`, "no brokers")
	s.Call("GET "+plansPath+"/3/diff?against=soon", "").Want(400, `"path":"against"`)
	s.Call("GET "+plansPath+"/0", "").Want(400, `"path":"version"`)

	s.Call("DELETE "+paymentsPath, "").Want(204)
	s.Call("DELETE "+ordersPath, "").Want(204)
	s.Call("POST "+plansPath, "").Want(404)
	s.Call("GET "+plansPath+"?limit=2", "").Want(200, `"version":3`, `"next":"2"`)
	s.Call("GET "+plansPath+"?after=2", "").Want(200, `"version":1`)

	restored := apitest.As[planner.Plan](s.Call("POST "+plansPath+"/1/rollback", "").Want(201, `"version":4`, `"restores":1`, `"moves":2`))
	for i, share := range apitest.As[planner.Plan](first).Consumers {
		if !share.Partitions.Equal(restored.Consumers[i].Partitions) {
			t.Errorf("%s had %s, and after the rollback has %s", share.ID, share.Partitions, restored.Consumers[i].Partitions)
		}
	}
	s.Call("POST "+plansPath+"/1/rollback", "").Want(200, `"version":4`)
	s.Call("GET "+paymentsPath, "").Want(200, `"replicas":3`)
	s.Call("POST "+plansPath+"/4/approve", "").Want(200)
	s.Call("POST "+plansPath, "").Want(200, `"version":4`)
}

func TestStalePlansAreRefused(t *testing.T) {
	t.Parallel()
	s := withPayments(t)
	for i, c := range []struct{ request, body, reason string }{
		{"PUT " + ordersPath, `{"partitions":7}`, "topic orders changed (revision 1 to 2)"},
		{"PUT " + paymentsPath, `{"pattern":"orders.*","consumers":[{"id":"c"}]}`, "group's config changed"},
		{"PUT " + ordersPath + "-eu", `{"partitions":1}`, "topic orders-eu was added"},
		{"DELETE " + ordersPath + "-eu", "", "topic orders-eu was deleted"},
	} {
		s.Call("POST "+plansPath, "").Want(201)
		s.Call(c.request, c.body)
		s.Call(fmt.Sprintf("POST %s/%d/approve", plansPath, i+1), "").Want(409, c.reason)
	}
	s.Call("POST "+plansPath, "").Want(201, `"version":5`)
	s.Call("PUT "+apitest.Default+"/topics/unrelated", `{"partitions":1}`).Want(201)
	s.Call("POST "+plansPath+"/5/approve", "").Want(200)
	s.Call("POST "+plansPath+"/4/approve", "").Want(409, "version 5 was approved")
}

func TestARollbackLeavesNoStoredPartitionWithoutAnOwner(t *testing.T) {
	t.Parallel()
	s := withPayments(t)
	s.Call("PUT "+paymentsPath, `{"pattern":"orders.*","consumers":[{"id":"c"}]}`).Want(200)
	s.Call("POST "+plansPath, "").Want(201)
	s.Call("PUT "+ordersPath+"-eu", `{"partitions":2}`).Want(201)
	s.Call("PUT "+paymentsPath, groupOf(2)).Want(200)
	s.Call("POST "+plansPath+"/1/rollback", "").Want(409, "orders-eu")
	s.Call("GET "+paymentsPath, "").Want(200, `"replicas":2`)
}

func TestARollbackPredictsWhatAStickyGroupWillDo(t *testing.T) {
	t.Parallel()
	s := withPayments(t)
	for _, consumers := range []string{"[{id: a}, {id: b}]", "[{id: b}]"} {
		s.Call("PUT "+paymentsPath, "subscribe: [orders]\nstrategy: cooperative-sticky\nstatic: true\nconsumers: "+consumers).Want(200)
		s.Call("POST "+plansPath, "").Want(201)
		s.Call("POST "+plansPath+"/latest/approve", "").Want(200)
	}
	plan := apitest.As[planner.Plan](s.Call("POST "+plansPath+"/1/rollback", "").Want(201))
	want, err := simulate.Run(t.Context(), &plan.Inputs)
	if err != nil || plan.Certainty != want.Certainty || plan.Consumers[0].Partitions.String() != want.Consumers[0].Partitions.String() {
		t.Errorf("got %+v, and its inputs give %+v, %v", plan.Result, want, err)
	}
}

func TestIdempotencyKey(t *testing.T) {
	t.Parallel()
	s := withPayments(t)
	s.Call("POST "+plansPath, `{"note":"a"}`, "Idempotency-Key: k").Want(201)
	s.Call("PUT "+paymentsPath, groupOf(2)).Want(200)
	s.Call("POST "+plansPath, `{"note":"a"}`, "Idempotency-Key: k").Want(200, `"version":1`)
	s.Call("POST "+plansPath, `{"note":"b"}`, "Idempotency-Key: k").Want(409, "different request")
	s.Call("POST "+plansPath, `{"note":"\u0000"}`).Want(400, `"path":"note"`)
}

func TestConcurrentCallersOnTwoReplicas(t *testing.T) {
	t.Parallel()
	s := withPayments(t)
	replicas := []*apitest.Server{s, apitest.Start(t, apitest.Options{DatabaseURL: s.DatabaseURL})}
	burst := func(call func(*apitest.Server, int) *apitest.Response) (created []int) {
		var callers sync.WaitGroup
		var mu sync.Mutex
		for i := range 20 {
			callers.Go(func() {
				answer := call(replicas[i%2], i)
				mu.Lock()
				defer mu.Unlock()
				if answer.Status == 201 {
					created = append(created, apitest.As[planner.Plan](answer).Version)
				} else if answer.Status != 200 {
					t.Errorf("got %d: %s", answer.Status, answer.Body)
				}
			})
		}
		callers.Wait()
		return created
	}
	created := burst(func(s *apitest.Server, _ int) *apitest.Response { return s.Call("POST "+plansPath, "") })
	if len(created) != 1 {
		t.Fatalf("equal requests made the versions %v", created)
	}
	created = append(created, burst(func(s *apitest.Server, i int) *apitest.Response {
		s.Call("PUT "+paymentsPath, groupOf(4+i))
		defer s.Call("POST "+plansPath+"/latest/approve", "")
		return s.Call("POST "+plansPath, "")
	})...)
	slices.Sort(created)
	stored := apitest.As[storage.Page[storage.PlanEntry]](s.Call("GET "+plansPath, "").Want(200)).Items
	if len(created) < 2 || len(stored) != len(created) || created[len(created)-1] != len(created) || len(slices.Compact(created)) != len(stored) {
		t.Errorf("%d plans are stored, and callers were given %v", len(stored), created)
	}
}

func TestTheDatabaseHoldsThePromises(t *testing.T) {
	t.Parallel()
	s := withPayments(t)
	s.Call("POST "+plansPath, "").Want(201)
	s.Call("PUT "+paymentsPath, groupOf(2)).Want(200)
	s.Call("POST "+plansPath, "").Want(201)
	conn, err := pgx.Connect(t.Context(), s.DatabaseURL)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	for statement, code := range map[string]string{`UPDATE plans SET state = 'approved'`: "23505", `UPDATE plans SET computation = '{}'`: "P0001"} {
		_, err := conn.Exec(t.Context(), statement)
		if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != code {
			t.Errorf("%s: got %v, want SQLSTATE %s", statement, err, code)
		}
	}
}
