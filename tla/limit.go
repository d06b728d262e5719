package tla

import (
	"context"
	"fmt"

	"github.com/morphsim/morphsim/tla/internal/eval"
	"github.com/morphsim/morphsim/tla/internal/value"
)

// DefaultMaxStates keeps a search of a typical spec within a few GiB.
const DefaultMaxStates = 10_000_000

// DefaultMaxMemory is the most bytes that a search keeps, beside what MaxStates bounds.
const DefaultMaxMemory = value.DefaultMaxBytes

// A state's first few variables are bounded by the state limit, and the rest by the memory limit.
const freeVariables = 32

// recoverLimit turns a spent budget or a false Assert into an error, when it is deferred.
func recoverLimit(err *error) {
	switch cause := recover().(type) {
	case nil:
	case eval.FailedAssertion:
		*err = cause.Fault
	case value.Limit:
		if *err = fmt.Errorf("%w: %s was reached", ErrNoVerdict, cause); cause == value.Interrupted {
			*err = context.Canceled
		}
	default:
		panic(cause)
	}
}

// whereabouts says how deep the search has come, and which variable has grown most on the way.
func (s *search) whereabouts() string {
	if s.from == noNode {
		return " before the first step"
	}
	first, last := s.state(s.pathTo(s.from)[0]), s.state(s.from)
	where := fmt.Sprintf(" at depth %d", s.depth)
	grown := func(measure func(Value) int64) (variable int, from, to int64) {
		for i := range last {
			if a, b := measure(first[i]), measure(last[i]); max(b-a, a-b) > max(to-from, from-to) {
				variable, from, to = i, a, b
			}
		}
		return variable, from, to
	}
	const advice = "; if it has no bound, give it one with a CONSTRAINT"
	if i, from, to := grown(s.spec.Store.Size); to > from {
		return fmt.Sprintf("%s, where the variable %s has grown from %d to %d elements%s", where, s.spec.Variables[i], from, to, advice)
	}
	if i, from, to := grown(numberOf); to != from {
		return fmt.Sprintf("%s, where the variable %s has gone from %d to %d%s", where, s.spec.Variables[i], from, to, advice)
	}
	return where
}

func numberOf(v Value) int64 {
	if v.Kind() != value.Integer {
		return 0
	}
	return v.Int()
}
