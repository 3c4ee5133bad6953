package review

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"planner/planner"
	"planner/planner/words"
)

// Gates are the limits that a change must keep. Each is held against the bad case, and is unknown where its
// figure, or the baseline, could not be had.
type Gates struct {
	// The most partitions that may move.
	MaxMoves *int `json:"max_moves,omitempty" yaml:"max_moves"`
	// The highest imbalance after the change, such as 1.2.
	MaxImbalance *float64 `json:"max_imbalance,omitempty" yaml:"max_imbalance"`
	// The highest share of its capacity that a consumer may get after the change, such as 0.8.
	MaxUtilisation *float64 `json:"max_utilisation,omitempty" yaml:"max_utilisation"`
	// The mildest severity at which a new finding fails: info, warning, error (the default) or never.
	FailOn string `json:"fail_on,omitempty" yaml:"fail_on"`
	// The codes of findings that fail nothing.
	Allow []string `json:"allow,omitempty"`
}

const never = "never"

// Gate is one limit and how the change fared against it.
type Gate struct {
	// The field of the gates that set it.
	Name    string    `json:"name"`
	Status  Judgement `json:"status"`
	Message string    `json:"message"`
}

// Validate checks the limits. Paths start at gates.
func (g Gates) Validate() error {
	var bad planner.Invalid
	if g.MaxMoves != nil && *g.MaxMoves < 0 {
		bad.Add("gates.max_moves", "must be 0 or more partitions, not %d", *g.MaxMoves)
	}
	if limit := g.MaxImbalance; limit != nil && !(*limit >= 1 && *limit <= math.MaxFloat64) {
		bad.Add("gates.max_imbalance", "must be a ratio of 1 (perfect) or more, such as 1.2, not %g", *limit)
	}
	// A percentage taken for a share would let everything pass.
	if limit := g.MaxUtilisation; limit != nil && !(*limit > 0 && *limit <= 2) {
		bad.Add("gates.max_utilisation", "must be a share of capacity above 0 and up to 2, such as 0.8, not %g", *limit)
	}
	if g.FailOn != "" && g.FailOn != never && planner.Severity(g.FailOn).Rank() == 0 {
		bad.Add("gates.fail_on", "must be info, warning, error or never, not %q", g.FailOn)
	}
	return bad.Err()
}

// judge fills in the gates and the verdict.
func (r *Assessment) judge(g Gates, base Baseline) {
	missing, traffic := "", ""
	switch {
	case base.Unread != "":
		missing = "the baseline could not be read"
	case r.After == nil:
		missing = "the proposed group cannot run"
	case base.TrafficUnread != "":
		traffic = "traffic could not be measured"
	}
	if g.MaxMoves != nil {
		why := missing
		if why == "" && r.Moves == nil {
			why = "there are no owners to move from: give a baseline, or previous"
		}
		r.gate("max_moves", why, func() (bool, string) { return r.movesWithin(*g.MaxMoves) })
	}
	if g.MaxImbalance != nil {
		r.gate("max_imbalance", cmp.Or(missing, traffic), func() (bool, string) {
			return r.within("imbalance", r.After.Imbalance, *g.MaxImbalance, words.Figure)
		})
	}
	if g.MaxUtilisation != nil {
		why := cmp.Or(missing, traffic)
		if why == "" && r.After.PeakUtilisation == nil {
			why = "utilisation needs traffic on the topics and a capacity on every consumer"
		}
		r.gate("max_utilisation", why, func() (bool, string) {
			return r.within("peak utilisation", *r.After.PeakUtilisation, *g.MaxUtilisation, words.Percent)
		})
	}
	if g.FailOn != never {
		// Findings that were made fail, whatever else could not be read. Without the baseline, none is known to be new.
		passes, message := r.findingsWithin(g)
		why := cmp.Or(missing, traffic)
		if !passes && base.Unread == "" {
			why = ""
		}
		r.gate("fail_on", why, func() (bool, string) { return passes, message })
	}

	has := func(status Judgement) bool {
		return slices.ContainsFunc(r.Gates, func(g Gate) bool { return g.Status == status })
	}
	switch {
	case has(Fail), r.After == nil && base.Unread == "":
		r.Verdict = Fail
	case has(Unknown), missing != "":
		r.Verdict = Unknown
	default:
		r.Verdict = Pass
	}
}

// gate runs a test, unless there is a reason why it cannot be run.
func (r *Assessment) gate(name, unknown string, test func() (bool, string)) {
	if unknown != "" {
		r.Gates = append(r.Gates, Gate{name, Unknown, unknown})
	} else if passes, message := test(); passes {
		r.Gates = append(r.Gates, Gate{name, Pass, message})
	} else {
		r.Gates = append(r.Gates, Gate{name, Fail, message})
	}
}

func (r *Assessment) movesWithin(limit int) (bool, string) {
	moves := words.Plural(r.Moves.Partitions, "move")
	if r.Moves.AtLeast < r.Moves.Partitions {
		moves = fmt.Sprintf("from %d to %s", r.Moves.AtLeast, moves)
	}
	return r.Moves.Partitions <= limit, fmt.Sprintf("%s, and the limit is %d", moves, limit)
}

func (r *Assessment) within(name string, figure, limit float64, format func(float64) string) (bool, string) {
	verb := "is"
	if r.After.Certainty != planner.Exact {
		verb = "can reach"
	}
	passes, shown := figure <= limit*(1+1e-9), format(figure)
	if !passes && shown == format(limit) {
		shown = "just over " + shown
	}
	return passes, fmt.Sprintf("%s %s %s, and the limit is %s", name, verb, shown, format(limit))
}

func (r *Assessment) findingsWithin(g Gates) (bool, string) {
	least := cmp.Or(planner.Severity(g.FailOn), planner.Error)
	var codes []string
	for _, f := range r.Findings {
		if f.Severity.Rank() >= least.Rank() && !slices.Contains(g.Allow, f.Code) && !slices.Contains(codes, f.Code) {
			codes = append(codes, f.Code)
		}
	}
	if len(codes) == 0 {
		return true, fmt.Sprintf("no new finding fails at severity %s", least)
	}
	return false, fmt.Sprintf("new at severity %s or above: %s", least, words.List(codes, 5))
}
