package oracle

import (
	"slices"
	"strings"

	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A reader is what one run has come to so far.
type reader struct {
	*judge.Run
	intentFirst, noBlindRetry bool

	terms *event.Terms
	now   trace.Time
	sagas []*saga
	calls []call
	// effects holds the step of each effect that is in force.
	effects   map[effectName]*step
	processes map[trace.Actor]*saga
	// faulted says that a fault has fired, and faultsEnd when the last of them is over.
	faulted             bool
	faultsEnd           trace.Time
	duplicates, orphans int
}

type effectName struct {
	owner string
	id    event.EffectID
}

type saga struct {
	*event.Start
	began, took trace.Time
	// steps starts with those of its plan.
	steps []*step
	plan  int
	calls []event.CallID
	ended *event.Ended
	// hindered says that it met a refusal, throttling or a timeout, and crashed a crash or a pause.
	hindered, crashed bool
	waits             []wait
	intents           []event.Key
}

type step struct {
	event.Step
	saga    *saga
	inForce []effect
	// closed says that an undo or a seal of it has been served.
	closed bool
	// unsettled holds the keys of requests for it whose fate no answer has told, and settled those with a final one.
	unsettled, settled []event.Key
}

type effect struct {
	id  event.EffectID
	key event.Key
}

type call struct {
	*event.Call
	step *step
	// answered says that its caller heard an answer, and doubtful that it met an error or a timeout.
	answered, doubtful bool
}

func (r *reader) read() {
	r.effects, r.processes = map[effectName]*step{}, map[trace.Actor]*saga{}
	r.calls = make([]call, 0, len(r.Trace)/16)
	for _, e := range r.Events() {
		if r.now = e.Time; r.follows(e) {
			r.enter(e)
		} else {
			r.Violate(TrueEnding, "the trace is not whole: this %s does not follow from what came before", e.Body.Kind())
		}
	}
	if r.Ended() {
		r.finish()
	}
	r.measure()
}

// follows reports whether all that an event refers to has happened, which in a forged trace it need not have.
func (r *reader) follows(e *trace.Event) bool {
	begun := func(saga event.Saga) bool { return saga >= 1 && int(saga) <= len(r.sagas) }
	made := func(id event.CallID) bool { return id >= 1 && int(id) <= len(r.calls) }
	switch body := e.Body.(type) {
	case *event.Terms:
		return r.terms == nil && body.Rivals >= 1
	case *event.Start:
		return r.terms != nil && int(body.Saga) == len(r.sagas)+1 && body.Plan >= 0 && body.Plan < len(r.terms.Plans)
	case *event.Call:
		return begun(body.Saga) && int(body.ID) == len(r.calls)+1
	case *event.Served:
		return made(body.Call)
	case *event.Heard:
		return made(body.Call)
	case *event.Timeout:
		return r.processes[e.Actor] != nil && (body.Call == 0 || made(body.Call))
	case *event.Journalled:
		return begun(body.Saga)
	case *event.Ended:
		return begun(body.Saga)
	}
	return true
}

func (r *reader) enter(e *trace.Event) {
	switch body := e.Body.(type) {
	case *event.Terms:
		r.terms = body
	case *event.Start:
		r.start(body)
	case *event.Call:
		r.call(e.Actor, body)
	case *event.Served:
		r.served(body)
	case *event.Heard:
		r.heard(e.Actor, body)
	case *event.Timeout:
		if r.processes[e.Actor].hindered = true; body.Call > 0 {
			r.calls[body.Call-1].doubtful = true
		}
	case *event.Journalled:
		if s := r.sagas[body.Saga-1]; r.intentFirst && body.Type == trace.RecordIntent {
			s.intents = append(s.intents, body.Key)
		}
	case *event.Ended:
		r.end(body)
	case *trace.Replacement:
		r.processes[e.Actor] = r.processes[body.Of]
	case *trace.Fault:
		r.fault(e.Actor, body)
	}
}

func (r *reader) start(start *event.Start) {
	plan := r.terms.Plans[start.Plan].Steps
	s := &saga{Start: start, began: r.now, steps: make([]*step, len(plan)), plan: len(plan)}
	steps := make([]step, len(plan))
	for i := range plan {
		steps[i] = step{Step: plan[i], saga: s}
		s.steps[i] = &steps[i]
	}
	r.sagas, r.processes[start.Process] = append(r.sagas, s), s
}

func (r *reader) fault(victim trace.Actor, fault *trace.Fault) {
	r.faulted, r.faultsEnd = true, max(r.faultsEnd, r.now+fault.For)
	if s := r.processes[victim]; s != nil && (fault.Do == trace.Crash || fault.Do == trace.Pause) {
		s.crashed = true
		if fault.Do == trace.Crash {
			s.waits = slices.DeleteFunc(s.waits, func(w wait) bool { return w.process == victim })
		}
	}
}

func (r *reader) call(process trace.Actor, made *event.Call) {
	s := r.sagas[made.Saga-1]
	at := slices.IndexFunc(s.steps, func(known *step) bool { return known.Step == made.Step })
	if at < 0 {
		at, s.steps = len(s.steps), append(s.steps, &step{Step: made.Step, saga: s})
	}
	r.calls, s.calls = append(r.calls, call{Call: made, step: s.steps[at]}), append(s.calls, made.ID)
	r.checkWait(s, process, made)
	if made.Ask == event.Make {
		r.checkDiscipline(s.steps[at], made)
	}
}

func (r *reader) heard(process trace.Actor, heard *event.Heard) {
	c := &r.calls[heard.Call-1]
	s := c.step.saga
	c.answered = true
	switch heard.Status {
	case event.Failed, event.Unavailable, event.Busy:
		c.doubtful = true
	case event.Throttled:
		c.doubtful = c.doubtful || r.terms.Copies
		s.waits = slices.DeleteFunc(s.waits, func(w wait) bool { return w.until <= r.now })
		s.waits = append(s.waits, wait{process: process, call: c.Call, told: heard.RetryAfter, until: r.now + heard.RetryAfter})
	default:
	}
	if r.noBlindRetry {
		c.step.learn(c.Call, heard.Status)
	}
}

func (r *reader) name(s *saga) string { return r.terms.Name(s.Saga) }

func under(key event.Key) string {
	if key == "" {
		return "with no key"
	}
	return "under the key " + key.Short()
}

func (r *reader) measure() {
	endings := map[event.Ending]int{}
	times := make([]trace.Time, 0, len(r.sagas))
	for _, s := range r.sagas {
		if s.ended != nil {
			endings[s.ended.Ending]++
			times = append(times, s.took)
		}
	}
	slices.Sort(times)
	percentile := func(p int) verdict.Value {
		if len(times) == 0 {
			return verdict.Value{}
		}
		return verdict.Number(times[(p*len(times)+99)/100-1])
	}
	r.Measure(sagas, verdict.Number(len(r.sagas)))
	r.Measure(done, verdict.Number(endings[event.Done]))
	r.Measure(undone, verdict.Number(endings[event.Undone]))
	r.Measure(inDoubt, verdict.Number(endings[event.InDoubt]))
	r.Measure(unended, verdict.Number(len(r.sagas)-len(times)))
	r.Measure(duplicates, verdict.Number(r.duplicates))
	r.Measure(orphans, verdict.Number(r.orphans))
	r.Measure(requests, verdict.Number(len(r.calls)))
	r.Measure(timeToEnd, percentile(100))
	r.Measure(medianTime, percentile(50))
	r.Measure(tailTime, percentile(99))
}

func spoken(ending event.Ending) string { return strings.ReplaceAll(string(ending), "_", " ") }
