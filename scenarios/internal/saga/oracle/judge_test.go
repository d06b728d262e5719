package oracle_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

var (
	charge = event.Step{Owner: "payments", Effect: "charge", Undo: "refund"}
	send   = event.Step{Owner: "mail", Effect: "send"}
)

// A script writes the trace of sagas that charge and then send.
type script struct {
	terms   event.Terms
	events  trace.Trace
	now     trace.Time
	saga    event.Saga
	calls   event.CallID
	effects event.EffectID
}

func (s *script) add(body trace.Body) *script {
	s.events = append(s.events, trace.Event{Time: s.now, Actor: "saga-1", Body: body})
	return s
}

func (s *script) start() *script {
	s.saga++
	return s.add(&event.Start{Saga: s.saga, Process: "saga-1"})
}

func (s *script) ask(ask event.Ask, step event.Step, key event.Key) *script {
	s.calls++
	return s.add(&event.Call{ID: s.calls, Saga: s.saga, Ask: ask, Step: step, Key: key})
}

func (s *script) land() *script {
	s.effects++
	return s.add(&event.Served{Call: s.calls, Answer: event.Answer{Status: event.OK}, Made: s.effects})
}

func (s *script) hear(status event.Status) *script {
	return s.add(&event.Heard{Call: s.calls, Answer: event.Answer{Status: status, RetryAfter: 1000}})
}

func (s *script) make(step event.Step, key event.Key) *script {
	return s.ask(event.Make, step, key).land().hear(event.OK)
}

func (s *script) both() *script { return s.make(charge, "c").make(send, "s") }

func (s *script) refund(id event.EffectID) *script {
	return s.ask(event.Undo, charge, "").add(&event.Served{Call: s.calls, Answer: event.Answer{Status: event.OK}, Removed: []event.EffectID{id}}).hear(event.OK)
}

func (s *script) fault(do trace.Action) *script { return s.add(&trace.Fault{Do: do}) }
func (s *script) drop() *script                 { return s.fault(trace.Drop) }
func (s *script) wait(ms trace.Time) *script    { s.now += ms; return s }
func (s *script) doubting() *script             { s.terms.InDoubt = true; return s }
func (s *script) racing() *script               { s.terms.Sagas, s.terms.Rivals = 2, 2; return s }

func (s *script) end(ending event.Ending, keys ...event.Key) *script {
	return s.add(&event.Ended{Saga: s.saga, Ending: ending, Keys: keys})
}

func begun() *script {
	s := &script{terms: event.Terms{Noun: "saga", Plans: []event.Plan{{Steps: []event.Step{charge, send}}}, Sagas: 1, Rivals: 1, Patience: 5000}}
	return s.add(&trace.Begin{Format: trace.Format, Keeps: []trace.Keeping{trace.KeepsIntents}}).add(&s.terms).start()
}

func violated(t *testing.T, s *script, discipline ...verdict.Invariant) (names string) {
	v, err := judge.Panel{oracle.Judge(true, discipline)}.Judge(s.add(&trace.End{}).events)
	require.NoError(t, err)
	for _, violation := range v.Violations {
		names += string(violation.Invariant)
	}
	return names
}

func TestEachInvariantFailsWhenItShouldAndOnlyThen(t *testing.T) {
	const done, undone, inDoubt = event.Done, event.Undone, event.InDoubt
	throttled := func() *script { return begun().ask(event.Make, charge, "old").hear(event.Throttled) }
	for want, scripts := range map[string]map[string]*script{
		"": {
			"done":                      begun().both().end(done).end(done),
			"undone, but for the mail":  begun().drop().both().refund(1).end(undone),
			"made again after its undo": begun().make(charge, "").refund(1).both().end(done),
			"a listed key lands late":   begun().doubting().drop().ask(event.Make, charge, "c").end(inDoubt, "c").land(),
			"a key lost in a crash":     begun().doubting().fault(trace.Crash).end(inDoubt, "c"),
			"a refusal":                 begun().ask(event.Make, charge, "c").add(&event.Served{Call: 1, Answer: event.Answer{Status: event.Refused}}).end(undone),
			"a timeout":                 begun().ask(event.Make, charge, "c").add(&event.Timeout{Call: 1}).end(undone),
			"a lost race":               begun().racing().end(undone).start().both().end(done),
			"patience after a fault":    begun().wait(4000).drop().wait(5000).both().end(done),
			"a wait that is heeded":     throttled().wait(1000).both().end(done),
			"a wait that is forgotten":  throttled().fault(trace.Crash).both().end(done),
		},
		"stable-effect": {
			"under one key":    begun().both().make(charge, "c").end(done),
			"for a moment":     begun().make(charge, "").both().refund(1).end(done),
			"after the ending": begun().both().end(done).make(send, "other"),
		},
		"no-orphans": {
			"left in force":     begun().drop().make(charge, "c").end(undone),
			"late":              begun().drop().ask(event.Make, send, "s").end(undone).land(),
			"under another key": begun().doubting().drop().make(charge, "c").ask(event.Make, send, "s").end(inDoubt, "s"),
			"under no key":      begun().doubting().drop().ask(event.Make, charge, "").land().end(inDoubt, ""),
			"listed by undone":  begun().drop().make(charge, "c").end(undone, "c"),
		},
		"true-ending": {
			"nothing done":       begun().end(done),
			"a step short":       begun().make(charge, "c").end(done),
			"undone later":       begun().both().end(done).refund(1),
			"two endings":        begun().both().end(done).end(undone),
			"doubt not allowed":  begun().drop().ask(event.Make, charge, "c").end(inDoubt, "c"),
			"doubt of an answer": begun().doubting().drop().make(charge, "c").ask(event.Make, send, "s").end(inDoubt, "c", "s"),
			"doubt of nothing":   begun().doubting().drop().end(inDoubt),
		},
		"one-successor": {"two winners": begun().racing().both().end(done).start().both().end(done)},
		"eventually-closed": {
			"never":          begun().both(),
			"too late":       begun().wait(5001).both().end(done),
			"a missing saga": begun().racing().both().end(done),
		},
		"valid-completes": {
			"refusing everything":   begun().end(undone),
			"a race with no winner": begun().racing().end(undone).start().end(undone),
		},
		"heeds-throttling": {"under a new key": throttled().wait(999).both().end(done)},
	} {
		for name, s := range scripts {
			assert.Equal(t, want, violated(t, s), name)
		}
	}
}

func TestDisciplineIsJudgedOnlyIfAskedFor(t *testing.T) {
	blind := func() *script { return begun().ask(event.Make, charge, "first").both().end(event.Done) }
	assert.Empty(t, violated(t, blind()))
	assert.Equal(t, "no-blind-retry", violated(t, blind(), verdict.NoBlindRetry))
	assert.Equal(t, "intent-first", violated(t, blind(), verdict.IntentFirst))
	sealed := begun().ask(event.Make, charge, "first").ask(event.Seal, charge, "first").hear(event.Refused).both().end(event.Done)
	assert.Empty(t, violated(t, sealed, verdict.NoBlindRetry))
}
