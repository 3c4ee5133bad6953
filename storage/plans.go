package storage

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/jackc/pgx/v5"

	"planner/planner"
	"planner/planner/document"
)

// Version is a plan's number, or Latest or Approved.
type Version int32

// The versions that name a plan by its place.
const (
	Latest   Version = -1
	Approved Version = -2
)

// ParseVersion reads a number, "latest" or "approved".
func ParseVersion(text string) (Version, bool) {
	switch text {
	case "latest":
		return Latest, true
	case "approved":
		return Approved, true
	}
	number, err := strconv.ParseInt(text, 10, 32)
	return Version(number), err == nil && number > 0
}

// PlanEntry is all that is known of a plan without reading its assignment.
type PlanEntry struct {
	planner.PlanHeader
	Strategy  planner.Strategy  `json:"strategy"`
	Certainty planner.Certainty `json:"certainty"`
	Summary   planner.Summary   `json:"summary"`

	// Replaces is the version that was approved when this one was made, or 0.
	Replaces    int    `json:"-"`
	Fingerprint []byte `json:"-"`
	// Bytes is the size of the stored computation.
	Bytes int `json:"-"`
}

const entryColumns = `version, state, author, note, created_at, decided_by, decided_at, strategy, certainty, summary, replaces, fingerprint, bytes`

func scanEntry(row pgx.CollectableRow) (e PlanEntry, err error) {
	err = row.Scan(&e.Version, &e.State, &e.Author, &e.Note, &e.CreatedAt, &e.DecidedBy, &e.DecidedAt,
		&e.Strategy, &e.Certainty, &e.Summary, &e.Replaces, &e.Fingerprint, &e.Bytes)
	if e.CreatedAt = e.CreatedAt.UTC(); e.DecidedAt != nil {
		e.DecidedAt = new(e.DecidedAt.UTC())
	}
	return e, err
}

func (q Queries) entry(ctx context.Context, sql string, args ...any) (*PlanEntry, error) {
	rows, _ := q.db.Query(ctx, sql, args...) // rows carries the error
	entry, err := pgx.CollectOneRow(rows, scanEntry)
	if err != nil {
		return nil, translate(err)
	}
	return &entry, nil
}

// PlanEntry returns a plan's entry with one small query, whatever the plan's size.
func (q Queries) PlanEntry(ctx context.Context, group Key, version Version) (*PlanEntry, error) {
	clause, args, missing := `AND version = $3`, []any{group.Cluster, group.Name, version}, fmt.Sprint("plan ", version)
	switch version {
	case Latest:
		clause, args, missing = `ORDER BY version DESC LIMIT 1`, args[:2], "plan"
	case Approved:
		clause, args, missing = `AND state = 'approved'`, args[:2], "approved plan"
	}
	entry, err := q.entry(ctx, `SELECT `+entryColumns+` FROM plans WHERE cluster = $1 AND group_name = $2 `+clause, args...)
	if errors.Is(err, ErrNotFound) {
		return nil, fmt.Errorf("%w: group %q has no %s", err, group.Name, missing)
	}
	return entry, err
}

// Plan reads the rest of a plan.
func (q Queries) Plan(ctx context.Context, group Key, entry *PlanEntry) (*planner.Plan, error) {
	var text []byte
	if err := q.db.QueryRow(ctx, `SELECT computation FROM plans WHERE cluster = $1 AND group_name = $2 AND version = $3`,
		group.Cluster, group.Name, entry.Version).Scan(&text); err != nil {
		return nil, translate(err)
	}
	plan := &planner.Plan{PlanHeader: entry.PlanHeader}
	if err := document.ReadBack(text, &plan.Computation); err != nil {
		return nil, fmt.Errorf("stored plan %d of group %q: %w", entry.Version, group.Name, err)
	}
	return plan, nil
}

// Plans lists a group's plans, newest first.
func (q Queries) Plans(ctx context.Context, group Key, p Paging) (Page[PlanEntry], error) {
	before, ok := Version(math.MaxInt32), true
	if p.After != "" {
		before, ok = ParseVersion(p.After)
	}
	if !ok || before < 0 {
		return Page[PlanEntry]{}, errBadCursor
	}
	rows, _ := q.db.Query(ctx, `SELECT `+entryColumns+` FROM plans WHERE cluster = $1 AND group_name = $2 AND version < $3
		ORDER BY version DESC LIMIT $4`, group.Cluster, group.Name, before, p.Limit+1) // rows carries the error
	entries, err := pgx.CollectRows(rows, scanEntry)
	return pageOf(entries, p.Limit, func(e PlanEntry) string { return strconv.Itoa(e.Version) }), translate(err)
}

// AddPlan stores a proposed plan as the group's next version. It takes the author, note, Replaces and Fingerprint
// from entry, and needs the group's lock.
func (q Queries) AddPlan(ctx context.Context, group Key, entry PlanEntry, c *planner.Computation) (*PlanEntry, error) {
	text, err := document.JSON(c)
	if err != nil {
		return nil, err
	}
	return q.entry(ctx, `
		INSERT INTO plans (cluster, group_name, version, author, note, replaces, fingerprint, strategy, certainty, summary, bytes, computation)
		VALUES ($1, $2, (SELECT coalesce(max(version), 0) + 1 FROM plans WHERE cluster = $1 AND group_name = $2),
			$3, $4, $5, $6, $7, $8, $9, $10, $11)
		RETURNING `+entryColumns,
		group.Cluster, group.Name, entry.Author, entry.Note, entry.Replaces, entry.Fingerprint, c.Strategy, c.Certainty, c.Summary, len(text), text)
}

// Decide approves or rejects a plan. An approval supersedes the plan approved before. It needs the group's lock.
func (q Queries) Decide(ctx context.Context, group Key, version int, state planner.State, by string) (*PlanEntry, error) {
	if state == planner.Approved {
		if _, err := q.db.Exec(ctx, `UPDATE plans SET state = 'superseded' WHERE cluster = $1 AND group_name = $2 AND state = 'approved'`,
			group.Cluster, group.Name); err != nil {
			return nil, translate(err)
		}
	}
	return q.entry(ctx, `UPDATE plans SET state = $4, decided_by = $5, decided_at = clock_timestamp()
		WHERE cluster = $1 AND group_name = $2 AND version = $3 RETURNING `+entryColumns, group.Cluster, group.Name, version, state, by)
}

// PlanRequest returns what an idempotency key was used for, and the version that it got.
func (q Queries) PlanRequest(ctx context.Context, group Key, key string) (hash []byte, version Version, err error) {
	err = q.db.QueryRow(ctx, `SELECT request_hash, version FROM plan_requests WHERE cluster = $1 AND group_name = $2 AND idempotency_key = $3`,
		group.Cluster, group.Name, key).Scan(&hash, &version)
	return hash, version, translate(err)
}

// AddPlanRequest records the answer to a request with an idempotency key. It needs the group's lock.
func (q Queries) AddPlanRequest(ctx context.Context, group Key, key string, hash []byte, version int) error {
	_, err := q.db.Exec(ctx, `INSERT INTO plan_requests VALUES ($1, $2, $3, $4, $5)`, group.Cluster, group.Name, key, hash, version)
	return translate(err)
}
