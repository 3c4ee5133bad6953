package api

import (
	"net/http"

	"planner/storage"
)

// The sizes of a page.
const defaultLimit, maxLimit = 100, 1000

// paged answers with the page that the query asks for. The caller has read the query's other parameters.
func paged[T any](w http.ResponseWriter, q *query, list func(storage.Paging) (storage.Page[T], error)) error {
	paging := storage.Paging{After: q.exact("after"), Limit: defaultLimit}
	if limit := q.integer("limit"); limit != nil {
		if paging.Limit = *limit; *limit < 1 || *limit > maxLimit {
			q.bad.Add("limit", "must be from 1 to %d, not %d", maxLimit, *limit)
		}
	}
	if err := q.err(); err != nil {
		return err
	}
	page, err := list(paging)
	if err != nil {
		return err
	}
	return respond(w, http.StatusOK, page)
}
