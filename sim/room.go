package sim

import (
	"slices"
	"sync"

	"github.com/morphsim/morphsim/sim/trace"
)

// A room is the storage that grows while a world runs. It passes from one run to
// the next, which would otherwise spend a tenth of its time growing its own.
type room struct {
	wheel  wheel
	trace  trace.Trace
	events []event
	free   []eventIndex
	slots  []slot
}

var rooms = sync.Pool{New: func() any { return new(room) }}

func (w *World) moveInto(r *room) {
	r.wheel.from, r.wheel.held = w.now, 0
	clear(r.wheel.busy[:])
	q := &w.queue
	w.trace, w.slots = append(r.trace[:0], w.trace...), append(r.slots[:0], w.slots...)
	q.near, q.events, q.free = &r.wheel, append(r.events[:0], q.events...), append(r.free[:0], q.free...)
}

func (w *World) moveOutOf(r *room) {
	if len(w.trace) > MaxEvents { // too large to copy, or to keep
		*r, w.slots, w.queue = room{}, nil, queue{}
		return
	}
	r.trace, r.slots, r.events, r.free = w.trace, w.slots, w.queue.events, w.queue.free
	w.trace, w.slots, w.queue = slices.Clone(w.trace), nil, queue{}
	clear(r.slots)
	clear(r.trace)
	clear(r.events)
}
