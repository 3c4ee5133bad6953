package predict

import (
	"context"
	"slices"

	"planner/planner"
)

// predictUniform covers the broker's default assignor. Hashes of random member and topic ids decide its owners.
func predictUniform(ctx context.Context, m *planner.Model) planner.Outcome {
	order := sequence(0, len(m.Members))
	var t trial
	if m.EqualSubscriptions() {
		t = fillInTurn(m, order)
	} else {
		// The broker's rule is sticky's but for the order of topics and ties: fewest first, then even out.
		t = newBalancer(m, nil, order).assign(ctx, m.Previous)
	}
	if t.orderless && !t.open {
		return planner.Outcome{Owners: t.owners, Certainty: planner.Exact, Rounds: 1}
	}
	return planner.Outcome{Owners: t.owners, Certainty: certaintyOfBalance(m), Worst: worstOfBalance(m, m.Previous, t.owners), Rounds: 1}
}

// fillInTurn lets members keep what they have, up to the level, and then fills one member before the next.
// So three topics of 4 over three members give each a whole topic.
func fillInTurn(m *planner.Model, order []int32) trial {
	counts := m.CountsOf(m.Previous)
	level := newLevel(m, counts)
	spare, lowered := level.keep(order, counts)
	owners := slices.Clone(m.Previous)
	if owners == nil {
		owners = planner.Unowned(m.Layout.Len())
	}
	if lowered {
		keepLowestIndices(owners, slices.Clone(counts))
	}
	// Kafka 4.0 hands out the spare partitions afresh, whoever holds them, so only an even split is sure to stay.
	still, p := level.spare == 0, 0
	for _, member := range order {
		room := level.floor - counts[member]
		if room >= 0 && spare > 0 {
			room, spare = room+1, spare-1
		}
		for ; room > 0; p++ {
			if owners[p] < 0 {
				owners[p], room, still = member, room-1, false
			}
		}
	}
	return trial{owners: owners, orderless: still}
}

// keepLowestIndices frees all but each member's first partitions. It uses up quota.
func keepLowestIndices(owners, quota []int32) {
	for p, owner := range owners {
		if owner >= 0 {
			if quota[owner]--; quota[owner] < 0 {
				owners[p] = planner.NoOwner
			}
		}
	}
}
