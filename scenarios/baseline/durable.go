package baseline

import (
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/world"
)

// durable is a workflow engine with one workflow: authorize, apply, finalize and
// compensate. This file is the engine, which journals each decision before acting
// on it. workflow.go holds the decisions.
type durable struct {
	world.Assignment
	progress progress
	now      kernel.Time
	status   kernel.Status
	call     *kernel.Request
	// told and rumour are signals: to retire, and that the head has moved.
	told, rumour bool
	throttle
}

func (d *durable) Step(in kernel.Input, out *kernel.Commands) {
	d.now = in.Now
	d.hear(in, d.Trust)
	switch in.Kind {
	case kernel.Start:
		d.report(kernel.Status{Stage: kernel.Working}, out)
		d.recover(out)
	case kernel.TimedOut:
		if d.call.Journal != "" {
			d.recover(out)
		} else {
			d.decide(out)
		}
	case kernel.Replied:
		if d.call != nil {
			d.answered(in.Reply, out)
		}
	case kernel.Signalled:
		d.told = d.told || in.Signal.Type == kernel.RetireSignal
		d.rumour = d.rumour || in.Signal.Type == kernel.HeadMoved && in.Signal.Epoch > d.Grant.Proposal.Expects.Epoch
		if d.call == nil {
			d.decide(out)
		}
	}
}

// answered matches a reply to the call by its content, so a late one serves as well.
func (d *durable) answered(reply *kernel.Reply, out *kernel.Commands) {
	switch asked := reply.Request; {
	case asked.Operation != d.call.Operation:
	case asked.Operation != "":
		d.settle(reply, out)
	case asked.Op != d.call.Op:
	case asked.Op == kernel.Load:
		d.replay(reply.Journal, out)
	case asked.Op == kernel.Append && asked.Revision == d.progress.revision:
		d.written(reply, out)
	case asked.Op == kernel.ReadLineage:
		d.readHead(reply.Lineage, out)
	case asked.Op == kernel.Swap && reply.Outcome == kernel.Applied:
		d.activate(out)
	case asked.Op == kernel.Swap:
		d.ask(readLineage(d.Grant), out)
	}
}

func (d *durable) journal() kernel.JournalID {
	return kernel.JournalID("workflow-" + d.Grant.Decision.Proposal.String())
}

func (d *durable) recover(out *kernel.Commands) {
	d.ask(&kernel.Request{To: kernel.Store, Op: kernel.Load, Journal: d.journal()}, out)
}

func (d *durable) replay(journal kernel.Journal, out *kernel.Commands) {
	if len(journal) < d.progress.revision {
		return // an old answer
	}
	for _, record := range journal[d.progress.revision:] {
		d.progress.enter(record, d.Grant)
	}
	d.decide(out)
}

func (d *durable) write(record kernel.Record, out *kernel.Commands) {
	record.Proposal = d.Grant.Decision.Proposal
	d.report(kernel.Status{Stage: kernel.Working}, out)
	d.ask(&kernel.Request{To: kernel.Store, Op: kernel.Append, Journal: d.journal(), Revision: d.progress.revision, Record: &record}, out)
}

func (d *durable) written(reply *kernel.Reply, out *kernel.Commands) {
	if reply.Outcome != kernel.Applied {
		d.recover(out)
		return
	}
	record := reply.Request.Record
	if d.progress.enter(record, d.Grant); record.Type == kernel.IntentRecord {
		d.ask(d.progress.open, out)
	} else {
		d.decide(out)
	}
}

// settle takes an owner's word on the open intent.
func (d *durable) settle(reply *kernel.Reply, out *kernel.Commands) {
	open := d.progress.open
	switch {
	case reply.Outcome == kernel.Applied && reply.Receipt.Answers(open):
		d.write(kernel.Record{Type: kernel.ReceiptRecord, Operation: open.Operation, Verb: open.Op, Receipt: reply.Receipt}, out)
	case reply.Outcome == kernel.Refused:
		d.write(kernel.Record{Type: kernel.RefusalRecord, Operation: open.Operation, Verb: open.Op, Reason: reply.Reason}, out)
	case reply.Outcome == kernel.Unknown && reply.Reason == kernel.Unsupported:
		if reply.Request.Op == d.call.Op && d.call.Op != open.Op {
			d.fallBack(out)
		}
	case reply.Outcome == kernel.Unknown:
		d.report(kernel.Status{Stage: kernel.Blocked}, out)
	case reply.Outcome == kernel.Absent && d.call.Op == kernel.Reconcile:
		d.report(kernel.Status{Stage: kernel.Working}, out)
		d.ask(open, out)
	}
}

// fallBack is for an owner that cannot seal or cannot reconcile. It relies on the stable identity, as any workflow does.
func (d *durable) fallBack(out *kernel.Commands) {
	if open := d.progress.open; d.call.Op == kernel.Seal {
		d.ask(open.About(kernel.Reconcile), out)
	} else {
		d.ask(open, out)
	}
}

func (d *durable) ask(request *kernel.Request, out *kernel.Commands) {
	if d.call = request; d.holds(request, d.now, out) {
		return
	}
	out.Send(request)
	out.SetTimer(timer, d.Timeout)
}

func (d *durable) rest(status kernel.Status, out *kernel.Commands) {
	d.call = nil
	out.StopTimer(timer)
	d.report(status, out)
}

func (d *durable) report(status kernel.Status, out *kernel.Commands) {
	if status != d.status {
		d.status, out.Status = status, status
	}
}
