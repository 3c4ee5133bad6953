package access_test

import (
	"strings"
	"testing"
	"time"

	"planner/internal/access"
)

func TestSessionEndsAtItsTime(t *testing.T) {
	var tokens access.Tokens
	caller, secret := access.Caller{Name: "ops", Role: access.Write}, strings.Repeat("s", access.MinSecretLength)
	if err := tokens.Add(caller, secret); err != nil {
		t.Fatal(err)
	}
	session, err := tokens.NewSession(secret, time.Unix(1000, 0))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := tokens.Resume(session, time.Unix(999, 0)); got != caller {
		t.Errorf("before its end, the session gives %v, %v", got, err)
	}
	for _, text := range []string{session, strings.Replace(session, "1000", "2000", 1), "2000.", "", secret} {
		if got, err := tokens.Resume(text, time.Unix(1000, 0)); err == nil {
			t.Errorf("%q stands for %v", text, got)
		}
	}
}
