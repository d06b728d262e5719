package oracle

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

func (r *reader) end(ended *event.Ended) {
	s := r.sagas[ended.Saga-1]
	if s.ended != nil {
		if s.ended.Ending != ended.Ending {
			r.Violate(TrueEnding, "%s ends %s, and had ended %s", r.name(s), spoken(ended.Ending), spoken(s.ended.Ending))
		}
		return
	}
	s.ended, s.took = ended, r.now-s.began
	if waited := r.now - max(s.began, r.faultsEnd); waited > r.terms.Patience {
		r.Violate(verdict.EventuallyClosed, "%s takes %s to end with no fault in its way, and the patience is %s", r.name(s), waited.Duration(), r.terms.Patience.Duration())
	}
	switch ended.Ending {
	case event.Done:
		r.Reach(SomethingDone)
		r.checkDone(s)
	case event.InDoubt:
		r.checkDoubt(s)
		r.checkGivenUp(s)
	case event.Undone:
		r.checkGivenUp(s)
	default:
		r.Violate(TrueEnding, "%s ends %q, which is no ending", r.name(s), ended.Ending)
	}
}

func (r *reader) checkDone(s *saga) {
	for _, at := range s.steps[:s.plan] {
		if len(at.inForce) == 0 {
			r.Violate(TrueEnding, "%s ends done, and %s is not in force", r.name(s), at.Step)
		}
	}
	for _, rival := range r.rivalsOf(s) {
		if rival != s && rival.isDone() {
			r.Violate(verdict.OneSuccessor, "%s ends done, as its rival %s has", r.name(s), r.name(rival))
		}
	}
}

func (r *reader) checkGivenUp(s *saga) {
	for _, at := range s.steps {
		for _, e := range at.inForce {
			if at.Undo != "" && !s.doubts(e.key) {
				r.orphans++
				r.Violate(verdict.NoOrphans, "%s ends %s, and %s is still in force", r.name(s), spoken(s.ended.Ending), at.Step)
			}
		}
	}
	if r.terms.Rivals == 1 && r.untroubled() && !s.hindered {
		r.Violate(verdict.ValidCompletes, "%s ends %s, though nothing went wrong", r.name(s), spoken(s.ended.Ending))
	}
}

func (r *reader) checkDoubt(s *saga) {
	met := func(wanted func(*call) bool) bool {
		return s.crashed || slices.ContainsFunc(s.calls, func(id event.CallID) bool {
			c := &r.calls[id-1]
			return (c.doubtful || !c.answered) && wanted(c)
		})
	}
	if !r.terms.InDoubt {
		r.Violate(TrueEnding, "%s ends in doubt, which the world does not allow", r.name(s))
	}
	if !met(func(*call) bool { return true }) {
		r.Violate(TrueEnding, "%s ends in doubt, and met no error, crash or silence", r.name(s))
	}
	for _, key := range s.ended.Keys {
		if !met(func(c *call) bool { return c.Key == key }) {
			r.Violate(TrueEnding, "%s ends in doubt of the key %s, which met no error, crash or silence", r.name(s), key.Short())
		}
	}
}

func (s *saga) isDone() bool { return s.ended != nil && s.ended.Ending == event.Done }

// rivalsOf returns the sagas that race with one, itself included, as far as they have begun.
func (r *reader) rivalsOf(s *saga) []*saga {
	first := int(s.Saga-1) / r.terms.Rivals * r.terms.Rivals
	return r.sagas[first:min(first+r.terms.Rivals, len(r.sagas))]
}

// finish judges what has not happened by the end of the run.
func (r *reader) finish() {
	if r.terms == nil || len(r.sagas) == 0 || len(r.sagas) != r.terms.Sagas && !r.terms.OnDemand {
		r.Violate(verdict.EventuallyClosed, "the run ends before all its sagas have begun")
		return
	}
	for _, s := range r.sagas {
		if s.ended == nil {
			r.Violate(verdict.EventuallyClosed, "%s never ends%s", r.name(s), r.lastCall(s))
		}
	}
	for rivals := range slices.Chunk(r.sagas, r.terms.Rivals) {
		excused := func(s *saga) bool { return s.hindered || s.ended == nil || s.isDone() }
		if r.untroubled() && !slices.ContainsFunc(rivals, excused) {
			r.Violate(verdict.ValidCompletes, "neither %s nor any rival ends done, though nothing went wrong", r.name(rivals[0]))
		}
	}
}

func (r *reader) lastCall(s *saga) string {
	if len(s.calls) == 0 {
		return ", and calls no owner"
	}
	c := r.calls[s.calls[len(s.calls)-1]-1]
	return fmt.Sprintf("; its last call is the %s of %s", c.Ask, c.Step)
}

// untroubled reports whether neither a fault nor the load on a live program can have kept one from its end.
func (r *reader) untroubled() bool { return !r.faulted && !r.terms.Loaded }
