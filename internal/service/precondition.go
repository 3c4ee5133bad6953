package service

import (
	"context"
	"fmt"
	"slices"

	"planner/planner"
	"planner/storage"
)

// Precondition says which stored state a write may replace. The zero value allows any.
type Precondition struct {
	// Exists requires a stored config, and Absent that there is none.
	Exists, Absent bool
	// Revisions, when not nil, are the revisions that may be replaced.
	Revisions []int
}

// check holds the precondition against the stored revision, which is 0 where there is no config.
func (p Precondition) check(revision int) error {
	switch {
	case revision == 0 && (p.Exists || p.Revisions != nil):
		return fmt.Errorf("%w: there is no stored config", ErrStale)
	case revision > 0 && p.Absent:
		return fmt.Errorf("%w: a config is already stored", ErrStale)
	case p.Revisions != nil && !slices.Contains(p.Revisions, revision):
		return fmt.Errorf("%w: the config is now at revision %d; read it again", ErrStale, revision)
	}
	return nil
}

// checkRevision holds a precondition against a stored config, and reports whether there is none.
func checkRevision[C storage.Config, B planner.Topic | planner.Group](
	ctx context.Context, table storage.Configs[C, B], key storage.Key, p Precondition,
) (absent bool, err error) {
	revisions, err := table.Revisions(ctx, key.Cluster, []string{key.Name})
	if err != nil {
		return false, err
	}
	return revisions[key.Name] == 0, p.check(revisions[key.Name])
}

// nameFrom fills in the name that a config's body may leave out, and refuses another.
func nameFrom(key storage.Key, name *string) error {
	if *name != "" && *name != key.Name {
		return planner.Invalidf("name", "is %q, and the URL names %q", *name, key.Name)
	}
	*name = key.Name
	return nil
}
