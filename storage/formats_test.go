package storage_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"planner/internal/apitest"
	"planner/internal/postgres/postgrestest"
)

// Each testdata/format-N.sql is a dump of a database that a released version wrote, and format-N.json has what that
// version answered from it. Never change or regenerate them: add a pair when the stored format changes.
func TestEveryReleasedFormatOpensWhole(t *testing.T) {
	dumps, _ := filepath.Glob("testdata/format-*.sql")
	if len(dumps) == 0 {
		t.Fatal("there is no dump")
	}
	for _, dump := range dumps {
		t.Run(filepath.Base(dump), func(t *testing.T) {
			url := postgrestest.URL(t)
			conn, err := pgx.Connect(t.Context(), url)
			check(t, err)
			defer conn.Close(t.Context())
			statements, err := os.ReadFile(dump)
			check(t, err)
			_, err = conn.Exec(t.Context(), string(statements))
			check(t, err)
			recorded, err := os.ReadFile(strings.TrimSuffix(dump, ".sql") + ".json")
			check(t, err)
			var answers map[string]any
			check(t, json.Unmarshal(recorded, &answers))

			s := apitest.Start(t, apitest.Options{DatabaseURL: url})
			for path, then := range answers {
				for _, loss := range lost(path, then, *apitest.As[any](s.Call("GET "+path, "").Want(200))) {
					t.Error(loss)
				}
			}
			// Work goes on where it stopped.
			const plans = apitest.Default + "/groups/payments/plans"
			s.Call("POST "+plans+"/4/approve", "").Want(200)
			s.Call("POST "+plans, `{"note":"first"}`, "Idempotency-Key: first").Want(200, `"version":1`)
			s.Call("POST "+plans+"/1/rollback", "").Want(201, `"version":5`)
			s.Call("PUT "+apitest.Default+"/topics/deleted", `{"partitions":1}`).Want(201, `"revision":2`)
		})
	}
}

// lost lists what an old answer held and a new one lacks. The new one may hold more fields.
func lost(path string, then, now any) (losses []string) {
	fields, isObject := now.(map[string]any)
	items, _ := now.([]any)
	switch then := then.(type) {
	case map[string]any:
		for name, value := range then {
			losses = append(losses, lost(path+"."+name, value, fields[name])...)
		}
		if isObject {
			return losses
		}
	case []any:
		for i := 0; i < len(then) && len(items) == len(then); i++ {
			losses = append(losses, lost(fmt.Sprintf("%s[%d]", path, i), then[i], items[i])...)
		}
		if len(items) == len(then) {
			return losses
		}
	}
	if !reflect.DeepEqual(then, now) {
		return []string{fmt.Sprintf("%s was %v and is %v", path, then, now)}
	}
	return nil
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
