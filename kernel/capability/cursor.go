package capability

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
)

// The records that an acquirer adds to a task's journal, and the Data of each. Their
// Operation names the need. An effect also has the kernel's intent, and receipt or refusal.
const (
	SearchRecord      kernel.RecordType = "capability_search"      // the time, and the Record found
	ApprovalRecord    kernel.RecordType = "capability_approval"    // the approver's answer, with its kernel.Grant if that holds
	ReviewRecord      kernel.RecordType = "capability_review"      // a Review
	ExaminationRecord kernel.RecordType = "capability_examination" // a Report, passed or failed
	AdmissionRecord   kernel.RecordType = "capability_admission"   // a Report, passed or failed
	OutcomeRecord     kernel.RecordType = "capability_outcome"     // a work.Acquisition
)

// A Site is what every acquirer works with.
type Site struct {
	// Authority is the task's own.
	work.Authority
	// Contracts says what a module must compute to implement an operation.
	Contracts map[work.Operation]Contract

	Memory, Reviewer, Runtime kernel.Address
	// Retries is how often an effect whose grant did not hold is approved anew.
	Retries int
}

// A cursor makes one pass over the records of a need. An acquirer is written as if it
// ran from start to end: each stage takes its result from the journal, and the
// first that finds none there returns the step towards it.
type cursor struct {
	*Site
	view     *kernel.View
	need     *work.Need
	contract Contract
	digest   kernel.Digest
	name     kernel.OperationID
	// next is the place in the journal of the first record that no stage has consumed.
	next int
}

// A pending is the step that must be taken before a stage has its result, or nil.
type pending = *kernel.Step

func (s *Site) acquire(view *kernel.View, need *work.Need, run func(*cursor) pending) (*work.Acquisition, kernel.Step) {
	c := s.begin(view, need)
	acquisition, step := recall(c, OutcomeRecord, func() (none work.Acquisition, _ pending) {
		input, integers := InputOf(need.Arguments)
		switch {
		case !c.contract.Known():
			return none, c.refuse(NoContract)
		case !integers || !c.contract.Covers(input):
			return none, c.refuse(OutsideContract)
		}
		return none, run(c)
	})
	if step != nil {
		return nil, *step
	}
	return &acquisition, kernel.Step{}
}

// begin starts after the task's latest record of the need, so that a need which a
// change has raised again is met afresh.
func (s *Site) begin(view *kernel.View, need *work.Need) *cursor {
	c := &cursor{Site: s, view: view, need: need, digest: need.Digest(), contract: s.Contracts[need.Operation]}
	c.name = kernel.OperationID("need/" + hex.EncodeToString(c.digest[:8]))
	payload := kernel.Encode(need)
	for i, record := range slices.Backward(view.Journal) {
		if record.Type == work.NeedRecord && record.Data == payload {
			c.next = i + 1
			break
		}
	}
	return c
}

// consume returns the need's next record of a type, and moves past it, or else returns nil.
func (c *cursor) consume(recordType kernel.RecordType) *kernel.Record {
	for i, record := range c.view.Journal[c.next:] {
		if record.Type == recordType && record.Operation == c.name {
			c.next += i + 1
			return record
		}
	}
	return nil
}

// recall returns the need's next journalled result of a type. If there is none it
// works towards one with learn, and journals that before anything can rest on it.
func recall[T any](c *cursor, recordType kernel.RecordType, learn func() (T, pending)) (T, pending) {
	if record := c.consume(recordType); record != nil {
		return decode[T](record.Data)
	}
	result, step := learn()
	if step == nil {
		step = c.write(recordType, kernel.Encode(result), "")
	}
	return result, step
}

// ask returns the answer to a query. If the query is refused, so is the need.
func ask[T any](c *cursor, to kernel.Address, op kernel.Op, input kernel.Payload) (none T, _ pending) {
	request := &kernel.Request{To: to, Op: op, Scope: c.Scope, Input: input}
	reply, answered := c.view.Answer(request)
	switch {
	case !answered:
		return none, new(kernel.Ask(request))
	case reply.Outcome == kernel.Refused:
		return none, c.refuse(reasonOf(reply.Reason))
	}
	return answer[T](c, reply.Output)
}

// answer reads what a service sent. One that makes no sense costs the need, and not the task.
func answer[T any](c *cursor, payload kernel.Payload) (T, pending) {
	value, err := kernel.Decode[T](payload)
	if err != nil {
		return value, c.refuse(work.Malformed)
	}
	return value, nil
}

// reasonOf keeps a refusal that gives no reason from being read as consent.
func reasonOf(refusal Reason) Reason { return cmp.Or(refusal, kernel.OwnerDenied) }

func decode[T any](payload kernel.Payload) (T, pending) {
	value, err := kernel.Decode[T](payload)
	if err != nil {
		return value, new(kernel.Fail(fmt.Errorf("capability: reading a %T from the journal: %w", value, err)))
	}
	return value, nil
}

func (c *cursor) refuse(reason Reason) pending {
	return c.write(OutcomeRecord, kernel.Encode(work.Acquisition{Refusal: reason}), reason)
}

func (c *cursor) succeed(admission Report) pending {
	installed := work.Implementation{Worker: c.Runtime, Artifact: admission.Artifact.Digest, Admission: admission.Digest()}
	return c.write(OutcomeRecord, kernel.Encode(work.Acquisition{Implementation: installed}), "")
}

func (c *cursor) write(recordType kernel.RecordType, data kernel.Payload, reason Reason) pending {
	return new(kernel.Write(&kernel.Record{Type: recordType, Operation: c.name, Reason: reason, Data: data}))
}
