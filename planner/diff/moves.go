package diff

import (
	"cmp"
	"maps"
	"slices"

	"planner/planner"
)

// Move is the partitions that pass from one consumer to another.
type Move struct {
	From       string             `json:"from"`
	To         string             `json:"to"`
	Partitions planner.Partitions `json:"partitions" swaggertype:"object"`
}

// Moves lists the partitions that have an owner on both sides and not the same one, by old owner and then by new.
func Moves(before, after *planner.Assignment) []Move {
	moved := map[[2]int32][]int32{}
	for t, topic := range after.Layout.Topics {
		old, ok := before.Layout.Find(topic)
		if !ok {
			continue
		}
		lo, hi := after.Layout.Span(t)
		oldLo, oldHi := before.Layout.Span(old)
		for n := range min(hi-lo, oldHi-oldLo) {
			from, to := before.Owners[oldLo+n], after.Owners[lo+n]
			if from >= 0 && to >= 0 && before.Consumers[from] != after.Consumers[to] {
				moved[[2]int32{from, to}] = append(moved[[2]int32{from, to}], int32(lo+n))
			}
		}
	}
	var moves []Move
	for _, pair := range slices.SortedFunc(maps.Keys(moved), comparePairs) {
		moves = append(moves, Move{before.Consumers[pair[0]], after.Consumers[pair[1]], after.Layout.Set(moved[pair])})
	}
	return moves
}

func comparePairs(a, b [2]int32) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) }
