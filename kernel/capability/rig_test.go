package capability_test

import (
	"context"
	"crypto/ed25519"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/kernel/host/wasm"
	"github.com/morphsim/morphsim/kernel/work"
)

var (
	engine     = wasm.NewHost(wasm.Compiler)
	signingKey = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	scope      = kernel.Scope{Tenant: "a", Mission: "m"}
	key        = capability.Key{Contract: capability.DefaultAffine, Owner: "owner", Scope: scope, Profile: capability.Metered}
)

const (
	now       kernel.Time = 100
	skewBound kernel.Time = 4
	lifetime  kernel.Time = 50
	// secret is one whose cases find the flaw of the module one-wrong, and miss that of trap.
	secret = 2
)

func module(t *testing.T, name string) []byte {
	code, err := os.ReadFile("../host/wasm/testdata/" + name + ".wasm")
	require.NoError(t, err)
	return code
}

func decoded[T any](t *testing.T, payload kernel.Payload) T {
	value, err := kernel.Decode[T](payload)
	require.NoError(t, err)
	return value
}

// A rig plays everyone whom a task calls. It outlives the tasks that it runs.
type rig struct {
	t         *testing.T
	store     host.Memory
	catalogue *capability.Catalogue
	records   []capability.Record
	modules   map[kernel.Digest][]byte
	effects   map[kernel.OperationID]*kernel.Reply

	// These shape the next task.
	authored  bool
	contract  capability.Contract
	arguments []work.Value
	// drafts names the modules that the generator or the author makes, in order.
	drafts           []string
	author, examiner kernel.Principal
	// intercept may answer a request in its service's place, and spoil may change a true answer.
	intercept func(*kernel.Request) *kernel.Reply
	spoil     func(*kernel.Reply)
	// crashAt is the request after which the coordinator crashes, counted from 1.
	crashAt int

	// These are of the latest task.
	task     work.TaskID
	machine  kernel.Machine
	requests []*kernel.Request
	briefs   []capability.Brief
	report   work.Report
	err      error
}

func newRig(t *testing.T, drafts ...string) *rig {
	return &rig{
		t: t, catalogue: capability.NewCatalogue(engine, "operator"),
		modules: map[kernel.Digest][]byte{}, effects: map[kernel.OperationID]*kernel.Reply{},
		contract: capability.DefaultAffine, arguments: []work.Value{work.Integer(31)}, drafts: drafts, author: "author", examiner: "examiner",
	}
}

func (r *rig) keep(name string) capability.Artifact {
	code := module(r.t, name)
	r.modules[kernel.DigestOf(code)] = code
	return capability.ArtifactOf(code)
}

// remember gives memory a record of a module, and returns it for the test to change.
func (r *rig) remember(name string) *capability.Record {
	r.records = append(r.records, capability.Record{Key: key, Artifact: r.keep(name), Expires: kernel.Never})
	return &r.records[len(r.records)-1]
}

// alter changes the true answers to one kind of query.
func alter[T any](r *rig, op kernel.Op, change func(*T)) {
	r.spoil = func(reply *kernel.Reply) {
		if reply.Request.Op == op {
			answer := decoded[T](r.t, reply.Output)
			change(&answer)
			reply.Output = kernel.Encode(answer)
		}
	}
}

func (r *rig) config() work.Config {
	item := work.Item{
		ID: "item", Operation: "missing", Cost: 1, Outputs: []work.Port{{Name: "y", Type: work.TypeInteger}}, Uses: []work.Use{{Resource: "disk"}},
	}
	for i, argument := range r.arguments {
		item.Inputs = append(item.Inputs, work.Literal(strings.Repeat("x", i+1), argument))
	}
	trust := &kernel.Trust{Issuers: []kernel.Issuer{{Name: "issuer", Key: signingKey.Public().(ed25519.PublicKey)}}, SkewBound: skewBound}
	site := capability.Site{
		Authority: work.Authority{Approver: "approver", Subject: "user", Scope: scope, Trust: trust},
		Contracts: map[work.Operation]capability.Contract{"missing": r.contract},
		Memory:    "memory", Reviewer: "reviewer", Runtime: "runtime", Retries: 1,
	}
	config := work.Config{
		Task: r.task, Authority: site.Authority, Graph: work.Graph{Items: []work.Item{item}}, Limits: work.Limits{Budget: 1, Revisions: 1}, Timeout: 10,
		Acquirer: &capability.Retrieval{Site: site, Generator: "generator", Owner: key.Owner, Lifetime: lifetime},
	}
	if r.authored {
		config.Acquirer = &capability.Authoring{Site: site, Author: "author", Examiner: "examiner"}
	}
	return config
}

// run takes a new task as far as it goes, and returns its item's output, or why it has none.
func (r *rig) run() string {
	r.task, r.requests, r.briefs, r.report = r.task+"t", nil, nil, work.Report{}
	return r.restart()
}

func (r *rig) restart() string {
	r.machine = work.New(r.config())
	return r.drive(kernel.Input{Kind: kernel.Start})
}

