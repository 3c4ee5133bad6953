package service

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"planner/planner"
	"planner/storage"
)

// ConfigTag names one edit of a config. It includes the time, since a new or a restored database counts the same revisions again.
func ConfigTag(stamp planner.Stamp) string {
	return fmt.Sprintf("%d-%x", stamp.Revision, stamp.UpdatedAt.UnixMicro())
}

// Precondition says which stored config a write may replace. The zero value allows any.
// Each entry is a [ConfigTag], a bare revision, or * for any config.
type Precondition struct{ IfMatch, IfNoneMatch []string }

// check holds the precondition against what read finds, and reports whether no config is stored.
func (p Precondition) check(
	ctx context.Context, key storage.Key, read func(context.Context, storage.Key) (*planner.Stamp, error),
) (absent bool, err error) {
	stamp, err := optional(read(ctx, key))
	matches := func(tag string) bool {
		return stamp != nil && (tag == "*" || tag == ConfigTag(*stamp) || tag == strconv.Itoa(stamp.Revision))
	}
	switch {
	case err != nil:
		return false, err
	case p.IfMatch != nil && stamp == nil:
		return false, fmt.Errorf("%w: there is no stored config", ErrStale)
	case p.IfMatch != nil && !slices.ContainsFunc(p.IfMatch, matches):
		return false, fmt.Errorf("%w: the config has changed, and is at revision %d; read it again", ErrStale, stamp.Revision)
	case slices.ContainsFunc(p.IfNoneMatch, matches):
		return false, fmt.Errorf("%w: a config is already stored", ErrStale)
	}
	return stamp == nil, nil
}
