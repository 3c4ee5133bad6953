package web

import (
	"net/url"
	"strconv"
)

// excerpt is the start of a list that may be too long to show.
type excerpt[T any] struct {
	Items []T
	More  int
}

func excerptOf[T any](items []T, most int) excerpt[T] {
	shown := min(len(items), most)
	return excerpt[T]{items[:shown], len(items) - shown}
}

// window is one page of a list that is all in memory.
type window[T any] struct {
	Items []T
	// Skip counts the items before the page, and Back those before the page that precedes it.
	Skip, Back, Total int
}

// windowOf takes a page. A skip that is outside the list gives the first.
func windowOf[T any](items []T, skip, size int) window[T] {
	if skip < 0 || skip >= len(items) {
		skip = 0
	}
	return window[T]{excerptOf(items[skip:], size).Items, skip, max(0, skip-size), len(items)}
}

// First is the place of the page's first item, counted from 1.
func (w window[T]) First() int { return w.Skip + 1 }

// Last is the place of the page's last item, and so the skip of the next page.
func (w window[T]) Last() int { return w.Skip + len(w.Items) }

func skipOf(q url.Values, name string) int {
	skip, _ := strconv.Atoi(q.Get(name)) // anything else is the first page
	return skip
}
