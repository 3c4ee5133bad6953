// Package diff holds a plan against another plan or against a live group.
//
// It compares no more than the plan promises: owners at certainty exact, sets of partitions at sets,
// partition counts at counts, and at estimate only the members, the topics and that each partition
// has one subscribed owner.
package diff

import (
	"fmt"
	"slices"

	"planner/planner"
)

// Verdict is the outcome of a comparison.
type Verdict string

// The verdicts.
const (
	InSync  Verdict = "in_sync"
	Drifted Verdict = "drifted"
	Unknown Verdict = "unknown"
)

// Change is a kind of difference.
type Change string

// The kinds of difference.
const (
	StrategyDiffers     Change = "strategy-differs"
	TopicMissing        Change = "topic-missing"
	TopicAdded          Change = "topic-added"
	PartitionsAdded     Change = "partitions-added"
	PartitionsMissing   Change = "partitions-missing"
	MemberMissing       Change = "member-missing"
	MemberUnexpected    Change = "member-unexpected"
	MemberIdle          Change = "member-idle"
	MemberOffline       Change = "member-offline"
	SubscriptionDiffers Change = "subscription-differs"
	PartitionsMoved     Change = "partitions-moved"
	PartitionsUnowned   Change = "partitions-unowned"
	OwnedTwice          Change = "partitions-owned-twice"
	OwnerNotSubscribed  Change = "owner-not-subscribed"
	CountsDiffer        Change = "counts-differ"
)

// Difference is one way in which a group departs from a plan.
type Difference struct {
	Kind    Change `json:"kind"`
	Message string `json:"message"`
	Topic   string `json:"topic,omitempty"`
	// The consumer that it is about; for a move, the new owner.
	Consumer string `json:"consumer,omitempty"`
	// For a move, the old or planned owner.
	From       string              `json:"from,omitempty"`
	Partitions *planner.Partitions `json:"partitions,omitempty" swaggertype:"object"`
}

// MaxDifferences is the most differences that a report lists.
const MaxDifferences = 1000

// Report is the answer to "is this what is running?".
type Report struct {
	Verdict Verdict `json:"verdict"`
	// How closely the two sides were compared.
	ComparedAt  planner.Certainty `json:"compared_at,omitempty"`
	Differences []Difference      `json:"differences"`
	// The number of further differences that are not listed.
	Omitted int `json:"omitted,omitempty"`
	// Why the verdict is unknown, and what was left out of the comparison.
	Reasons []string `json:"reasons"`
}

// Undecided returns the report for a side that could not be read.
func Undecided(reason string) *Report { return &Report{Verdict: Unknown, Reasons: []string{reason}} }

func (r *Report) add(d Difference, format string, args ...any) {
	r.Verdict = Drifted
	if len(r.Differences) == MaxDifferences {
		r.Omitted++
		return
	}
	d.Message = fmt.Sprintf(format, args...)
	r.Differences = append(r.Differences, d)
}

// brief lists a set in a message, which must stay readable however large the set is.
func brief(set planner.Partitions) string {
	text := set.String()
	if len(text) > 120 {
		return fmt.Sprintf("%s… (%d partitions)", text[:100], set.Len())
	}
	return text
}

// Has reports whether the report lists a kind of difference.
func (r *Report) Has(kind Change) bool {
	return slices.ContainsFunc(r.Differences, func(d Difference) bool { return d.Kind == kind })
}
