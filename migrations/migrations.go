// Package migrations holds the database schema as numbered goose migrations.
package migrations

import "embed"

// Files has every migration.
//
//go:embed *.sql
var Files embed.FS
