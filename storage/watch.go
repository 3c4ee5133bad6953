package storage

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"planner/planner"
	"planner/planner/document"
	"planner/planner/health"
	"planner/planner/track"
)

// MaxHistory is how many history entries a group keeps.
const MaxHistory = 200

// Watched is what the watcher needs of a stored group, beside its config.
type Watched struct {
	// CheckedAt and Status are nil before the first pass.
	CheckedAt *time.Time
	Status    *health.Status
	Memory    track.Memory
	// Approved is nil where the group has no approved plan.
	Approved *planner.Plan
	// Err says that a stored document of this group could not be decoded.
	Err error
}

// Watched reads several groups in one query. A group that is not stored has no entry.
func (q Queries) Watched(ctx context.Context, cluster string, names []string) (map[string]*Watched, error) {
	rows, _ := q.db.Query(ctx, `
		SELECT s.name, checked_at, status, memory, coalesce(version, 0), computation
		FROM group_status s LEFT JOIN plans p ON (p.cluster, p.group_name, p.state) = (s.cluster, s.name, 'approved')
		WHERE s.cluster = $1 AND s.name = ANY($2)`, cluster, names) // rows carries the error
	all := make(map[string]*Watched, len(names))
	var name string
	var checkedAt *time.Time
	var version int
	var status, memory, computation []byte
	_, err := pgx.ForEachRow(rows, []any{&name, &checkedAt, &status, &memory, &version, &computation}, func() error {
		w := &Watched{CheckedAt: checkedAt}
		if status != nil && errors.Join(document.ReadBack(status, &w.Status), document.ReadBack(memory, &w.Memory)) != nil {
			w.Status, w.Memory = nil, track.Memory{} // The next views make both again.
		}
		if version > 0 {
			w.Approved = &planner.Plan{PlanHeader: planner.PlanHeader{Version: version, State: planner.Approved}}
			if err := document.ReadBack(computation, &w.Approved.Computation); err != nil {
				w.Approved, w.Err = nil, fmt.Errorf("stored plan %d of group %q: %w", version, name, err)
			}
		}
		all[name] = w
		return nil
	})
	return all, translate(err)
}

// Observation is the outcome of one pass over one group.
type Observation struct {
	Name string
	// Follows is the CheckedAt of the [Watched] that it was made from.
	Follows *time.Time
	Status  health.Status
	Memory  *track.Memory
	// Entry is nil when there is nothing for the history.
	Entry *health.HistoryEntry
}

// Record stores observations, which go stale after a time, in one statement. It leaves out a group that has been
// deleted or observed since it was read, so that no rebalance counts twice. It also leaves one that a request is
// changing to the next pass: a statement that never waits cannot deadlock.
func (q Queries) Record(ctx context.Context, cluster string, observations []Observation, life time.Duration) error {
	n := len(observations)
	names, verdicts, grades := make([]string, n), make([]string, n), make([]string, n)
	follows, imbalances := make([]*time.Time, n), make([]*float64, n)
	statuses, memories, entries := make([][]byte, n), make([][]byte, n), make([][]byte, n)
	for i, o := range observations {
		names[i], follows[i] = o.Name, o.Follows
		verdicts[i], grades[i], imbalances[i] = string(o.Status.Verdict), string(o.Status.Health), o.Status.Imbalance
		var errs [3]error
		statuses[i], errs[0] = document.JSON(o.Status)
		memories[i], errs[1] = document.JSON(o.Memory)
		if o.Entry != nil {
			entries[i], errs[2] = document.JSON(o.Entry)
		}
		if err := errors.Join(errs[:]...); err != nil {
			return fmt.Errorf("status of group %q: %w", o.Name, err)
		}
	}
	_, err := q.db.Exec(ctx, `
		WITH seen AS (
			SELECT o.*
			FROM unnest($2::text[], $3::timestamptz[], $4::text[], $5::text[], $6::float8[], $7::json[], $8::json[], $9::json[])
				AS o (name, follows, verdict, health, imbalance, status, memory, entry)
			JOIN group_status s ON s.cluster = $1 AND s.name = o.name AND s.checked_at IS NOT DISTINCT FROM o.follows
			FOR NO KEY UPDATE OF s SKIP LOCKED
		), updated AS (
			UPDATE group_status s SET checked_at = now(), stale_at = now() + $10, verdict = o.verdict, health = o.health,
				imbalance = o.imbalance, status = o.status, memory = o.memory, entries = entries + (o.entry IS NOT NULL)::int
			FROM seen o WHERE s.cluster = $1 AND s.name = o.name
			RETURNING s.name, s.entries, o.entry
		), added AS (
			INSERT INTO group_history SELECT $1, name, entries, entry FROM updated WHERE entry IS NOT NULL RETURNING name, number
		)
		DELETE FROM group_history h USING added WHERE h.cluster = $1 AND h.name = added.name AND h.number <= added.number - $11`,
		cluster, names, follows, verdicts, grades, imbalances, statuses, memories, entries, life, MaxHistory)
	return translate(err)
}

// Pass runs a pass over a cluster, unless another replica is running one or began one less than gap ago.
// The lock belongs to a connection, so it ends with a replica that dies.
func (s *Store) Pass(ctx context.Context, cluster string, gap time.Duration, pass func() error) (ran bool, err error) {
	pooled, err := s.pool.Acquire(ctx)
	if err != nil {
		return false, translate(err)
	}
	conn := pooled.Hijack()
	defer conn.Close(context.WithoutCancel(ctx))
	var locked bool
	if err := conn.QueryRow(ctx, `SELECT pg_try_advisory_lock(3, hashtext($1))`, cluster).Scan(&locked); err != nil || !locked {
		return false, translate(err)
	}
	// Closing frees the lock too, but only some time after Close returns.
	defer conn.Exec(ctx, `SELECT pg_advisory_unlock_all()`) //nolint:errcheck // see above
	due, err := conn.Exec(ctx, `
		INSERT INTO watch_passes AS last VALUES ($1, now())
		ON CONFLICT (cluster) DO UPDATE SET started_at = now() WHERE last.started_at <= now() - $2::interval`, cluster, gap)
	if err != nil || due.RowsAffected() == 0 {
		return false, translate(err)
	}
	if err := pass(); err != nil {
		return true, err
	}
	_, err = conn.Exec(ctx, `UPDATE watch_passes SET finished_at = now(), seconds = extract(epoch FROM now() - started_at)
		WHERE cluster = $1`, cluster)
	return true, translate(err)
}

// FinishedPass is a pass that ran to its end.
type FinishedPass struct {
	Finished time.Time
	Seconds  float64
}

// LastPass returns the latest finished pass over a cluster.
func (q Queries) LastPass(ctx context.Context, cluster string) (*FinishedPass, error) {
	var pass FinishedPass
	if err := q.db.QueryRow(ctx, `SELECT finished_at, seconds FROM watch_passes WHERE cluster = $1 AND finished_at IS NOT NULL`,
		cluster).Scan(&pass.Finished, &pass.Seconds); err != nil {
		return nil, translate(err)
	}
	return &pass, nil
}
