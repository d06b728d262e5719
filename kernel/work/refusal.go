package work

import (
	"fmt"
	"strings"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work/seating"
)

// Reasons to refuse a graph.
const (
	Malformed      kernel.Reason = "malformed"
	TooManyItems   kernel.Reason = "too_many_items"
	DuplicateID    kernel.Reason = "duplicate_id"
	UnknownItem    kernel.Reason = "unknown_item"
	UnknownOutput  kernel.Reason = "unknown_output"
	UndeclaredEdge kernel.Reason = "undeclared_edge"
	TypeMismatch   kernel.Reason = "type_mismatch"
	ForeignResult  kernel.Reason = "foreign_result"
	Cycle          kernel.Reason = "cycle"
)

// Reasons to refuse a change, beside those of package seating.
const (
	TooManyRevisions kernel.Reason = "too_many_revisions"
	ScopeWidened     kernel.Reason = "scope_widened"
	ProblemEdited    kernel.Reason = "problem_edited" // only an amendment changes a problem
	NothingChanged   kernel.Reason = "nothing_changed"
	UnboundAdvice    kernel.Reason = "unbound_advice"    // it answers another request or problem
	NoAnswer         kernel.Reason = "no_answer"         // there is none to validate
	DifferentProblem kernel.Reason = "different_problem" // the answer is to another problem
	RecordMismatch   kernel.Reason = "record_mismatch"   // the result to retain is not the journal's
	NotRetainable    kernel.Reason = "not_retainable"    // it depends on the change
)

// BadOutput is the failure of an attempt whose outcome does not fit its invocation.
const BadOutput kernel.Reason = "bad_output"

// A Refusal gives a reason and names the items, conditions or fields at fault.
type Refusal struct {
	Reason kernel.Reason `json:"reason"`
	Names  []string      `json:"names,omitempty"`
}

func (r *Refusal) Error() string {
	if len(r.Names) == 0 {
		return string(r.Reason)
	}
	return fmt.Sprintf("%s: %s", r.Reason, strings.Join(r.Names, ", "))
}

func refuse(reason kernel.Reason, names ...ItemID) *Refusal {
	refusal := &Refusal{Reason: reason}
	for _, name := range names {
		refusal.Names = append(refusal.Names, string(name))
	}
	return refusal
}

func refuseSeating(r *seating.Refusal) *Refusal {
	return &Refusal{Reason: kernel.Reason(r.Reason), Names: r.Names}
}
