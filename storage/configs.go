package storage

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"planner/planner"
	"planner/planner/document"
)

// Config is a stored topic or group.
type Config interface {
	planner.TopicConfig | planner.GroupConfig
}

// Configs is the table of one kind of config.
type Configs[C Config, Body planner.Topic | planner.Group] struct {
	db          database
	table, noun string
	join        func(Body, planner.Stamp) C
}

// Topics returns the topic configs.
func (q Queries) Topics() Configs[planner.TopicConfig, planner.Topic] {
	return Configs[planner.TopicConfig, planner.Topic]{q.db, "topics", "topic", func(t planner.Topic, s planner.Stamp) planner.TopicConfig {
		return planner.TopicConfig{Topic: t, Stamp: s}
	}}
}

// Groups returns the group configs.
func (q Queries) Groups() Configs[planner.GroupConfig, planner.Group] {
	return Configs[planner.GroupConfig, planner.Group]{q.db, "groups", "group", func(g planner.Group, s planner.Stamp) planner.GroupConfig {
		return planner.GroupConfig{Group: g, Stamp: s}
	}}
}

// pageBytes ends a page of configs early, since one topic's loads can take megabytes.
const pageBytes = 8 << 20

// query returns the configs that a clause selects, with their names. It stops after the one that follows maxBytes.
func (c Configs[C, Body]) query(ctx context.Context, maxBytes int, clause string, args ...any) (configs []C, names []string, err error) {
	rows, err := c.db.Query(ctx, `SELECT name, revision, updated_at, config FROM `+c.table+` WHERE config IS NOT NULL AND `+clause, args...)
	if err != nil {
		return nil, nil, translate(err)
	}
	defer rows.Close()
	for size := 0; size <= maxBytes && rows.Next(); {
		var name string
		var stamp planner.Stamp
		var text []byte
		var body Body
		if err := rows.Scan(&name, &stamp.Revision, &stamp.UpdatedAt, &text); err != nil {
			return nil, nil, translate(err)
		}
		if err := document.ReadBack(text, &body); err != nil {
			return nil, nil, fmt.Errorf("stored %s %q: %w", c.noun, name, err)
		}
		stamp.UpdatedAt = stamp.UpdatedAt.UTC()
		configs, names, size = append(configs, c.join(body, stamp)), append(names, name), size+len(text)
	}
	return configs, names, translate(rows.Err())
}

// Named returns those of the named configs that exist, in order of name.
func (c Configs[C, Body]) Named(ctx context.Context, cluster string, names []string) ([]C, error) {
	configs, _, err := c.query(ctx, 1<<62, `cluster = $1 AND name = ANY($2) ORDER BY name`, cluster, names)
	return configs, err
}

// Get returns one config.
func (c Configs[C, Body]) Get(ctx context.Context, key Key) (*C, error) {
	configs, err := c.Named(ctx, key.Cluster, []string{key.Name})
	if err != nil {
		return nil, err
	}
	if len(configs) == 0 {
		return nil, c.notFound(key)
	}
	return &configs[0], nil
}

// Stamp says which edit of a config is stored, without reading the config.
func (c Configs[C, Body]) Stamp(ctx context.Context, key Key) (*planner.Stamp, error) {
	var stamp planner.Stamp
	if err := c.db.QueryRow(ctx, `SELECT revision, updated_at FROM `+c.table+` WHERE config IS NOT NULL AND cluster = $1 AND name = $2`,
		key.Cluster, key.Name).Scan(&stamp.Revision, &stamp.UpdatedAt); err != nil {
		return nil, translate(err)
	}
	return &stamp, nil
}

func (c Configs[C, Body]) notFound(key Key) error {
	return fmt.Errorf("%w: cluster %s has no stored %s %q", ErrNotFound, key.Cluster, c.noun, key.Name)
}

// List returns configs in order of name.
func (c Configs[C, Body]) List(ctx context.Context, cluster string, p Paging) (Page[C], error) {
	configs, names, err := c.query(ctx, pageBytes, `cluster = $1 AND name > $2 ORDER BY name LIMIT $3`, cluster, p.After, p.Limit)
	page := Page[C]{Items: configs}
	if err != nil || len(names) == 0 {
		return page, err
	}
	last := names[len(names)-1]
	err = c.db.QueryRow(ctx, `SELECT coalesce((SELECT $2::text FROM `+c.table+
		` WHERE config IS NOT NULL AND cluster = $1 AND name > $2 ORDER BY name LIMIT 1), '')`, cluster, last).Scan(&page.Next)
	return page, translate(err)
}

// Revisions returns the revision of each named config that exists, or of every config when names is nil.
func (c Configs[C, Body]) Revisions(ctx context.Context, cluster string, names []string) (map[string]int, error) {
	sql, args := `SELECT name, revision FROM `+c.table+` WHERE config IS NOT NULL AND cluster = $1`, []any{cluster}
	if names != nil {
		sql, args = sql+` AND name = ANY($2)`, append(args, names)
	}
	rows, _ := c.db.Query(ctx, sql, args...) // rows carries the error
	revisions := map[string]int{}
	var name string
	var revision int
	_, err := pgx.ForEachRow(rows, []any{&name, &revision}, func() error {
		revisions[name] = revision
		return nil
	})
	return revisions, translate(err)
}

// Put stores a config. One that is identical to the stored one keeps its revision.
func (c Configs[C, Body]) Put(ctx context.Context, key Key, body Body) (*C, error) {
	text, err := document.JSON(body)
	if err != nil {
		return nil, err
	}
	var stamp planner.Stamp
	err = c.db.QueryRow(ctx, `
		WITH changed AS (
			INSERT INTO `+c.table+` AS old VALUES ($1, $2, 1, $3, clock_timestamp())
			ON CONFLICT (cluster, name) DO UPDATE
				SET revision = old.revision + 1, config = excluded.config, updated_at = excluded.updated_at
				WHERE old.config::text IS DISTINCT FROM excluded.config::text
			RETURNING revision, updated_at)
		SELECT * FROM changed UNION ALL SELECT revision, updated_at FROM `+c.table+` WHERE cluster = $1 AND name = $2
		ORDER BY revision DESC LIMIT 1`, key.Cluster, key.Name, text).Scan(&stamp.Revision, &stamp.UpdatedAt)
	stamp.UpdatedAt = stamp.UpdatedAt.UTC()
	return new(c.join(body, stamp)), translate(err)
}

// Delete removes a config. Plans made from it stay.
func (c Configs[C, Body]) Delete(ctx context.Context, key Key) error {
	tag, err := c.db.Exec(ctx, `UPDATE `+c.table+` SET config = NULL, updated_at = clock_timestamp()
		WHERE cluster = $1 AND name = $2 AND config IS NOT NULL`, key.Cluster, key.Name)
	if err == nil && tag.RowsAffected() == 0 {
		return c.notFound(key)
	}
	return translate(err)
}