func (r *rig) drive(in kernel.Input) string {
	for {
		var out kernel.Commands
		in.Now = now
		r.machine.Step(in, &out)
		if r.err = out.Err; out.Status.Output != "" {
			r.report = decoded[work.Report](r.t, out.Status.Output)
		}
		if len(out.Requests) == 0 {
			break
		}
		r.requests = append(r.requests, out.Requests[0])
		in = kernel.Input{Kind: kernel.Replied, Reply: r.serve(out.Requests[0])}
		if len(r.requests) == r.crashAt {
			return r.restart()
		}
	}
	item := r.report.Item("item")
	if item.State == work.Done {
		return item.Result.Outputs[0].Data
	}
	return string(item.Reason)
}

// asked lists the latest task's requests to anyone but the store.
func (r *rig) asked() string {
	var ops []string
	for _, request := range r.requests {
		if request.To != kernel.Store {
			ops = append(ops, string(request.Op))
		}
	}
	return strings.Join(ops, " ")
}

func (r *rig) journal(types ...kernel.RecordType) kernel.Journal {
	journal, err := r.store.Load(context.Background(), work.JournalOf(r.task))
	require.NoError(r.t, err)
	return slices.DeleteFunc(slices.Clone(journal), func(record *kernel.Record) bool { return !slices.Contains(types, record.Type) })
}

func (r *rig) serve(request *kernel.Request) (reply *kernel.Reply) {
	if r.intercept != nil {
		if reply = r.intercept(request); reply != nil {
			return reply
		}
	}
	switch {
	case request.To == kernel.Store:
		reply, r.err = host.Serve(context.Background(), &r.store, request)
		require.NoError(r.t, r.err)
		return reply
	case request.Operation != "":
		return r.own(request)
	}
	reply = request.Answer(kernel.Applied)
	if reply.Output = r.answer(request); r.spoil != nil {
		r.spoil(reply)
	}
	return reply
}

func (r *rig) answer(request *kernel.Request) kernel.Payload {
	switch t, input := r.t, request.Input; request.Op {
	case capability.OpSearch:
		return kernel.Encode(r.records)
	case capability.OpReview:
		subject := decoded[capability.Subject](t, input)
		return kernel.Encode(capability.Review{Subject: subject, Budget: subject.Artifact.Length})
	case capability.OpRead:
		return kernel.Encode(r.modules[decoded[capability.Reading](t, input).Artifact.Digest])
	case capability.OpExamine:
		trial := decoded[capability.Trial](t, input)
		return kernel.Encode(trial.Report(r.examiner, engine.Examine(trial.Code, trial.Contract, secret)))
	case capability.OpAdmit:
		return kernel.Encode(r.catalogue.Admit(new(decoded[capability.Trial](t, input))))
	case work.Approve:
		return kernel.Encode(grant(decoded[work.Invocation](t, input)))
	default:
		result, refusal := r.catalogue.Call(new(decoded[work.Invocation](t, input)))
		require.Nil(t, refusal)
		return kernel.Encode(work.Outcome{Outputs: []work.Value{work.Integer(result.Value)}})
	}
}

func grant(invocation work.Invocation) kernel.Grant {
	g := kernel.Grant{
		Proposal: kernel.Proposal{Name: string(invocation.ID), Proposer: "user", Scope: scope, Plan: []kernel.Effect{invocation.Effect()}, Expires: kernel.Never},
		Mandate:  kernel.Mandate{Issuer: "issuer", Subject: "user", Scope: scope, Expires: kernel.Never},
	}
	g.Decision = kernel.Decision{Issuer: "issuer", Proposal: g.Proposal.Digest(), Scope: scope, Expires: kernel.Never}
	sign := func(digest kernel.Digest) kernel.Signature { return ed25519.Sign(signingKey, digest[:]) }
	g.Decision.Signature, g.Mandate.Signature = sign(g.Decision.Digest()), sign(g.Mandate.Digest())
	return g
}

func (r *rig) own(request *kernel.Request) *kernel.Reply {
	if r.effects[request.Operation] == nil {
		if request.Op == kernel.Reconcile {
			return request.Answer(kernel.Absent)
		}
		require.Equal(r.t, request.Grant.Proposal.Plan[0].Input, request.Input.Digest())
		r.effects[request.Operation] = &kernel.Reply{Outcome: kernel.Applied, Receipt: &kernel.Receipt{
			Proposal: request.Grant.Decision.Proposal, Owner: request.To, Operation: request.Operation, Verb: request.Op, Result: r.apply(request),
		}}
	}
	reply := *r.effects[request.Operation]
	reply.Request = request
	return &reply
}

func (r *rig) apply(request *kernel.Request) kernel.Payload {
	switch request.Op {
	case capability.OpInstall:
		installation, _ := capability.ArgumentOf[capability.Installation](request.Input)
		require.Empty(r.t, r.catalogue.Install(installation))
	case capability.OpRemember:
		record, _ := capability.ArgumentOf[capability.Record](request.Input)
		r.records = append(r.records, record)
	default:
		brief, _ := capability.ArgumentOf[capability.Brief](request.Input)
		r.briefs = append(r.briefs, brief)
		return kernel.Encode(capability.Submission{By: r.author, Artifact: r.keep(r.drafts[len(r.briefs)-1])})
	}
	return ""
}

// refuse has a service refuse some requests, each until the count runs out.
func (r *rig) refuse(op kernel.Op, times int, reason kernel.Reason) {
	r.intercept = func(request *kernel.Request) *kernel.Reply {
		if request.Op != op || times == 0 {
			return nil
		}
		times--
		return request.Refuse(reason)
	}
}
