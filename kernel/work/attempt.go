package work

import (
	"cmp"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/internal/fold"
)

// pursue takes the attempt under way towards its result or its failure.
func (p *protocol) pursue(view *kernel.View) kernel.Step {
	a := p.ledger.attempt
	switch item, _ := p.ledger.graph.Item(a.Item); {
	case !item.Effect:
		return p.compute(view, a)
	case a.grant == nil:
		return p.seekApproval(view, a)
	}
	return p.enact(view)
}

func (p *protocol) compute(view *kernel.View, a *attempt) kernel.Step {
	request := &kernel.Request{To: a.Worker, Op: Compute, Scope: p.Scope, Input: a.payload}
	reply, answered := view.Answer(request)
	switch {
	case !answered:
		return kernel.Ask(request)
	case reply.Outcome == kernel.Refused:
		return a.fail(reply.Reason, false)
	}
	return a.conclude(reply.Output)
}

func (p *protocol) seekApproval(view *kernel.View, a *attempt) kernel.Step {
	switch approval, next := p.Seek(view, &a.Invocation); {
	case approval == nil:
		return next
	case approval.Grant == nil:
		return a.fail(approval.Refusal, !approval.Denied)
	default:
		return fold.Write(ApprovalRecord, approval.Grant)
	}
}

// enact makes the approved effect by the kernel's one effect call. If word has come
// that it rests on a lost resource, it is sealed, so that it cannot land later.
func (p *protocol) enact(view *kernel.View) kernel.Step {
	a := p.ledger.attempt
	request := a.Request(a.grant)
	outcome, next := view.Since(a.place).Enact(request)
	switch {
	case outcome.Applied():
		return a.conclude(outcome.Receipt.Result)
	case outcome != nil:
		return a.fail(outcome.Reason, true)
	case a.intended && p.affectedByLoss(view, a.Item):
		return view.Seal(request)
	}
	return next
}

func (a *attempt) conclude(payload kernel.Payload) kernel.Step {
	outcome, err := kernel.Decode[Outcome](cmp.Or(payload, "{}"))
	switch {
	case err == nil && outcome.Failure != "":
		return a.fail(outcome.Failure, outcome.Passing)
	case err != nil || !fill(a.Outputs, outcome.Outputs):
		return a.fail(BadOutput, false)
	}
	return fold.Write(ResultRecord, Result{Outputs: outcome.Outputs, Provenance: Provenance{
		Task: a.Task, Revision: a.Revision, Item: a.Item, Invocation: a.ID,
		Result: digestOf("outputs", outcome.Outputs), Admission: a.Admission, Artifact: a.Artifact,
	}})
}

func (a *attempt) fail(reason kernel.Reason, passing bool) kernel.Step {
	return fold.Write(FailureRecord, Failure{Item: a.Item, Invocation: a.ID, Reason: reason, Passing: passing})
}

// fill reports whether values are exactly what ports declare.
func fill(ports []Port, values []Value) bool {
	return slices.EqualFunc(ports, values, func(port Port, value Value) bool { return port.Type == value.Type && fits(value.Data) })
}
