package ledger

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file judges owner-authority.

// An owner is what an owner has recorded about its own authority.
type owner struct {
	name     trace.Actor
	epoch    trace.Epoch
	revoked  []trace.Digest
	reported bool // it has given its final state
}

func (l *Ledger) owner(name trace.Actor) *owner {
	for _, known := range l.owners {
		if known.name == name {
			return known
		}
	}
	l.owners = append(l.owners, &owner{name: name})
	return l.owners[len(l.owners)-1]
}

// A flaw says why a grant does not hold. The empty flaw is none.
type flaw string

func (l *Ledger) checkAuthority(by trace.Actor, change *Change, effect *trace.Effect) {
	if found := l.flawInAdmission(l.owner(by), change, effect); found != "" {
		l.Violate(verdict.OwnerAuthority, "%s applied %s, but %s", by, effect.Operation, found)
	}
}

func (l *Ledger) flawInAdmission(by *owner, change *Change, effect *trace.Effect) flaw {
	before := &l.run[l.at-1]
	admission, ok := before.Body.(*trace.Admission)
	step := &change.Plan[effect.Step]
	switch {
	case !ok || before.Actor != by.name || before.Time != l.Now() || admission.Operation != effect.Operation:
		return "it had not admitted it"
	case admission.Proposal != effect.Proposal:
		return "it had admitted another proposal"
	case effect.Scope != change.Scope:
		return "that is outside the proposal's scope"
	case step.Owner != by.name || step.Verb != effect.Verb || step.Input != effect.Input:
		return "that is not the step that was approved"
	case step.OwnerEpoch != by.epoch:
		return "the plan was made for another of its epochs"
	case slices.Contains(by.revoked, admission.Mandate):
		return "it had recorded that the mandate was revoked"
	}
	return l.flawInGrant(change, admission.Decision, admission.Mandate, l.Now())
}

func (l *Ledger) flawInGrant(change *Change, decision, mandate trace.Digest, at trace.Time) flaw {
	if found := l.objectionsToGrant(change, nil, decision, mandate, at); len(found) > 0 {
		return found[0].flaw
	}
	return ""
}

// An objection is a flaw, with the reason that an abort would give for it.
type objection struct {
	reason trace.Reason
	flaw   flaw
}

type objections []objection

func (o *objections) add(holds bool, reason trace.Reason, found flaw) {
	if holds {
		*o = append(*o, objection{reason, found})
	}
}

// objectionsToGrant goes by a coordinator's own trust, or with none by the owners'.
func (l *Ledger) objectionsToGrant(change *Change, own *trace.Trust, decisionDigest, mandateDigest trace.Digest, at trace.Time) (found objections) {
	decided, mandated := l.grant(change, decisionDigest, mandateDigest)
	found.add(decided == nil, "wrong_plan", "the trace holds no such decision on its proposal")
	found.add(mandated == nil, "wrong_subject", "the trace holds no such mandate")
	if len(found) > 0 {
		return found
	}
	trust, decisionSigned, mandateSigned := &l.Trust, decided.authentic, mandated.authentic
	if own != nil {
		trust = own
		decisionSigned = decided.Issuer != change.Proposer && signedBy(own, decided.Issuer, decided.Digest, decided.Signature)
		mandateSigned = mandated.Issuer != change.Proposer && signedBy(own, mandated.Issuer, mandated.Digest, mandated.Signature)
	}
	found.add(!decisionSigned, whyUnsigned(trust, change, decided.Issuer), "no trusted issuer signed the decision")
	found.add(!mandateSigned, whyUnsigned(trust, change, mandated.Issuer), "no trusted issuer signed the mandate")
	found.add(decided.Proposal != change.Digest, "wrong_plan", "the decision is on another proposal")
	found.add(decided.Scope != change.Scope || mandated.Scope != change.Scope, "wrong_scope", "the grant is for another scope")
	found.add(mandated.Subject != change.Proposer, "wrong_subject", "the mandate is someone else's")
	found.add(at >= change.Expires, "proposal_expired", "the proposal had expired")
	found.add(at >= decided.Expires, "decision_expired", "the decision had expired")
	found.add(at >= mandated.Expires, "mandate_expired", "the mandate had expired")
	return found
}

// whyUnsigned returns the reason to refuse a record that is not authentic.
func whyUnsigned(trust *trace.Trust, change *Change, issuer trace.Principal) trace.Reason {
	if issuer != change.Proposer && slices.ContainsFunc(trust.Issuers, func(trusted trace.Issuer) bool { return trusted.Name == issuer }) {
		return "bad_signature"
	}
	return "untrusted_issuer"
}

// checkCommit holds an intent to commit to the time at which it was sent, since it
// may be slow to reach the store, and the swap that follows may land at any time.
func (l *Ledger) checkCommit(change *Change) {
	if change.lapsed(l.Now()) && change.lapsed(l.sentAt()) {
		l.Violate(verdict.OwnerAuthority, "%s resolved to commit after its approval had expired", change.Name)
	}
}

// lapsed reports whether the proposal, or the decision under which it is carried out, has expired.
func (c *Change) lapsed(at trace.Time) bool {
	return at >= c.Expires || slices.ContainsFunc(c.decisions, func(d decision) bool {
		return at >= d.Expires && (c.Coordinator == nil || d.Digest == c.Coordinator.launch.Decision)
	})
}
