package postgres_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"planner/internal/postgres"
)

func TestDataOutlivesTheServerAndHasOneOwner(t *testing.T) {
	options := postgres.Options{DataDir: filepath.Join(t.TempDir(), "with space"), BinDir: os.Getenv("PLANNER_POSTGRES_BIN")}
	for _, statement := range []string{"CREATE TABLE kept AS SELECT 1", "SELECT * FROM kept"} {
		server, err := postgres.Start(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := postgres.Start(t.Context(), options); err == nil || !strings.Contains(err.Error(), "in use by another planner") {
			t.Errorf("a second server on the directory: %v", err)
		}
		conn, err := pgx.Connect(t.Context(), server.URL("postgres"))
		if err != nil {
			t.Fatal(err)
		}
		if tag, err := conn.Exec(t.Context(), statement); err != nil || tag.RowsAffected() != 1 {
			t.Errorf("%s: %v, %v", statement, tag, err)
		}
		server.Stop()
	}
}

func TestWhatCannotBeOpenedIsLeftAlone(t *testing.T) {
	for _, c := range []struct{ file, content, bin, want string }{
		{"notes.txt", "mine", os.Getenv("PLANNER_POSTGRES_BIN"), "not a Postgres data directory"},
		{"PG_VERSION", "9.6\n", t.TempDir(), "apt install postgresql"},
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, "postgres", c.file)
		if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := postgres.Start(t.Context(), postgres.Options{DataDir: dir, BinDir: c.bin}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.file, err, c.want)
		}
		if kept, _ := os.ReadFile(path); string(kept) != c.content {
			t.Errorf("%s now holds %q", c.file, kept)
		}
	}
}

func TestAConnectionThatCanNeverSucceedIsNotAwaited(t *testing.T) {
	t.Setenv("PGOPTIONS", "-c nonsense=1")
	_, err := postgres.Start(t.Context(), postgres.Options{DataDir: t.TempDir(), BinDir: os.Getenv("PLANNER_POSTGRES_BIN")})
	if err == nil || !strings.Contains(err.Error(), "PG variables") || !strings.Contains(err.Error(), "nonsense") {
		t.Errorf("got %v", err)
	}
}
