// Package postgrestest gives each test an empty database on a real Postgres that the package's tests share.
package postgrestest

import (
	"context"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	"planner/internal/postgres"
)

var (
	dir       string
	running   *postgres.Server
	databases atomic.Int64
)

var start = sync.OnceValue(func() (err error) {
	if dir, err = os.MkdirTemp("", "planner-test-"); err != nil {
		return err
	}
	running, err = postgres.Start(context.Background(), postgres.Options{
		DataDir: dir, BinDir: os.Getenv("PLANNER_POSTGRES_BIN"), Settings: []string{"fsync=off", "max_connections=300"},
	})
	return err
})

// Main runs a package's tests and then removes the server. Call it from TestMain.
func Main(m *testing.M) {
	m.Run()
	if running != nil {
		running.Stop()
	}
	os.RemoveAll(dir)
}

// URL creates an empty database and returns its connection string.
func URL(t testing.TB) string {
	t.Helper()
	if err := start(); err != nil {
		t.Fatal(err)
	}
	conn, err := pgx.Connect(t.Context(), running.URL("postgres"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	name := fmt.Sprint("test_", databases.Add(1))
	if _, err := conn.Exec(t.Context(), "CREATE DATABASE "+name); err != nil {
		t.Fatal(err)
	}
	return running.URL(name)
}
