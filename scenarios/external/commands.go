package external

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
)

// This file turns an answer into a machine's commands. It refuses only what cannot
// be delivered. What is merely wrong goes through, for owners and the oracle to judge.

// maxTimerTicks keeps every moment of a run exact for JSON readers.
const maxTimerTicks kernel.Time = 1 << 40

// An answer is a line from a program, as read. Runs share it, and never change it.
type answer struct {
	text []byte
	commands
	requests []request // those of Send
}

// readAnswer reads each distinct line once.
func (p *Program) readAnswer(text []byte) (_ *answer, err error) {
	if known, ok := p.read.recall(string(text)); ok {
		return known, nil
	}
	given := &answer{text: bytes.Clone(text)}
	if given.commands, err = decode[commands](text); err != nil {
		return nil, err
	}
	given.requests = make([]request, len(given.Send))
	for i, written := range given.Send {
		if written[0] != '{' {
			return nil, fmt.Errorf("send[%d]: a request is a JSON object", i)
		}
		if given.requests[i], err = decode[request](written); err != nil {
			return nil, fmt.Errorf("send[%d]: %w", i, err)
		}
	}
	p.read.keep(string(text), given, 4*len(text))
	return given, nil
}

func (m *machine) obey(given *answer, out *kernel.Commands) error {
	for i, written := range given.Send {
		sent, err := given.requests[i].under(m.assigned.Grant)
		if err != nil {
			return fmt.Errorf("send[%d]: %w", i, err)
		}
		m.session.written[sent] = written
		out.Send(sent)
	}
	for i, t := range given.Timers {
		switch {
		case t.Stop && t.After == nil:
			out.StopTimer(t.Timer)
		case !t.Stop && t.After != nil && *t.After >= 0 && *t.After <= maxTimerTicks:
			out.SetTimer(t.Timer, *t.After)
		default:
			return fmt.Errorf(`timers[%d]: a timer has either "after", from 0 to %d, or "stop": true`, i, maxTimerTicks)
		}
	}
	switch {
	case len(given.InDoubt) > 0 && (given.Stage != kernel.Ended || m.assigned.Terms == nil):
		return errors.New(`"in_doubt" comes with the stage "ended", and only in a world file`)
	case len(given.InDoubt) > 0:
		out.Status, m.ended = kernel.Status{Stage: kernel.Ended, Output: kernel.Encode(transition.Result{InDoubt: given.InDoubt})}, true
	case given.Stage != "":
		out.Status, m.ended = kernel.Status{Stage: given.Stage, Resource: given.Resource}, given.Stage == kernel.Ended
		return oneOf("stage", given.Stage, kernel.Working, kernel.Blocked, kernel.Holding, kernel.Ended)
	case given.Resource != "":
		return errors.New(`"resource" comes with a "stage"`)
	}
	return nil
}

func (r *request) under(grant *kernel.Grant) (*kernel.Request, error) {
	if r.To == kernel.Store {
		return r.toStore(grant)
	}
	return r.toOwner(grant)
}

func (r *request) toStore(grant *kernel.Grant) (*kernel.Request, error) {
	sent := &kernel.Request{To: kernel.Store, Op: r.Op}
	switch r.Op {
	case kernel.Load:
		sent.Journal = transition.JournalOf(grant)
	case kernel.Append:
		if r.Revision == nil || *r.Revision < 0 || r.Record == nil || r.Record.Type == "" {
			return nil, errors.New(`an append needs a "revision" of 0 or more, and a "record" with a "type"`)
		}
		sent.Journal, sent.Revision, sent.Record = transition.JournalOf(grant), *r.Revision, new(*r.Record)
		sent.Record.Proposal = cmp.Or(sent.Record.Proposal, grant.Decision.Proposal)
	case kernel.Swap:
		if r.Head == nil {
			return nil, errors.New(`a swap needs a "head"`)
		}
		sent.Head = r.Head
	case kernel.ReadLineage:
		sent.Scope, sent.From = grant.Proposal.Scope, r.From
	default:
		return nil, oneOf("op for the store", r.Op, kernel.Load, kernel.Append, kernel.Swap, kernel.ReadLineage)
	}
	return sent, nil
}

func (r *request) toOwner(grant *kernel.Grant) (*kernel.Request, error) {
	plan := grant.Proposal.Plan
	if r.Operation == "" || r.Step == nil || *r.Step < 0 || *r.Step >= len(plan) {
		return nil, fmt.Errorf(`a request that is not "to" the "store" needs an "operation", and a "step" from 0 to %d`, len(plan)-1)
	}
	effect := &plan[*r.Step]
	if r.To != effect.Owner {
		return nil, fmt.Errorf("the owner of step %d is %q, not %q", *r.Step, effect.Owner, r.To)
	}
	ops := []kernel.Op{effect.Verb, kernel.Reconcile, kernel.Seal}
	if effect.Undo != "" {
		ops = append(ops, effect.Undo)
	}
	if effect.Verb.RunsJobs() {
		ops = append(ops, kernel.Checkpoint, kernel.Fence)
	}
	return &kernel.Request{
		To: r.To, Op: r.Op, Operation: r.Operation, Step: *r.Step, Resource: r.Resource, Input: r.Input, Grant: grant, Scope: grant.Proposal.Scope,
	}, oneOf(fmt.Sprintf("op for step %d", *r.Step), r.Op, ops...)
}
