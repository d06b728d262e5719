package plan_test

import (
	"crypto/ed25519"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/kernel/plan"
	"github.com/morphsim/morphsim/kernel/work"
)

const timeout kernel.Time = 10

func sum(words ...any) kernel.Digest { return kernel.DigestOf(fmt.Appendln(nil, words...)) }

// A person's signature is a digest of their key and what they sign, which is quick to check.
type person kernel.Principal

const board, reviewer, curator person = "board", "reviewer", "curator"

func (p person) issuer() kernel.Issuer {
	return kernel.Issuer{Name: kernel.Principal(p), Key: []byte(p)}
}

func (p person) sign(digest kernel.Digest) kernel.Signature {
	signature := sum(p, digest)
	return signature[:]
}

func (p person) rules(offer plan.Offer, subject plan.Subject, choice plan.Choice) plan.Ruling {
	ruling := plan.Ruling{Offer: offer, Subject: subject, Choice: choice}
	ruling.Signature = p.sign(ruling.Digest())
	return ruling
}

var trust = &kernel.Trust{
	Issuers: []kernel.Issuer{board.issuer()},
	Verify: func(key ed25519.PublicKey, signed kernel.Digest, signature kernel.Signature) bool {
		return slices.Equal(person(key).sign(signed), signature)
	},
}

func deciding(candidate, lessons plan.Choice) func(plan.Offer) []plan.Ruling {
	return func(offer plan.Offer) []plan.Ruling {
		return []plan.Ruling{reviewer.rules(offer, plan.OnCandidate, candidate), curator.rules(offer, plan.OnLessons, lessons)}
	}
}

func content(source any) plan.Content {
	return plan.Content{{Store: "docs", Digest: sum("docs")}, {Store: "source", Digest: sum(source)}}
}

// A rig serves a plan's coordinator at once and in order. Its hooks are for tests to replace.
type rig struct {
	t    *testing.T
	plan *plan.Plan

	finds  func(source kernel.Address, query plan.Query) bool
	submit func(brief plan.Brief, submission *plan.Submission)
	grade  func(order plan.CheckOrder, result *plan.CheckResult)
	refuse func(request *kernel.Request) kernel.Reason
	decide func(plan.Offer) []plan.Ruling
	// served sees each request after it has been served, and reports whether to crash before its reply.
	served func(request *kernel.Request) bool

	store   host.Memory
	now     kernel.Time
	signals []kernel.Signal
	held    plan.Content
	answers map[kernel.OperationID]kernel.Reply
	// asked lists the sources that were asked, briefs what the workspace was told, and effects what owners did.
	asked   []kernel.Address
	briefs  []plan.Brief
	effects []*kernel.Request
}

// newRig has one row for each name. One that starts with "gate" is a gate.
func newRig(t *testing.T, rows ...plan.RowID) *rig {
	r := &rig{
		t: t, answers: map[kernel.OperationID]kernel.Reply{}, decide: deciding(plan.Approve, plan.Approve),
		finds:  func(kernel.Address, plan.Query) bool { return true },
		submit: func(plan.Brief, *plan.Submission) {},
		grade:  func(plan.CheckOrder, *plan.CheckResult) {},
		refuse: func(*kernel.Request) kernel.Reason { return "" },
		served: func(*kernel.Request) bool { return false },
		plan: &plan.Plan{
			Name: "p", Proposer: "planner", Scope: kernel.Scope{Tenant: "t", Mission: "m"}, Instructions: sum("instructions"),
			Base: content("base"), MaxHits: 2, CandidateDecider: reviewer.issuer(), LessonsDecider: curator.issuer(),
		},
	}
	for _, id := range rows {
		r.plan.Rows = append(r.plan.Rows, plan.Row{ID: id, Checks: []plan.Check{"build", "test"}, Gate: len(id) >= 4 && id[:4] == "gate"})
	}
	return r
}

func (r *rig) boot() kernel.Machine {
	return plan.New(plan.Config{Plan: r.plan, Trust: trust, Approver: "approver", Timeout: timeout})
}

// run starts a coordinator, and again after each crash, until it ends or waits for a ruling that never comes.
func (r *rig) run() kernel.Status {
	machine, inputs, told := r.boot(), []kernel.Input{{Kind: kernel.Start}}, 0
	var status kernel.Status
	for range 10_000 {
		for ; told < len(r.signals); told++ {
			inputs = append(inputs, kernel.Input{Kind: kernel.Signalled, Signal: r.signals[told]})
		}
		if len(inputs) == 0 {
			if status.Stage != kernel.Working {
				return status
			}
			r.now, inputs = r.now+timeout, []kernel.Input{{Kind: kernel.TimedOut}}
		}
		var out kernel.Commands
		inputs[0].Now = r.now
		machine.Step(inputs[0], &out)
		require.NoError(r.t, out.Err)
		if inputs = inputs[1:]; out.Status.Stage != "" {
			status = out.Status
			r.hear(status)
		}
		for _, request := range out.Requests {
			inputs = append(inputs, kernel.Input{Kind: kernel.Replied, Reply: r.serve(request)})
			if r.served(request) {
				machine, inputs, told = r.boot(), []kernel.Input{{Kind: kernel.Start}}, 0
			}
		}
	}
	require.FailNow(r.t, "the plan does not advance")
	return status
}

