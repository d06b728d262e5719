package explore

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A process acts only through its Context, so what it does depends on its own state,
// its input and the time. This file runs each distinct such step once, in a real
// world that has been brought to that point, and remembers the result. It runs some
// again, by other paths, to catch a process that depends on anything else.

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
	// restarts is known to a machine when it is made, so it counts for any but the kernel's.
	restarts int
}

// An event is something that can happen to a process: a message, a timeout or a crash.
type event struct {
	eventKey
	to int
	// plain is the same event, whenever it was sent.
	plain eventID
	// caller is the coordinator whose request or reply it is, or nobody.
	caller int
	// atomic marks a message that arrives within the step that sends it.
	atomic bool
	// frozen marks a timer that never fires.
	frozen bool
	topic  topics
}

type eventKey struct {
	move    sim.Move
	content fingerprint
	// sent is the sending of its message, in the history.
	sent entryID
}

type stepKey struct {
	local localID
	event eventID
	now   sim.Time
}

// A step is what a process does about an event.
type step struct {
	local     localID
	recording recordingID
	// launched holds the numbers of the locals of any processes that it adds.
	launched string
}

func (s *searcher) event(id eventID) *event { return &s.events.values[id] }

func (s *searcher) processNamed(name trace.Actor) int {
	return slices.IndexFunc(s.processes, func(p process) bool { return p.name == name })
}

// One remembered step in auditEvery is run again. So is each of the first
// auditedWhole under a controller other than the kernel.
const (
	auditEvery   = 8192
	auditedWhole = 250_000
)

func (s *searcher) auditsAll() bool { return s.options.replacesKernel() && s.moves <= auditedWhole }

// stepOf returns the result of the chain's last action. Of st, it needs the locals from before it.
func (s *searcher) stepOf(st *state, e eventID) step {
	acting := s.event(e).to
	key := stepKey{st.locals[acting], e, s.now(st)}
	known, remembered := s.steps[key]
	if s.moves++; remembered && (s.ahead != nil || s.moves%auditEvery != 0 && !s.auditsAll()) {
		return known
	} else if s.ahead != nil {
		s.stop(nil)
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
		if len(locals) < len(st.locals) || p != acting && locals[p] != expected {
			s.stop(fmt.Errorf("%w: %s changed without a step of its own", ErrHiddenState, s.processes[p].name))
		}
	}
	s.stage.checkSession()
	if path[len(path)-1].fault == duplicate {
		traced++ // the fault is the network's doing
	}
	result := step{locals[acting], s.recordingOf(s.event(e).move, w.Trace()[traced:], messages[kept:]), string(appendNumbers(nil, locals[len(st.locals):]))}
	if remembered && result != known {
		s.stop(fmt.Errorf("%w: %s did two different things with the same fields and the same input", ErrHiddenState, s.processes[acting].name))
	}
	s.steps[key] = result
	s.hold(w.Trace())
	return result
}

func messagesOf(pending []sim.Pending) []sim.Pending {
	return slices.DeleteFunc(pending, func(p sim.Pending) bool { return p.Move.Do == sim.Timeout })
}

// observe returns the state of each process of a world, and its messages, oldest first.
func (s *searcher) observe(w *sim.World) (locals []localID, messages []eventID) {
	s.meet(w)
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
		key := localKey{process: len(locals), state: fingerprintOf(f, process), timers: string(appendNumbers(nil, timers[name]))}
		if s.options.replacesKernel() && process != nil {
			key.restarts = restartsOf(name, w.Trace())
		}
		locals = append(locals, s.locals.intern(key, func() local { return local{timers[name], volatile && process != nil} }))
	})
	return locals, messages
}

// meet adds the processes of a world that are new. They must come in the same order in every run.
func (s *searcher) meet(w *sim.World) {
	at := 0
	w.Processes(func(name trace.Actor, _ sim.Process, volatile bool) {
		if at == len(s.processes) {
			s.processes = append(s.processes, process{name: name, coordinator: volatile})
			s.processes[at].crash = s.eventOf(eventKey{move: sim.Move{Do: sim.Crash, To: name}})
		}
		if s.processes[at].name != name {
			s.stop(fmt.Errorf("%s is launched where another run launches %s, so the two cannot share states", name, s.processes[at].name))
		}
		at++
	})
}

func restartsOf(name trace.Actor, run trace.Trace) (restarts int) {
	for _, e := range run {
		if _, ok := e.Body.(*trace.Restart); ok && e.Actor == name {
			restarts++
		}
	}
	return restarts
}

// sentAs returns a message that carries its sending with it.
func (s *searcher) sentAs(plain eventID, sending entryID) eventID {
	e := *s.event(plain)
	e.sent = sending
	return s.events.intern(e.eventKey, func() event { return e })
}

func keyOf(f *fingerprinter, pending sim.Pending) eventKey {
	pending.Move.Skip = 0
	return eventKey{move: pending.Move, content: fingerprintOf(f, pending.Message)}
}

func (s *searcher) eventOf(key eventKey) eventID {
	return s.events.intern(key, func() event {
		move := key.move
		e := event{eventKey: key, plain: eventID(len(s.events.values)), to: s.processNamed(move.To), caller: nobody, frozen: isFrozen(move), atomic: move.Do == sim.Tell || move.Do == sim.Start}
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
		if isJournal(move.Op) {
			e.atomic = !s.bounds.JournalFaults
		} else {
			e.topic = s.rivals.topic(coordinator, move.Operation)
		}
		return e
	})
}
