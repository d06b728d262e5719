package conformance

import (
	"fmt"
	"slices"
	"sync"

	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
)

// maxEpoch is the latest epoch that a proposal may expect: the constant Epochs must be finite.
const maxEpoch = 1023

// Transition holds runs against Transition.tla. It is safe for concurrent use.
//
// An action of that spec reads one proposal's records and its scope's lineage, so
// each proposal is held to the spec alone, with its rivals nameless in the lineage.
// The spec is asked about each distinct step once.
type Transition struct {
	name    string
	answers sync.Map // question to *answer

	mutex     sync.Mutex // guards the rest
	model     *tla.Model
	positions map[[3]tla.Value]*position
}

// A question is a change to a proposal in some position. At its launch it has
// none, and plan and expects say what it is.
type question struct {
	from    *position
	lineage lineage
	change  change
	plan    string
	expects trace.Epoch
}

// An answer is the position to which a change leads, or why the spec does not allow it.
type answer struct {
	to      *position
	refusal string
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
func (t *Transition) Check(run trace.Trace) (*Departure, error) {
	type progress struct {
		at     *position
		own    int32
		epochs *int32
	}
	var proposals []progress
	scopes := map[trace.Scope]*int32{}
	for seen := range changesIn(run) {
		if seen.of == nil {
			return &Departure{Event: seen.event, Detail: unknownProposal}, nil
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
		q.from, q.lineage = p.at, lineage{*p.epochs, p.own}
		a, err := t.ask(q, seen.of)
		if err != nil {
			return nil, err
		}
		if a.refusal != "" {
			return &Departure{Event: seen.event, Detail: fmt.Sprintf("with %s as p, %s", seen.of.Name, a.refusal)}, nil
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

func (t *Transition) ask(q question, of *subject) (*answer, error) {
	if known, ok := t.answers.Load(q); ok {
		return known.(*answer), nil
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	a, err := t.evaluate(q, of)
	if err == nil {
		t.answers.Store(q, a)
	}
	return a, err
}

func (t *Transition) evaluate(q question, of *subject) (*answer, error) {
	if q.from == nil {
		if q.expects > maxEpoch {
			return nil, fmt.Errorf("%s expects epoch %d, and conformance is checked up to epoch %d", of.Name, q.expects, maxEpoch)
		}
		first := t.intern(firstPosition(t.model, of))
		refusal, err := initialRefusal(t.name, t.model, t.state(first, lineage{}))
		return &answer{first, refusal}, err
	}
	next, after := *q.from, q.lineage
	if q.change.kind == swapped {
		after = lineage{after.length + 1, after.length + 1}
	} else if !next.apply(q.change) {
		return &answer{refusal: fmt.Sprintf("%s has no place for this %s", t.name, q.change.kind)}, nil
	}
	to := t.intern(&next)
	refusal, err := refusal(t.name, t.model, t.state(q.from, q.lineage), t.state(to, after))
	return &answer{to, refusal}, err
}

// intern returns the one position that has the same values as p.
func (t *Transition) intern(p *position) *position {
	p.evaluate(t.model)
	if t.positions[p.values] == nil {
		t.positions[p.values] = p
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
