package conformance

import (
	"sync"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/internal/refinement"
)

// Steps asks a spec about each distinct step once, and remembers the answer. It serves a mapping
// whose states are few, such as one that holds each of a run's many parts to the spec alone.
// S is as for a [Mapping]. It is safe for concurrent use.
type Steps[S comparable] struct {
	source tla.Source
	config string

	mutex   sync.RWMutex // guards the rest
	model   *model
	answers map[step[S]]refinement.Answer
}

type step[S comparable] struct {
	from, to S
	first    bool
}

// NewSteps returns the steps of a spec under the text of a .cfg file. They are compiled at the first question.
func NewSteps[S comparable](source tla.Source, config string) *Steps[S] {
	return &Steps[S]{source: source, config: config, answers: map[step[S]]refinement.Answer{}}
}

// Actions names the spec's actions, for a world.Spec. A spec that does not compile has none, and its first question says why.
func (s *Steps[S]) Actions(*world.Setup) []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.compile() != nil {
		return nil
	}
	return s.model.Actions()
}

// Start says why the spec cannot start in a state, or returns "" if it can.
func (s *Steps[S]) Start(state S) (refusal string, err error) {
	answer, err := s.ask(&step[S]{from: state, to: state, first: true})
	return answer.Refusal, err
}

// Step says why the spec does not allow the step that an event takes, or returns "" if it does. One that
// changes nothing is allowed. took is the run's Setup.Took, which may be nil.
func (s *Steps[S]) Step(from, to S, event int, took func(world.SpecStep)) (refusal string, err error) {
	if from == to {
		return "", nil
	}
	answer, err := s.ask(&step[S]{from: from, to: to})
	answer.Tell(took, event)
	return answer.Refusal, err
}

func (s *Steps[S]) ask(question *step[S]) (answer refinement.Answer, err error) {
	s.mutex.RLock()
	answer, known := s.answers[*question]
	if s.mutex.RUnlock(); known {
		return answer, nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if answer, err = s.evaluate(*question); err == nil {
		s.answers[*question] = answer
	}
	return answer, err
}

func (s *Steps[S]) compile() (err error) {
	if s.model == nil {
		s.model, err = compile[S](s.source, nil, s.config)
	}
	return err
}

func (s *Steps[S]) evaluate(question step[S]) (answer refinement.Answer, err error) {
	if err = s.compile(); err != nil {
		return answer, err
	}
	from, err := stateOf(s.model, &question.from)
	if err != nil {
		return answer, err
	}
	if question.first {
		answer.Refusal, err = refinement.InitialRefusal(s.source.Name, s.model.Model, from)
		return answer, err
	}
	to, err := stateOf(s.model, &question.to)
	if err != nil {
		return answer, err
	}
	return refinement.Ask(s.source.Name, s.model.Model, from, to)
}
