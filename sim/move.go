package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
)

// This file lets a caller choose each step, where Run would take the earliest.
// Time stands still between moves, and the steps themselves are the same.

// A MoveKind is what a move does.
type MoveKind string

// The moves that take a pending event.
const (
	Start     MoveKind = "start"     // a new process takes its first step
	Tell      MoveKind = "tell"      // a message of the harness's own wiring arrives
	Deliver   MoveKind = "deliver"   // a message on the network arrives
	Drop      MoveKind = "drop"      // it is lost
	Duplicate MoveKind = "duplicate" // it arrives, and a copy stays in flight
	Timeout   MoveKind = "timeout"   // a timer fires, whenever it was due
)

// The moves that need none.
const (
	Crash MoveKind = "crash" // a process crashes, and restarts at once
	Wait  MoveKind = "wait"  // time passes, and nothing else happens
)

// A Move is one explicit step of a world. It names a message by its ends and its
// label, so it still applies after a change that sends other messages.
type Move struct {
	Do        MoveKind          `json:"do" yaml:"do"`
	What      trace.What        `json:"what,omitempty" yaml:"what,omitempty"`
	Op        trace.Op          `json:"op,omitempty" yaml:"op,omitempty"`
	Operation trace.OperationID `json:"operation,omitempty" yaml:"operation,omitempty"`
	Outcome   trace.Outcome     `json:"outcome,omitempty" yaml:"outcome,omitempty"`
	From      trace.Actor       `json:"from,omitempty" yaml:"from,omitempty"`
	// To is the process that takes the step, or would have.
	To    trace.Actor `json:"to,omitempty" yaml:"to,omitempty"`
	Timer TimerID     `json:"timer,omitempty" yaml:"timer,omitempty"`
	// Skip passes over that many older events of the same description.
	Skip int `json:"skip,omitempty" yaml:"skip,omitempty"`
	// Until is the time to which a Wait leads.
	Until Time `json:"until,omitempty" yaml:"until,omitempty"`
}

// ErrNoSuchMove is the error of a move that its world does not allow.
var ErrNoSuchMove = errors.New("the move cannot be made")

// A Pending is an event that is still to happen.
type Pending struct {
	// Move makes it happen: a Start, Tell, Deliver or Timeout.
	Move    Move
	Message Message
	// Due is when Run would make it happen.
	Due Time
}

// Pending lists the events that a move can take, in the order of their scheduling.
func (w *World) Pending() []Pending {
	pending := make([]Pending, 0, len(w.queue.heap))
	for _, position := range w.positions(func(Move) bool { return true }) {
		e := w.eventAt(position)
		move := w.describe(e)
		for _, older := range pending {
			if older.Move == move {
				move.Skip++
			}
		}
		pending = append(pending, Pending{Move: move, Message: e.Message, Due: w.queue.heap[position].at})
	}
	return pending
}

// Make makes one move. The error is ErrNoSuchMove, or a process's own.
func (w *World) Make(move Move) error {
	var made bool
	switch move.Do {
	case Wait:
		if made = move.Until >= w.now && move.Until <= latestWait; made {
			w.now = move.Until
		}
	case Crash:
		made = w.crashAtOnce(move.To)
	default:
		made = w.takePending(move)
	}
	if !made {
		return fmt.Errorf("%w at this point", ErrNoSuchMove)
	}
	return w.err
}

// latestWait leaves room for every timer and deadline that may follow.
const latestWait = never / 4

// Play makes some moves, and then stops all faults and runs the world to its end.
func (w *World) Play(moves []Move) (trace.Trace, error) {
	for i, move := range moves {
		if !w.watch.step() {
			return w.trace, ErrStopped
		}
		if err := w.Make(move); err != nil {
			return w.trace, fmt.Errorf("move %d (%s): %w", i+1, move.Do, err)
		}
	}
	w.beginCalm()
	return w.Run()
}

// Trace returns what has happened so far. It has no End before the world has run.
func (w *World) Trace() trace.Trace { return slices.Clip(w.trace) }

// Processes calls visit with each process, in the order of their IDs. The process
// is nil if it has crashed or exited, and must only be read.
func (w *World) Processes(visit func(name trace.Actor, process Process, volatile bool)) {
	for i := range w.slots {
		visit(w.slots[i].name, w.slots[i].process, w.slots[i].boot != nil)
	}
}

func (w *World) crashAtOnce(name trace.Actor) bool {
	id, found := w.Lookup(name)
	if !found || w.slots[id].boot == nil || w.slots[id].process == nil {
		return false
	}
	w.record(name, &trace.Fault{Do: trace.Crash})
	w.halt(id)
	w.restart(id)
	return true
}

func (w *World) takePending(move Move) bool {
	wanted := move
	if wanted.Skip = 0; move.Do == Drop || move.Do == Duplicate {
		wanted.Do = Deliver
	}
	matches := w.positions(func(m Move) bool { return m == wanted })
	if move.Skip < 0 || move.Skip >= len(matches) {
		return false
	}
	e := &w.current
	if move.Do == Duplicate {
		*e = *w.eventAt(matches[move.Skip])
		w.record(move.From, &trace.Fault{Do: trace.Duplicate, Message: trace.MessageID(e.message)})
	} else {
		w.queue.take(matches[move.Skip], e)
	}
	if move.Do == Drop {
		w.record(move.From, &trace.Fault{Do: trace.Drop, Message: trace.MessageID(e.message)})
		w.record(move.To, &trace.Lost{Message: trace.MessageID(e.message), Cause: trace.Drop})
	} else {
		w.apply(e)
	}
	return true
}

func (w *World) eventAt(position int) *event { return &w.queue.events[w.queue.heap[position].event] }

// positions returns the places in the heap of some pending events, oldest first.
func (w *World) positions(wanted func(Move) bool) []int {
	var found []int
	for position := range w.queue.heap {
		if e := w.eventAt(position); e.Kind != cancelled {
			if move := w.describe(e); move.Do != "" && wanted(move) {
				found = append(found, position)
			}
		}
	}
	slices.SortFunc(found, func(a, b int) int { return cmp.Compare(w.queue.heap[a].sequence, w.queue.heap[b].sequence) })
	return found
}

// describe returns the move that makes an event happen. An adversary's events have none.
func (w *World) describe(e *event) Move {
	move := Move{To: w.slots[e.to].name}
	switch e.Kind {
	case Started:
		move.Do = Start
	case TimedOut:
		move.Do, move.Timer = Timeout, e.Timer
	case Received, told:
		label := e.Message.Label()
		move.What, move.Op, move.Operation, move.Outcome = label.What, label.Op, label.Operation, label.Outcome
		if move.Do, move.From = Deliver, w.slots[e.From].name; e.Kind == told {
			move.Do = Tell
		}
	default:
	}
	return move
}
