package kernel_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
)

type protocolFunc func(*kernel.View) kernel.Step

func (f protocolFunc) Next(view *kernel.View) kernel.Step { return f(view) }

// A dialogue steps a coordinator by hand, and requires the exact request that each input leads to.
type dialogue struct {
	*testing.T
	machine *kernel.Coordinator
	sent    *kernel.Request // the latest
	status  kernel.Status
}

const nothing kernel.Op = ""

func (d *dialogue) step(in kernel.Input, want kernel.Op) *kernel.Request {
	d.Helper()
	var out kernel.Commands
	d.machine.Step(in, &out)
	require.NoError(d, out.Err)
	if out.Status.Stage != "" {
		d.status = out.Status
	}
	if want == nothing {
		require.Empty(d, out.Requests)
		return nil
	}
	require.Len(d, out.Requests, 1)
	require.Equal(d, want, out.Requests[0].Op)
	require.Equal(d, []kernel.Timer{{After: 7}}, out.Timers, "a request with no timeout")
	d.sent = out.Requests[0]
	return d.sent
}

func (d *dialogue) reply(reply *kernel.Reply, want kernel.Op) *kernel.Request {
	d.Helper()
	return d.step(kernel.Input{Kind: kernel.Replied, Reply: reply}, want)
}

func (d *dialogue) answer(outcome kernel.Outcome, want kernel.Op) *kernel.Request {
	d.Helper()
	return d.reply(d.sent.Answer(outcome), want)
}

func (d *dialogue) timeOut(want kernel.Op) *kernel.Request {
	d.Helper()
	return d.step(kernel.Input{Kind: kernel.TimedOut}, want)
}

func (d *dialogue) loaded(want kernel.Op, journal ...*kernel.Record) *kernel.Request {
	d.Helper()
	return d.reply(&kernel.Reply{Request: d.sent, Outcome: kernel.Applied, Journal: journal}, want)
}

func begin(t *testing.T, protocol protocolFunc) *dialogue {
	d := &dialogue{T: t, machine: kernel.NewCoordinator("j", protocol, 7)}
	d.step(kernel.Input{Kind: kernel.Start}, kernel.Load)
	return d
}

var (
	activate = signed(func(*kernel.Grant) {}).Request(1)
	intent   = &kernel.Record{Type: kernel.IntentRecord, Proposal: activate.Grant.Decision.Proposal, Operation: activate.Operation, Verb: kernel.Activate}
)

func receiptFor(asked *kernel.Request) *kernel.Reply {
	return &kernel.Reply{Request: asked, Outcome: kernel.Applied, Receipt: &kernel.Receipt{
		Proposal: intent.Proposal, Owner: activate.To, Operation: activate.Operation, Verb: activate.Op,
	}}
}

func oneEffect(view *kernel.View) kernel.Step {
	outcome, next := view.Enact(activate)
	switch {
	case outcome != nil:
		return kernel.End(kernel.Payload(outcome.Type))
	case view.Told(kernel.RetireSignal):
		return view.Seal(activate)
	}
	return next
}

// asked returns a dialogue whose effect has just been asked for.
func asked(t *testing.T) *dialogue {
	d := begin(t, oneEffect)
	require.Equal(t, intent, d.loaded(kernel.Append).Record)
	require.Equal(t, activate, d.answer(kernel.Applied, kernel.Activate))
	return d
}

func TestEnactJournalsTheIntentAsksTheOwnerAndJournalsTheReceipt(t *testing.T) {
	d := asked(t)
	reply := receiptFor(d.sent)
	written := d.reply(reply, kernel.Append)
	require.Equal(t, 1, written.Revision)
	require.Equal(t, reply.Receipt, written.Record.Receipt)
	d.reply(reply, nothing)
	d.answer(kernel.Applied, nothing)
	require.Equal(t, kernel.Status{Stage: kernel.Ended, Output: "receipt"}, d.status)
	d.step(kernel.Input{Kind: kernel.Start}, nothing)
}

func TestEnactTreatsATimeoutAsAQuestionAndSendsAgainOnlyIfAbsent(t *testing.T) {
	d := asked(t)
	require.Equal(t, activate.Operation, d.timeOut(kernel.Reconcile).Operation)
	d.answer(kernel.Unknown, nothing)
	require.Equal(t, kernel.Blocked, d.status.Stage)
	absent := d.timeOut(kernel.Reconcile).Answer(kernel.Absent)
	require.Equal(t, activate, d.reply(absent, kernel.Activate))
	require.Equal(t, kernel.Working, d.status.Stage)
	d.reply(absent, nothing)
}

func TestEnactReconcilesAfterARestart(t *testing.T) {
	d := begin(t, oneEffect)
	d.loaded(kernel.Reconcile, intent)
	require.Equal(t, kernel.ReceiptRecord, d.reply(receiptFor(d.sent), kernel.Append).Record.Type)
}

