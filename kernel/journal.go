package kernel

import (
	"encoding/json"
	"fmt"
)

// A JournalID names one journal.
type JournalID string

// A RecordType says what a record is for.
type RecordType string

// The records that every protocol shares. A protocol may add its own.
const (
	AdmittedRecord   RecordType = "admitted"
	IntentRecord     RecordType = "intent"  // an operation is about to be asked for
	ReceiptRecord    RecordType = "receipt" // its owner applied it
	RefusalRecord    RecordType = "refusal" // its owner refused or sealed it
	CommitRecord     RecordType = "commit"  // the head is about to be swapped
	ActivationRecord RecordType = "activation"
	LostRecord       RecordType = "lost"
	AbortRecord      RecordType = "abort"
	RetireRecord     RecordType = "retire"
	EndingRecord     RecordType = "ending"
	DoubtRecord      RecordType = "doubt" // its owner's promises cannot settle an operation
)

// A Record is one entry of a journal. It holds identifiers, counts and digests,
// never secrets. Nobody changes one after it is made.
type Record struct {
	Type      RecordType  `json:"type"`
	Proposal  Digest      `json:"proposal,omitzero"`
	Operation OperationID `json:"operation,omitempty"`
	Verb      Op          `json:"verb,omitempty"`
	Reason    Reason      `json:"reason,omitempty"`
	// Winner is the proposal that the lineage shows in place of this one.
	Winner  Digest   `json:"winner,omitzero"`
	Receipt *Receipt `json:"receipt,omitempty"`
	Data    Payload  `json:"data,omitempty"`
	// Attempt comes with an intent to an owner that keeps only some Promises.
	Attempt *Attempt `json:"attempt,omitempty"`
}

// An Ending is how a transition ended.
type Ending string

// The three endings.
const (
	Completed  Ending = "completed"
	Superseded Ending = "superseded"
	Aborted    Ending = "aborted"
)

// A Receipt says what an owner did, or how a transition stands. It is evidence,
// and no check accepts it as permission.
type Receipt struct {
	Proposal Digest `json:"proposal"`
	Decision Digest `json:"decision"`

	// Of an owner's effect.
	Owner     Address     `json:"owner,omitempty"`
	Operation OperationID `json:"operation,omitempty"`
	Verb      Op          `json:"verb,omitempty"`
	Result    Payload     `json:"result,omitempty"`

	// Of a transition.
	Ending   Ending        `json:"ending,omitempty"`
	Winner   Digest        `json:"winner,omitzero"`
	Reason   Reason        `json:"reason,omitempty"`
	Residual []OperationID `json:"residual,omitempty"`
	// InDoubt lists the operations that may or may not have had their effect.
	InDoubt []OperationID `json:"in_doubt,omitempty"`
}

// Answers reports whether the receipt is for exactly this request.
func (r *Receipt) Answers(request *Request) bool {
	return r != nil && r.Operation == request.Operation && r.Verb == request.Op &&
		r.Owner == request.To && r.Proposal == request.Grant.Decision.Proposal
}

// A Payload is a protocol's own data, as JSON.
type Payload string

// Encode makes a payload. A type with no JSON form is a programmer's error.
func Encode[T any](value T) Payload {
	text, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("kernel: %T has no JSON form: %v", value, err))
	}
	return Payload(text)
}

// Decode reads a payload.
func Decode[T any](payload Payload) (T, error) {
	var value T
	err := json.Unmarshal([]byte(payload), &value)
	return value, err
}

// Digest returns what a plan names as an effect's Input: zero for no payload.
func (p Payload) Digest() Digest {
	if p == "" {
		return Digest{}
	}
	return DigestOf([]byte(p))
}

// A Journal is a coordinator's records, oldest first. Its length is its revision.
type Journal []*Record

// First returns the first record of a type, or nil.
func (j Journal) First(recordType RecordType) *Record {
	for _, record := range j {
		if record.Type == recordType {
			return record
		}
	}
	return nil
}

// Operation returns the records of one operation: its intent, and its receipt or
// refusal. Either is nil if it is not journalled. It tells operations apart by
// proposal too, as owners do.
func (j Journal) Operation(request *Request) (intent, outcome *Record) {
	for _, record := range j {
		if record.Operation != request.Operation || record.Proposal != request.Grant.Decision.Proposal {
			continue
		}
		switch record.Type {
		case IntentRecord:
			intent = record
		case ReceiptRecord, RefusalRecord:
			return intent, record
		default:
		}
	}
	return intent, nil
}

// Applied reports whether a record is the receipt of an operation. It may be nil.
func (r *Record) Applied() bool { return r != nil && r.Type == ReceiptRecord }
