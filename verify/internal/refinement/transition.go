package refinement

import (
	"fmt"
	"sync/atomic"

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

// NewTransition compiles a spec, which is tla.Transition() or an edit of it.
func NewTransition(spec tla.Source) (*Transition, error) {
	g, err := newGraph(spec)
	if err != nil {
		return nil, err
	}
	t := &Transition{spec: spec, mostSteps: 1 << 18}
	t.graph.Store(g)
	return t, nil
}

// Check returns the first step of a run that the spec does not allow, or nil. The
// run need not have ended. An error means that the spec could not be evaluated.
func (t *Transition) Check(run trace.Trace) (*verdict.Violation, error) { return t.Follow(run, nil) }

// Actions names the spec's actions.
func (t *Transition) Actions() []string { return t.graph.Load().model.Actions() }

// Follow is Check, and tells took of each step.
func (t *Transition) Follow(run trace.Trace, took func(world.SpecStep)) (*verdict.Violation, error) {
	g := t.graph.Load()
	if g.size.Load() > t.mostSteps {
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
		latest step   // the zero one before its launch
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
		var err error
		if p.latest, err = g.advance(p.latest, *p.epochs, &seen); err != nil {
			return nil, err
		}
		answer := &g.answers.list[p.latest.answer]
		if answer.Refusal != "" {
			return departure(seen.event, fmt.Sprintf("with %s as p, %s", seen.of.Name, answer.Refusal)), nil
		}
		answer.Tell(took, seen.event)
		*p.epochs = max(*p.epochs, p.latest.epochs)
	}
	return nil, nil
}

// advance brings a proposal's view of the lineage up to some length, and then makes a change.
func (g *graph) advance(latest step, epochs int32, seen *sighting) (_ step, err error) {
	for latest.to != unlaunched && latest.epochs < epochs {
		if latest, err = g.ask(latest.to, change{kind: overtaken}, seen.of); err != nil {
			return latest, err
		}
	}
	return g.ask(latest.to, seen.change, seen.of)
}
