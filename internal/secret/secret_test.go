package secret_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"planner/internal/secret"
)

func TestRead(t *testing.T) {
	t.Setenv("THE_PASSWORD", "from env")
	file := filepath.Join(t.TempDir(), "password")
	if err := os.WriteFile(file, []byte(" from file \r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for value, want := range map[secret.Value]string{{}: "", {Env: "THE_PASSWORD"}: "from env", {File: file}: " from file "} {
		if got, err := value.Read(); got != want || err != nil {
			t.Errorf("%+v: got %q, %v", value, got, err)
		}
	}
	for _, missing := range []secret.Value{{Env: "NO_SUCH_PASSWORD"}, {File: file + "x"}, {File: os.DevNull}} {
		if _, err := missing.Read(); err == nil {
			t.Errorf("%+v was read", missing)
		}
	}
}

func TestSecretInPlaceIsRefusedUnquoted(t *testing.T) {
	for _, text := range []string{"hunter2", "{value: hunter2}", "[hunter2]", "{env: A, file: hunter2}"} {
		var value secret.Value
		if err := yaml.Load([]byte(text), &value); err == nil || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%s: got %v", text, err)
		}
	}
	var value secret.Value
	if err := yaml.Load([]byte("{env: A}"), &value); err != nil || value.Env != "A" {
		t.Errorf("got %+v, %v", value, err)
	}
}
