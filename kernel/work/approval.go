package work

import (
	"cmp"

	"github.com/morphsim/morphsim/kernel"
)

// Authority says whom a task asks for approvals, and which ones it accepts.
type Authority struct {
	Approver kernel.Address
	// Subject acts for the task in Scope. An approval for anyone or anywhere else is refused.
	Subject kernel.Principal
	Scope   kernel.Scope
	Trust   *kernel.Trust
}

// An Approval is the approver's answer, checked: a grant, or the reason why there is none.
type Approval struct {
	Grant   *kernel.Grant
	Refusal kernel.Reason
	// Denied says that the approver said no, rather than sent a grant that does not hold.
	Denied bool
}

// Seek returns the approval of an effect, for the caller to journal, or else nil and
// the step towards it. A grant covers the whole invocation, its identity included,
// so it is of no use to any other.
func (a *Authority) Seek(view *kernel.View, invocation *Invocation) (*Approval, kernel.Step) {
	request := &kernel.Request{To: a.Approver, Op: Approve, Scope: a.Scope, Input: kernel.Encode(invocation)}
	reply, answered := view.Answer(request)
	switch {
	case !answered:
		return nil, kernel.Ask(request)
	case reply.Outcome == kernel.Refused:
		return &Approval{Refusal: reply.Reason, Denied: true}, kernel.Step{}
	}
	grant, err := kernel.Decode[kernel.Grant](reply.Output)
	if err != nil {
		return &Approval{Refusal: Malformed}, kernel.Step{}
	}
	if reason := cmp.Or(a.Trust.Check(&grant, view.Now), a.check(&grant.Proposal, invocation)); reason != "" {
		return &Approval{Refusal: reason}, kernel.Step{}
	}
	return &Approval{Grant: &grant}, kernel.Step{}
}

func (a *Authority) check(proposal *kernel.Proposal, invocation *Invocation) kernel.Reason {
	switch {
	case proposal.Scope != a.Scope:
		return kernel.WrongScope
	case proposal.Proposer != a.Subject:
		return kernel.WrongSubject
	case len(proposal.Plan) != 1:
		return kernel.WrongPlan
	}
	planned := proposal.Plan[0]
	if planned.OwnerEpoch = 0; planned != invocation.Effect() {
		return kernel.WrongPlan
	}
	return ""
}

// Request returns the effect call that a grant from Seek allows.
func (i *Invocation) Request(grant *kernel.Grant) *kernel.Request {
	request := grant.Request(0)
	request.Input = kernel.Encode(i)
	return request
}
