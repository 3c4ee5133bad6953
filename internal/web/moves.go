package web

import (
	"cmp"
	"slices"

	"planner/planner"
	"planner/planner/diff"
)

const movesPerPage = 12

// move is the partitions that pass between two consumers, with their load.
type move struct {
	diff.Move
	Load float64
}

// movesOf lists a plan's moves, heaviest first.
func movesOf(m *planner.Model, plan *planner.Plan) (moves []move) {
	if plan.Inputs.Previous == nil {
		return nil
	}
	for _, between := range diff.Moves(plan.Inputs.Previous, plan.Assignment()) {
		load := 0.0
		for partition := range between.Partitions.All() {
			p, _ := m.Layout.Index(partition.Topic, partition.Number) // the plan assigns only what its inputs have
			load += m.LoadOf(p)
		}
		moves = append(moves, move{between, load})
	}
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(b.Load, a.Load) })
	return moves
}
