package work

import "github.com/morphsim/morphsim/kernel"

// Format is the version of a task's records. Each Revision states it.
const Format = 1

// The records of a task, and the type of each one's Data. An effect also has the
// kernel's own intent, and receipt or refusal.
const (
	RevisionRecord   kernel.RecordType = "work_revision"   // Revision
	VerdictRecord    kernel.RecordType = "work_verdict"    // Verdict, of a change that made no revision
	InvocationRecord kernel.RecordType = "work_invocation" // Invocation
	ApprovalRecord   kernel.RecordType = "work_approval"   // kernel.Grant
	ResultRecord     kernel.RecordType = "work_result"     // Result
	FailureRecord    kernel.RecordType = "work_failure"    // Failure
	NeedRecord       kernel.RecordType = "work_need"       // Need
	InstallRecord    kernel.RecordType = "work_install"    // Installation
	EndRecord        kernel.RecordType = "work_end"
)

// A Revision is the journal's record of work that began or changed.
type Revision struct {
	Format int `json:"format"`
	// Number counts from 0. It stays the same if a Retention leaves the graph as it is.
	Number int `json:"number"`
	// Parent is the digest of the Data of the record before, and Cause the observation that led to this one.
	Parent kernel.Digest      `json:"parent,omitzero"`
	Cause  kernel.Observation `json:"cause,omitzero"`
	Change ChangeID           `json:"change,omitempty"`
	Way    Way                `json:"way,omitempty"`
	// Graph is nil if it is the same as before.
	Graph *Graph   `json:"graph,omitempty"`
	Lost  Resource `json:"lost,omitempty"`
	// Recompute lists the items that start afresh. Every other result is kept.
	Recompute []ItemID `json:"recompute,omitempty"`
}

// A Verdict is what became of a change.
type Verdict struct {
	Change ChangeID `json:"change"`
	Way    Way      `json:"way"`
	// Refusal is nil if the change was made, or the answer is valid.
	Refusal *Refusal `json:"refusal,omitempty"`
	// Answer is the invocation whose result a Validation consumed.
	Answer InvocationID `json:"answer,omitempty"`
}

// An ending closes a journal. It has a refusal if the task never began.
type ending struct {
	Refusal *Refusal `json:"refusal,omitempty"`
}
