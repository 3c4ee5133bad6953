package optimise

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// poolLoads returns the sum of the sizes in each pool.
func (p *problem) poolLoads() []int64 {
	loads := make([]int64, len(p.pools))
	for i, k := range p.pool {
		loads[k] += p.size[i]
	}
	return loads
}

// fluid shares out the pools' loads as if items could be cut into small equal units. It returns nil when only one
// pool leaves a choice, as weights then say all.
func (p *problem) fluid(ctx context.Context) *network {
	const unitsPerMember, minUnits, maxUnits = 128, 1 << 10, 1 << 19
	loads, open := p.poolLoads(), 0
	units := float64(min(max(unitsPerMember*len(p.weight), minUnits), maxUnits))
	for k, load := range loads {
		if load > 0 && len(p.pools[k]) > 1 {
			open++
		}
		loads[k] = int64(math.Ceil(float64(load) / float64(p.total) * units))
	}
	if open < 2 {
		return nil
	}
	return p.evenFlow(ctx, loads)
}

// greedy gives each item, largest first, to the member that is furthest behind. Pools go one by one, narrowest first,
// and the fluid says how much of each pool is due to each member.
func (p *problem) greedy(fluid *network) *plan {
	pl, loads, due := p.emptyPlan(), p.poolLoads(), make([]float64, len(p.weight))
	behind := func(c int32) float64 { return (float64(pl.load[c]) - due[c]) / p.weight[c] }
	items := p.orderByPool()
	for _, k := range p.narrowestFirst() {
		if loads[k] == 0 {
			continue
		}
		if fluid != nil {
			units := 0.0
			for _, a := range fluid.arcsOf(k) {
				units += float64(a.flow)
			}
			for _, a := range fluid.arcsOf(k) {
				due[a.member] += float64(float64(a.flow) / max(units, 1) * float64(loads[k]))
			}
		}
		heaviestFirst := slices.Clone(p.pools[k])
		slices.SortFunc(heaviestFirst, func(a, b int32) int { return cmp.Or(cmp.Compare(p.weight[b], p.weight[a]), cmp.Compare(a, b)) })
		t := newTournament(len(heaviestFirst), func(player int) float64 { return behind(heaviestFirst[player]) })
		for _, i := range items[k] {
			player := t.winner()
			pl.give(i, heaviestFirst[player])
			t.set(player, behind(heaviestFirst[player]))
		}
	}
	return pl
}

// orderByPool returns the items of each pool, largest first.
func (p *problem) orderByPool() [][]int32 {
	if len(p.pools) == 1 {
		return [][]int32{p.order}
	}
	items := make([][]int32, len(p.pools))
	for _, i := range p.order {
		items[p.pool[i]] = append(items[p.pool[i]], i)
	}
	return items
}
