package capability

import (
	"fmt"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
)

// An approval is a grant for one attempt at an effect, or the reason why there is none.
type approval struct {
	Grant  *kernel.Grant `json:"grant,omitempty"`
	Reason Reason        `json:"reason,omitempty"`
	Denied bool          `json:"denied,omitempty"`
}

// enact has an effect approved and made, and returns the owner's result or the last
// reason for refusing it. It tries anew only when the last attempt is settled, and
// never after the approver has said no.
func (c *course) enact(owner kernel.Address, verb kernel.Op, argument work.Value) (_ kernel.Payload, reason Reason, _ pending) {
	for range max(c.Retries, 0) + 1 {
		invocation := c.invocation(owner, verb, argument)
		approved, step := recall(c, ApprovalRecord, func() (approval, pending) { return c.approve(invocation) })
		switch {
		case step != nil:
			return "", "", step
		case approved.Denied:
			return "", reasonOf(approved.Reason), nil
		case approved.Grant == nil:
			reason = reasonOf(approved.Reason)
			continue
		}
		outcome, next := c.view.Enact(invocation.Request(approved.Grant))
		switch {
		case outcome == nil:
			return "", "", &next
		case outcome.Applied():
			return outcome.Receipt.Result, "", nil
		}
		reason = reasonOf(outcome.Reason)
	}
	return "", reason, nil
}

// invocation names the next attempt by its place in the journal, which tells it from
// every other, after a crash too.
func (c *course) invocation(owner kernel.Address, verb kernel.Op, argument work.Value) *work.Invocation {
	return &work.Invocation{
		ID:   work.InvocationID(fmt.Sprintf("%s/%s/%s/%d", c.need.Task, c.need.Item, verb, c.next)),
		Task: c.need.Task, Revision: c.need.Revision, Item: c.need.Item, Operation: work.Operation(verb),
		Implementation: work.Implementation{Worker: owner},
		Arguments:      []work.Argument{{Name: string(verb), Value: argument}},
	}
}

func (c *course) approve(invocation *work.Invocation) (approval, pending) {
	sought, next := c.Seek(c.view, invocation)
	if sought == nil {
		return approval{}, &next
	}
	return approval{Grant: sought.Grant, Reason: sought.Refusal, Denied: sought.Denied}, nil
}
