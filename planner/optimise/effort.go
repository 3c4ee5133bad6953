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
