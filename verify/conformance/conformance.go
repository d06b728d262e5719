// Package conformance holds runs to TLA+ specs. A mapping turns each event of a trace
// into a state of a spec, and the spec's own text is asked whether it allows the step.
// A mapping knows where a fact goes, and none of the protocol's rules.
package conformance

import (
	"fmt"
	"slices"
	"sync"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/internal/refinement"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A Mapping maps a trace onto a spec. S is a struct with one exported field for each
// of the spec's variables, under its name in any letter case or a `tla:"name"` tag.
//
//	Go                      TLA+
//	bool, integers, string  the same
//	ModelValue              a model value
//	Stringer                a string
//	slice, array            a sequence
//	Set[T]                  a set
//	map                     a function
//	struct                  a record, whose keys are its fields' tags, or their names with a small first letter
//
// Unexported fields are the mapping's own notes.
type Mapping[S any] struct {
	Source tla.Source
	// Library, if set, has the modules that Source extends or instantiates.
	Library tla.Library
	// Config returns the text of a .cfg file for a run, with constants that are large enough for it.
	Config func(*world.Setup) string
	// Applies, if set, says which runs the spec describes.
	Applies func(*world.Setup) bool
	// Concerns, if set, picks the events that Apply is given. The others then cost next to nothing.
	Concerns func(trace.Event) bool
	// Start returns the state in which a run begins, and Apply changes it for one event.
	// An event that changes nothing is always allowed, and any other is one step of the spec.
	Start func(*world.Setup) S
	Apply func(*S, trace.Event)
}

// A Set is a TLA+ set. Its elements are the keys whose value is true.
type Set[T comparable] map[T]bool

func (Set[T]) isSet() {}

// A ModelValue is the model value of a name.
type ModelValue string

// A Stringer stands for a string, so that a state can hold a small number in its place.
type Stringer interface{ TLAString() string }

// Spec returns the mapping as a scenario lists it.
func (m Mapping[S]) Spec() world.Spec {
	var idle sync.Map // from a config's text to a *sync.Pool of *model
	actions := func(setup *world.Setup) []string {
		if spec, err := compile[S](m.Source, m.Library, m.Config(setup)); err == nil { // Check has reported any error
			return spec.Actions()
		}
		return nil
	}
	return world.Spec{Name: m.Source.Name, Applies: m.Applies, Actions: actions, Check: func(setup *world.Setup, run trace.Trace) (*verdict.Violation, error) {
		config := m.Config(setup)
		pool, _ := idle.LoadOrStore(config, new(sync.Pool))
		spec, _ := pool.(*sync.Pool).Get().(*model)
		if spec == nil {
			var err error
			if spec, err = compile[S](m.Source, m.Library, config); err != nil {
				return nil, err
			}
		}
		found, err := m.check(spec, setup, run)
		if spec.runs++; spec.runs < runsOfAModel {
			pool.(*sync.Pool).Put(spec)
		}
		return found, err
	}}
}

func (m Mapping[S]) check(spec *model, setup *world.Setup, run trace.Trace) (*verdict.Violation, error) {
	state := m.Start(setup)
	from, err := stateOf(spec, &state)
	if err != nil {
		return nil, err
	}
	if refusal, err := refinement.InitialRefusal(m.Source.Name, spec.Model, from); refusal != "" || err != nil {
		return departure(0, refusal), err
	}
	unmoved := world.ErrNoStep
	for i, event := range run {
		if m.Concerns != nil && !m.Concerns(event) {
			continue
		}
		m.Apply(&state, event)
		to, err := stateOf(spec, &state)
		if err != nil {
			return nil, fmt.Errorf("event %d: %w", i+1, err)
		}
		if slices.Equal(from, to) {
			continue
		}
		answer, err := spec.ask(m.Source.Name, from, to)
		if answer.Refusal != "" || err != nil {
			return departure(i, answer.Refusal), err
		}
		answer.Tell(setup.Took, i)
		from, unmoved = to, nil
	}
	return nil, unmoved
}

func departure(index int, detail string) *verdict.Violation {
	return &verdict.Violation{Invariant: world.Conformance, Event: index + 1, Detail: detail}
}
