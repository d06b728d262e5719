package capability

import (
	"fmt"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
)

// An approval is the approver's answer for one attempt at an effect. Its record has the
// grant's Proposal, or else the Reason why there is no grant.
type approval struct {
	Grant  *kernel.Grant `json:"grant,omitempty"`
	Denied bool          `json:"denied,omitempty"`
}

// enact has an effect approved and made, and returns the owner's result or the last
// reason for refusing it. It tries anew only when the last attempt is settled, and
// never after the approver has said no.
func enact[T Argument](c *cursor, owner kernel.Address, verb kernel.Op, argument T) (_ kernel.Payload, reason Reason, _ pending) {
	for retry := 0; retry <= max(c.Retries, 0); retry++ {
		attempt := c.next
		record := c.consume(ApprovalRecord)
		switch outcome := c.outcome(record); {
		case outcome.Applied():
			return outcome.Receipt.Result, "", nil
		case outcome != nil:
			reason = reasonOf(outcome.Reason)
			continue
		}
		invocation := c.invocation(attempt, owner, verb, work.Encode(argumentType, argument))
		if record == nil {
			return "", "", c.approve(invocation)
		}
		approved, step := decode[approval](record.Data)
		switch reason = reasonOf(record.Reason); {
		case step != nil:
			return "", "", step
		case approved.Grant != nil:
			_, next := c.view.Enact(invocation.Request(approved.Grant))
			return "", "", &next
		case approved.Denied:
			return "", reason, nil
		}
	}
	return "", reason, nil
}

// outcome returns the receipt or the refusal of the effect that a record approves, or nil.
func (c *cursor) outcome(approved *kernel.Record) *kernel.Record {
	if approved == nil || approved.Reason != "" {
		return nil
	}
	for _, record := range c.view.Journal[c.next:] {
		if record.Proposal == approved.Proposal && (record.Type == kernel.ReceiptRecord || record.Type == kernel.RefusalRecord) {
			return record
		}
	}
	return nil
}

// invocation names an attempt by its place in the journal, which tells it from every
// other, after a crash too.
func (c *cursor) invocation(attempt int, owner kernel.Address, verb kernel.Op, argument work.Value) *work.Invocation {
	return &work.Invocation{
		ID:   work.InvocationID(fmt.Sprintf("%s/%s/%s/%d", c.need.Task, c.need.Item, verb, attempt)),
		Task: c.need.Task, Revision: c.need.Revision, Item: c.need.Item, Operation: work.Operation(verb),
		Implementation: work.Implementation{Worker: owner},
		Arguments:      []work.Argument{{Name: string(verb), Value: argument}},
	}
}

func (c *cursor) approve(invocation *work.Invocation) pending {
	sought, next := c.Seek(c.view, invocation)
	if sought == nil {
		return &next
	}
	record := &kernel.Record{Type: ApprovalRecord, Operation: c.name, Data: kernel.Encode(approval{Grant: sought.Grant, Denied: sought.Denied})}
	if sought.Grant == nil {
		record.Reason = reasonOf(sought.Refusal)
	} else {
		record.Proposal = sought.Grant.Decision.Proposal
	}
	return new(kernel.Write(record))
}
