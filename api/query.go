package api

import (
	"cmp"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"planner/planner"
)

// query reads a URL's parameters. It gathers their faults, which err returns, and counts one that nobody read among them.
type query struct {
	values url.Values
	known  []string
	bad    planner.Invalid
}

func newQuery(r *http.Request) *query {
	values, err := url.ParseQuery(r.URL.RawQuery)
	q := &query{values: values}
	if err != nil {
		q.bad.Add("", "the query string is not valid: %v", err)
	}
	return q
}

// all returns every value of a parameter that may repeat.
func (q *query) all(name string) []string {
	q.known = append(q.known, name)
	for _, value := range q.values[name] {
		if !planner.IsText(value) {
			q.bad.Add(name, "must be UTF-8 text with no NUL")
			return nil
		}
	}
	return q.values[name]
}

// text returns a parameter without the spaces around it, or "" where it is left out.
func (q *query) text(name string) string { return strings.TrimSpace(q.exact(name)) }

// exact is text for an id or a cursor, whose spaces count.
func (q *query) exact(name string) string {
	values := q.all(name)
	if len(values) > 1 {
		q.bad.Add(name, "is given %d times", len(values))
	}
	if len(values) == 0 {
		return ""
	}
	return values[0]
}

func parameter[T any](q *query, name, expected string, parse func(string) (T, error)) *T {
	text := q.text(name)
	if !q.values.Has(name) {
		return nil
	}
	value, err := parse(text)
	if err != nil {
		q.bad.Add(name, "must be %s, not %q", expected, text)
		return nil
	}
	return &value
}

// integer returns a parameter, or nil where it is left out.
func (q *query) integer(name string) *int { return parameter(q, name, "a whole number", strconv.Atoi) }

func parseFinite(text string) (float64, error) {
	number, err := strconv.ParseFloat(text, 64)
	if math.IsInf(number, 0) || math.IsNaN(number) {
		return 0, strconv.ErrRange
	}
	return number, err
}

func (q *query) flag(name string) bool {
	value := parameter(q, name, "true or false", strconv.ParseBool)
	return value != nil && *value
}

func (q *query) err() error {
	for _, name := range slices.Sorted(maps.Keys(q.values)) {
		if !slices.Contains(q.known, name) {
			q.bad.Add(name, "unknown parameter; this call takes: %s", cmp.Or(strings.Join(q.known, ", "), "none"))
		}
	}
	return q.bad.Err()
}
