package saga

import (
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/conformance"
)

// This file is the mapping to Settling.tla. It goes by the true time of each event, and not by
// the deadlines that the kernel wrote, so an intent's leave lapses at the last request under it.

// A settling is a state of the spec, which says what each field means.
type settling struct {
	Promises settlingPromises
	Journal  struct{ Stage, Identity, Undo specWord }
	Clock    settlingClock
	Network  settlingNetwork
	Owner    settlingOwner
	Effects  struct {
		InForce int8
		Stray   bool
	}
}

type settlingPromises struct {
	Deduplication, Lookup                    specWord
	Sealing, KeepsErrors, LongestDelay, Undo bool
}

type settlingClock struct {
	Leave, Young bool
	Waited       specWord
}

type settlingNetwork struct {
	Sent, Flying int8
	Late         bool
}

type settlingOwner struct {
	Made, Undone, Refused, Sealed, Erred bool
	Said, Absent                         specWord
}

// more counts as the spec does, where 2 stands for any more than one.
func more(n int8) int8 { return min(n+1, 2) }

// A follower takes one course through the spec.
type follower struct {
	*course
	spec  *conformance.Steps[settling]
	delay sim.Time
	// took is told of each step, which the event of the index at takes.
	took func(world.SpecStep)
	at   int
	// state is the last that the spec has allowed, and next what an event is making of it.
	state, next settling
	refusal     string
	err         error

	// key is the step's latest identity, and replaced holds the others.
	key                   event.Key
	replaced              []event.Key
	firstIntent, lastSent sim.Time
}

// follow returns the index of the first event that the spec does not allow, and why, or no refusal.
func (c *course) follow(spec *conformance.Steps[settling], w *World, run trace.Trace, took func(world.SpecStep)) (at int, refusal string, err error) {
	f := follower{course: c, spec: spec, delay: w.Delay, took: took}
	f.start(!w.DelayUnstated)
	for i, seen := range c.sightings {
		now := run[seen.event].Time
		f.at = seen.event
		f.wait(now)
		switch body := run[seen.event].Body.(type) {
		case *event.Journalled:
			f.record(body, now)
		case *event.Call:
			f.send(body, now)
		case *event.Served:
			f.serve(seen.call, body)
		case *event.Ended:
			f.end(body)
		}
		if f.take(); f.state.Clock.Leave && !f.sendsAgain(c.sightings[i+1:], run) {
			f.next.Clock.Leave = false
			f.take()
		}
		if f.refusal != "" || f.err != nil {
			return seen.event, f.refusal, f.err
		}
	}
	return 0, "", nil
}

func (f *follower) start(bounded bool) {
	promises := &f.owner.Promises
	p := settlingPromises{
		Deduplication: aWhile, Lookup: never, Sealing: promises.Sealing, KeepsErrors: promises.KeepsErrors, LongestDelay: bounded, Undo: f.step.Undo != "",
	}
	if promises.Deduplication == 0 {
		p.Deduplication = never
	} else if sim.Time(promises.Deduplication) >= Forever {
		p.Deduplication = forever
	}
	if promises.Lookup && promises.LookupAge > 0 {
		p.Lookup = stale
	} else if promises.Lookup {
		p.Lookup = exact
	}
	f.next = settling{Promises: p, Clock: settlingClock{Waited: ageWaited}}
	f.next.Journal.Stage, f.next.Journal.Identity, f.next.Journal.Undo = enacting, none, none
	f.state = f.next
	f.refusal, f.err = f.spec.Start(f.state)
}

// take makes one step of what has changed.
func (f *follower) take() {
	if f.refusal == "" && f.err == nil {
		f.refusal, f.err = f.spec.Step(f.state, f.next, f.at, f.took)
	}
	f.state = f.next
}

// takeOnce is take for what may not happen twice, although that would change nothing.
func (f *follower) takeOnce() {
	if f.next == f.state {
		f.refuse("has no place for the same record a second time")
	}
	f.take()
}

func (f *follower) refuse(why string) {
	if f.refusal == "" {
		f.refusal = tla.Settling().Name + " " + why
	}
}

// sendsAgain reports whether the identity is sent before it has another intent.
func (f *follower) sendsAgain(later []sighting, run trace.Trace) bool {
	for _, seen := range later {
		switch body := run[seen.event].Body.(type) {
		case *event.Call:
			if body.Key == f.key {
				return true
			}
		case *event.Journalled:
			if body.Key == f.key && body.Type == trace.RecordIntent {
				return false
			}
		}
	}
	return false
}

// wait passes the deadlines that count from the last request.
func (f *follower) wait(now sim.Time) {
	clock, past := &f.next.Clock, now-f.lastSent-f.delay
	if clock.Waited == nothing && f.next.Promises.LongestDelay && past > 0 {
		clock.Waited, f.next.Network.Flying = delayWaited, 0
		f.take()
	}
	if clock.Waited == delayWaited && past > sim.Time(f.owner.LookupAge) {
		clock.Waited = ageWaited
		f.take()
	}
}

func (f *follower) age() {
	if f.next.Promises.Deduplication == aWhile {
		f.next.Clock.Young = false
		f.take()
	}
}

