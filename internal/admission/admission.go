// Package admission bounds the heavy work that runs at once, so that a burst of large requests takes
// bounded memory and leaves small ones quick.
//
// Whoever accepts a request calls [Gate.Enter]. Code that finds the request to be large calls [Heavy], and
// the request then holds one place until it ends, as its answer is large too.
package admission

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// ErrBusy says that there was no place for a heavy request.
var ErrBusy = errors.New("the service is busy with other large requests: try again shortly")

const (
	waitersPerPlace = 4
	longestWait     = 10 * time.Second
)

// Gate has a fixed number of places for heavy work, and a short queue.
type Gate struct {
	places  chan struct{}
	waiting atomic.Int64
}

// NewGate returns a gate with this many places.
func NewGate(places int) *Gate { return &Gate{places: make(chan struct{}, places)} }

type ticketKey struct{}

type ticket struct {
	gate *Gate
	mu   sync.Mutex
	held bool
}

// Enter starts a request. Call leave when its answer has been written.
func (g *Gate) Enter(ctx context.Context) (_ context.Context, leave func()) {
	t := &ticket{gate: g}
	return context.WithValue(ctx, ticketKey{}, t), func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.held {
			<-g.places
		}
	}
}

// Heavy takes a place for the request unless it has one. Work that entered no gate needs none.
func Heavy(ctx context.Context) error {
	t, ok := ctx.Value(ticketKey{}).(*ticket)
	if !ok {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.held {
		return nil
	}
	defer t.gate.waiting.Add(-1)
	if t.gate.waiting.Add(1) > int64(waitersPerPlace*cap(t.gate.places)) {
		return ErrBusy
	}
	select {
	case t.gate.places <- struct{}{}:
		t.held = true
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(longestWait):
		return ErrBusy
	}
}
