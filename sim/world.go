package sim

import (
	"cmp"
	"math"
	"reflect"

	"github.com/morphsim/morphsim/sim/trace"
)

const (
	never  = Time(math.MaxInt64)
	always = Time(math.MinInt64)
)

// Options set up a world.
type Options struct {
	// Start is the time at which the world begins. No fault fires before time 0.
	Start Time
	// Latency is how long an undisturbed message takes.
	Latency Time
	// Grace is how long the run may go on after the calm begins and the last
	// delayed thing has happened.
	Grace Time
	// Adversary decides the faults. Nil is none.
	Adversary Adversary
	// Bound, if set, limits what the adversary does.
	Bound Bound
	// Steps replaces MaxSteps, and Events MaxEvents, if it is not 0. More steps in
	// all also allow, in proportion, more during which no time passes.
	Steps, Events int
}

// A World is a set of processes and the events that are pending between them.
type World struct {
	options Options
	now     Time
	slots   []slot
	index   map[trace.Actor]ID // of the first indexed slots, in a world too large to scan
	indexed int
	queue   queue
	context Context
	current event

	calm      bool
	lingering Time // when the last delayed thing happens
	deadline  Time
	messages  trace.MessageID
	strikes   []Fault
	bender    Bender          // the adversary, if it may bend a value
	offered   []reflect.Value // every value that it has been offered
	trace     trace.Trace
	sends     []trace.Send
	delivers  []trace.Deliver
	watch     *Watch
	pacer     Pacer
	err       error
}

// New returns an empty world whose trace opens with begin.
func New(begin *trace.Begin, options Options) *World {
	options.Steps, options.Events = cmp.Or(options.Steps, MaxSteps), cmp.Or(options.Events, MaxEvents)
	w := &World{options: options, now: options.Start, deadline: never}
	w.context.world = w
	w.record(engine, begin)
	if bender, ok := options.Adversary.(Bender); ok && bender.Bends() {
		w.bender = bender
	}
	if options.Adversary != nil {
		for _, timed := range options.Adversary.Timed() {
			w.schedule(max(timed.At, 0), event{Input: Input{Kind: struck, Fault: &timed.Fault}})
		}
	}
	return w
}

// engine is the actor of the events that belong to no process.
const engine trace.Actor = "sim"

// Add adds a process, which starts at the current time.
func (w *World) Add(spec Spec) ID {
	id := w.addSlot(spec.Name, spec.Boot, ID(len(w.slots)))
	if spec.Boot == nil {
		w.slots[id].process = spec.Durable
	}
	return id
}

func (w *World) addSlot(name trace.Actor, boot func(int) Process, original ID) ID {
	id := ID(len(w.slots))
	w.slots = append(w.slots, slot{name: name, boot: boot, original: original, pausedUntil: always, cutUntil: always})
	if boot != nil {
		w.bootProcess(id)
	}
	w.schedule(w.now, event{to: id, Input: Input{Kind: Started}})
	return id
}

func (w *World) bootProcess(id ID) {
	original := &w.slots[w.slots[id].original]
	w.slots[id].process = original.boot(original.incarnations)
	original.incarnations++
}

// Lookup finds a process by name.
func (w *World) Lookup(name trace.Actor) (ID, bool) {
	if len(w.slots) > scannedSlots {
		return w.lookupInIndex(name)
	}
	for id := range w.slots {
		if w.slots[id].name == name {
			return ID(id), true
		}
	}
	return 0, false
}

// scannedSlots is the most processes among which a scan is quicker than a map.
const scannedSlots = 64

func (w *World) lookupInIndex(name trace.Actor) (ID, bool) {
	if w.index == nil {
		w.index = map[trace.Actor]ID{}
	}
	for ; w.indexed < len(w.slots); w.indexed++ {
		if _, taken := w.index[w.slots[w.indexed].name]; !taken {
			w.index[w.slots[w.indexed].name] = ID(w.indexed)
		}
	}
	id, found := w.index[name]
	return id, found
}

// Run applies the earliest event until none is left or the calm period runs out,
// and returns the trace. The error is a process's own, ErrTooLong or ErrStopped. A world runs once.
func (w *World) Run() (trace.Trace, error) {
	room := rooms.Get().(*room)
	w.moveInto(room)
	err := w.run()
	w.moveOutOf(room)
	rooms.Put(room)
	return w.trace, err
}

func (w *World) run() error {
	atOnce := max(maxStepsAtOnce, w.options.Steps/(MaxSteps/maxStepsAtOnce))
	for steps, lastTick := 0, 0; w.err == nil; steps++ {
		if before := w.now; w.pacer != nil {
			if w.awaitOutside() {
				w.now = w.deadline
				return w.finish(trace.EndDeadline)
			} else if w.now > before {
				lastTick = steps
			}
		}
		if w.queue.empty() {
			break
		}
		switch {
		case steps == w.options.Steps:
			return w.tooLong(steps, "steps")
		case steps-lastTick == atOnce:
			return w.tooLong(atOnce, "steps with no time passing")
		case !w.watch.step():
			return ErrStopped
		}
		at := w.queue.takeEarliest(&w.current)
		if w.current.Kind == cancelled {
			continue
		}
		if at > w.deadline {
			w.now = w.deadline
			return w.finish(trace.EndDeadline)
		}
		if at > w.now { // a move may have waited past it
			w.now, lastTick = at, steps
		}
		w.apply(&w.current)
	}
	return w.finish(trace.EndQuiet)
}

func (w *World) finish(cause trace.EndCause) error {
	if w.err != nil {
		return w.err
	}
	for id := range w.slots {
		if !w.watch.step() {
			return ErrStopped
		}
		if w.slots[id].boot == nil {
			w.step(ID(id), &Input{Kind: Finished})
		}
	}
	w.record(engine, &trace.End{Cause: cause})
	return w.err
}

// apply makes one event happen. It is the only way in which a world changes.
func (w *World) apply(e *event) {
	if e.Kind == struck {
		w.strikeTimed(e.Fault)
		return
	}
	target := &w.slots[e.to]
	if w.now < target.pausedUntil {
		w.postpone(e, target.pausedUntil)
		return
	}
	switch e.Kind {
	case TimedOut:
		target.forgetTimer(e.Timer)
	case Received:
		if !w.arrive(e) {
			return
		}
	case told:
		e.Kind = Received
	case restarted:
		w.restart(e.to)
		return
	default:
	}
	if target.process != nil {
		w.step(e.to, &e.Input)
	}
}

func (w *World) step(id ID, in *Input) {
	w.context.self = id
	w.slots[id].process.Step(&w.context, in)
}

func (w *World) schedule(at Time, e event) eventIndex {
	index, place := w.queue.push(at)
	place.Input, place.to, place.message = e.Input, e.to, e.message
	return index
}

func (w *World) record(actor trace.Actor, body trace.Body) {
	if len(w.trace) == w.options.Events {
		w.context.Fail(w.tooLong(w.options.Events, "events"))
	}
	w.trace = append(w.trace, trace.Event{Time: w.now, Actor: actor, Body: body})
}