func (f *follower) record(record *event.Journalled, now sim.Time) {
	journal := &f.next.Journal
	_, verb := stepIn(record.Key)
	switch reason := kernel.Reason(record.Reason); {
	case closes(record):
		journal.Stage = closing
	case verb == f.step.Undo && record.Type == trace.RecordIntent:
		journal.Undo = intent
	case verb == f.step.Undo && record.Type == trace.RecordReceipt:
		journal.Undo = receipt
	case record.Type == trace.RecordIntent:
		f.intend(record.Key, now)
		return
	case record.Key != f.key:
		f.refuse("has no variable for a record about " + record.Key.Short())
	case record.Type == trace.RecordReceipt:
		journal.Identity = receipt
	case record.Type == trace.RecordType(kernel.DoubtRecord):
		f.age() // the kernel counts the life from before its intent was durable, and so may give up a little sooner
		journal.Identity = doubt
	case reason == kernel.Sealed || reason == kernel.NeverArrived || reason == kernel.Unsent:
		journal.Identity = dead
	default:
		journal.Identity = refusalRecorded
	}
	f.takeOnce()
}

func (f *follower) intend(key event.Key, now sim.Time) {
	next := &f.next
	if key == f.key {
		next.Clock.Leave, next.Owner.Absent = true, nothing
		return
	}
	if slices.Contains(f.replaced, key) {
		f.refuse("has no place for an identity that comes back")
	}
	if f.key != "" {
		f.replaced = append(f.replaced, f.key)
	}
	f.key, f.firstIntent = key, now
	young := next.Promises.Deduplication == forever || next.Promises.Deduplication == aWhile && next.Promises.LongestDelay
	next.Journal.Identity, next.Clock = intent, settlingClock{Leave: true, Young: young, Waited: ageWaited}
	next.Network, next.Owner = settlingNetwork{}, settlingOwner{}
	f.takeOnce()
}

func (f *follower) send(call *event.Call, now sim.Time) {
	if slices.Contains(f.replaced, call.Key) {
		return
	}
	if call.Key != f.key {
		f.refuse("has no variable for a request under " + call.Key.Short() + ", which has no intent")
	}
	if now+f.delay-f.firstIntent >= sim.Time(f.owner.Deduplication) {
		f.age()
	}
	network := &f.next.Network
	*network = settlingNetwork{Sent: more(network.Sent), Flying: more(network.Flying), Late: network.Late || !f.next.Clock.Young}
	f.next.Clock.Waited, f.lastSent = nothing, now
}

func (f *follower) serve(call *event.Call, served *event.Served) {
	next := &f.next
	if served.Made != 0 {
		next.Effects.InForce = more(next.Effects.InForce)
	}
	if call.Ask == event.Undo {
		next.Effects.InForce -= int8(min(len(served.Removed), 2))
		next.Owner.Undone = next.Owner.Undone || len(served.Removed) > 0
		return
	}
	if call.Key != f.key {
		return
	}
	switch owner := &next.Owner; {
	case served.Status == event.OK:
		owner.Said = saidApplied
	case served.Status == event.Refused && served.Reason == event.Sealed:
		owner.Said = saidSealed
	case served.Status == event.Refused:
		owner.Said, owner.Refused = saidRefused, true
	case served.Status == event.NotFound && (next.Clock.Leave || next.Clock.Waited == nothing):
		owner.Absent = early
	case served.Status == event.NotFound:
		owner.Absent = next.Clock.Waited
	case served.Status == event.Failed && call.Ask == event.Make:
		owner.Erred = next.Promises.KeepsErrors
	case served.Status == event.Throttled && call.Ask == event.Make && next.Network.Sent == 1:
		next.Network = settlingNetwork{}
	}
	next.Owner.Made, next.Owner.Sealed = next.Owner.Made || served.Made != 0, next.Owner.Sealed || served.Note == event.Sealing
	if call.Ask == event.Make && *next != f.state && next.Network.Flying == 1 {
		next.Network.Flying = 0
	}
}

func (f *follower) end(ended *event.Ended) {
	switch journal := &f.next.Journal; {
	case ended.Ending == event.Done:
		journal.Stage = done
	case slices.Contains(ended.Keys, f.key):
		journal.Stage = inDoubt
	default:
		journal.Stage = undone
	}
}

// A specWord is one of the spec's strings.
type specWord uint8

const (
	nothing specWord = iota
	never
	aWhile
	forever
	stale
	exact
	enacting
	closing
	done
	undone
	inDoubt
	none
	intent
	receipt
	refusalRecorded
	dead
	doubt
	early
	delayWaited
	ageWaited
	saidApplied
	saidRefused
	saidSealed
)

var specWords = [...]string{
	nothing: "nothing", never: "never", aWhile: "a while", forever: "forever", stale: "stale", exact: "exact",
	enacting: "enacting", closing: "closing", done: "done", undone: "undone", inDoubt: "in doubt",
	none: "none", intent: "intent", receipt: "receipt", refusalRecorded: "refusal", dead: "dead", doubt: "doubt",
	early: "early", delayWaited: "delay", ageWaited: "age", saidApplied: "applied", saidRefused: "refused", saidSealed: "sealed",
}

// TLAString implements conformance.Stringer.
func (w specWord) TLAString() string { return specWords[w] }