func (r *rig) finish() plan.Result {
	status := r.run()
	require.Equal(r.t, kernel.Ended, status.Stage)
	return decode[plan.Result](r, status.Output)
}

func (r *rig) hear(status kernel.Status) {
	if status.Stage != kernel.Holding {
		return
	}
	for _, ruling := range r.decide(decode[plan.Offer](r, status.Output)) {
		if !slices.Contains(r.signals, ruling.Signal()) {
			r.signals = append(r.signals, ruling.Signal())
		}
	}
}

func decode[T any](r *rig, payload kernel.Payload) T {
	value, err := kernel.Decode[T](payload)
	require.NoError(r.t, err)
	return value
}

func (r *rig) serve(request *kernel.Request) *kernel.Reply {
	switch known, repeated := r.answers[request.Operation]; {
	case request.To == kernel.Store:
		reply, err := host.Serve(r.t.Context(), &r.store, request)
		require.NoError(r.t, err)
		return reply
	case repeated:
		known.Request = request
		return &known
	case request.Op == kernel.Reconcile:
		return request.Answer(kernel.Absent)
	}
	reply := request.Answer(kernel.Applied)
	switch reason := r.refuse(request); {
	case reason != "":
		reply = request.Refuse(reason)
	case request.Operation == "":
		reply.Output = r.query(request)
	case request.Op == plan.Freeze && input[plan.Frozen](r, request).Content != r.held.Digest():
		reply = request.Refuse(plan.ContentChanged)
	default:
		r.effects = append(r.effects, request)
		reply.Receipt = &kernel.Receipt{Proposal: request.Grant.Decision.Proposal, Owner: request.To, Operation: request.Operation, Verb: request.Op}
	}
	if request.Operation != "" {
		r.answers[request.Operation] = *reply
	}
	return reply
}

func (r *rig) query(request *kernel.Request) kernel.Payload {
	switch request.Op {
	case plan.Lookup:
		if r.asked = append(r.asked, request.To); r.finds(request.To, decode[plan.Query](r, request.Input)) {
			return kernel.Encode([]kernel.Digest{sum(1), sum(2), sum(3)})
		}
		return "[]"
	case plan.Work:
		brief := decode[plan.Brief](r, request.Input)
		submission := plan.Submission{
			Content: content(brief.Entry.Row), Lesson: sum("lesson", brief.Entry.Row),
			Disposition: plan.Disposition{Source: "changed", Tests: "run", Installation: "none"},
		}
		r.submit(brief, &submission)
		r.briefs, r.held = append(r.briefs, brief), submission.Content
		return kernel.Encode(submission)
	case plan.RunCheck:
		order := decode[plan.CheckOrder](r, request.Input)
		result := plan.CheckResult{Check: order.Check, Content: r.held.Digest(), Grade: plan.Passed}
		r.grade(order, &result)
		return kernel.Encode(result)
	default:
		invocation := decode[work.Invocation](r, request.Input)
		return kernel.Encode(r.approve(&invocation))
	}
}

func (r *rig) approve(invocation *work.Invocation) *kernel.Grant {
	scope, issuer := r.plan.Scope, kernel.Principal(board)
	g := &kernel.Grant{Proposal: kernel.Proposal{Proposer: r.plan.Proposer, Scope: scope, Plan: []kernel.Effect{invocation.Effect()}, Expires: kernel.Never}}
	g.Decision = kernel.Decision{Issuer: issuer, Proposal: g.Proposal.Digest(), Scope: scope, Expires: kernel.Never}
	g.Mandate = kernel.Mandate{Issuer: issuer, Subject: r.plan.Proposer, Scope: scope, Expires: kernel.Never}
	g.Decision.Signature, g.Mandate.Signature = board.sign(g.Decision.Digest()), board.sign(g.Mandate.Digest())
	return g
}

func input[T any](r *rig, request *kernel.Request) T {
	value, err := plan.InputOf[T](request)
	require.NoError(r.t, err)
	return value
}

// made returns the inputs of the effects of one verb.
func made[T any](r *rig, verb kernel.Op) (inputs []T) {
	for _, request := range r.effects {
		if request.Op == verb {
			inputs = append(inputs, input[T](r, request))
		}
	}
	return inputs
}

func (r *rig) journal() kernel.Journal {
	journal, err := r.store.Load(r.t.Context(), plan.JournalOf(r.plan))
	require.NoError(r.t, err)
	return journal
}

func records[T any](r *rig, recordType kernel.RecordType) (data []T) {
	for _, record := range r.journal() {
		if record.Type == recordType {
			data = append(data, decode[T](r, record.Data))
		}
	}
	return data
}

func (r *rig) lineage() kernel.Lineage {
	lineage, err := r.store.Lineage(r.t.Context(), r.plan.Scope, 0)
	require.NoError(r.t, err)
	return lineage
}
