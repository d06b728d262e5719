package ledger

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
)

// This file works out when a coordinator is blocked. That differs from having an
// unsettled identity: it may ask about one that it never sent, or about one whose
// final answer it lost in a crash or a failed append.

// A question is an identity that a coordinator has asked about since its last final answer.
type question struct {
	operation trace.OperationID
	answer    trace.Outcome // the latest to arrive
}

func (c *Coordinator) questionAt(operation trace.OperationID) int {
	return slices.IndexFunc(c.questions, func(q question) bool { return q.operation == operation })
}

func (c *Coordinator) ask(operation trace.OperationID) {
	if operation != "" && c.questionAt(operation) < 0 {
		c.questions = append(c.questions, question{operation: operation})
	}
}

// hear passes over an "unknown" that a final answer has overtaken.
func (c *Coordinator) hear(reply *trace.Send) {
	switch at := c.questionAt(reply.Operation); {
	case at < 0:
	case isFinal(reply):
		c.questions = slices.Delete(c.questions, at, at+1)
	default:
		c.questions[at].answer = reply.Outcome
	}
}

// Blocked reports whether the last word to reach it about some identity is that the owner
// cannot say. An outcome in its journal is known, whatever a replaced process still asks.
func (c *Coordinator) Blocked() bool {
	return slices.ContainsFunc(c.questions, func(q question) bool {
		return q.answer == trace.Unknown && (c.Change == nil || !c.Change.Ended && !c.Change.hasOutcome(q.operation))
	})
}

func (c *Change) hasOutcome(operation trace.OperationID) bool {
	return slices.ContainsFunc(c.records, func(r *trace.Append) bool {
		return r.Operation == operation && (r.Type == trace.RecordReceipt || r.Type == trace.RecordRefusal)
	})
}
