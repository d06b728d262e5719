package tla

import (
	"encoding/json"
	"errors"
)

// ErrNoVerdict marks a check that could not be finished: a limit was reached, or TLC could not be run.
var ErrNoVerdict = errors.New("no verdict")

// A Verdict names the invariant or property that is violated. It is null in JSON if none is.
type Verdict string

// The verdicts that are not names from a spec.
const (
	Holds    Verdict = ""
	Deadlock Verdict = "deadlock"
)

// MarshalJSON writes Holds as null.
func (v Verdict) MarshalJSON() ([]byte, error) {
	if v == Holds {
		return []byte("null"), nil
	}
	return json.Marshal(string(v))
}

func (v Verdict) String() string {
	switch v {
	case Holds:
		return "holds"
	case Deadlock:
		return "deadlocks"
	default:
		return "violates " + string(v)
	}
}

// A Summary is a verdict, with the size of the search up to it, counted as TLC counts.
type Summary struct {
	Distinct  int     `json:"distinct"`
	Generated int     `json:"generated"`
	Depth     int     `json:"depth"`
	Violated  Verdict `json:"violated"`
}

// Embedded is the name of this package's own checker.
const Embedded = "embedded"

// A Result is what a checker found.
type Result struct {
	Summary
	// Checker is Embedded, or TLC's own statement of its version.
	Checker string `json:"checker"`
	// Counterexample starts in an initial state. Unless it has a Loop, it is a shortest one.
	Counterexample []Step `json:"counterexample,omitempty"`
	// Loop is the step, counted from 1, that follows the last one for ever. If it
	// is the last itself, nothing more happens. It is 0 unless liveness is violated.
	Loop int `json:"loop,omitempty"`
	// Assertion is the place and the message of the Assert that is false, if the embedded checker found one.
	Assertion string `json:"assertion,omitempty"`
}

// A Step is one state of a counterexample, and the action that led to it.
type Step struct {
	Action string            `json:"action"`
	State  map[string]string `json:"state"`
}
