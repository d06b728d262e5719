package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

func (r *reader) served(served *event.Served) {
	c := &r.calls[served.Call-1]
	s := c.step.saga
	// A seal's refusal, and a sealed key's, are of the saga's own making.
	s.hindered = s.hindered || served.Status == event.Throttled || served.Status == event.Refused && served.Reason != event.Sealed
	switch c.Ask {
	case event.Make:
		r.arrived(c.step)
	case event.Undo, event.Seal:
		c.step.closed = true
	case event.Lookup:
	}
	if served.Made != 0 {
		r.made(c, served)
	}
	for _, id := range served.Removed {
		r.removed(effectName{c.Owner, id})
	}
}

func (r *reader) arrived(at *step) {
	if at.closed {
		r.Reach(afterItsUndo)
	}
	if at.saga.ended != nil {
		r.Reach(afterTheEnding)
	}
}

func (r *reader) made(c *call, served *event.Served) {
	at, s := c.step, c.step.saga
	if served.Status == event.Failed {
		r.Reach(errorAfterEffect)
	}
	if len(at.inForce) > 0 {
		r.duplicates++
		r.Violate(verdict.StableEffect, "%s is in force twice for %s", at.Step, r.name(s))
	}
	if s.ended != nil && s.ended.Ending != event.Done && !s.doubts(c.Key) {
		r.orphans++
		r.Violate(verdict.NoOrphans, "%s takes effect after %s has ended %s", at.Step, r.name(s), spoken(s.ended.Ending))
	}
	at.inForce, r.effects[effectName{c.Owner, served.Made}] = append(at.inForce, effect{served.Made, c.Key}), at
}

// removed takes an effect out of force. It may be another saga's than the one that asked.
func (r *reader) removed(name effectName) {
	at := r.effects[name]
	if at == nil {
		r.Violate(TrueEnding, "the trace is not whole: %s removes an effect that is not in force", name.owner)
		return
	}
	delete(r.effects, name)
	r.Reach(somethingUndone)
	at.inForce = slices.DeleteFunc(at.inForce, func(e effect) bool { return e.id == name.id })
	s := at.saga
	if s.ended != nil && s.ended.Ending == event.Done && len(at.inForce) == 0 && slices.Contains(s.steps[:s.plan], at) {
		r.Violate(TrueEnding, "%s is undone after %s has ended done", at.Step, r.name(s))
	}
}

// doubts reports whether the saga has ended with a key in doubt.
func (s *saga) doubts(key event.Key) bool {
	return key != "" && s.ended.Ending == event.InDoubt && slices.Contains(s.ended.Keys, key)
}
