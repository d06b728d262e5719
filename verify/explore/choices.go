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
	faultKinds
	noFault
)

// An action is a move, as the search knows it.
type action struct {
	event eventID
	// fault is loss or duplicate if that befalls the event, and otherwise only what the move costs.
	fault fault
}

// choices appends the actions that are open in a state with nothing urgent.
func (s *searcher) choices(st *state, open []action) []action {
	offer := func(e eventID, f fault) {
		if f == noFault || st.left[f] > 0 {
			open = append(open, action{e, f})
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
			if !slices.Contains(s.frozen, timer) {
				offer(timer, s.timeoutCost(st, p))
			}
		}
		if local.working {
			offer(s.processes[p].crash, crash)
		}
	}
	offer(s.wait, expiry)
	return open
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
	return !s.bounds.JournalFaults && s.histories.values[st.history].finished&e.topic != 0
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
		s.follow(st, action{next, noFault})
		if e := s.event(next); e.atomic && e.caller != nobody && st.left[crash] > 0 {
			s.follow(st, action{s.processes[e.caller].crash, crash})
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
			st = s.extend(st, action{id, loss})
			st.remove(id)
		}
	}
	return st
}

// extend adds an action to the chain, and returns a copy of a state for it to change.
func (s *searcher) extend(from *state, a action) *state {
	if s.chain = append(s.chain, a); len(s.chain) > maxChain {
		s.stop(errEndlessStep)
	}
	st := &s.scratch[len(s.chain)-1]
	st.copy(from)
	return st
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
	e := s.event(a.event)
	if a.fault == loss || e.move.Do == sim.Wait {
		return st
	}
	result := s.stepOf(st, a.event)
	st.locals[e.to] = result.local
	for _, sent := range result.sent {
		if s.event(sent).atomic {
			st.urgent = append(st.urgent, sent)
		} else {
			st.launch(sent)
		}
	}
	st.history = s.historyAfter(st.history, result.deed)
	return st
}
