package ledger

import (
	"cmp"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A Change is a proposal with all that has come of it.
type Change struct {
	*trace.Proposal
	// Coordinator carries it out as a transition. It is nil under another protocol.
	Coordinator *Coordinator
	// Resources are its effects, other than cleanup.
	Resources []*Resource
	// Head is its accepted swap, if it has won.
	Head *trace.Swap
	// Ended says that its terminal receipt is durable, or that its coordinator has said it is done.
	Ended bool
	// Aborted is the reason in its journalled abort, if that reason was true.
	Aborted trace.Reason

	decisions []decision
	// handed are the decisions and mandates that were published with it, whatever they name.
	handed struct {
		decisions []decision
		mandates  []mandate
	}
	// records are those of its journal records that stand, oldest first.
	records []*trace.Append
	// cleanups and refusals are its owners' answers, beside Resources.
	cleanups []*trace.Effect
	refusals []refusal
	// turnedDown says that an owner refused it for a reason of the owner's own.
	turnedDown bool
}

// A decision or a mandate is authentic if a trusted issuer signed what it says.
type decision struct {
	*trace.Decision
	authentic bool
}

type mandate struct {
	*trace.Mandate
	authentic bool
}

// Change returns the change that a proposal's digest names, or nil.
func (l *Ledger) Change(proposal trace.Digest) *Change { return l.changes[proposal] }

func (l *Ledger) propose(p *trace.Proposal) {
	if l.form.ofProposal(p) != p.Digest {
		l.Violate(verdict.LinkedEvidence, "the proposal %q does not have the digest that it claims", p.Name)
	} else if l.changes[p.Digest] == nil {
		change := &Change{Proposal: p}
		l.changes[p.Digest], l.Changes = change, append(l.Changes, change)
	}
	l.proposed = l.changes[p.Digest]
}

func (l *Ledger) decide(d *trace.Decision) {
	if l.form.ofDecision(d) != d.Digest {
		l.Violate(verdict.LinkedEvidence, "the decision %s does not have the digest that it claims", d.Digest.Short())
		return
	}
	signed := l.SignedBy(d.Issuer, d.Digest, d.Signature)
	if change := l.changes[d.Proposal]; change != nil {
		change.decisions = append(change.decisions, decision{d, signed && d.Issuer != change.Proposer})
	}
	if change := l.proposed; change != nil {
		change.handed.decisions = append(change.handed.decisions, decision{d, signed && d.Issuer != change.Proposer})
	}
}

func (l *Ledger) mandate(m *trace.Mandate) {
	if l.form.ofMandate(m) != m.Digest {
		l.Violate(verdict.LinkedEvidence, "the mandate %s does not have the digest that it claims", m.Digest.Short())
		return
	}
	signed := l.SignedBy(m.Issuer, m.Digest, m.Signature)
	if known := l.mandates[m.Digest]; known == nil || !known.authentic {
		l.mandates[m.Digest] = &mandate{m, signed && m.Issuer != m.Subject}
	}
	if change := l.proposed; change != nil {
		change.handed.mandates = append(change.handed.mandates, mandate{m, signed && m.Issuer != change.Proposer})
	}
}

// grant returns the decision and the mandate with some digests: those that came with a change, or else any others.
// A digest leaves out the signature, so another change may have come with a better one.
func (l *Ledger) grant(change *Change, decisionDigest, mandateDigest trace.Digest) (*decision, *mandate) {
	var mandated *mandate
	for i := range change.handed.mandates {
		if m := &change.handed.mandates[i]; m.Digest == mandateDigest && (mandated == nil || m.authentic) {
			mandated = m
		}
	}
	if mandated == nil {
		mandated = l.mandates[mandateDigest]
	}
	return cmp.Or(decisionAmong(change.handed.decisions, decisionDigest), change.decision(decisionDigest)), mandated
}

// decision returns the decision on this change that has a digest, or nil.
func (c *Change) decision(digest trace.Digest) *decision { return decisionAmong(c.decisions, digest) }

func decisionAmong(decisions []decision, digest trace.Digest) *decision {
	var found *decision
	for i := range decisions {
		if d := &decisions[i]; d.Digest == digest && (found == nil || d.authentic) {
			found = d
		}
	}
	return found
}

// Record returns the first of the change's journal records that has one of some types, or nil.
func (c *Change) Record(types ...trace.RecordType) *trace.Append {
	for _, record := range c.records {
		if slices.Contains(types, record.Type) {
			return record
		}
	}
	return nil
}

// cause returns the record that decides how the change ends, or nil.
func (c *Change) cause() *trace.Append {
	return c.Record(trace.RecordLost, trace.RecordAbort, trace.RecordRetire)
}

// stopped reports whether a loss or an abort is journalled.
func (c *Change) stopped() bool { return c.Record(trace.RecordLost, trace.RecordAbort) != nil }

// intendedLate reports whether an operation's first intent follows a loss or an abort in the journal.
func (c *Change) intendedLate(operation trace.OperationID) bool {
	stop := slices.Index(c.records, c.Record(trace.RecordLost, trace.RecordAbort))
	return stop >= 0 && stop < c.intentAt(operation)
}

// intentAt returns the place of an operation's first intent among the records, or -1.
func (c *Change) intentAt(operation trace.OperationID) int {
	return slices.IndexFunc(c.records, func(r *trace.Append) bool { return r.Type == trace.RecordIntent && r.Operation == operation })
}

// plans reports whether a verb is one of the plan's own, and so no cleanup.
func (c *Change) plans(verb trace.Op) bool {
	for i := range c.Plan {
		if c.Plan[i].Verb == verb {
			return true
		}
	}
	return false
}

// Resource returns the latest effect that was made under an identity, or nil.
func (c *Change) Resource(operation trace.OperationID) *Resource {
	for _, resource := range slices.Backward(c.Resources) {
		if resource.Operation == operation {
			return resource
		}
	}
	return nil
}

// holds reports whether a step has an effect that is not undone.
func (c *Change) holds(step int) bool {
	return slices.ContainsFunc(c.Resources, func(r *Resource) bool { return r.Step == step && !r.Undone })
}

func (c *Change) hasMade(step int) bool {
	return slices.ContainsFunc(c.Resources, func(r *Resource) bool { return r.Step == step })
}
