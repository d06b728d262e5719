// Package verdict holds the types in which the oracle reports on a run.
package verdict

import (
	"fmt"
	"slices"
	"strconv"
)

// A Verdict is everything that is known about a run, worked out from its trace.
type Verdict struct {
	// Metrics holds one value for each metric of the scenario's Rubric, in its order.
	Metrics []Value `json:"metrics"`
	// Violations holds the first violation of each invariant, gravest first.
	Violations []Violation `json:"violations"`
	// Skipped lists the invariants that rest on records which the controller does
	// not keep. They neither passed nor failed.
	Skipped []Invariant `json:"skipped"`
	// Waived lists the invariants that the user chose not to hold the run to.
	Waived []Invariant `json:"waived,omitempty"`
	// Situations lists the Rubric's rare situations that the run reached.
	Situations []Situation `json:"situations"`
	// ReachedAt has, for each of Situations, the index of the event that was being read when it was first reached.
	ReachedAt []int `json:"-"`
}

// Violated returns the violation of one invariant, if there is one.
func (v *Verdict) Violated(invariant Invariant) (Violation, bool) {
	at := slices.IndexFunc(v.Violations, func(found Violation) bool { return found.Invariant == invariant })
	if at < 0 {
		return Violation{}, false
	}
	return v.Violations[at], true
}

// A Violation is the moment at which an invariant stopped holding.
type Violation struct {
	Invariant Invariant `json:"invariant"`
	// Event is the number of the event that shows it, from 1.
	Event  int    `json:"event"`
	Detail string `json:"detail"`
}

func (v Violation) String() string {
	return fmt.Sprintf("%s at event %d: %s", v.Invariant, v.Event, v.Detail)
}

// A Value is a metric's value: Text for a metric of kind Text, and otherwise Number.
type Value struct {
	Number int64  `json:"number,omitempty"`
	Text   string `json:"text,omitempty"`
}

// Number returns a count or a time as a Value.
func Number[T ~int | ~int64](n T) Value { return Value{Number: int64(n)} }

// Bool returns a flag as a Value: 1 or 0.
func Bool(set bool) Value {
	if set {
		return Value{Number: 1}
	}
	return Value{}
}

// Format writes a value of this metric as runs.csv holds it.
func (m *Metric) Format(value Value) string {
	if m.Kind == Text {
		return value.Text
	}
	return strconv.FormatInt(value.Number, 10)
}
