package storage

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"planner/planner"
	"planner/planner/health"
)

// GroupStatus is a stored group with what the watcher last saw of it.
type GroupStatus struct {
	Name string `json:"name"`
	// The version of its latest plan, while that is proposed.
	AwaitingReview *int       `json:"awaiting_review,omitempty"`
	AwaitingSince  *time.Time `json:"awaiting_since,omitempty" format:"date-time"`
	// Null until the watcher's first pass over the group.
	Status    *health.Status `json:"status" extensions:"x-nullable"`
	CheckedAt *time.Time     `json:"checked_at" extensions:"x-nullable" format:"date-time"`
	// Whether the watcher has missed several passes since, so that the status may no longer hold.
	Stale bool `json:"stale"`

	rank, evenness int
}

const statusColumns = `name, awaiting_review, awaiting_since, status, checked_at, coalesce(stale_at < now(), false), rank, evenness`

func (q Queries) statuses(ctx context.Context, clause string, args ...any) ([]GroupStatus, error) {
	rows, _ := q.db.Query(ctx, `SELECT `+statusColumns+` FROM group_status WHERE `+clause, args...) // rows carries the error
	statuses, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (s GroupStatus, err error) {
		err = row.Scan(&s.Name, &s.AwaitingReview, &s.AwaitingSince, &s.Status, &s.CheckedAt, &s.Stale, &s.rank, &s.evenness)
		for _, at := range []*time.Time{s.AwaitingSince, s.CheckedAt} {
			if at != nil {
				*at = at.UTC()
			}
		}
		return s, err
	})
	return statuses, translate(err)
}

// Status returns one stored group's status.
func (q Queries) Status(ctx context.Context, group Key) (*GroupStatus, error) {
	statuses, err := q.statuses(ctx, `cluster = $1 AND name = $2`, group.Cluster, group.Name)
	if err != nil {
		return nil, err
	}
	if len(statuses) == 0 {
		return nil, q.Groups().notFound(group)
	}
	return &statuses[0], nil
}

// Statuses lists the stored groups whose names hold a text, in any case, worst first: errors, drift, warnings, plans
// that await review, the unknown, and then the healthy; within each, by falling imbalance and then by name.
func (q Queries) Statuses(ctx context.Context, cluster, search string, p Paging) (Page[GroupStatus], error) {
	after := GroupStatus{rank: -1}
	if p.After != "" {
		var ok bool
		if after, ok = parseStatusCursor(p.After); !ok {
			return Page[GroupStatus]{}, errBadCursor
		}
	}
	statuses, err := q.statuses(ctx, `cluster = $1 AND (rank, evenness, name) > ($2, $3, $4)
		AND strpos(lower(name), lower($5 COLLATE "C")) > 0 ORDER BY rank, evenness, name LIMIT $6`,
		cluster, after.rank, after.evenness, after.Name, search, p.Limit+1)
	return pageOf(statuses, p.Limit, func(s GroupStatus) string { return fmt.Sprintf("%d:%d:%s", s.rank, s.evenness, s.Name) }), err
}

func parseStatusCursor(cursor string) (GroupStatus, bool) {
	parts := strings.SplitN(cursor, ":", 3)
	if len(parts) < 3 || !planner.IsText(cursor) {
		return GroupStatus{}, false
	}
	rank, rankErr := strconv.ParseInt(parts[0], 10, 32)
	evenness, err := strconv.ParseInt(parts[1], 10, 32)
	return GroupStatus{Name: parts[2], rank: int(rank), evenness: int(evenness)}, rankErr == nil && err == nil
}

// AllStatuses returns the status of every stored group of a cluster.
func (q Queries) AllStatuses(ctx context.Context, cluster string) ([]GroupStatus, error) {
	return q.statuses(ctx, `cluster = $1`, cluster)
}

// StatusCounts say how many of a cluster's worst groups need attention. A group can count in several.
type StatusCounts struct {
	Groups, Drifted, Unhealthy, AwaitingReview int
	// Unwatched counts the groups whose status is missing or stale.
	Unwatched int
	// More says that the cluster has more groups than were counted.
	More bool
}

// CountStatuses sums up the first groups of [Queries.Statuses], so that its cost does not grow with the cluster.
func (q Queries) CountStatuses(ctx context.Context, cluster string, most int) (c StatusCounts, err error) {
	err = q.db.QueryRow(ctx, `
		WITH listed AS NOT MATERIALIZED (SELECT * FROM group_status WHERE cluster = $1 ORDER BY rank, evenness, name)
		SELECT count(*), count(*) FILTER (WHERE verdict = 'drifted'), count(*) FILTER (WHERE health IN ('warning', 'error')),
			count(awaiting_review), count(*) FILTER (WHERE coalesce(stale_at < now(), true)), EXISTS (SELECT FROM listed OFFSET $2)
		FROM (SELECT * FROM listed LIMIT $2) worst`, cluster, most).Scan(&c.Groups, &c.Drifted, &c.Unhealthy, &c.AwaitingReview, &c.Unwatched, &c.More)
	return c, translate(err)
}

// History lists a group's history, newest first.
func (q Queries) History(ctx context.Context, group Key, p Paging) (Page[health.HistoryEntry], error) {
	before, err := int64(math.MaxInt64), error(nil)
	if p.After != "" {
		if before, err = strconv.ParseInt(p.After, 10, 64); err != nil {
			return Page[health.HistoryEntry]{}, errBadCursor
		}
	}
	rows, _ := q.db.Query(ctx, `SELECT number, entry FROM group_history WHERE cluster = $1 AND name = $2 AND number < $3
		ORDER BY number DESC LIMIT $4`, group.Cluster, group.Name, before, p.Limit+1) // rows carries the error
	var numbers []int64
	entries, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (entry health.HistoryEntry, err error) {
		numbers = append(numbers, 0)
		err = row.Scan(&numbers[len(numbers)-1], &entry)
		return entry, err
	})
	return pageOf(entries, p.Limit, func(health.HistoryEntry) string { return strconv.FormatInt(numbers[p.Limit-1], 10) }), translate(err)
}
