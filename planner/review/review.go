// Package review holds a proposed scenario against a baseline before it is deployed.
//
// The proposal starts from the baseline's owners. Where either side's owners are not exact, the report gives the
// bad case and names no moves. A gate passes only on what is known: see [Gates].
package review

import (
	"context"
	"errors"
	"slices"
	"strings"

	"planner/planner"
	"planner/planner/check"
	"planner/planner/live"
	"planner/planner/routing"
)

// Baseline is what a proposal is held against. With the zero value it stands alone, and starts from its own previous.
type Baseline struct {
	// Name says what it is, such as "approved plan 3".
	Name string
	// Scenario is nil where the baseline could not be read, and Unread then says why.
	Scenario *planner.Scenario
	Unread   string
	// Result is the scenario's stored result, if it has one.
	Result *planner.Result
	// Live is the running group that the scenario describes, with its owners as previous.
	Live *live.Group
	// TrafficUnread says why traffic that was asked for could not be measured.
	TrafficUnread string
}

// Run reviews a proposal. Bad input gives a [planner.Invalid] with paths under scenario or gates.
// A baseline that could not be read, or is not valid, is no error: the verdict is then unknown.
func Run(ctx context.Context, proposed *planner.Scenario, base Baseline, gates Gates) (*Assessment, error) {
	if err := gates.Validate(); err != nil {
		return nil, err
	}
	r := &Assessment{Group: proposed.Name, Baseline: base.Name}
	before, err := baselineSide(ctx, base)
	if faults, ok := errors.AsType[planner.Invalid](err); ok {
		base.Unread = faults.Error()
	} else if err != nil {
		return nil, err
	}
	if base.Unread != "" {
		r.Notes = append(r.Notes, "the baseline could not be read: "+base.Unread)
	}
	if base.TrafficUnread != "" {
		r.Notes = append(r.Notes, "traffic could not be measured: "+base.TrafficUnread)
	}

	hazards, fatal := rolloutHazards(proposed, before)
	var after *side
	// A proposal that leaves its topics to be looked up has none where the baseline's source could not be read.
	if !fatal && (len(proposed.Topics) > 0 || base.Unread == "") {
		if after, err = proposedSide(ctx, proposed, before); planner.IsNoCommonStrategy(err) {
			hazards = append(hazards, planner.Finding{Code: noCommonStrategy, Severity: planner.Error, Message: err.Error()})
		} else if err != nil {
			return nil, Under("scenario", err)
		}
	}
	if err := r.compare(proposed, before, after, hazards); err != nil {
		return nil, err
	}
	if before == nil && base.Unread == "" && after != nil && proposed.Previous != nil {
		r.Moves = movement(nil, after)
	}
	r.judge(gates, base)
	return r, nil
}

// compare fills in all that the two sides show. Either may be nil. Hazards are the findings about the change itself.
func (r *Assessment) compare(proposed *planner.Scenario, before, after *side, hazards []planner.Finding) (err error) {
	var old, found []planner.Finding
	if after != nil {
		r.After, found = after.figures(), after.result.Findings
	}
	if before != nil && after != nil {
		hazards = slices.Concat(hazards, topicHazards(before, after), routing.RemapFindings(before.topics(), after.topics()))
		r.Moves, r.NewlyIdle = movement(before, after), newlyIdle(before, after)
		if before.live != nil {
			if err := before.borrowFrom(after); err != nil {
				return err
			}
		}
	}
	if before != nil {
		r.Before, old = before.figures(), before.result.Findings
		if r.Changes, err = configChanges(before, proposed, after); err != nil {
			return err
		}
	}
	// Live members go by other names than the proposal's consumers.
	named := func(f planner.Finding) findingName {
		if f.Code == overCapacity && before != nil && before.live != nil {
			return findingName{code: f.Code}
		}
		return findingName{f.Code, f.Subject}
	}
	if after != nil {
		r.Resolved = notIn(old, found, named, false)
	}
	if r.raisesUtilisation() {
		old = slices.DeleteFunc(slices.Clone(old), func(f planner.Finding) bool { return f.Code == overCapacity })
	}
	r.Findings = check.Sorted(append(hazards, notIn(found, old, named, true)...))
	return nil
}

const overCapacity = "over-capacity"

// raisesUtilisation reports whether the change makes the peak utilisation worse. An overload that grows counts as new.
func (r *Assessment) raisesUtilisation() bool {
	return r.Before != nil && r.After != nil && r.Before.PeakUtilisation != nil && r.After.PeakUtilisation != nil &&
		*r.After.PeakUtilisation > *r.Before.PeakUtilisation*(1+1e-9)
}

// findingName is what makes a finding the same on both sides.
type findingName struct{ code, subject string }

// notIn returns the findings for which the others have none of the same name or, by severity, none as severe.
func notIn(findings, others []planner.Finding, named func(planner.Finding) findingName, bySeverity bool) []planner.Finding {
	rank := map[findingName]int{}
	for _, f := range others {
		rank[named(f)] = max(rank[named(f)], f.Severity.Rank())
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f planner.Finding) bool {
		other, ok := rank[named(f)]
		return ok && (!bySeverity || other >= f.Severity.Rank())
	})
}

// Under puts the paths of a [planner.Invalid] under one field of a request. Other errors pass through.
func Under(field string, err error) error {
	faults, ok := errors.AsType[planner.Invalid](err)
	if !ok {
		return err
	}
	var moved planner.Invalid
	for _, fault := range faults {
		moved.Add(strings.TrimSuffix(field+"."+fault.Path, "."), "%s", fault.Message)
	}
	return moved
}
