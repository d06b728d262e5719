package sim

import (
	"github.com/morphsim/morphsim/sim/trace"
)

// A Fault is one departure from the default course of a run.
type Fault struct {
	Do trace.Action
	// For is how long it lasts. For a duplicate it is the copy's lag, and for a
	// skew how far the clock is ahead.
	For Time
	// Who is the process that it strikes. If empty, it strikes one end of the
	// message that set it off: the volatile or the durable one, as Volatile says.
	Who      trace.Actor
	Volatile bool
	// Until names the event that ends it early, for a process that carries it out.
	Until Event
	// Bending is what a bend is to do, and in Fired what it did.
	Bending Bending
	// Rule is the adversary's own note, which comes back in Fired.
	Rule int
}

// An Event is something that a fault can wait for.
type Event string

// A TimedFault strikes at a set time.
type TimedFault struct {
	At Time
	Fault
}

// A Point is a moment at which a fault can strike: a message being sent, or a
// process (From) about to do something that it offers up with Context.Fault.
type Point struct {
	From, To trace.Actor
	What     trace.What
	Op       trace.Op
}

// An Adversary decides which faults strike. It is asked only between time 0 and the calm.
type Adversary interface {
	// Timed lists the faults that strike at set times.
	Timed() []TimedFault
	// Strike appends the faults that a point sets off.
	Strike(now Time, point Point, to []Fault) []Fault
	// Fired reports that a fault took effect. One without a fit victim does not.
	Fired(fault Fault)
}

// A Bound keeps an adversary within what a world declares of its faults.
type Bound interface {
	// Allow may shorten a fault that is about to strike, and reports whether it may
	// strike at all. victim is empty unless it strikes a process, and point if it is timed.
	Allow(now Time, point Point, victim trace.Actor, fault *Fault) bool
	// Lost reports a message that will not arrive.
	Lost(now Time, from, to trace.Actor)
}

func (w *World) allows(point Point, victim trace.Actor, fault *Fault) bool {
	return w.options.Bound == nil || w.options.Bound.Allow(w.now, point, victim, fault)
}

// ReplacementSuffix marks the name of a process that stands in for a paused one.
const ReplacementSuffix = "-spare"

func (w *World) armed() bool { return w.options.Adversary != nil && w.now >= 0 && !w.calm }

func (w *World) strikeTimed(fault *Fault) {
	if victim, ok := w.Lookup(fault.Who); ok && w.armed() {
		w.strikeProcess(Point{}, victim, new(*fault))
	}
}

// strikeProcess applies a fault to a process, and reports whether it could.
func (w *World) strikeProcess(point Point, id ID, fault *Fault) bool {
	victim := &w.slots[id]
	stops := fault.Do == trace.Crash || fault.Do == trace.Pause
	if victim.process == nil || stops && (victim.boot == nil || w.now < victim.pausedUntil) || !w.allows(point, victim.name, fault) {
		return false
	}
	w.record(victim.name, &trace.Fault{Do: fault.Do, For: fault.For})
	w.options.Adversary.Fired(*fault) // first, since a replacement may panic as it starts
	switch fault.Do {
	case trace.Crash:
		w.crash(id, fault.For)
	case trace.Pause:
		w.pause(id, fault.For)
	case trace.Partition, trace.Down:
		victim.cut, victim.cutUntil = fault.Do, max(victim.cutUntil, w.now+fault.For)
	case trace.Skew:
		victim.skew = fault.For
	default:
		w.schedule(w.now, event{to: id, Input: Input{Kind: Disturbed, Fault: new(*fault)}})
	}
	return true
}

func (w *World) halt(id ID) {
	w.slots[id].process = nil
	w.cancelTimers(id)
}

func (w *World) crash(id ID, length Time) {
	w.halt(id)
	w.schedule(w.now+length, event{to: id, Input: Input{Kind: restarted}})
}

func (w *World) restart(id ID) {
	if process := &w.slots[id]; process.process != nil || process.exited {
		return
	}
	w.bootProcess(id)
	w.record(w.slots[id].name, &trace.Restart{})
	w.step(id, &Input{Kind: Started})
}

// pause holds back a process's inputs. Its first pause also starts a replacement.
func (w *World) pause(id ID, length Time) {
	paused := &w.slots[id]
	paused.pausedUntil = w.now + length
	if paused.original != id || paused.replaced {
		return
	}
	paused.replaced = true
	name := paused.name + ReplacementSuffix
	w.record(name, &trace.Replacement{Of: paused.name})
	w.addSlot(name, paused.boot, id)
}

func (w *World) postpone(e *event, until Time) {
	if e.Kind == TimedOut {
		w.slots[e.to].forgetTimer(e.Timer)
		w.setTimer(e.to, e.Timer, until)
		return
	}
	w.schedule(until, *e)
}

// linger notes that something delayed is still to happen, so that the grace
// period starts no sooner.
func (w *World) linger(length Time) { w.lingering = max(w.lingering, w.now+length) }

// beginCalm stops all faults. Crashed processes restart now, and a paused one
// wakes when its pause ends, which the deadline allows for.
func (w *World) beginCalm() {
	if w.calm {
		return
	}
	w.calm = true
	w.record(engine, &trace.Calm{})
	for i := range w.queue.events {
		if e := &w.queue.events[i]; e.Kind == struck || e.Kind == restarted {
			e.Kind = cancelled
		}
	}
	for id := range w.slots {
		process := &w.slots[id]
		process.cutUntil = always
		w.lingering = max(w.lingering, process.pausedUntil)
		switch {
		case process.boot == nil:
			w.schedule(w.now, event{to: ID(id), Input: Input{Kind: Calmed}})
		case process.process == nil:
			w.schedule(w.now, event{to: ID(id), Input: Input{Kind: restarted}})
		}
	}
	w.deadline = max(w.now, w.lingering) + w.options.Grace
}

// offer lets the adversary strike a point that is not a message.
func (w *World) offer(id ID, what trace.What, op trace.Op, subject trace.Actor) (Fault, bool) {
	if !w.armed() {
		return Fault{}, false
	}
	point := Point{From: w.slots[id].name, To: subject, What: what, Op: op}
	strikes := w.options.Adversary.Strike(w.now, point, nil)
	for len(strikes) > 0 && !w.allows(point, "", &strikes[0]) {
		strikes = strikes[1:]
	}
	if len(strikes) == 0 {
		return Fault{}, false
	}
	fault := strikes[0]
	w.record(w.slots[id].name, &trace.Fault{Do: fault.Do, What: what, For: fault.For})
	w.options.Adversary.Fired(fault)
	w.linger(fault.For)
	return fault, true
}
