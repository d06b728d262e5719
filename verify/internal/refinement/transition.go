package refinement

import (
	"fmt"
	"sync"
	"sync/atomic"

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
// The spec is asked about each distinct step once, for as long as a graph lasts.
type Transition struct {
	spec tla.Source
	// mostSteps bounds the graph. One that has more is dropped, and the next run begins another.
	mostSteps int64
	graph     atomic.Pointer[graph]
}

// A graph holds the steps that a spec has been asked about, and the model whose values they are made of.
type graph struct {
	name  string
	steps atomic.Int64

	mutex     sync.RWMutex // guards the rest, and the steps of each position
	model     *tla.Model
	launches  map[string]*answer // by the proposal's outline
	positions map[[4]tla.Value]*position
}

// A step is a change to a proposal in some position, and the spec's answer to it.
type step struct {
	change
	answer
}

// An answer is the position to which a change leads, or why the spec does not allow it.
type answer struct {
	to     *position
	epochs int32 // a copy of the position's, which is then never read for a known step
	Answer
}

// NewTransition compiles a spec, which is tla.Transition() or an edit of it.
func NewTransition(spec tla.Source) (*Transition, error) {
	g, err := newGraph(spec)
	if err != nil {
		return nil, err
	}
	t := &Transition{spec: spec, mostSteps: 1 << 17}
	t.graph.Store(g)
	return t, nil
}

func newGraph(spec tla.Source) (*graph, error) {
	constants := fmt.Sprintf(`Proposals = {p} Epochs = %s Lengths = %s Kinds = {%q, %q, %q, %q} MaxJobs = 1000000 Weakening = "none"`,
		numbered("", 0, maxEpoch), numbered("", 1, transition.MaxEffects), budget, worker, undoable, irreversible)
	model, err := compile(spec, constants, "proposal", "journal", "owners", "lineage")
	if err != nil {
		return nil, err
	}
	return &graph{name: spec.Name, model: model, launches: map[string]*answer{}, positions: map[[4]tla.Value]*position{}}, nil
}

// Check returns the first step of a run that the spec does not allow, or nil. The
// run need not have ended. An error means that the spec could not be evaluated.
func (t *Transition) Check(run trace.Trace) (*verdict.Violation, error) { return t.Follow(run, nil) }

// Actions names the spec's actions.
func (t *Transition) Actions() []string { return t.graph.Load().model.Actions() }

// Follow is Check, and tells took of each step.
func (t *Transition) Follow(run trace.Trace, took func(world.SpecStep)) (*verdict.Violation, error) {
	g := t.graph.Load()
	if g.steps.Load() > t.mostSteps {
		fresh, err := newGraph(t.spec)
		if err != nil {
			return nil, err
		}
		t.graph.CompareAndSwap(g, fresh)
	}
	return t.graph.Load().follow(run, took)
}

func (g *graph) follow(run trace.Trace, took func(world.SpecStep)) (*verdict.Violation, error) {
	g.mutex.RLock()
	defer g.mutex.RUnlock()
	type progress struct {
		latest *answer // nil before its launch
		epochs *int32  // the length of its scope's lineage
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
		var err error
		if p.latest, err = g.advance(p.latest, *p.epochs, &seen); err != nil {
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
func (g *graph) advance(latest *answer, epochs int32, seen *sighting) (_ *answer, err error) {
	if latest == nil {
		return g.ask(nil, seen.change, seen.of)
	}
	for latest.epochs < epochs {
		if latest, err = g.ask(latest.to, change{kind: overtaken}, seen.of); err != nil {
			return nil, err
		}
	}
	return g.ask(latest.to, seen.change, seen.of)
}

// known returns the answer to a change in some position, which is nil before a launch, if the spec has given one.
func (g *graph) known(from *position, c change) *answer {
	if from == nil {
		return g.launches[c.detail]
	}
	for i := range from.steps {
		if from.steps[i].change == c {
			return &from.steps[i].answer
		}
	}
	return nil
}

// ask is called with the read lock held, and gives it up while the spec is evaluated.
func (g *graph) ask(from *position, c change, of *subject) (*answer, error) {
	if a := g.known(from, c); a != nil {
		return a, nil
	}
	g.mutex.RUnlock()
	defer g.mutex.RLock()
	g.mutex.Lock()
	defer g.mutex.Unlock()
	a, err := g.evaluate(from, c, of)
	if err != nil {
		return nil, err
	}
	if g.steps.Add(1); from == nil {
		g.launches[c.detail] = new(a)
	} else {
		from.steps = append(from.steps, step{c, a})
	}
	return g.known(from, c), nil
}

func (g *graph) evaluate(from *position, c change, of *subject) (a answer, err error) {
	if from == nil {
		if of.ExpectedEpoch > maxEpoch {
			return a, fmt.Errorf("%s expects epoch %d, and conformance is checked up to epoch %d", of.Name, of.ExpectedEpoch, maxEpoch)
		}
		a.to = g.intern(firstPosition(g.model, of))
		a.Refusal, err = InitialRefusal(g.name, g.model, a.to.values[:])
		return a, err
	}
	next := *from
	next.steps = nil
	if !next.apply(c) {
		return answer{Answer: Answer{Refusal: g.name + " has no variable for this change"}}, nil
	}
	switch a.to, a.epochs = g.intern(&next), next.epochs; {
	case a.to == from: // the spec allows a step that changes nothing, but this is no such step
		a.Refusal = g.name + " has no place for the same effect or record a second time"
	case c.kind != overtaken: // that step is the rival's, and is held to the spec as such
		a.Answer, err = ask(g.name, g.model, from.values[:], a.to.values[:], from.class(c, of))
	}
	return a, err
}

// intern returns the one position that has the same values as p.
func (g *graph) intern(p *position) *position {
	p.evaluate(g.model)
	if g.positions[p.values] == nil {
		g.positions[p.values] = p
	}
	return g.positions[p.values]
}
