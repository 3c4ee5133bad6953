package live

import (
	"errors"

	"planner/planner"
)

// Commits are a group's committed offsets.
type Commits map[planner.Partition]int64

// ErrNoLeader is why the log of a partition that no broker serves cannot be read.
var ErrNoLeader = errors.New("the partition has no leader")

// Log has a partition's first offset, last stable offset and high watermark, or the reason why they are unknown.
type Log struct {
	Start, Stable, End int64
	Err                error
}

// LagStatus says how to take a partition's lag.
type LagStatus string

// The states of a partition's lag.
const (
	LagOK             LagStatus = "ok"
	NoCommit          LagStatus = "no-commit"           // unknown, unless the log is empty
	CommitBeforeStart LagStatus = "commit-before-start" // retention removed records that were never read
	CommitPastEnd     LagStatus = "commit-past-end"     // 0, though records up to the commit will be skipped
	OpenTransaction   LagStatus = "open-transaction"    // none of it can be read under read_committed
	Leaderless        LagStatus = "no-leader"           // unknown
	Unreadable        LagStatus = "unreadable"          // unknown
)

// PartitionLag is how far a group has read one partition. Its numbers are offsets: transaction markers and
// compacted records count, so lag is an upper bound on the messages left.
type PartitionLag struct {
	planner.Partition
	// The member id of its owner. Absent when it has none, or owners cannot be seen.
	Owner  string    `json:"owner,omitempty"`
	Status LagStatus `json:"status"`
	// What a status other than ok means here.
	Reason string `json:"reason,omitempty"`
	Commit *int64 `json:"commit" extensions:"x-nullable"`
	Start  *int64 `json:"log_start" extensions:"x-nullable"`
	// Where a read_committed consumer has to stop.
	Stable *int64 `json:"last_stable" extensions:"x-nullable"`
	End    *int64 `json:"log_end" extensions:"x-nullable"`
	// What is left to read: the end, less the higher of the commit and the log start. Null where unknown.
	Lag *int64 `json:"lag" extensions:"x-nullable"`
	// The estimated age of the oldest unread record, by its timestamp. Null where unknown.
	Seconds *float64 `json:"lag_seconds" extensions:"x-nullable"`
	// How many offsets were removed before the group read them.
	Lost int64 `json:"lost,omitempty"`
}

// mayBeMarker reports whether all that is left may be a transaction's marker, which no commit need pass.
func (l *PartitionLag) mayBeMarker() bool { return l.Lag != nil && *l.Lag == 1 }

func newPartitionLag(p planner.Partition, commits Commits, log Log) PartitionLag {
	lag := PartitionLag{Partition: p, Status: LagOK}
	commit, committed := commits[p]
	if committed {
		lag.Commit = &commit
	}
	if log.Err != nil {
		lag.Status, lag.Reason = Unreadable, log.Err.Error()
		if errors.Is(log.Err, ErrNoLeader) {
			lag.Status = Leaderless
		}
		return lag
	}
	lag.Start, lag.Stable, lag.End = &log.Start, &log.Stable, &log.End
	if committed || log.Start == log.End {
		lag.Lag = new(max(0, log.End-max(commit, log.Start)))
	}
	switch {
	case !committed:
		lag.Status, lag.Reason = NoCommit, "the group has committed no offset here, or the commit has expired"
	case commit > log.End:
		lag.Status, lag.Reason = CommitPastEnd, "the commit is past the end of the log: the log was truncated, or the offset was set by hand"
	case commit < log.Start:
		lag.Status, lag.Reason = CommitBeforeStart, "records were removed before the group read them"
		lag.Lost = log.Start - commit
	case commit >= log.Stable && commit < log.End:
		lag.Status, lag.Reason = OpenTransaction, "an open transaction holds back all that is left from read_committed consumers"
	}
	return lag
}
