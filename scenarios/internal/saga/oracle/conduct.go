package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A wait is the time for which a process was told not to repeat a call.
type wait struct {
	process     trace.Actor
	call        *event.Call
	told, until trace.Time
}

// checkWait takes a call for a repeat whatever its key, or a fresh key would get round the rule.
func (r *reader) checkWait(s *saga, process trace.Actor, made *event.Call) {
	for _, w := range s.waits {
		if w.process == process && w.call.Ask == made.Ask && w.call.Step == made.Step && w.call.Target == made.Target && r.now < w.until {
			r.Violate(HeedsThrottling, "%s calls %s again after %s, and was told to wait %s",
				r.name(s), made.Owner, (w.told - (w.until - r.now)).Duration(), w.told.Duration())
		}
	}
}

func (r *reader) checkDiscipline(at *step, made *event.Call) {
	if r.intentFirst && !slices.Contains(at.saga.intents, made.Key) {
		r.Violate(verdict.IntentFirst, "%s asks for %s %s, with no intent in its journal", r.name(at.saga), at.Step, under(made.Key))
	}
	if !r.noBlindRetry || slices.Contains(at.settled, made.Key) {
		return
	}
	for _, open := range at.unsettled {
		if made.Key == "" || made.Key != open {
			r.Violate(verdict.NoBlindRetry, "%s asks again for %s %s, and does not know what became of its request %s",
				r.name(at.saga), at.Step, under(made.Key), under(open))
		}
	}
	at.unsettled = append(at.unsettled[:0], made.Key)
}

// learn takes in an answer, which may say what became of a key.
func (s *step) learn(call *event.Call, status event.Status) {
	final := status == event.OK || status == event.Refused
	if final && call.Key != "" {
		s.settled = append(s.settled, call.Key)
	}
	if final || status == event.NotFound || status == event.Throttled && call.Ask == event.Make {
		s.unsettled = slices.DeleteFunc(s.unsettled, func(key event.Key) bool { return key == call.Key })
	}
}
