package saga

import (
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// books are all that one owner knows, and keep exactly the promises that it makes.
// A key belongs to the owner, whichever saga or effect it comes with.
type books struct {
	owner *Owner `sim:"-"`
	keys  map[event.Key]*entry
	// effects holds every effect that it has made, at its id less 1.
	effects []made
	inForce []int
	steps   map[stepOf]standing
	// calls counts those let in during the second that began at second.
	second sim.Time
	calls  int
}

// An entry is what an owner knows of a key.
type entry struct {
	// seen is when the key was last new, and answer what it got then, which is Busy until there is one.
	seen    sim.Time
	answer  event.Answer
	sealed  bool
	effects []event.EffectID
}

type made struct {
	effect  int
	at      sim.Time
	inForce bool
}

// A stepOf is one effect of one saga.
type stepOf struct {
	saga   event.Saga
	effect int
}

type standing struct {
	taken   bool
	refused event.Reason
}

func status(s event.Status) event.Answer { return event.Answer{Status: s} }

func refusal(reason event.Reason) event.Answer {
	return event.Answer{Status: event.Refused, Reason: reason}
}

// admit counts a call against the rate limit, and reports whether it is let in.
func (b *books) admit(now sim.Time) bool {
	if b.owner.RateLimit == 0 {
		return true
	}
	if second := now - now%trace.Second; second != b.second {
		b.second, b.calls = second, 0
	}
	b.calls++
	return b.calls <= b.owner.RateLimit
}

func (b *books) entry(key event.Key) *entry {
	e := b.keys[key]
	if e == nil {
		if e = new(entry); b.keys == nil {
			b.keys = map[event.Key]*entry{}
		}
		b.keys[key] = e
	}
	return e
}

// forgets returns the time at which a key that it has seen is new again.
func (b *books) forgets(e *entry) sim.Time { return e.seen + sim.Time(b.owner.Deduplication) }

// begin takes a request for an effect in. It returns the answer to a repeat, and
// otherwise no Status: the request is then at work until make or fail.
func (b *books) begin(now sim.Time, key event.Key) (event.Answer, event.Note) {
	if key == "" {
		return event.Answer{}, ""
	}
	e := b.entry(key)
	known := e.answer.Status != ""
	if known && now < b.forgets(e) {
		return e.answer, event.Repeated
	}
	if e.seen, e.answer = now, status(event.Busy); known {
		return event.Answer{}, event.Forgotten
	}
	return event.Answer{}, ""
}

// store keeps the answer to a request that was at work.
func (b *books) store(key event.Key, answer event.Answer) event.Answer {
	if key != "" {
		b.keys[key].answer = answer
	}
	return answer
}

// fail ends a request with an error, before its effect or after it. Only an owner that keeps errors stores it.
func (b *books) fail(key event.Key) event.Answer {
	switch {
	case b.owner.KeepsErrors:
		b.store(key, status(event.Failed))
	case key != "" && b.keys[key].answer.Status == event.Busy:
		b.store(key, event.Answer{})
	}
	return status(event.Failed)
}

// untouched reports whether a request is about to give a step its first effect.
func (b *books) untouched(step stepOf, key event.Key) bool {
	return b.steps[step] == standing{} && (key == "" || !b.keys[key].sealed)
}

func (b *books) set(step stepOf, to standing) {
	if b.steps == nil {
		b.steps, b.inForce = map[stepOf]standing{}, make([]int, len(b.owner.Effects))
	}
	b.steps[step] = to
}

// decline turns a step down for good.
func (b *books) decline(step stepOf) { b.set(step, standing{refused: event.Declined}) }

// make ends a request with its effect, or with a refusal.
func (b *books) make(now sim.Time, step stepOf, key event.Key) event.Answer {
	capacity, stands := b.owner.Effects[step.effect].Capacity, b.steps[step]
	switch {
	case key != "" && b.keys[key].sealed:
		return b.store(key, refusal(event.Sealed))
	case stands.refused != "":
		return b.store(key, refusal(stands.refused))
	}
	b.set(step, standing{taken: true})
	if capacity.Set && b.inForce[step.effect] >= capacity.Value {
		b.set(step, standing{taken: stands.taken, refused: event.AtCapacity})
		return b.store(key, refusal(event.AtCapacity))
	}
	b.inForce[step.effect]++
	b.effects = append(b.effects, made{effect: step.effect, at: now, inForce: true})
	id := event.EffectID(len(b.effects))
	if key != "" {
		b.keys[key].effects = append(b.keys[key].effects, id)
	}
	return b.store(key, event.Answer{Status: event.OK, Effect: id})
}

// fate says what became of a key: its latest effect, whether or not that has been undone, or its refusal.
func (b *books) fate(key event.Key) event.Answer {
	switch e := b.keys[key]; {
	case e == nil:
	case len(e.effects) > 0:
		return event.Answer{Status: event.OK, Effect: e.effects[len(e.effects)-1]}
	case e.answer.Status == event.Refused:
		return e.answer
	case e.sealed:
		return refusal(event.Sealed)
	}
	return status(event.NotFound)
}

func (b *books) lookup(key event.Key) event.Answer {
	if !b.owner.Lookup {
		return status(event.Unsupported)
	}
	return b.fate(key)
}

// mayMiss reports whether a lookup that is as old as allowed would find no effect, where there is one.
func (b *books) mayMiss(now sim.Time, key event.Key) bool {
	e := b.keys[key]
	return b.owner.Lookup && e != nil && len(e.effects) > 0 && now-b.effects[e.effects[0]-1].at < sim.Time(b.owner.LookupAge)
}

func (b *books) seal(key event.Key) (event.Answer, event.Note) {
	if !b.owner.Sealing || key == "" {
		return status(event.Unsupported), ""
	}
	b.entry(key).sealed = true
	return b.fate(key), event.Sealing
}

// undo removes what a verb can of the effects under a key or, if the owner cannot find them by that, the one of an id.
func (b *books) undo(verb string, key event.Key, id event.EffectID) (served event.Served) {
	var targets []event.EffectID
	if id > 0 && int(id) <= len(b.effects) {
		targets = append(targets, id)
	}
	served.Status = event.NotFound
	switch {
	case key != "" && b.owner.Sealing:
		b.entry(key).sealed, served.Status, served.Note = true, event.OK, event.Sealing
		fallthrough
	case key != "" && b.owner.Lookup:
		if e := b.keys[key]; e != nil {
			targets = append(targets, e.effects...)
		}
	case id == 0:
		served.Status = event.Unsupported
	}
	for _, id := range targets {
		target := &b.effects[id-1]
		if b.owner.Effects[target.effect].Undo.Name != verb {
			continue
		}
		if served.Status = event.OK; target.inForce {
			target.inForce, served.Removed = false, append(served.Removed, id)
			b.inForce[target.effect]--
		}
	}
	return served
}
