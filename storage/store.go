// Package storage keeps configs and plans in Postgres.
//
// A [Store] reads directly. A write runs inside [Store.LockGroup] or [Store.LockCluster], whose [Queries]
// share one transaction, so that a check and the write that depends on it cannot be parted.
package storage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"planner/migrations"
)

// The errors that callers can act on.
var (
	ErrNotFound    = errors.New("not found")
	ErrUnavailable = errors.New("the database is unavailable")
)

// Key names a topic or a group.
type Key struct{ Cluster, Name string }

// database is a pool or a transaction.
type database interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

// Queries are the statements of the store, on the pool or in one transaction.
type Queries struct{ db database }

// Store is a migrated database.
type Store struct {
	Queries
	pool *pgxpool.Pool
}

// Open connects and brings the schema up to date. Replicas may do so at the same time.
func Open(ctx context.Context, url string) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The driver's error quotes the URL, and cannot hide the password of one that it could not parse.
		return nil, errors.New("the database URL is not valid: it has the form postgres://user:password@host:5432/database")
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 5 * time.Second
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = 16
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, pool); err != nil {
		pool.Close()
		return nil, fmt.Errorf("open the database: %w", err)
	}
	return &Store{Queries{pool}, pool}, nil
}

func migrate(ctx context.Context, pool *pgxpool.Pool) error {
	db := stdlib.OpenDBFromPool(pool)
	defer db.Close()
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, migrations.Files, goose.WithSessionLocker(locker))
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	if err == nil && current > known {
		return fmt.Errorf("its schema is version %d, and this planner knows only %d: run a newer planner", current, known)
	}
	return err
}

// Close ends the connections.
func (s *Store) Close() { s.pool.Close() }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return translate(s.pool.Ping(ctx)) }

// LockGroup runs write in a transaction during which nobody else changes the group, its plans or the cluster's topics.
func (s *Store) LockGroup(ctx context.Context, group Key, write func(Queries) error) error {
	return s.transact(ctx, func(q Queries) error {
		if _, err := q.db.Exec(ctx, `SELECT pg_advisory_xact_lock_shared(1, hashtext($1)), pg_advisory_xact_lock(2, hashtext($1 || '/' || $2))`,
			group.Cluster, group.Name); err != nil {
			return translate(err)
		}
		return write(q)
	})
}

// LockCluster runs write in a transaction during which nobody else changes any config or plan of the cluster.
func (s *Store) LockCluster(ctx context.Context, cluster string, write func(Queries) error) error {
	return s.transact(ctx, func(q Queries) error {
		if _, err := q.db.Exec(ctx, `SELECT pg_advisory_xact_lock(1, hashtext($1))`, cluster); err != nil {
			return translate(err)
		}
		return write(q)
	})
}

func (s *Store) transact(ctx context.Context, run func(Queries) error) error {
	// Each statement must see what the lock's last holder wrote, whatever the database's default isolation is.
	tx, err := s.pool.BeginTx(ctx, pgx.TxOptions{IsoLevel: pgx.ReadCommitted})
	if err != nil {
		return translate(err)
	}
	defer tx.Rollback(ctx) //nolint:errcheck // it does nothing after a commit, and a failed one closes the connection
	if err := run(Queries{tx}); err != nil {
		return err
	}
	return translate(tx.Commit(ctx))
}

// translate turns a driver's error into one of ours. Apply it once, to the driver's own error.
func translate(err error) error {
	refusal, answered := errors.AsType[*pgconn.PgError](err)
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	_, undecodable := errors.AsType[pgx.ScanArgError](err)
	switch {
	case err == nil, errors.Is(err, context.Canceled), undecodable:
		return err
	case errors.Is(err, pgx.ErrNoRows):
		return ErrNotFound
	// The classes 08, 53 and 57 are a broken connection, exhausted resources and a shutdown.
	case answered && !connecting && !slices.Contains([]string{"08", "53", "57"}, refusal.Code[:2]):
		return err
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}
