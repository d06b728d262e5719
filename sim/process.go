// Package sim is a deterministic discrete-event engine: virtual time, processes
// that crash and restart, a network, timers and named streams of choices. It
// knows no protocol, reads no clock and starts no goroutine.
//
// A World is plain data that applies one pending event at a time. Run always
// takes the earliest, with ties in the order of scheduling. Every departure from
// prompt, reliable delivery comes from an Adversary, or from a caller who
// chooses each Move.
package sim

import "github.com/morphsim/morphsim/sim/trace"

// Time is virtual time, or a span of it, in ticks.
type Time = trace.Time

// An ID is a process's place in its world.
type ID int32

// A TimerID tells apart the timers of one process.
type TimerID int32

// A Message is anything that one process sends another. Nobody changes a message
// after it is sent, since a duplicate shares it.
type Message interface{ Label() trace.Label }

// A Process reacts to one input at a time, and acts only through its Context.
//
// An exhaustive search reads a process's state, and a message, by reflection. Tag a
// field `sim:"-"` if it is no part of that state, and a slice `sim:"unordered"` if
// its order decides nothing.
type Process interface {
	Step(ctx *Context, in *Input)
}

// An InputKind says why a process is being stepped.
type InputKind uint8

// The reasons for a step.
const (
	Started   InputKind = iota // it starts, or starts again after a crash
	Received                   // a message came: From and Message are set
	TimedOut                   // a timer fired: Timer is set
	Disturbed                  // a fault that only it can carry out struck it: Fault is set
	Calmed                     // every lasting fault is over
	Finished                   // the run is over: it may record its final state
)

// An Input is the cause of one step. It is valid only during that step.
type Input struct {
	Kind    InputKind
	From    ID
	Timer   TimerID
	Message Message
	Fault   *Fault
}

// A Spec describes a process to add to a world. Exactly one of Durable and Boot is set.
type Spec struct {
	Name trace.Actor
	// Durable is a process whose state outlives faults. It can be down or
	// partitioned, but never crashes or pauses.
	Durable Process
	// Boot makes a volatile process, and makes it again after each crash and for
	// a replacement. Incarnations count from 0 across all of these.
	Boot func(incarnation int) Process
}

// A slot is a process with what the engine knows about it.
type slot struct {
	name    trace.Actor
	process Process // nil while crashed, and after it exits
	boot    func(incarnation int) Process
	timers  []timer

	original     ID  // the process that this one replaces, or itself
	incarnations int // boots so far, kept on the original
	replaced     bool
	exited       bool

	skew        Time
	pausedUntil Time
	cutUntil    Time
	cut         trace.Action
}

// A timer ties a process's name for it to its pending event.
type timer struct {
	id    TimerID
	event eventIndex
}
