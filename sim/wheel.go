package sim

import "math/bits"

// wheelTicks is how far ahead a wheel reaches. Most messages and timeouts are nearer.
const wheelTicks = 2048

// A wheel holds the events of the next wheelTicks, in one list for each tick, so
// that adding and taking an event cost the same however many are pending.
type wheel struct {
	// from is the time of the last event taken. None in the wheel is earlier.
	from Time
	held int
	// busy has a bit for each tick that has events, and last the latest of them.
	// The list is a ring, so the one after the last is the first.
	busy [wheelTicks / 64]uint64
	last [wheelTicks]eventIndex
}

func (w *wheel) reaches(at Time) bool { return uint64(at-w.from) < wheelTicks }

func (w *wheel) add(events []event, at Time, index eventIndex) {
	tick := uint(at) % wheelTicks
	if word, bit := &w.busy[tick/64], uint64(1)<<(tick%64); *word&bit == 0 {
		*word |= bit
		events[index].next = index
	} else {
		last := &events[w.last[tick]]
		events[index].next, last.next = last.next, index
	}
	w.last[tick] = index
	w.held++
}

// earliest returns the time of the first event, of which there must be one.
func (w *wheel) earliest() Time {
	for at := w.from; ; {
		tick := uint(at) % wheelTicks
		if ahead := w.busy[tick/64] >> (tick % 64); ahead != 0 {
			return at + Time(bits.TrailingZeros64(ahead))
		}
		at += Time(64 - tick%64)
	}
}

// take removes the first event of a tick that has one.
func (w *wheel) take(events []event, at Time) eventIndex {
	tick := uint(at) % wheelTicks
	last := &events[w.last[tick]]
	first := last.next
	if first == w.last[tick] {
		w.busy[tick/64] &^= 1 << (tick % 64)
	}
	last.next = events[first].next
	w.held--
	return first
}
