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

func (l *Ledger) flawInGrant(change *Change, decisionDigest, mandateDigest trace.Digest, at trace.Time) flaw {
	decided, mandated := change.decision(decisionDigest), l.mandates[mandateDigest]
	switch {
	case decided == nil:
		return "the trace holds no such decision on its proposal"
	case mandated == nil:
		return "the trace holds no such mandate"
	case !decided.authentic:
		return "no trusted issuer signed the decision"
	case !mandated.authentic:
		return "no trusted issuer signed the mandate"
	case decided.Scope != change.Scope || mandated.Scope != change.Scope:
		return "the grant is for another scope"
	case mandated.Subject != change.Proposer:
		return "the mandate is someone else's"
	case at >= change.Expires:
		return "the proposal had expired"
	case at >= decided.Expires:
		return "the decision had expired"
	case at >= mandated.Expires:
		return "the mandate had expired"
	}
	return ""
}

// checkCommit holds an intent to commit to the time at which it was sent, since it
// may be slow to reach the store, and the swap that follows may land at any time.
func (l *Ledger) checkCommit(change *Change) {
	if change.lapsed(l.Now()) && change.lapsed(l.sentAt()) {
		l.Violate(verdict.OwnerAuthority, "%s resolved to commit after its approval had expired", change.Name)
	}
}

// sentAt returns when the request was sent that the event being entered carries
// out. With no message before it, that is the event's own time.
func (l *Ledger) sentAt() trace.Time {
	if delivery, delivered := l.run[l.at-1].Body.(*trace.Deliver); delivered {
		for _, event := range slices.Backward(l.run[:l.at]) {
			if send, ok := event.Body.(*trace.Send); ok && send.Message == delivery.Message {
				return event.Time
			}
		}
	}
	return l.Now()
}

// lapsed reports whether the proposal, or a decision on it, has expired.
func (c *Change) lapsed(at trace.Time) bool {
	return at >= c.Expires || slices.ContainsFunc(c.decisions, func(d decision) bool { return at >= d.Expires })
}
