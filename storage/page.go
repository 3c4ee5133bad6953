package storage

import "planner/planner"

// Page is one part of a list.
type Page[T any] struct {
	Items []T `json:"items"`
	// Pass it as after to get the next page. It is left out on the last one.
	Next string `json:"next,omitempty"`
}

// Paging asks for the items that follow a cursor.
type Paging struct {
	After string
	Limit int
}

var errBadCursor = planner.Invalidf("after", "must be the next of an earlier page")

// pageOf makes a page of up to limit items from a query that asked for one more.
func pageOf[T any](items []T, limit int, cursor func(T) string) Page[T] {
	if len(items) <= limit {
		return Page[T]{Items: items}
	}
	return Page[T]{items[:limit], cursor(items[limit-1])}
}
