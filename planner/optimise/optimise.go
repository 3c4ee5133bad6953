// Package optimise is the weighted strategy.
package optimise

import (
	"context"

	"planner/planner"
)

// Assign gives each partition to the allowed member that it leaves least loaded for its weight.
func Assign(_ context.Context, m *planner.Model) (planner.Outcome, error) {
	owners, loads := make([]int32, m.Layout.Len()), make([]float64, len(m.Members))
	for p := range owners {
		t, _ := m.Layout.Locate(p)
		after := func(c int32) float64 { return (loads[c] + m.LoadOf(p)) / m.Members[c].Weight }
		pool := m.Pools[m.Pool(t, p)]
		owners[p] = pool[0]
		for _, c := range pool {
			if after(c) < after(owners[p]) {
				owners[p] = c
			}
		}
		loads[owners[p]] += m.LoadOf(p)
	}
	return planner.Outcome{Owners: owners, Certainty: planner.Exact}, nil
}
