package baseline

import (
	"cmp"
	"slices"

	"github.com/morphsim/morphsim/kernel"
)

// progress is what durable's journal adds up to.
type progress struct {
	revision                           int
	authorized, committing, won, ended bool
	applied                            int              // the steps of the plan that have a receipt
	results                            []kernel.Payload // what each of those returned
	open                               *kernel.Request  // the intent that has no outcome yet
	refusal                            kernel.Reason
	cause                              *kernel.Record
	compensated                        int   // the chores that have an outcome
	stuck                              []int // the steps whose cleanup was refused
}

func (p *progress) enter(record *kernel.Record, grant *kernel.Grant) {
	p.revision++
	switch record.Type {
	case kernel.AdmittedRecord:
		p.authorized = true
	case kernel.IntentRecord:
		p.open = p.next(grant)
	case kernel.ReceiptRecord, kernel.RefusalRecord:
		p.settle(record)
	case kernel.CommitRecord:
		p.committing = true
	case kernel.ActivationRecord:
		p.won = true
	case kernel.LostRecord, kernel.AbortRecord, kernel.RetireRecord:
		p.cause = cmp.Or(p.cause, record)
	case kernel.EndingRecord:
		p.ended = true
	default:
	}
}

func (p *progress) settle(outcome *kernel.Record) {
	switch {
	case p.open == nil: // only a store that loses records can leave an outcome with no intent
	case p.open.Resource != "":
		if p.compensated++; !outcome.Applied() {
			p.stuck = append(p.stuck, p.open.Step)
		}
	case outcome.Applied():
		p.applied++
		p.results = append(p.results, outcome.Receipt.Result)
	default:
		p.refusal = outcome.Reason
	}
	p.open = nil
}

// next returns the next effect or compensation, or nil if there is none.
func (p *progress) next(grant *kernel.Grant) *kernel.Request {
	plan := grant.Proposal.Plan
	if p.cause == nil && p.applied < len(plan) {
		return grant.Request(p.applied)
	}
	if all := chores(plan[:p.applied]); p.cause != nil && p.compensated < len(all) {
		request := grant.Cleanup(all[p.compensated].step, all[p.compensated].verb)
		request.Input = p.results[request.Step]
		return request
	}
	return nil
}

// decide takes the workflow's next action. It is also what follows a timeout.
func (d *durable) decide(out *kernel.Commands) {
	switch p := &d.progress; {
	case p.ended:
		d.rest(kernel.Status{Stage: kernel.Ended}, out)
	case p.cause != nil:
		d.compensate(out)
	case p.won && d.told:
		d.write(kernel.Record{Type: kernel.RetireRecord}, out)
	case p.won:
		status := kernel.Status{Stage: kernel.Holding}
		if step := worker(d.Grant); step >= 0 {
			status.Resource = d.Grant.Request(step).Operation
		}
		d.rest(status, out)
	case p.committing:
		d.ask(swap(d.Grant), out)
	case !p.authorized || d.rumour:
		d.ask(readLineage(d.Grant), out)
	default:
		d.apply(out)
	}
}

// readHead authorizes the workflow, follows up a rumour, or learns who won.
func (d *durable) readHead(lineage kernel.Lineage, out *kernel.Commands) {
	proposal := &d.Grant.Proposal
	successor, moved := lineage.Successor(proposal.Expects)
	latest := lineage.Latest(proposal.Scope)
	d.rumour = false
	switch refusal := cmp.Or(d.Trust.Check(d.Grant, d.now), d.objection()); {
	case moved && successor.Proposal != d.Grant.Decision.Proposal:
		d.write(kernel.Record{Type: kernel.LostRecord, Winner: successor.Proposal}, out)
	case moved && d.progress.committing:
		d.activate(out)
	case moved: // another process has taken this workflow further
		d.recover(out)
	case d.progress.authorized:
		d.decide(out)
	case refusal != "":
		d.abort(refusal, out)
	case latest.Ref() != proposal.Expects:
		d.abort(kernel.UnknownHead, out)
	default:
		d.write(kernel.Record{Type: kernel.AdmittedRecord}, out)
	}
}

// objection returns what the admission policy has against the proposal, if anything.
func (d *durable) objection() kernel.Reason {
	proposal := &d.Grant.Proposal
	for _, name := range d.Policy.Observations {
		switch at := slices.IndexFunc(proposal.Observations, func(o kernel.Observation) bool { return o.Name == name }); {
		case at < 0:
			return kernel.MissingObservation
		case proposal.Observations[at].At < d.now-d.Policy.MaxAge:
			return kernel.StaleObservation
		}
	}
	if limit := d.Policy.MaxBudget; limit != 0 && proposal.Budget > limit {
		return kernel.PolicyDenied
	}
	return ""
}

func (d *durable) apply(out *kernel.Commands) {
	switch refusal := cmp.Or(d.progress.refusal, d.Trust.CheckTime(d.Grant, d.now)); {
	case refusal != "":
		d.abort(refusal, out)
	case d.told:
		d.abort(kernel.Withdrawn, out)
	case !d.perform(out):
		d.write(kernel.Record{Type: kernel.CommitRecord}, out)
	}
}

// perform reconciles the open intent or journals the next. It is false if none is left.
func (d *durable) perform(out *kernel.Commands) bool {
	if open := d.progress.open; open != nil {
		d.ask(open.About(kernel.Reconcile), out)
		return true
	}
	next := d.progress.next(d.Grant)
	if next != nil {
		d.write(kernel.Record{Type: kernel.IntentRecord, Operation: next.Operation, Verb: next.Op}, out)
	}
	return next != nil
}

func (d *durable) abort(reason kernel.Reason, out *kernel.Commands) {
	d.write(kernel.Record{Type: kernel.AbortRecord, Reason: reason}, out)
}

func (d *durable) activate(out *kernel.Commands) {
	d.write(kernel.Record{Type: kernel.ActivationRecord, Receipt: d.receipt()}, out)
}

func (d *durable) compensate(out *kernel.Commands) {
	if open := d.progress.open; open != nil && open.Resource == "" {
		d.ask(open.About(kernel.Seal), out)
	} else if !d.perform(out) {
		d.finish(out)
	}
}

var endings = map[kernel.RecordType]kernel.Ending{
	kernel.RetireRecord: kernel.Completed, kernel.LostRecord: kernel.Superseded, kernel.AbortRecord: kernel.Aborted,
}

func (d *durable) finish(out *kernel.Commands) {
	receipt, cause := d.receipt(), d.progress.cause
	receipt.Ending, receipt.Winner, receipt.Reason = endings[cause.Type], cause.Winner, cause.Reason
	for step, effect := range d.Grant.Proposal.Plan[:d.progress.applied] {
		if effect.Undo == "" || slices.Contains(d.progress.stuck, step) {
			receipt.Residual = append(receipt.Residual, d.Grant.Request(step).Operation)
		}
	}
	d.write(kernel.Record{Type: kernel.EndingRecord, Receipt: receipt}, out)
}

func (d *durable) receipt() *kernel.Receipt {
	return &kernel.Receipt{Proposal: d.Grant.Decision.Proposal, Decision: d.Grant.Decision.Digest()}
}
