package tla

import (
	"github.com/morphsim/morphsim/tla/internal/eval"
	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

// The values of a counterexample share this many bytes of text, and are cut short past their share.
const maxCounterexampleText, minValueText = 64 << 20, 80

// violate ends the search with a counterexample.
func (s *search) violate(verdict Verdict, behaviour []eval.State) {
	s.result.Violated = verdict
	length := max(minValueText, maxCounterexampleText/len(behaviour)/max(len(s.spec.Variables), 1))
	for i, state := range behaviour {
		s.renew()
		step, next := Step{Action: "Init", State: map[string]string{}}, behaviour[min(i+1, len(behaviour)-1)]
		names, values := s.shown(state, next)
		for at, v := range values {
			step.State[names[at]] = s.spec.Store.Abridge(length, v)
		}
		if i > 0 {
			step.Action = s.actionBetween(behaviour[i-1], state)
		}
		s.result.Counterexample = append(s.result.Counterexample, step)
	}
	panic(halt{})
}

// actionBetween names a step. An alternative that the search did not come to may be at fault, and changes no verdict.
func (s *search) actionBetween(from, to eval.State) (name string) {
	var beside error
	defer syntax.Recover(&beside)
	defer recoverLimit(&beside)
	name = "Next"
	if named, allowed := s.spec.Next.Between(from, to); allowed {
		return named
	}
	return name
}

// shown returns the fields of the ALIAS or, as TLC does if that is not a record, the variables.
func (s *search) shown(state, next eval.State) (names []string, values []Value) {
	var noRecord error
	defer syntax.Recover(&noRecord)
	defer recoverLimit(&noRecord)
	if names, values = s.spec.Variables, state; s.spec.Alias == nil {
		return names, values
	}
	store, record := s.spec.Store, s.spec.Alias.Of(state, next)
	if record.Kind() != value.Function {
		return names, values
	}
	domain, results := store.Parts(record)
	var fields []string
	for _, key := range store.Elements(domain) {
		if key.Kind() != value.String {
			return names, values
		}
		fields = append(fields, store.Text(key))
	}
	return fields, results
}
