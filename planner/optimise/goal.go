package optimise

import (
	"math"

	"planner/planner"
)

// standsOut is how far above the next member a hot one must be for a replan to hold the others to a lower peak.
const standsOut = 1.25

// goal is what a replan must reach. It comes from the fresh plan alone, so a plan that meets it once meets it again.
type goal struct {
	fresh *plan
	slack float64 // 1 + tolerance
	// hot lists the fresh plan's members whose one item, or whose pins, put them far above the rest, highest first.
	hot []int32
	// level is the highest that any other member may be.
	level float64
	// The levels of those others in the fresh plan.
	least, mean, most float64
}

func newGoal(fresh *plan, m *planner.Model) *goal {
	g := &goal{fresh: fresh, slack: (1 + m.Tolerance()) * (1 + noise)}
	if isSilent(m) {
		g.slack = math.Inf(1) // every plan has an imbalance of 1
	}
	members := fresh.byLevel()
	cut := fresh.standingOut(members)
	load, weight := int64(0), 0.0
	for _, c := range members[cut:] {
		load, weight = load+fresh.load[c], weight+fresh.weight[c]
	}
	g.least, g.mean, g.most = fresh.level(members[len(members)-1]), float64(load)/weight, fresh.level(members[cut])
	g.hot, g.level = members[:cut], g.most*g.slack
	return g
}

// standingOut returns how many of the members, which are highest first, are hot and far above the highest that is not.
// It is 0 where their levels fall away with no clear gap.
func (pl *plan) standingOut(members []int32) (n int) {
	base := min(len(pl.hotMembers()), len(members)-1)
	if base > 0 && pl.load[members[base]] == 0 {
		base--
	}
	gap := false
	for ; n < base && pl.level(members[n]) > standsOut*pl.level(members[base]); n++ {
		gap = gap || pl.level(members[n]) > standsOut*pl.level(members[n+1])
	}
	if !gap {
		return 0
	}
	return n
}

// highest is the highest level that the goal allows anyone.
func (g *goal) highest() float64 { return g.fresh.peak() * g.slack }

// targets returns the load that each newcomer is filled to, and 0 for the other members.
func (g *goal) targets(p *problem, caps []int64) []int64 {
	targets := make([]int64, len(caps))
	for c, isNew := range p.newcomers() {
		if c := int32(c); isNew {
			share := max(g.mean, min(g.fresh.level(c), g.most))
			targets[c] = min(caps[c], p.capAt(share*aboutShare, c)+1)
		}
	}
	return targets
}
