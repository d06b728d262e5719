package transition_test

import (
	"cmp"
	"crypto/ed25519"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/kernel/transition"
)

var (
	key   = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	scope = kernel.Scope{Tenant: "acme", Mission: "survey"}
	trust = &kernel.Trust{Issuers: []kernel.Issuer{{Name: "board", Key: key.Public().(ed25519.PublicKey)}}}
)

const mandateExpiry, decisionExpiry = 1000, 2000

func effect(verb kernel.Op, units int64) kernel.Effect {
	undo, _ := verb.Undo()
	return kernel.Effect{Verb: verb, Owner: "owner", Undo: undo, Units: units}
}

func proposal(plan ...kernel.Effect) kernel.Proposal {
	genesis := kernel.Genesis(scope)
	p := kernel.Proposal{Name: "grow", Proposer: "planner", Scope: scope, Expects: genesis.Ref(), Plan: plan, Expires: kernel.Never}
	if len(plan) > 0 && plan[0].Verb == kernel.Reserve {
		p.Budget = plan[0].Units
	}
	return p
}

func recruitment() kernel.Proposal {
	return proposal(effect(kernel.Reserve, 2), effect(kernel.Activate, 2))
}

func approve(p kernel.Proposal) *kernel.Grant {
	g := &kernel.Grant{
		Proposal: p,
		Decision: kernel.Decision{Issuer: "board", Proposal: p.Digest(), Scope: scope, Expires: decisionExpiry},
		Mandate:  kernel.Mandate{Issuer: "board", Subject: p.Proposer, Scope: scope, Expires: mandateExpiry},
	}
	decision, mandate := g.Decision.Digest(), g.Mandate.Digest()
	g.Decision.Signature, g.Mandate.Signature = ed25519.Sign(key, decision[:]), ed25519.Sign(key, mandate[:])
	return g
}

// A rig is a store and an owner, with a coordinator that a test takes one request at a time.
type rig struct {
	*testing.T
	config transition.Config
	store  host.Memory
	now    kernel.Time

	// The owner checks no grant: it keeps first answers, and says what a test tells it to.
	answers map[kernel.OperationID]*kernel.Reply
	says    map[kernel.Op]kernel.Outcome
	effects []kernel.Op

	coordinator
}

type coordinator struct {
	machine kernel.Machine
	pending *kernel.Request // sent, and not yet delivered
	status  kernel.Status
}

func newRig(t *testing.T, p kernel.Proposal) *rig {
	r := &rig{
		T: t, config: transition.Config{Grant: approve(p), Trust: trust, Timeout: 1},
		answers: map[kernel.OperationID]*kernel.Reply{}, says: map[kernel.Op]kernel.Outcome{},
	}
	r.restart()
	return r
}

func (r *rig) restart() {
	r.coordinator = coordinator{machine: transition.New(r.config)}
	r.step(kernel.Input{Kind: kernel.Start})
}

// step loses the pending request if the machine sends another.
func (r *rig) step(in kernel.Input) {
	var out kernel.Commands
	in.Now = r.now
	r.machine.Step(in, &out)
	require.NoError(r, out.Err)
	require.LessOrEqual(r, len(out.Requests), 1)
	if len(out.Requests) == 1 {
		r.pending = out.Requests[0]
	}
	r.status = cmp.Or(out.Status, r.status)
}

func (r *rig) signal(signalType kernel.SignalType, epoch kernel.Epoch) {
	r.step(kernel.Input{Kind: kernel.Signalled, Signal: kernel.Signal{Type: signalType, Epoch: epoch}})
}

func (r *rig) serve(request *kernel.Request) *kernel.Reply {
	if request.To == kernel.Store {
		reply, err := host.Serve(r.Context(), &r.store, request)
		require.NoError(r, err)
		return reply
	}
	intent, _ := r.journal().Operation(request)
	require.NotNil(r, intent, "%s was sent with no durable intent", request.Operation)
	first, says := r.answers[request.Operation], r.says[request.Op]
	switch {
	case says != "" && !says.Final():
		return request.Answer(says)
	case first != nil:
	case request.Op == kernel.Reconcile:
		return request.Answer(kernel.Absent)
	case request.Op == kernel.Seal:
		first = request.Refuse(kernel.Sealed)
	case says == kernel.Refused:
		first = request.Refuse(kernel.OwnerDenied)
	default:
		r.effects, first = append(r.effects, request.Op), request.Answer(kernel.Applied)
		first.Receipt = &kernel.Receipt{Proposal: request.Grant.Decision.Proposal, Owner: request.To, Operation: request.Operation, Verb: request.Op}
	}
	r.answers[request.Operation] = first
	return &kernel.Reply{Request: request, Outcome: first.Outcome, Reason: first.Reason, Receipt: first.Receipt}
}