func TestEnactAcceptsALateAnswerToAnEarlierAttempt(t *testing.T) {
	d := asked(t)
	d.timeOut(kernel.Reconcile)
	d.reply(receiptFor(activate), kernel.Append)
}

func TestEnactIgnoresAReceiptForSomethingElse(t *testing.T) {
	d := asked(t)
	for _, spoil := range []func(*kernel.Reply){
		func(r *kernel.Reply) { r.Receipt = nil },
		func(r *kernel.Reply) { r.Receipt.Proposal[31]++ },
		func(r *kernel.Reply) { r.Receipt.Owner = "budget" },
		func(r *kernel.Reply) { r.Receipt.Operation += "2" },
		func(r *kernel.Reply) { r.Receipt.Verb = kernel.Retire },
		func(r *kernel.Reply) { *r = *activate.Grant.Cleanup(1, kernel.Retire).Refuse(kernel.OwnerDenied) },
	} {
		reply := receiptFor(activate)
		spoil(reply)
		d.reply(reply, nothing)
	}
	d.timeOut(kernel.Reconcile)
}

func TestEnactAsksAgainAfterNotYetAndNeverRecordsIt(t *testing.T) {
	d := asked(t)
	d.answer(kernel.NotYet, nothing)
	d.timeOut(kernel.Activate)
	record := d.reply(d.sent.Refuse(kernel.AtCapacity), kernel.Append).Record
	require.Equal(t, kernel.RefusalRecord, record.Type)
	require.Equal(t, kernel.AtCapacity, record.Reason)
}

func TestSealNeverCausesTheEffect(t *testing.T) {
	d := asked(t)
	question := d.timeOut(kernel.Reconcile)
	d.step(kernel.Input{Kind: kernel.Signalled, Signal: kernel.Signal{Type: kernel.RetireSignal}}, kernel.Seal)
	d.reply(question.Answer(kernel.Absent), nothing)
	d.timeOut(kernel.Seal)
	require.Equal(t, kernel.Sealed, d.reply(d.sent.Refuse(kernel.Sealed), kernel.Append).Record.Reason)
}

func TestJournalIsReloadedAfterARefusedOrUnansweredAppend(t *testing.T) {
	d := begin(t, oneEffect)
	d.timeOut(kernel.Load)
	d.loaded(kernel.Append)
	d.timeOut(kernel.Load)
	require.Zero(t, d.loaded(kernel.Append).Revision)
	d.answer(kernel.Refused, kernel.Load)
	// The conflict was with its own first write, or with a twin that may have gone on.
	d.loaded(kernel.Reconcile, intent)
}

func TestJournalIgnoresAnswersAboutAnEarlierRevision(t *testing.T) {
	d := begin(t, oneEffect)
	load := d.sent
	first := d.loaded(kernel.Append)
	d.answer(kernel.Applied, kernel.Activate)
	d.reply(receiptFor(activate), kernel.Append)
	d.reply(first.Answer(kernel.Applied), nothing)
	require.Equal(t, kernel.Working, d.status.Stage)
	d.timeOut(kernel.Load)
	d.reply(load.Answer(kernel.Applied), nothing)
	require.Equal(t, 1, d.loaded(kernel.Append, intent).Revision)
}

func TestSwapBelievesOnlyTheLineageAfterARefusal(t *testing.T) {
	own := activate.Grant.Successor()
	rival := own
	rival.Proposal[0]++
	for _, winner := range []kernel.Head{own, rival} {
		d := begin(t, func(view *kernel.View) kernel.Step {
			accepted, next := view.Swap(&own)
			if accepted == nil {
				return next
			}
			return kernel.End(kernel.Encode(accepted))
		})
		d.loaded(kernel.Swap)
		d.timeOut(kernel.Swap)
		d.answer(kernel.Refused, kernel.ReadLineage)
		d.answer(kernel.Applied, nothing) // no successor to be seen
		d.timeOut(kernel.Swap)
		d.answer(kernel.Refused, kernel.ReadLineage)
		later := kernel.Head{Scope: own.Scope, Epoch: 2, Parent: winner.Digest()}
		d.reply(&kernel.Reply{Request: d.sent, Outcome: kernel.Applied, Lineage: kernel.Lineage{winner, later}}, nothing)
		require.Equal(t, kernel.Encode(winner), d.status.Output)
	}
}

func TestFailReachesTheDriver(t *testing.T) {
	unreadable := errors.New("unreadable")
	d := begin(t, func(*kernel.View) kernel.Step { return kernel.Fail(unreadable) })
	var out kernel.Commands
	d.machine.Step(kernel.Input{Kind: kernel.Replied, Reply: d.sent.Answer(kernel.Applied)}, &out)
	require.Equal(t, unreadable, out.Err)
}
