package conformance

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// maxEpoch is the latest epoch that a proposal may expect: the constant Epochs must be finite.
const maxEpoch = 1023

// Transition holds runs against Transition.tla. It is safe for concurrent use.
//
// An action of that spec reads one proposal's records and its scope's lineage, so
// each proposal is held to the spec alone, with its rivals nameless in the lineage.
// The spec is asked about each distinct step once.
type Transition struct {
	name     string
	launches answers

	mutex     sync.Mutex // guards the rest
	model     *tla.Model
	positions map[[3]tla.Value]*position
}

// A question is a change to a proposal. For its launch, plan and expects say what it is.
type question struct {
	lineage lineage
	expects trace.Epoch
	change  change
	plan    string
}

// An answer is the position to which a change leads, or why the spec does not allow it.
type answer struct {
	question
	to      *position
	refusal string
	older   *answer
}

// answers lists the few questions that were asked in one position. Reading takes no lock.
type answers struct{ newest atomic.Pointer[answer] }

func (known *answers) find(q *question) *answer {
	a := known.newest.Load()
	for a != nil && a.question != *q {
		a = a.older
	}
	return a
}

// A lineage is a scope's accepted proposals, as one proposal sees them.
type lineage struct {
	length int32
	own    int32 // its place in them from 1, or 0
}

// NewTransition compiles a spec, which is tla.Transition() or an edit of it.
func NewTransition(spec tla.Source) (*Transition, error) {
	constants := fmt.Sprintf(`Proposals = {p} Epochs = %s Lengths = %s Kinds = {%q, %q, %q, %q} MaxJobs = 1000000 Weakening = "none"`,
		numbered("", 0, maxEpoch), numbered("", 1, transition.MaxEffects), budget, worker, undoable, irreversible)
	model, err := compile(spec, constants, "proposal", "journal", "owners", "lineage")
	if err != nil {
		return nil, err
	}
	return &Transition{name: spec.Name, model: model, positions: map[[3]tla.Value]*position{}}, nil
}

// Check returns the first step of a run that the spec does not allow, or nil. The
// run need not have ended. An error means that the spec could not be evaluated.
func (t *Transition) Check(run trace.Trace) (*verdict.Violation, error) {
	type progress struct {
		at     *position
		own    int32
		epochs *int32
	}
	var proposals []progress
	scopes := map[trace.Scope]*int32{}
	for seen := range changesIn(run) {
		if seen.of == nil {
			return departure(seen.event, unknownProposal), nil
		}
		q := question{change: seen.change}
		if seen.of.index == len(proposals) {
			if scopes[seen.of.Scope] == nil {
				scopes[seen.of.Scope] = new(int32)
			}
			proposals = append(proposals, progress{epochs: scopes[seen.of.Scope]})
			q.plan, q.expects = planOf(seen.of), seen.of.ExpectedEpoch
		}
		p := &proposals[seen.of.index]
		q.lineage = lineage{*p.epochs, p.own}
		a, err := t.ask(p.at, &q, seen.of)
		if err != nil {
			return nil, err
		}
		if a.refusal != "" {
			return departure(seen.event, fmt.Sprintf("with %s as p, %s", seen.of.Name, a.refusal)), nil
		}
		if p.at = a.to; seen.kind == swapped {
			*p.epochs++
			p.own = *p.epochs
		}
	}
	return nil, nil
}

func planOf(s *subject) string {
	initials := make([]byte, len(s.Plan))
	for i := range initials {
		initials[i] = s.kind(i + 1)[0]
	}
	return string(initials)
}

// ask answers a question in a position, which is nil before the launch.
func (t *Transition) ask(from *position, q *question, of *subject) (*answer, error) {
	known := &t.launches
	if from != nil {
		known = from.answers
	}
	if a := known.find(q); a != nil {
		return a, nil
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	to, refusal, err := t.evaluate(from, q, of)
	if err != nil {
		return nil, err
	}
	a := &answer{*q, to, refusal, known.newest.Load()}
	known.newest.Store(a)
	return a, nil
}

func (t *Transition) evaluate(from *position, q *question, of *subject) (to *position, why string, err error) {
	if from == nil {
		if q.expects > maxEpoch {
			return nil, "", fmt.Errorf("%s expects epoch %d, and conformance is checked up to epoch %d", of.Name, q.expects, maxEpoch)
		}
		to = t.intern(firstPosition(t.model, of))
		why, err = initialRefusal(t.name, t.model, t.state(to, lineage{}))
		return to, why, err
	}
	next, after := *from, q.lineage
	if q.change.kind == swapped {
		after = lineage{after.length + 1, after.length + 1}
	} else if !next.apply(q.change) {
		return nil, fmt.Sprintf("%s has no place for this %s", t.name, q.change.kind), nil
	}
	// The spec allows a step that changes nothing, but here that is a second effect or record.
	if to = t.intern(&next); to == from && after == q.lineage {
		return nil, fmt.Sprintf("%s has no place for a second %q of the same thing", t.name, q.change.kind), nil
	}
	why, err = refusal(t.name, t.model, t.state(from, q.lineage), t.state(to, after))
	return to, why, err
}

// intern returns the one position that has the same values as p.
func (t *Transition) intern(p *position) *position {
	p.evaluate(t.model)
	if t.positions[p.values] == nil {
		t.positions[p.values], p.answers = p, new(answers)
	}
	return t.positions[p.values]
}

func (t *Transition) state(p *position, l lineage) tla.State {
	accepted := slices.Repeat([]tla.Value{t.model.ModelValue("rival")}, int(l.length))
	if l.own > 0 {
		accepted[l.own-1] = t.model.ModelValue("p")
	}
	return tla.State{p.values[0], p.values[1], p.values[2], t.model.Tuple(accepted...)}
}