// advance delivers the pending request and its reply, or with none lets the timer fire.
func (r *rig) advance() {
	request := r.pending
	if r.pending = nil; request == nil {
		r.now++
		r.step(kernel.Input{Kind: kernel.TimedOut})
		return
	}
	r.step(kernel.Input{Kind: kernel.Replied, Reply: r.serve(request)})
}

func (r *rig) until(done func() bool) {
	r.Helper()
	for steps := 0; !done(); steps++ {
		require.Less(r, steps, 2000, "stuck at %+v after %v", r.status, r.effects)
		r.advance()
	}
}

// untilSent stops with a request for an op pending.
func (r *rig) untilSent(op kernel.Op) {
	r.Helper()
	r.until(func() bool { return r.pending != nil && r.pending.Op == op })
}

func (r *rig) untilStage(stages ...kernel.Stage) {
	r.Helper()
	r.until(func() bool { return slices.Contains(stages, r.status.Stage) })
}

// finish tells a winner to retire, and returns the one terminal receipt.
func (r *rig) finish() *kernel.Receipt {
	r.Helper()
	r.untilStage(kernel.Holding, kernel.Ended)
	r.signal(kernel.RetireSignal, 0)
	r.untilStage(kernel.Ended)
	journal := r.journal()
	ending := journal.First(kernel.EndingRecord)
	require.Same(r, journal[len(journal)-1], ending)
	require.Equal(r, r.config.Grant.Proposal.Digest(), ending.Receipt.Proposal)
	require.Equal(r, r.config.Grant.Decision.Digest(), ending.Receipt.Decision)
	require.Equal(r, ending.Receipt.Ending == kernel.Completed, journal.First(kernel.ActivationRecord) != nil)
	require.Equal(r, ending.Receipt.Ending == kernel.Completed, slices.Contains(r.lineage(), r.config.Grant.Successor()))
	return ending.Receipt
}

func (r *rig) journal() kernel.Journal {
	journal, err := r.store.Load(r.Context(), transition.JournalOf(r.config.Grant))
	require.NoError(r, err)
	return journal
}

func (r *rig) lineage() kernel.Lineage {
	lineage, err := r.store.Lineage(r.Context(), scope, 0)
	require.NoError(r, err)
	return lineage
}

// rivalWins moves the head on by one epoch, and returns the proposal that did it.
func (r *rig) rivalWins() kernel.Digest {
	latest := r.lineage().Latest(scope)
	head := kernel.Head{Scope: scope, Epoch: latest.Epoch + 1, Parent: latest.Digest(), Proposal: kernel.Digest{1, byte(latest.Epoch)}}
	held, err := r.store.Swap(r.Context(), head)
	require.NoError(r, err)
	require.True(r, held)
	return head.Proposal
}

func (r *rig) requireEffects(want ...kernel.Op) {
	r.Helper()
	require.Equal(r, want, r.effects)
}

func (r *rig) requireAborted(reason kernel.Reason) {
	r.Helper()
	receipt := r.finish()
	require.Equal(r, kernel.Aborted, receipt.Ending)
	require.Equal(r, reason, receipt.Reason)
}

func (r *rig) requireSuperseded(winner kernel.Digest) {
	r.Helper()
	receipt := r.finish()
	require.Equal(r, kernel.Superseded, receipt.Ending)
	require.Equal(r, winner, receipt.Winner)
}

// wholeLife is the effects of a recruitment that got as far as its specialist.
var wholeLife = []kernel.Op{kernel.Reserve, kernel.Activate, kernel.Checkpoint, kernel.Fence, kernel.Retire, kernel.Release}
