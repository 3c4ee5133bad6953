package main

import (
	"testing"

	"planner/internal/apitest"
)

func TestKeysOffline(t *testing.T) {
	invoke(t, []string{"keys", "orders:12", "foobar", "a,b", "-o", "json"}, 0, `"partition": 6`, `"key": "a,b"`)
	invoke(t, []string{"keys", "orders:12", "--sample", fileOf(t, "foobar\r\nabc\n\nfoobar\nfoobar\n")}, 0, "75%", "9 times the mean")
	invoke(t, []string{"keys", "orders:12", "--counts", fileOf(t, "      3 foobar\n1 abc\n")}, 0, "75%", "9 times the mean")
	for _, saved := range []string{"\ufefffoobar\r\n", "\xff\xfef\x00o\x00o\x00b\x00a\x00r\x00"} {
		invoke(t, []string{"keys", "orders:12", "--sample", fileOf(t, saved), "-o", "json"}, 0, `"key": "foobar"`, `"partition": 6`)
	}
	invoke(t, []string{"keys", "orders:12", "--counts", fileOf(t, "foobar 3\n")}, 1, "is not a count")
	invoke(t, []string{"keys", "orders:12", "a", "--group", "g"}, 1, "only one of")
	invoke(t, []string{"keys", "orders:many", "a"}, 1, "name:partitions")
}

func TestRoutesThroughTheService(t *testing.T) {
	t.Setenv("PLANNER_SERVER", apitest.Start(t, apitest.Options{}).URL)
	scenario := func(partitions string) string {
		return fileOf(t, `{name: g, consumers: [{id: old}, {id: new, routes: [canary]}],
  topics: [{name: t, partitions: `+partitions+`, routes: [{name: main, weight: 2}, {name: canary, weight: 1}]}]}`)
	}
	invoke(t, []string{"keys", "t", "k", "--route", "canary", "-f", scenario("3")}, 0, "2  new")
	invoke(t, []string{"apply", "-f", scenario("3")}, 0)
	invoke(t, []string{"plan", "g"}, 0)
	invoke(t, []string{"approve", "g", "1"}, 0)
	invoke(t, []string{"keys", "t", "k", "--route", "canary", "--group", "g"}, 0, "2  new")
	invoke(t, []string{"export", "g", "--format", "csv"}, 0, "new,t,2\nold,t,0\nold,t,1\n")
	invoke(t, []string{"export", "g", "1", "--consumer", "new"}, 0, `"partition": 2`)
	invoke(t, []string{"apply", "-f", scenario("6")}, 1, "50%", "--confirm-remap")
	invoke(t, []string{"apply", "-f", scenario("6"), "--confirm-remap"}, 0, "revision 2")
	invoke(t, []string{"rollback", "g", "1"}, 1, "50%")
	invoke(t, []string{"rollback", "g", "1", "--confirm-remap"}, 0)
}
