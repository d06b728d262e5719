package baseline

import (
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/world"
)

// Textbook returns the saga as it is usually taught. It knows of no head, so it is for world files.
func Textbook() world.Controller {
	return world.Controller{
		Name: "textbook", Summary: "stable keys, three tries, and an undo registered in its log after each success",
		New: func(a world.Assignment) kernel.Machine { return &textbook{Assignment: a} },
	}
}

const textbookTries = 3

// textbook logs each step that succeeds. When one fails, or it is cancelled, it undoes
// those in its log, last first, and keeps at each undo until that succeeds.
type textbook struct {
	world.Assignment
	log   kernel.Journal
	call  *kernel.Request
	tries int
	told  bool
	now   kernel.Time
	throttle
}

func (t *textbook) Step(in kernel.Input, out *kernel.Commands) {
	t.now = in.Now
	t.hear(in, t.Trust)
	switch in.Kind {
	case kernel.Start:
		out.Status.Stage = kernel.Working
		t.load(out)
	case kernel.Signalled:
		t.told = t.told || in.Signal.Type == kernel.RetireSignal
	case kernel.TimedOut:
		t.retry(out)
	case kernel.Replied:
		switch asked := in.Reply.Request; {
		case t.call == nil || asked.Op != t.call.Op || asked.Operation != t.call.Operation || asked.Revision != t.call.Revision:
		case asked.To == kernel.Store:
			t.stored(in.Reply, out)
		default:
			t.answered(in.Reply, out)
		}
	}
}

func (t *textbook) retry(out *kernel.Commands) {
	switch {
	case t.call.To == kernel.Store:
		t.load(out)
	case t.call.Resource == "" && (t.tries == textbookTries || t.told):
		t.write(&kernel.Record{Type: kernel.AbortRecord}, out)
	default:
		t.send(out)
	}
}

func (t *textbook) stored(reply *kernel.Reply, out *kernel.Commands) {
	switch {
	case reply.Outcome != kernel.Applied:
		t.load(out)
	case reply.Request.Op == kernel.Append:
		t.log = append(t.log[:len(t.log):len(t.log)], reply.Request.Record)
		t.proceed(out)
	case len(reply.Journal) >= len(t.log):
		t.log = reply.Journal
		t.proceed(out)
	}
}

// answered leaves an error to the timer, which spaces the tries out.
func (t *textbook) answered(reply *kernel.Reply, out *kernel.Commands) {
	switch reply.Outcome {
	case kernel.Applied:
		t.write(&kernel.Record{Type: kernel.ReceiptRecord, Operation: t.call.Operation, Receipt: reply.Receipt}, out)
	case kernel.Refused:
		t.write(&kernel.Record{Type: kernel.AbortRecord, Reason: reply.Reason}, out)
	default:
	}
}

// proceed reads the log: the receipts of steps, and then perhaps an abort and the receipts of undos.
func (t *textbook) proceed(out *kernel.Commands) {
	plan, made := t.Grant.Proposal.Plan, 0
	for made < len(t.log) && t.log[made].Applied() {
		made++
	}
	switch aborted := made < len(t.log); {
	case aborted:
		t.undo(made, len(t.log)-made-1, out)
	case made == len(plan): // a cancel is too late
		t.rest(kernel.Holding, out)
	case t.told:
		t.write(&kernel.Record{Type: kernel.AbortRecord, Reason: kernel.Withdrawn}, out)
	default:
		t.ask(t.Grant.Request(made), out)
	}
}

func (t *textbook) undo(made, undone int, out *kernel.Commands) {
	for step := made - 1; step >= 0; step-- {
		verb := t.Grant.Proposal.Plan[step].Undo
		if verb == "" {
			continue
		}
		if undone--; undone < 0 {
			t.ask(t.Grant.Cleanup(step, verb).On(t.log[step].Receipt), out)
			return
		}
	}
	t.rest(kernel.Ended, out)
}

func (t *textbook) journal() kernel.JournalID {
	return kernel.JournalID("saga-" + t.Grant.Decision.Proposal.String())
}

func (t *textbook) load(out *kernel.Commands) {
	t.ask(&kernel.Request{To: kernel.Store, Op: kernel.Load, Journal: t.journal()}, out)
}

func (t *textbook) write(record *kernel.Record, out *kernel.Commands) {
	t.ask(&kernel.Request{To: kernel.Store, Op: kernel.Append, Journal: t.journal(), Revision: len(t.log), Record: record}, out)
}

func (t *textbook) ask(request *kernel.Request, out *kernel.Commands) {
	t.call, t.tries = request, 0
	t.send(out)
}

func (t *textbook) send(out *kernel.Commands) {
	if t.holds(t.call, t.now, out) {
		return
	}
	t.tries++
	out.Send(t.call)
	out.SetTimer(timer, t.Timeout)
}

func (t *textbook) rest(stage kernel.Stage, out *kernel.Commands) {
	t.call, out.Status.Stage = nil, stage
	out.StopTimer(timer)
}
