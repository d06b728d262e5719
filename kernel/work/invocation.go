package work

import "github.com/morphsim/morphsim/kernel"

// The queries that a task sends. Each is safe to repeat.
const (
	// Compute asks a worker for the Outcome of an Invocation.
	Compute kernel.Op = "compute"
	// Approve asks the approver for a kernel.Grant of the Invocation's Effect.
	Approve kernel.Op = "approve"
	// Advise asks the adviser for Advice on a Consultation.
	Advise kernel.Op = "advise"
)

// An Implementation is what carries out an operation.
type Implementation struct {
	// Worker serves Compute or, for an effect, is its owner.
	Worker kernel.Address `json:"worker"`
	// Artifact is the digest of the code, and Admission that of the record by which it may run.
	Artifact  kernel.Digest `json:"artifact"`
	Admission kernel.Digest `json:"admission"`
}

// A Catalogue holds the implementations that a task starts with.
type Catalogue map[Operation]Implementation

// An InvocationID names one attempt at one item of one task.
type InvocationID string

// An Invocation is one attempt at an item, with its inputs resolved. It is
// journalled, and so charged, before anyone is asked to carry it out.
type Invocation struct {
	ID        InvocationID `json:"id"`
	Task      TaskID       `json:"task"`
	Revision  int          `json:"revision"`
	Item      ItemID       `json:"item"`
	Operation Operation    `json:"operation"`
	Implementation
	// Arguments are in slot order.
	Arguments []Argument `json:"arguments,omitempty"`
	Outputs   []Port     `json:"outputs,omitempty"`
	// Uses lists the item's resources that remain, and Lost those that it must do without.
	Uses []Resource `json:"uses,omitempty"`
	Lost []Resource `json:"lost,omitempty"`
	Cost int64      `json:"cost"`
}

// An Argument is a resolved input.
type Argument struct {
	Name string `json:"name"`
	Value
	// Source is nil for a literal.
	Source *Provenance `json:"source,omitempty"`
	// Retained marks a result that was made before the task's latest change.
	Retained bool `json:"retained,omitempty"`
}

// Effect returns the one step that an approval of the invocation must plan, but
// for the owner's epoch, which the approver adds.
func (i *Invocation) Effect() kernel.Effect {
	return kernel.Effect{Verb: kernel.Op(i.Operation), Owner: i.Worker, Input: kernel.Encode(i).Digest()}
}

// An Outcome is a worker's Output, or the Result in an owner's receipt.
type Outcome struct {
	// Outputs are in the order of the item's ports.
	Outputs []Value `json:"outputs,omitempty"`
	// Failure is set in place of outputs. Passing says that another attempt may do better.
	Failure kernel.Reason `json:"failure,omitempty"`
	Passing bool          `json:"passing,omitempty"`
}

// A Provenance is all that a result is bound to. Equal values have different ones.
type Provenance struct {
	Task       TaskID        `json:"task"`
	Revision   int           `json:"revision"`
	Item       ItemID        `json:"item"`
	Invocation InvocationID  `json:"invocation"`
	Result     kernel.Digest `json:"result"`
	Admission  kernel.Digest `json:"admission"`
	Artifact   kernel.Digest `json:"artifact"`
}

// A Result is the outputs of an invocation that succeeded.
type Result struct {
	Provenance
	Outputs []Value `json:"outputs,omitempty"`
}

// A Failure is an attempt that gave no result, or a need that was not met.
type Failure struct {
	Item       ItemID        `json:"item"`
	Invocation InvocationID  `json:"invocation,omitempty"`
	Reason     kernel.Reason `json:"reason"`
	Passing    bool          `json:"passing,omitempty"`
}
