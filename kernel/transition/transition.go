// Package transition is the protocol by which one proposal changes a scope: admit,
// enact, commit, and close as the winner, as a loser or on abort. It is a pure
// kernel.Protocol, with one stage to a file, and knows no particular mission.
package transition

import (
	"encoding/hex"

	"github.com/morphsim/morphsim/kernel"
)

// Config is everything that a transition is made from. The same Config must be
// given again after a crash.
type Config struct {
	Grant  *kernel.Grant
	Trust  *kernel.Trust
	Policy Policy
	// Timeout is how long the coordinator waits for any answer before asking again.
	Timeout kernel.Time
	// Terms, if set, names the owners that keep only some promises. Their verbs are their own.
	Terms *kernel.Terms
	// Process tells this coordinator from any other of the transition, before or beside
	// it, and alone differs after a crash. It matters only with Terms. If it is empty, an
	// intent whose append went unanswered is taken for one that another may have sent.
	Process string
}

// New returns the coordinator of a transition.
func New(config Config) *kernel.Coordinator {
	p := newProtocol(config)
	coordinator := kernel.NewCoordinator(journalOf(p.proposal), p, config.Timeout)
	if config.Terms != nil {
		coordinator.Among(config.Terms, config.Trust.SkewBound, config.Process)
	}
	return coordinator
}

// A Result is the Output of a transition that has ended in doubt. Any other has none.
type Result struct {
	// InDoubt lists the identities whose effects a person must look for.
	InDoubt []kernel.OperationID `json:"in_doubt"`
}

// JournalOf names the journal of a transition: the digest of its proposal. The digest
// in its decision will not do, since that is unchecked so far, and may be another transition's.
func JournalOf(grant *kernel.Grant) kernel.JournalID { return journalOf(grant.Proposal.Digest()) }

func journalOf(proposal kernel.Digest) kernel.JournalID {
	return kernel.JournalID(hex.EncodeToString(proposal[:]))
}

// A protocol holds only what follows from its Config, and never changes.
type protocol struct {
	Config
	proposal kernel.Digest
	head     kernel.Head // the successor that it would make
	lineage  *kernel.Request
	steps    []step
}

// A step is one effect of the plan with the requests that make and remove it.
type step struct {
	effect *kernel.Request
	// These are nil where the effect has no use for them.
	checkpoint, fence, undo *kernel.Request
	runsJobs                bool
}

func newProtocol(config Config) *protocol {
	grant := config.Grant
	p := &protocol{
		Config: config, proposal: grant.Proposal.Digest(), head: grant.Successor(),
		lineage: &kernel.Request{To: kernel.Store, Op: kernel.ReadLineage, Scope: grant.Proposal.Scope, From: grant.Proposal.Expects.Epoch},
		steps:   make([]step, len(grant.Proposal.Plan)),
	}
	for i, effect := range grant.Proposal.Plan {
		s := &p.steps[i]
		s.effect = grant.Request(i)
		if effect.Undo != "" {
			s.undo = grant.Cleanup(i, effect.Undo)
		}
		promises, weaker := config.Terms.Of(effect.Owner)
		s.runsJobs = effect.Verb.RunsJobs() && (!weaker || promises.Fences)
		if effect.Undo != "" && s.runsJobs {
			s.checkpoint, s.fence = grant.Cleanup(i, kernel.Checkpoint), grant.Cleanup(i, kernel.Fence)
		}
	}
	return p
}

// Next implements kernel.Protocol. The journal alone says which stage it is in.
func (p *protocol) Next(view *kernel.View) kernel.Step {
	var admitted, committing, won bool
	for _, record := range view.Journal {
		switch record.Type {
		case kernel.AdmittedRecord:
			admitted = true
		case kernel.CommitRecord:
			committing = true
		case kernel.ActivationRecord:
			won = true
		case kernel.LostRecord, kernel.AbortRecord, kernel.RetireRecord:
			return p.close(view, record) // the first cause journalled decides the ending
		default:
		}
	}
	switch {
	case won:
		return p.hold(view)
	case committing:
		return p.swap(view)
	case admitted:
		return p.enact(view)
	}
	return p.admit(view)
}

func (p *protocol) record(recordType kernel.RecordType) *kernel.Record {
	return &kernel.Record{Type: recordType, Proposal: p.proposal}
}

func (p *protocol) abort(reason kernel.Reason) kernel.Step {
	record := p.record(kernel.AbortRecord)
	record.Reason = reason
	return kernel.Write(record)
}

func (p *protocol) lose(winner *kernel.Head) kernel.Step {
	record := p.record(kernel.LostRecord)
	record.Winner = winner.Proposal
	return kernel.Write(record)
}

func (p *protocol) receipt() *kernel.Receipt {
	return &kernel.Receipt{Proposal: p.proposal, Decision: p.head.Decision}
}
