package plan

import (
	"errors"
	"fmt"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/internal/fold"
	"github.com/morphsim/morphsim/kernel/work"
)

// An effect is one change that a plan wants of an owner.
type effect struct {
	Owner kernel.Address `json:"owner"`
	Verb  kernel.Op      `json:"verb"`
	Input kernel.Payload `json:"input"`
}

// An approval is the approver's answer to one try at an effect. It is journalled
// before the intent, so the try keeps its identity across a crash.
type approval struct {
	effect
	Grant   *kernel.Grant `json:"grant,omitempty"`
	Refusal kernel.Reason `json:"refusal,omitempty"`
	At      kernel.Time   `json:"at"`

	request  *kernel.Request // nil with no grant
	revision int             // of the journal, once it held the approval
}

// invocation is the form in which the nth try of a plan is approved and sent.
func (e effect) invocation(plan *Plan, n int) *work.Invocation {
	return &work.Invocation{
		ID: work.InvocationID(fmt.Sprintf("%s/%d", plan.Name, n)), Task: work.TaskID(plan.Name),
		Operation: work.Operation(e.Verb), Implementation: work.Implementation{Worker: e.Owner},
		Arguments: []work.Argument{{Name: "input", Value: work.Value{Type: "json", Data: string(e.Input)}}},
	}
}

// InputOf reads, for an owner, what a request for one of a plan's effects takes.
func InputOf[T any](request *kernel.Request) (T, error) {
	invocation, err := kernel.Decode[work.Invocation](request.Input)
	if err != nil || len(invocation.Arguments) != 1 {
		var none T
		return none, errors.Join(errors.New("not the request of a plan"), err)
	}
	return kernel.Decode[T](kernel.Payload(invocation.Arguments[0].Data))
}

// enact returns the journalled outcome of the latest try at an effect, if it was
// applied or refused for the one reason that is final, and otherwise the next step.
// Any other refusal, such as a store's error or a lapsed grant, leads to a new try
// with a new approval. A refusal is for ever, so at most one try has an effect.
func (p *protocol) enact(view *kernel.View, wanted effect, final kernel.Reason) (*kernel.Record, kernel.Step) {
	last := p.ledger.row.tries[wanted]
	if last != nil && last.request != nil {
		outcome, next := view.Since(last.revision).Enact(last.request)
		if outcome == nil || outcome.Applied() || final != "" && outcome.Reason == final {
			return outcome, next
		}
	}
	if last != nil && view.Now < last.At+p.Timeout {
		return nil, kernel.Retry()
	}
	authority := work.Authority{Approver: p.Approver, Subject: p.Plan.Proposer, Scope: p.Plan.Scope, Trust: p.Trust}
	answer, next := authority.Seek(view, wanted.invocation(p.Plan, p.ledger.tries))
	if answer == nil {
		return nil, next
	}
	return nil, fold.Write(approvalRecord, approval{effect: wanted, Grant: answer.Grant, Refusal: answer.Refusal, At: view.Now})
}

// enactAll returns the next step towards all of some effects, in order, if any is left.
func (p *protocol) enactAll(view *kernel.View, effects []effect) (kernel.Step, bool) {
	for _, wanted := range effects {
		if outcome, next := p.enact(view, wanted, ""); outcome == nil {
			return next, true
		}
	}
	return kernel.Step{}, false
}
