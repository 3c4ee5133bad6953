package storage_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"planner/internal/postgres/postgrestest"
	"planner/storage"
)

func TestMain(m *testing.M) { postgrestest.Main(m) }

func TestReplicasMigrateTogetherAndRefuseANewerSchema(t *testing.T) {
	url := postgrestest.URL(t)
	var replicas sync.WaitGroup
	for range 3 {
		replicas.Go(func() {
			store, err := storage.Open(t.Context(), url)
			if err != nil {
				t.Error(err)
				return
			}
			defer store.Close()
			if _, err := store.Topics().List(t.Context(), "default", storage.Paging{Limit: 1}); err != nil {
				t.Error(err)
			}
		})
	}
	replicas.Wait()

	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	if _, err := conn.Exec(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)`); err != nil {
		t.Fatal(err)
	}
	if _, err := storage.Open(t.Context(), url); err == nil || !strings.Contains(err.Error(), "run a newer planner") {
		t.Errorf("got %v", err)
	}
}

func TestErrorsKeepThePassword(t *testing.T) {
	for _, url := range []string{"postgres://u:hunter2%zz@localhost/db", "postgres://u:hunter2@/db?host=" + t.TempDir()} {
		if _, err := storage.Open(t.Context(), url); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v", err)
		}
	}
}
