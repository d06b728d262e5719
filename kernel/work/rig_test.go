package work

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/kernel/work/seating"
)

const text Type = "text"

var signingKey = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))

// step returns an item that joins its name and the outputs of its sources, in the order given.
func step(id ItemID, sources ...ItemID) Item {
	item := Item{ID: id, Operation: "join", Cost: 1, Outputs: []Port{{Name: "out", Type: text}}, After: sources}
	item.Inputs = []Input{Literal("name", Value{Type: text, Data: string(id)})}
	for _, source := range sources {
		item.Inputs = append(item.Inputs, Bound(string(source), text, source, "out"))
	}
	return item
}

func with(item Item, change func(*Item)) Item {
	change(&item)
	return item
}

func using(resource Resource) func(*Item) {
	return func(item *Item) { item.Uses = []Use{{Resource: resource}} }
}

func saving(item *Item) { item.Operation, item.Effect = "save", true }

func graphOf(items ...Item) *Graph { return &Graph{Items: items} }

// A rig drives one task by hand, and plays everyone whom it calls.
type rig struct {
	t       *testing.T
	config  Config
	store   host.Memory
	machine kernel.Machine
	now     kernel.Time
	signals []kernel.Signal
	// crashAt is the request after which the coordinator crashes, counted from 1.
	crashAt, requests int

	// These may spoil an answer. A nil reply from intercept lets the request through.
	intercept func(*kernel.Request) *kernel.Reply
	outcome   func(*Invocation, *Outcome)
	propose   func(*kernel.Proposal)
	advise    func(*Consultation) Advice

	invoked []Invocation
	effects map[kernel.OperationID]*kernel.Reply
	report  Report
	stage   kernel.Stage
	err     error
}

func newRig(t *testing.T, graph *Graph) *rig {
	worker := Implementation{Worker: "worker", Artifact: kernel.Digest{1}, Admission: kernel.Digest{2}}
	return &rig{t: t, now: 100, effects: map[kernel.OperationID]*kernel.Reply{}, config: Config{
		Task: "task", Graph: *graph, Adviser: "adviser", Timeout: 10,
		Limits:    Limits{Budget: 1000, Revisions: 8, Retries: 1, MaxAge: 5},
		Catalogue: Catalogue{"join": worker, "solve": worker, "save": {Worker: "disk"}},
		Authority: Authority{
			Approver: "approver", Subject: "user", Scope: kernel.Scope{Tenant: "a", Mission: "m"},
			Trust: &kernel.Trust{Issuers: []kernel.Issuer{{Name: "issuer", Key: signingKey.Public().(ed25519.PublicKey)}}},
		},
	}}
}

func (r *rig) start() *rig {
	r.machine = New(r.config)
	r.drive(kernel.Input{Kind: kernel.Start})
	for _, signal := range r.signals {
		r.drive(kernel.Input{Kind: kernel.Signalled, Signal: signal})
	}
	return r
}

func (r *rig) signal(signal kernel.Signal) {
	r.signals = append(r.signals, signal)
	r.drive(kernel.Input{Kind: kernel.Signalled, Signal: signal})
}

// ask sends a change, and returns its refusal as text, which is empty if it was made.
func (r *rig) ask(change Change) string {
	change.ID = ChangeID(fmt.Sprint("change-", len(r.signals)))
	if change.Cause.Name == "" {
		change.Cause.Name = "wish"
	}
	r.signal(change.Signal())
	verdict, given := r.report.Verdict(change.ID)
	require.True(r.t, given)
	if verdict.Refusal == nil {
		return ""
	}
	return verdict.Refusal.Error()
}

func (r *rig) loss(resource Resource, age kernel.Time) Change {
	return Change{Way: Continuation, Cause: kernel.Observation{Name: string(resource), At: r.now - age}}
}

func (r *rig) drive(in kernel.Input) {
	for {
		var out kernel.Commands
		in.Now = r.now
		r.machine.Step(in, &out)
		if r.err = out.Err; out.Status.Stage != "" {
			r.stage = out.Status.Stage
		}
		if out.Status.Output != "" {
			r.report = decoded[Report](r.t, out.Status.Output)
		}
		if len(out.Requests) == 0 {
			return
		}
		in = kernel.Input{Kind: kernel.Replied, Reply: r.serve(out.Requests[0])}
		if r.requests++; r.requests == r.crashAt {
			r.start()
			return
		}
	}
}

