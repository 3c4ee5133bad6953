package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planner/internal/postgres/postgrestest"
)

func TestMain(m *testing.M) { postgrestest.Main(m) }

// invoke runs a command. It ends the test unless the exit code is this one and the output holds each of the texts.
// It returns the standard output.
func invoke(t *testing.T, args []string, code int, texts ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	got := run(t.Context(), args, &terminal{strings.NewReader(""), &stdout, &stderr})
	output := stdout.String() + stderr.String()
	if got != code {
		t.Fatalf("planner %q exits %d, want %d:\n%s", args, got, code, output)
	}
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Fatalf("planner %q does not print %q:\n%s", args, text, output)
		}
	}
	return stdout.String()
}

// fileOf writes a temporary file and returns its path.
func fileOf(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
