package explore

import (
	"slices"

	"github.com/morphsim/morphsim/sim"
)

// This file says which moves are open in a state. Every reduction of the search is here.

// A fault is a kind of move of which the bounds allow only so many.
type fault uint8

const (
	loss fault = iota
	duplicate
	crash
	earlyTimeout
	expiry
	tick // one passes, so that an order to retire is sure to have been heard
	faultKinds
	noFault
)

// An action is a move, as the search knows it.
type action struct {
	event eventID
	// fault is loss or duplicate if that befalls the event, and otherwise only what the move costs.
	fault fault
	// older counts the copies of its message that are in flight from an earlier sending.
	older uint8
}

// choices appends the actions that are open in a state with nothing urgent.
func (s *searcher) choices(st *state, open []action) []action {
	offer := func(e eventID, f fault) {
		if f == noFault || st.left[f] > 0 {
			open = append(open, action{event: e, fault: f})
		}
	}
	for i, id := range st.flight {
		if i > 0 && st.flight[i-1] == id {
			continue
		}
		offer(id, noFault)
		offer(id, loss)
		offer(id, duplicate)
	}
	for p, id := range st.locals {
		local := &s.locals.values[id]
		for _, timer := range local.timers {
			if !s.event(timer).frozen {
				offer(timer, s.timeoutCost(st, p))
			}
		}
		if local.working {
			offer(s.processes[p].crash, crash)
		}
	}
	offer(s.expiring, expiry)
	if s.now(st) == 0 && s.chronicle.finished[st.history]&s.rivals.ordered != 0 {
		offer(s.ticking, tick)
	}
	return open
}

func (s *searcher) now(st *state) sim.Time {
	switch {
	case s.bounds.Expiry && st.left[expiry] == 0:
		return expiryTime
	case s.bounds.Withdrawals && st.left[tick] == 0:
		return 1
	}
	return 0
}

// timeoutCost says what it takes for a process's timer to fire now. A coordinator's
// is early while a request or reply of an unfinished step is in flight. Any other
// timer is the end of something that takes its own time, such as a job.
func (s *searcher) timeoutCost(st *state, process int) fault {
	for _, id := range st.flight {
		if e := s.event(id); e.caller == process && !s.finished(st, e) {
			return earlyTimeout
		}
	}
	return noFault
}

// finished reports whether a message is about a step that its coordinator is done
// with. Only atomic writes let the journal say so: otherwise one can land unbeknown.
func (s *searcher) finished(st *state, e *event) bool {
	return !s.bounds.JournalFaults && s.chronicle.finished[st.history]&e.topic != 0
}

// follow takes an action and everything that it makes urgent, and visits each state
// in which that can end. There are several only if a crash can fall in between.
func (s *searcher) follow(from *state, a action) {
	length := len(s.chain)
	if a.fault == crash {
		from = s.loseJournalTraffic(from, s.event(a.event).to)
	}
	st := s.take(from, a)
	if next, urgent := s.nextUrgent(st); urgent {
		s.follow(st, action{event: next, fault: noFault})
		if e := s.event(next); e.atomic && e.caller != nobody && st.left[crash] > 0 {
			s.follow(st, action{event: s.processes[e.caller].crash, fault: crash})
		}
	} else {
		s.visit(st)
	}
	s.chain = s.chain[:length]
}

// nextUrgent returns what must happen at once, if anything must. A reply to a
// finished step does, since there is no point in trying it at every later moment.
func (s *searcher) nextUrgent(st *state) (eventID, bool) {
	if len(st.urgent) > 0 {
		return st.urgent[0], true
	}
	for _, id := range st.flight {
		if e := s.event(id); s.processes[e.to].coordinator && s.finished(st, e) {
			return id, true
		}
	}
	return 0, false
}

// loseJournalTraffic drops a crashing coordinator's atomic write, or the answer to it.
func (s *searcher) loseJournalTraffic(st *state, coordinator int) *state {
	for _, id := range st.urgent {
		if s.event(id).caller == coordinator {
			st = s.extend(st, action{event: id, fault: loss})
			st.remove(id)
		}
	}
	return st
}

// extend adds an action to the chain, and returns a copy of a state for it to change.
func (s *searcher) extend(from *state, a action) *state {
	a.older = s.olderCopies(from, s.event(a.event))
	if s.chain = append(s.chain, a); len(s.chain) > maxChain {
		s.stop(errEndlessStep)
	}
	st := &s.scratch[len(s.chain)-1]
	st.copy(from)
	return st
}

func (s *searcher) olderCopies(st *state, e *event) (older uint8) {
	for _, id := range st.flight {
		if other := s.event(id); other.plain == e.plain && other.sent != e.sent {
			if past := s.entriesOf(st.history); slices.Index(past, other.sent) < slices.Index(past, e.sent) {
				older++
			}
		}
	}
	return older
}

// maxChain is far above the length of any step with its journal writes.
const maxChain = 1000

// take returns the state after one action.
func (s *searcher) take(from *state, a action) *state {
	st := s.extend(from, a)
	if a.fault != noFault {
		st.left[a.fault]--
	}
	if a.fault != duplicate {
		st.remove(a.event)
	}
	if a.fault == loss {
		return st
	}
	t := turn{history: st.history, sent: s.event(a.event).sent}
	if s.event(a.event).move.Do == sim.Wait {
		t.recording = s.waits[a.event]
	} else {
		result := s.stepOf(st, s.event(a.event).plain)
		st.locals[s.event(a.event).to], t.recording = result.local, result.recording
		if result.launched != "" {
			st.locals = appendDecoded(st.locals, []byte(result.launched))
		}
	}
	next := s.after(t)
	for _, sent := range s.lists.values[next.sent] {
		if s.event(sent).atomic {
			st.urgent = append(st.urgent, sent)
		} else {
			st.launch(sent)
		}
	}
	st.history = next.history
	return st
}
