package main

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
)

const poolAddress kernel.Address = "pool"

// A pool is the host.Owner of workers. Its whole state is one answer for each
// identity: a worker takes jobs from the receipt of its activation until that of its
// fence. So one conditional write makes an effect, deduplicates it, or seals it.
type pool struct {
	answers host.Store
	out     io.Writer
	running sync.Mutex // held for the length of a job
}

// Apply implements host.Owner.
func (p *pool) Apply(ctx context.Context, request *kernel.Request) (*kernel.Reply, error) {
	// A stranger's request is refused and forgotten, or it could use up an identity.
	if reason := authenticate(request); reason != "" {
		return request.Refuse(reason), nil
	}
	if !planned(request) {
		return request.Refuse(kernel.WrongPlan), nil
	}
	grant := request.Grant
	// Cleanup is allowed after a grant has lapsed, and a new effect is not.
	if reason := trust.Check(grant, host.Now()); reason != "" && request.Op == kernel.Activate {
		return p.settle(ctx, request, &kernel.Record{Type: kernel.RefusalRecord, Reason: reason})
	}
	if request.Op == kernel.Retire {
		if !p.running.TryLock() {
			return request.Answer(kernel.NotYet), nil
		}
		defer p.running.Unlock()
	}
	return p.settle(ctx, request, &kernel.Record{Type: kernel.ReceiptRecord, Receipt: &kernel.Receipt{
		Proposal: grant.Decision.Proposal, Decision: grant.Decision.Digest(), Owner: poolAddress, Operation: request.Operation, Verb: request.Op,
	}})
}

// Reconcile implements host.Owner.
func (p *pool) Reconcile(ctx context.Context, request *kernel.Request) (*kernel.Reply, error) {
	if reason := authenticate(request); reason != "" {
		return request.Refuse(reason), nil
	}
	return p.recall(ctx, request)
}

// Seal implements host.Owner.
func (p *pool) Seal(ctx context.Context, request *kernel.Request) (*kernel.Reply, error) {
	if reason := authenticate(request); reason != "" {
		return request.Refuse(reason), nil
	}
	return p.settle(ctx, request, &kernel.Record{Type: kernel.RefusalRecord, Reason: kernel.Sealed})
}

func authenticate(request *kernel.Request) kernel.Reason {
	if request.Grant == nil {
		return kernel.WrongPlan
	}
	return trust.CheckDecision(request.Grant)
}

// planned reports whether a request is for an approved worker, or for its cleanup.
func planned(request *kernel.Request) bool {
	plan := request.Grant.Proposal.Plan
	if request.Step < 0 || request.Step >= len(plan) || plan[request.Step].Owner != poolAddress || plan[request.Step].Verb != kernel.Activate {
		return false
	}
	switch request.Op {
	case kernel.Activate, kernel.Checkpoint, kernel.Fence, kernel.Retire:
		return request.Operation == kernel.Identity(request.Grant.Decision.Proposal, request.Step, request.Op)
	default:
		return false
	}
}

func keyOf(request *kernel.Request) kernel.JournalID {
	return kernel.JournalID(fmt.Sprintf("%s %s", request.Grant.Decision.Proposal, request.Operation))
}

// settle gives an identity its answer, unless it has one, and replies with the one that stands.
func (p *pool) settle(ctx context.Context, request *kernel.Request, answer *kernel.Record) (*kernel.Reply, error) {
	first, err := p.answers.Append(ctx, keyOf(request), 0, answer)
	if err != nil {
		return nil, err
	}
	if first && answer.Applied() {
		fmt.Fprintln(p.out, "pool:", request.Op)
	}
	return p.recall(ctx, request)
}

func (p *pool) recall(ctx context.Context, request *kernel.Request) (*kernel.Reply, error) {
	answers, err := p.answers.Load(ctx, keyOf(request))
	switch {
	case err != nil:
		return nil, err
	case len(answers) == 0:
		return request.Answer(kernel.Absent), nil
	case answers[0].Applied():
		return &kernel.Reply{Outcome: kernel.Applied, Receipt: answers[0].Receipt}, nil
	}
	return request.Refuse(answers[0].Reason), nil
}

// work has a grant's worker do a job, if it is active and has no fence.
func (p *pool) work(ctx context.Context, grant *kernel.Grant, number int, length time.Duration) error {
	p.running.Lock()
	defer p.running.Unlock()
	activation, err := p.recall(ctx, grant.Request(0))
	if err != nil {
		return err
	}
	fence, err := p.recall(ctx, grant.Cleanup(0, kernel.Fence))
	if err != nil {
		return err
	}
	if activation.Outcome != kernel.Applied || fence.Outcome == kernel.Applied {
		return fmt.Errorf("job %d is refused: the worker takes no jobs", number)
	}
	fmt.Fprintln(p.out, "worker: job", number)
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
