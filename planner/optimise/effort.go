package optimise

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
)

const anySteps = math.MaxInt

// effort meters a search in steps, never in seconds, and holds its random numbers, which have a fixed seed.
// A step is a few nanoseconds of work.
type effort struct {
	ctx       context.Context
	random    rand.PCG
	steps     int
	nextCheck int
	cancelled bool
}

// within reports whether the search may go on: it has taken fewer steps than the limit, and is not cancelled.
func (e *effort) within(limit int) bool {
	if e.steps >= e.nextCheck {
		e.nextCheck, e.cancelled = e.steps+1<<16, e.ctx.Err() != nil
	}
	return e.steps < limit && !e.cancelled
}

// pick returns a random number below n.
func (e *effort) pick(n int) int {
	high, _ := bits.Mul64(e.random.Uint64(), uint64(n))
	return int(high)
}

func (e *effort) oneOf(list []int32) int32 { return list[e.pick(len(list))] }

// freshSteps is the effort for the local search of a fresh plan. The other searches get fractions of it.
func (p *problem) freshSteps() int { return 2_500_000 + 1000*min(len(p.order), 20_000) }

// replanSteps is the effort for one search from the previous owners.
func (p *problem) replanSteps() int { return 4_000_000 + 20*min(len(p.order), 200_000) }

// polishSteps is the effort for one pass over the lesser goals.
func (p *problem) polishSteps() int { return 100_000 + 4*min(len(p.order), 5000) }
