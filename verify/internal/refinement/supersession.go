package refinement

import (
	"context"
	"fmt"
	"sync"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// maxRivals is the most proposals that are mapped to Supersession.tla.
const maxRivals = 4

// Supersession holds runs of the paper's scope against Supersession.tla, and notes
// which of its states they reach. Runs may be checked concurrently.
type Supersession struct {
	name      string
	proposals []tla.Value

	mutex    sync.RWMutex // guards the rest
	model    *tla.Model
	reached  map[[5]tla.Value]bool
	refusals map[[2]contest]string
}

// A contest is a state of the spec.
type contest struct {
	rivals [maxRivals]rival
	head   int // counted from 1
}

type rival struct {
	stage           string
	effects         int32
	running, fenced bool
}

// NewSupersession compiles a spec, which is tla.Supersession() or an edit of it,
// for some number of proposals.
func NewSupersession(spec tla.Source, proposals int) (*Supersession, error) {
	if proposals < 1 || proposals > maxRivals {
		return nil, fmt.Errorf("%s is mapped for 1 to %d proposals, not %d", spec.Name, maxRivals, proposals)
	}
	constants := `None = None Weakening = "none" Proposals = ` + numbered("p", 1, proposals)
	model, err := compile(spec, constants, "stage", "effects", "running", "fenced", "head")
	if err != nil {
		return nil, err
	}
	s := &Supersession{name: spec.Name, model: model, reached: map[[5]tla.Value]bool{}, refusals: map[[2]contest]string{}}
	for n := range proposals {
		s.proposals = append(s.proposals, model.ModelValue(fmt.Sprint("p", n+1)))
	}
	return s, nil
}

// Check is as [Transition.Check].
func (s *Supersession) Check(run trace.Trace) (*verdict.Violation, error) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	var from, to contest
	for i := range s.proposals {
		to.rivals[i].stage = "approved"
	}
	if found, err := s.step(0, from, to); found != nil || err != nil {
		return found, err
	}
	for seen := range changesIn(run) {
		if seen.of == nil || seen.of.index >= len(s.proposals) {
			return departure(seen.event, unknownProposal), nil
		}
		from = to
		if to.apply(seen); from == to {
			continue
		}
		if found, err := s.step(seen.event, from, to); found != nil || err != nil {
			return found, err
		}
	}
	return nil, nil
}

// apply is the mapping to Supersession.tla. The spec's one effect is the worker,
// which starts with a job; the budget matters only when it is released.
func (c *contest) apply(seen sighting) {
	r, kind := &c.rivals[seen.of.index], seen.of.kind(int(seen.op.step))
	happened := func(what changeKind, to effectKind, verb verb) bool {
		return seen.kind == what && kind == to && seen.op.verb == verb
	}
	switch {
	case happened(intentRecord, worker, makeVerb):
		r.stage = "prepared"
	case happened(applied, worker, makeVerb):
		r.effects, r.running = r.effects+1, true
	case happened(receiptRecord, worker, makeVerb):
		r.stage = "active"
	case seen.kind == swapped:
		r.stage, c.head = "accepted", seen.of.index+1
	case seen.kind == lostRecord:
		r.stage = "lost"
	case happened(applied, worker, checkpointVerb):
		r.stage = "checkpointed"
	case happened(applied, worker, fenceVerb):
		r.stage, r.fenced = "fenced", true
	case seen.kind == jobAdmitted, seen.kind == jobEnded:
		r.running = seen.kind == jobAdmitted
	case happened(applied, worker, undoVerb):
		r.stage = "detached"
	case happened(applied, budget, undoVerb):
		r.stage = "closed"
	}
}

// step asks the spec about a step, once. From the zero contest, it is the start.
// It is called with the read lock held, and gives it up while the spec is evaluated.
func (s *Supersession) step(event int, from, to contest) (*verdict.Violation, error) {
	why, known := s.refusals[[2]contest{from, to}]
	if !known {
		s.mutex.RUnlock()
		defer s.mutex.RLock()
		s.mutex.Lock()
		defer s.mutex.Unlock()
		var err error
		state := s.state(to)
		if from == (contest{}) {
			why, err = InitialRefusal(s.name, s.model, state)
		} else {
			why, err = Refusal(s.name, s.model, s.state(from), state)
		}
		if err != nil {
			return nil, err
		}
		s.refusals[[2]contest{from, to}], s.reached[[5]tla.Value(state)] = why, true
	}
	if why == "" {
		return nil, nil
	}
	return departure(event, why), nil
}

func (s *Supersession) state(c contest) tla.State {
	each := func(value func(rival) tla.Value) tla.Value {
		return s.model.Function(s.proposals, valuesOf(c.rivals[:len(s.proposals)], value))
	}
	head := s.model.ModelValue("None")
	if c.head > 0 {
		head = s.proposals[c.head-1]
	}
	return tla.State{
		each(func(r rival) tla.Value { return s.model.String(r.stage) }),
		each(func(r rival) tla.Value { return tla.Int(r.effects) }),
		each(func(r rival) tla.Value { return tla.Bool(r.running) }),
		each(func(r rival) tla.Value { return tla.Bool(r.fenced) }),
		head,
	}
}

// Coverage searches the spec. It returns the number of its states, and describes
// each that no checked run has been in.
func (s *Supersession) Coverage(ctx context.Context) (states int, unreached []string, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	result, err := s.model.Check(ctx, tla.Options{Visit: func(state tla.State) {
		if !s.reached[[5]tla.Value(state)] {
			unreached = append(unreached, describe(s.model, state))
		}
	}})
	return result.Distinct, unreached, err
}
