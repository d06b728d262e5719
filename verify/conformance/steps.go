package conformance

import (
	"sync"

	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/internal/refinement"
)

// Steps asks a spec about each distinct step once, and remembers the answer. It serves a mapping
// whose states are few, such as one that holds each of a run's many parts to the spec alone.
// S is as for a [Mapping]. It is safe for concurrent use.
type Steps[S comparable] struct {
	source tla.Source
	config string

	mutex    sync.RWMutex // guards the rest
	model    *model
	refusals map[step[S]]string
}

type step[S comparable] struct {
	from, to S
	first    bool
}

// NewSteps returns the steps of a spec under the text of a .cfg file. They are compiled at the first question.
func NewSteps[S comparable](source tla.Source, config string) *Steps[S] {
	return &Steps[S]{source: source, config: config, refusals: map[step[S]]string{}}
}

// Start says why the spec cannot start in a state, or returns "" if it can.
func (s *Steps[S]) Start(state S) (refusal string, err error) {
	return s.ask(&step[S]{from: state, to: state, first: true})
}

// Step says why the spec does not allow a step, or returns "" if it does. One that changes nothing is allowed.
func (s *Steps[S]) Step(from, to S) (refusal string, err error) {
	if from == to {
		return "", nil
	}
	return s.ask(&step[S]{from: from, to: to})
}

func (s *Steps[S]) ask(question *step[S]) (refusal string, err error) {
	s.mutex.RLock()
	refusal, known := s.refusals[*question]
	if s.mutex.RUnlock(); known {
		return refusal, nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if refusal, err = s.evaluate(*question); err == nil {
		s.refusals[*question] = refusal
	}
	return refusal, err
}

func (s *Steps[S]) evaluate(question step[S]) (_ string, err error) {
	if s.model == nil {
		if s.model, err = compile[S](s.source, nil, s.config); err != nil {
			return "", err
		}
	}
	from, err := stateOf(s.model, &question.from)
	if err != nil {
		return "", err
	}
	if question.first {
		return refinement.InitialRefusal(s.source.Name, s.model.Model, from)
	}
	to, err := stateOf(s.model, &question.to)
	if err != nil {
		return "", err
	}
	return refinement.Refusal(s.source.Name, s.model.Model, from, to)
}
