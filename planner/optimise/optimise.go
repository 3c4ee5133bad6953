// Package optimise is the weighted strategy.
package optimise

import (
	"context"
	"fmt"

	"planner/planner"
)

// Assign plans the model's group. Rules that clash give a [planner.Invalid].
func Assign(ctx context.Context, m *planner.Model) (planner.Outcome, error) {
	p, err := newProblem(m)
	if err != nil {
		return planner.Outcome{}, err
	}
	owner, load := planner.Unowned(len(p.size)), make([]int64, len(p.weight))
	for i, c := range p.home {
		if c != nobody {
			owner[i], load[c] = c, load[c]+p.size[i]
		}
	}
	for _, i := range p.order {
		if owner[i] == nobody {
			best := p.choices(i)[0]
			for _, c := range p.choices(i) {
				if p.levelOf(load[c]+p.size[i], c) < p.levelOf(load[best]+p.size[i], best) {
					best = c
				}
			}
			owner[i], load[best] = best, load[best]+p.size[i]
		}
	}
	o := planner.Outcome{Owners: make([]int32, len(p.itemOf)), Certainty: planner.Exact, Rounds: 1}
	for partition, i := range p.itemOf {
		if owner[i] == nobody {
			owner[i] = p.choices(i)[int(i)%len(p.choices(i))]
		}
		o.Owners[partition] = owner[i]
		if m.Previous != nil && m.Previous[partition] >= 0 && m.Previous[partition] != owner[i] {
			o.Rounds = 2
		}
	}
	if err := verify(m, o.Owners, 0); err != nil {
		return planner.Outcome{}, fmt.Errorf("weighted broke a rule: %w", err)
	}
	return o, ctx.Err()
}
