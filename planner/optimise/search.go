package optimise

import (
	"math"
	"slices"
)

// limits are what a plan must keep within.
type limits struct {
	caps, floors []int64 // on each member's load
	moves        int
}

const anyMoves = math.MaxInt32

// limitsFor caps every member at a level, or at its own in hosts where that is higher.
func (p *problem) limitsFor(level float64, hosts []float64, moves int) *limits {
	l := &limits{p.capsAt(level), make([]int64, len(p.weight)), moves}
	for c, own := range hosts {
		l.caps[c] = max(l.caps[c], p.capAt(own, int32(c)))
	}
	return l
}

// excess returns how far a load is outside member c's limits.
func (l *limits) excess(c int32, load int64) int64 { return max(0, load-l.caps[c], l.floors[c]-load) }

func (l *limits) allow(c int32, load int64) bool { return l == nil || l.excess(c, load) == 0 }

// stepPartners is the most members that one step looks at. Many quick steps do better than a few thorough ones.
const stepPartners = 10

// search looks for a plan within limits, by guided local search. Each limit has a pressure, and a plan's strain is
// the sum of pressure × excess. A step takes a broken limit and makes the change that lowers the strain most. Where
// none does, that limit's pressure rises, until its excess is pushed to members that can pass it on or absorb it.
type search struct {
	*exchanger
	*limits
	pressure     []float64
	movePressure float64
	moveSize     float64 // the excess load that one move too many counts as
	// broken lists the members that may be outside their limits.
	broken []int32
	listed []bool
}

func newSearch(pl *plan, e *effort) *search {
	members := len(pl.load)
	return &search{
		exchanger: newExchanger(pl, e), pressure: slices.Repeat([]float64{1}, members), listed: make([]bool, members),
		movePressure: 1, moveSize: float64(pl.total) / float64(4*len(pl.order)),
	}
}

// seek changes the plan until it is within the limits, and reports whether it got there in so many steps.
// After a failure the plan is whatever was tried last.
func (s *search) seek(l *limits, steps int) bool {
	s.limits = l
	for c := range s.load {
		s.note(int32(c))
	}
	s.steps += 4 * len(s.load)
	for limit := s.steps + steps; ; {
		a, found := s.pickBroken()
		tooDear := s.spent.moves > l.moves
		switch {
		case !found && !tooDear:
			return true
		case !s.within(limit):
			return false
		case tooDear && (!found || s.pick(2) == 0):
			s.saveMove()
		case l.moves < anyMoves || s.load[a] < l.floors[a]:
			s.trade(a)
		default:
			s.resplit(a)
		}
		s.steps += 10
	}
}

func (s *search) note(c int32) {
	if !s.listed[c] && !s.allow(c, s.load[c]) {
		s.listed[c], s.broken = true, append(s.broken, c)
	}
}

func (s *search) pickBroken() (int32, bool) {
	for len(s.broken) > 0 {
		k, last := s.pick(len(s.broken)), len(s.broken)-1
		c := s.broken[k]
		if !s.allow(c, s.load[c]) {
			return c, true
		}
		s.listed[c], s.broken[k] = false, s.broken[last]
		s.broken = s.broken[:last]
	}
	return 0, false
}

// strain returns member c's part of the strain if its load changed by so much.
func (s *search) strain(c int32, change int64) float64 {
	return float64(s.pressure[c] * float64(s.excess(c, s.load[c]+change)))
}

// press raises a pressure by a random factor of up to 3. All pressures sink back now and again, so that old trouble is forgotten.
func (s *search) press(pressure *float64) {
	*pressure = min(1e100, *pressure*(float64(17+s.pick(32))/16))
	if s.pick(3*len(s.load)) == 0 {
		for c, p := range s.pressure {
			s.pressure[c] = math.Sqrt(p)
		}
		s.movePressure = math.Sqrt(s.movePressure)
	}
}

// resplit is the step for an overloaded member where moves are free: the best exchange with any of a few partners.
func (s *search) resplit(a int32) {
	if len(s.held[a]) == 0 {
		return
	}
	over, before := s.load[a]-s.caps[a], s.strain(a, 0)
	best, gain := exchange{}, 0.0
	for b := range s.partners(a, stepPartners) {
		want := over
		if s.pressure[a] <= s.pressure[b] {
			if want = min(over, s.caps[b]-s.load[b]); want <= 0 {
				continue
			}
		}
		short, past := s.around(a, b, want)
		for _, e := range [...]exchange{short, past} {
			if g := before - s.strain(a, -e.net) + (s.strain(b, 0) - s.strain(b, e.net)); g > gain {
				best, gain = e, g
			}
		}
		if gain >= before {
			break
		}
	}
	if gain == 0 {
		s.press(&s.pressure[a])
		s.redraw(a)
		return
	}
	s.apply(best)
	s.note(best.b)
}
