package adopt

import (
	"context"
	"fmt"
	"slices"

	"planner/planner"
	"planner/planner/diff"
	"planner/planner/simulate"
	"planner/planner/words"
)

// Rebalance holds a group's present owners against those that the weighted strategy would reach from them.
type Rebalance struct {
	// The answer in one sentence.
	Headline string          `json:"headline"`
	Now      *planner.Result `json:"now"`
	Balanced *planner.Result `json:"balanced"`
	Moves    []diff.Move     `json:"moves"`
}

func advise(ctx context.Context, s planner.Scenario) (*Rebalance, error) {
	running, err := planner.Compile(&s)
	if err != nil {
		return nil, err
	}
	r := &Rebalance{Now: running.Score(planner.Outcome{Owners: running.Previous, Certainty: planner.Exact})}
	weighted := s
	weighted.Strategy, weighted.Client = planner.Strategies(planner.Weighted), ""
	if r.Balanced, err = simulate.Run(ctx, &weighted); err != nil {
		return nil, err
	}
	r.Moves = diff.Moves(s.Previous, r.Balanced.Assignment())
	r.Headline = headline(r.Now.Summary, r.Balanced.Summary)
	if slices.Contains(running.Previous, planner.NoOwner) {
		r.Headline += " Some partitions have no single owner now, and count only after the moves."
	}
	return r, nil
}

func headline(now, balanced planner.Summary) string {
	if balanced.TotalLoad == 0 {
		return "No traffic was measured, so there is no load to balance."
	}
	carries := fmt.Sprintf("Your busiest consumer carries %s times its share", words.Figure(now.Imbalance))
	switch {
	case balanced.Moves == 0 && balanced.Optimal:
		return carries + ", and no assignment does better."
	case balanced.Moves == 0:
		return fmt.Sprintf("%s; no worthwhile move was found, and no assignment goes below %s.", carries, words.Figure(balanced.LowerBound))
	case balanced.Moves == 1:
		return fmt.Sprintf("%s; this move brings it to %s.", carries, words.Figure(balanced.Imbalance))
	}
	return fmt.Sprintf("%s; these %d moves bring it to %s.", carries, balanced.Moves, words.Figure(balanced.Imbalance))
}