func decoded[T any](t *testing.T, payload kernel.Payload) T {
	value, err := kernel.Decode[T](payload)
	require.NoError(t, err)
	return value
}

func (r *rig) serve(request *kernel.Request) *kernel.Reply {
	if r.intercept != nil {
		if reply := r.intercept(request); reply != nil {
			return reply
		}
	}
	reply := request.Answer(kernel.Applied)
	switch {
	case request.To == kernel.Store:
		stored, err := host.Serve(context.Background(), &r.store, request)
		require.NoError(r.t, err)
		return stored
	case request.Op == Compute:
		reply.Output = r.compute(request.Input)
	case request.Op == Approve:
		reply.Output = kernel.Encode(r.approve(decoded[Invocation](r.t, request.Input)))
	case request.Op == Advise:
		consultation := decoded[Consultation](r.t, request.Input)
		reply.Output = kernel.Encode(r.advise(&consultation))
	default:
		return r.own(request)
	}
	return reply
}

func (r *rig) own(request *kernel.Request) *kernel.Reply {
	switch {
	case r.effects[request.Operation] != nil:
	case request.Op == kernel.Reconcile:
		return request.Answer(kernel.Absent)
	case request.Op == kernel.Seal:
		r.effects[request.Operation] = request.Refuse(kernel.Sealed)
	default:
		require.Equal(r.t, request.Grant.Proposal.Plan[0].Input, request.Input.Digest())
		r.effects[request.Operation] = &kernel.Reply{Outcome: kernel.Applied, Receipt: &kernel.Receipt{
			Proposal: request.Grant.Decision.Proposal, Owner: request.To, Operation: request.Operation,
			Verb: request.Op, Result: r.compute(request.Input),
		}}
	}
	reply := *r.effects[request.Operation]
	reply.Request = request
	return &reply
}

func (r *rig) compute(payload kernel.Payload) kernel.Payload {
	invocation := decoded[Invocation](r.t, payload)
	if n := len(r.invoked); n == 0 || r.invoked[n-1].ID != invocation.ID {
		r.invoked = append(r.invoked, invocation)
	}
	var words []string
	for _, argument := range invocation.Arguments {
		words = append(words, argument.Data)
	}
	for _, lost := range invocation.Lost {
		words = append(words, "-"+string(lost))
	}
	outcome := Outcome{Outputs: []Value{{Type: text, Data: strings.Join(words, " ")}}}
	if problem, ok := Decode[seating.Problem](invocation.Arguments[0].Value, TypeProblem); ok {
		answer, _ := problem.Solve()
		outcome.Outputs = []Value{Encode(TypeAnswer, answer)}
	}
	if r.outcome != nil {
		r.outcome(&invocation, &outcome)
	}
	return kernel.Encode(outcome)
}

func (r *rig) approve(invocation Invocation) kernel.Grant {
	proposal := kernel.Proposal{
		Name: string(invocation.ID), Proposer: r.config.Subject, Scope: r.config.Scope,
		Plan: []kernel.Effect{invocation.Effect()}, Expires: kernel.Never,
	}
	if r.propose != nil {
		r.propose(&proposal)
	}
	g := kernel.Grant{
		Proposal: proposal,
		Decision: kernel.Decision{Issuer: "issuer", Proposal: proposal.Digest(), Scope: proposal.Scope, Expires: kernel.Never},
		Mandate:  kernel.Mandate{Issuer: "issuer", Subject: proposal.Proposer, Scope: proposal.Scope, Expires: kernel.Never},
	}
	decision, mandate := g.Decision.Digest(), g.Mandate.Digest()
	g.Decision.Signature, g.Mandate.Signature = ed25519.Sign(signingKey, decision[:]), ed25519.Sign(signingKey, mandate[:])
	return g
}

// ran lists the items that were carried out, in order.
func (r *rig) ran() string {
	var items []string
	for _, invocation := range r.invoked {
		items = append(items, string(invocation.Item))
	}
	return strings.Join(items, " ")
}

func (r *rig) result(id ItemID) Result {
	require.Equal(r.t, Done, r.report.Item(id).State, "item %s", id)
	return *r.report.Item(id).Result
}

func (r *rig) journal() kernel.Journal {
	journal, err := r.store.Load(context.Background(), JournalOf(r.config.Task))
	require.NoError(r.t, err)
	return journal
}
