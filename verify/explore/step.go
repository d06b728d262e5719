package explore

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A process acts only through its Context, so what it does depends on its own state,
// its input and the time. This file runs each distinct such step once, in a real
// world that has been brought to that point, and remembers the result.

type (
	localID uint32
	eventID uint32
)

// nobody stands for no process.
const nobody = -1

type process struct {
	name        trace.Actor
	coordinator bool
	crash       eventID
}

// A local is the state of one process.
type local struct {
	timers  []eventID
	working bool // it is a coordinator that has not ended
}

type localKey struct {
	process int
	state   fingerprint
	timers  string
}

// An event is something that can happen to a process: a message, a timeout or a crash.
type event struct {
	eventKey
	to int
	// caller is the coordinator whose request or reply it is, or nobody.
	caller int
	// atomic marks a message that arrives within the step that sends it.
	atomic bool
	topic  topics
}

type eventKey struct {
	move    sim.Move
	content fingerprint
}

type stepKey struct {
	local   localID
	event   eventID
	expired bool
}

// A step is what a process does about an event.
type step struct {
	local localID
	sent  []eventID
	deed  deedID
}

func (s *searcher) event(id eventID) *event { return &s.events.values[id] }

func (s *searcher) processNamed(name trace.Actor) int {
	return slices.IndexFunc(s.processes, func(p process) bool { return p.name == name })
}

// stepOf returns the result of the chain's last action. Of st, it needs the locals from before it.
func (s *searcher) stepOf(st *state, e eventID) *step {
	acting := s.event(e).to
	key := stepKey{st.locals[acting], e, s.bounds.Expiry && st.left[expiry] == 0}
	if known := s.steps[key]; known != nil {
		return known
	}
	path := s.path()
	before := s.stage.reach(path[:len(path)-1])
	kept, traced := len(messagesOf(before.Pending())), len(before.Trace())
	if do := s.event(e).move.Do; do != sim.Timeout && do != sim.Crash && path[len(path)-1].fault != duplicate {
		kept--
	}
	w := s.stage.reach(path)
	locals, messages := s.observe(w)
	for p, expected := range st.locals {
		if len(locals) != len(st.locals) || p != acting && locals[p] != expected {
			s.stop(fmt.Errorf("%w: %s changed without a step of its own", errHiddenState, s.processes[p].name))
		}
	}
	s.steps[key] = &step{local: locals[acting], sent: messages[kept:], deed: s.deedOf(s.event(e).move, w.Trace()[traced:])}
	return s.steps[key]
}

func messagesOf(pending []sim.Pending) []sim.Pending {
	return slices.DeleteFunc(pending, func(p sim.Pending) bool { return p.Move.Do == sim.Timeout })
}

// observe returns the state of each process of a world, and its messages, oldest first.
func (s *searcher) observe(w *sim.World) (locals []localID, messages []eventID) {
	f := newFingerprinter()
	timers := map[trace.Actor][]eventID{}
	for _, pending := range w.Pending() {
		if id := s.eventOf(keyOf(f, pending)); pending.Move.Do == sim.Timeout {
			timers[pending.Move.To] = append(timers[pending.Move.To], id)
		} else {
			messages = append(messages, id)
		}
	}
	w.Processes(func(name trace.Actor, process sim.Process, volatile bool) {
		slices.Sort(timers[name])
		key := localKey{len(locals), fingerprintOf(f, process), string(appendNumbers(nil, timers[name]))}
		locals = append(locals, s.locals.intern(key, func() local { return local{timers[name], volatile && process != nil} }))
	})
	return locals, messages
}

func keyOf(f *fingerprinter, pending sim.Pending) eventKey {
	pending.Move.Skip = 0
	return eventKey{pending.Move, fingerprintOf(f, pending.Message)}
}

func (s *searcher) eventOf(key eventKey) eventID {
	return s.events.intern(key, func() event {
		move := key.move
		e := event{eventKey: key, to: s.processNamed(move.To), caller: nobody, atomic: move.Do == sim.Tell || move.Do == sim.Start}
		if move.Do != sim.Deliver {
			return e
		}
		coordinator := move.To
		if move.What == trace.Request {
			coordinator = move.From
		}
		if p := s.processNamed(coordinator); s.processes[p].coordinator && move.What != trace.Notice {
			e.caller = p
		}
		if move.Op == trace.OpLoad || move.Op == trace.OpAppend {
			e.atomic = !s.bounds.JournalFaults
		} else {
			e.topic = s.topic(coordinator, move.Operation)
		}
		return e
	})
}
