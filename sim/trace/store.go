package trace

// The events of this file are what the store of journals and heads did.

// A JournalID names one journal.
type JournalID string

// A RecordType says what a journal record is for.
type RecordType string

// The records that every protocol shares. A protocol may add its own.
const (
	RecordAdmitted   RecordType = "admitted"
	RecordIntent     RecordType = "intent"
	RecordReceipt    RecordType = "receipt"
	RecordRefusal    RecordType = "refusal"
	RecordCommit     RecordType = "commit"
	RecordActivation RecordType = "activation"
	RecordLost       RecordType = "lost"
	RecordAbort      RecordType = "abort"
	RecordRetire     RecordType = "retire"
	RecordEnding     RecordType = "ending"
)

// An Ending is how a transition ended.
type Ending string

// The three endings.
const (
	Completed  Ending = "completed"
	Superseded Ending = "superseded"
	Aborted    Ending = "aborted"
)

// Append is a record becoming durable. Its fields from Decision to Residual are
// those of the record's receipt, where it has one.
type Append struct {
	Journal   JournalID     `json:"journal"`
	Revision  int           `json:"revision"`
	Type      RecordType    `json:"type"`
	Proposal  Digest        `json:"proposal,omitzero"`
	Operation OperationID   `json:"operation,omitempty"`
	Verb      Op            `json:"verb,omitempty"`
	Reason    Reason        `json:"reason,omitempty"`
	Decision  Digest        `json:"decision,omitzero"`
	Ending    Ending        `json:"ending,omitempty"`
	Winner    Digest        `json:"winner,omitzero"`
	Residual  []OperationID `json:"residual,omitempty"`
	// Data is the JSON payload of a protocol's own record.
	Data string `json:"data,omitempty"`
}

// Forget is a broken store losing the last record of a journal, after acknowledging it.
type Forget struct {
	Journal JournalID `json:"journal"`
}

// Swap is the store accepting a successor of a head.
type Swap struct {
	Digest   Digest `json:"digest"`
	Scope    Scope  `json:"scope"`
	Epoch    Epoch  `json:"epoch"`
	Parent   Digest `json:"parent"`
	Proposal Digest `json:"proposal"`
	Decision Digest `json:"decision"`
}

// Kind implements Body.
func (*Append) Kind() Kind { return "append" }

// Kind implements Body.
func (*Forget) Kind() Kind { return "forget" }

// Kind implements Body.
func (*Swap) Kind() Kind { return "swap" }
