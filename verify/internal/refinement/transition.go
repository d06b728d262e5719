package refinement

import (
	"fmt"
	"sync"

	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios/world"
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
	name string

	mutex     sync.RWMutex // guards the rest
	answers   map[question]answer
	model     *tla.Model
	positions map[[4]tla.Value]*position
}

// A question is a change to a proposal in some position, which is nil before its launch.
type question struct {
	from *position
	change
}

// An answer is the position to which a change leads, or why the spec does not allow it.
type answer struct {
	to     *position
	epochs int32 // a copy of the position's, which is then never read for a known step
	Answer
}

// NewTransition compiles a spec, which is tla.Transition() or an edit of it.
func NewTransition(spec tla.Source) (*Transition, error) {
	constants := fmt.Sprintf(`Proposals = {p} Epochs = %s Lengths = %s Kinds = {%q, %q, %q, %q} MaxJobs = 1000000 Weakening = "none"`,
		numbered("", 0, maxEpoch), numbered("", 1, transition.MaxEffects), budget, worker, undoable, irreversible)
	model, err := compile(spec, constants, "proposal", "journal", "owners", "lineage")
	if err != nil {
		return nil, err
	}
	return &Transition{name: spec.Name, answers: map[question]answer{}, model: model, positions: map[[4]tla.Value]*position{}}, nil
}

// Check returns the first step of a run that the spec does not allow, or nil. The
// run need not have ended. An error means that the spec could not be evaluated.
func (t *Transition) Check(run trace.Trace) (*verdict.Violation, error) { return t.Follow(run, nil) }

// Actions names the spec's actions.
func (t *Transition) Actions() []string { return t.model.Actions() }

// Follow is Check, and tells took of each step.
func (t *Transition) Follow(run trace.Trace, took func(world.SpecStep)) (*verdict.Violation, error) {
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	type progress struct {
		latest answer
		epochs *int32 // the length of its scope's lineage
	}
	var proposals []progress
	scopes := map[trace.Scope]*int32{}
	epochsOf := func(scope trace.Scope) *int32 {
		if scopes[scope] == nil {
			scopes[scope] = new(int32)
		}
		return scopes[scope]
	}
	for seen := range changesIn(run) {
		if seen.of == nil {
			if head, moved := run[seen.event].Body.(*trace.Swap); moved && head.Decision == (trace.Digest{}) { // a rival that is no transition
				*epochsOf(head.Scope)++
				continue
			} else if record, written := run[seen.event].Body.(*trace.Append); written && record.Data != "" { // another protocol's record
				continue
			}
			return departure(seen.event, unknownProposal), nil
		}
		if seen.kind == launched {
			proposals = append(proposals, progress{epochs: epochsOf(seen.of.Scope)})
		}
		p := &proposals[seen.of.index]
		if err := t.advance(&p.latest, *p.epochs, &seen); err != nil {
			return nil, err
		}
		if p.latest.Refusal != "" {
			return departure(seen.event, fmt.Sprintf("with %s as p, %s", seen.of.Name, p.latest.Refusal)), nil
		}
		p.latest.Tell(took, seen.event)
		*p.epochs = max(*p.epochs, p.latest.epochs)
	}
	return nil, nil
}

// advance brings a proposal's view of the lineage up to some length, and then makes a change.
func (t *Transition) advance(latest *answer, epochs int32, seen *sighting) (err error) {
	for latest.to != nil && latest.epochs < epochs {
		if *latest, err = t.ask(question{latest.to, change{kind: overtaken}}, seen.of); err != nil {
			return err
		}
	}
	*latest, err = t.ask(question{latest.to, seen.change}, seen.of)
	return err
}

// ask is called with the read lock held, and gives it up while the spec is evaluated.
func (t *Transition) ask(q question, of *subject) (answer, error) {
	if a, known := t.answers[q]; known {
		return a, nil
	}
	t.mutex.RUnlock()
	defer t.mutex.RLock()
	t.mutex.Lock()
	defer t.mutex.Unlock()
	a, err := t.evaluate(q, of)
	if err == nil {
		t.answers[q] = a
	}
	return a, err
}

func (t *Transition) evaluate(q question, of *subject) (a answer, err error) {
	if q.from == nil {
		if of.ExpectedEpoch > maxEpoch {
			return a, fmt.Errorf("%s expects epoch %d, and conformance is checked up to epoch %d", of.Name, of.ExpectedEpoch, maxEpoch)
		}
		a.to = t.intern(firstPosition(t.model, of))
		a.Refusal, err = InitialRefusal(t.name, t.model, a.to.values[:])
		return a, err
	}
	next := *q.from
	if !next.apply(q.change) {
		return answer{Answer: Answer{Refusal: t.name + " has no variable for this change"}}, nil
	}
	switch a.to, a.epochs = t.intern(&next), next.epochs; {
	case a.to == q.from: // the spec allows a step that changes nothing, but this is no such step
		a.Refusal = t.name + " has no place for the same effect or record a second time"
	case q.kind != overtaken: // that step is the rival's, and is held to the spec as such
		a.Answer, err = ask(t.name, t.model, q.from.values[:], a.to.values[:], q.from.class(q.change, of))
	}
	return a, err
}

// intern returns the one position that has the same values as p.
func (t *Transition) intern(p *position) *position {
	p.evaluate(t.model)
	if t.positions[p.values] == nil {
		t.positions[p.values] = p
	}
	return t.positions[p.values]
}
