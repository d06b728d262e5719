// Package approval follows what the approver, the issuers and the owners answered
// the coordinators of tasks, plans and claims. Their judges hold each journalled
// reason for going without an effect against it.
package approval

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/ledger"
)

// Denied is the reason with which an approver says no.
const Denied trace.Reason = "policy_denied"

// Answers are those given so far in one run.
type Answers struct {
	ledger   *ledger.Ledger
	next     Grant // its proposal and decision, whose mandate comes next
	grants   []Grant
	denials  map[*ledger.Coordinator]int
	tampered map[trace.Principal]bool
}

// A Grant is a proposal with the decision and the mandate that were published with it, whatever they name.
type Grant struct {
	*trace.Proposal
	decision *trace.Decision
	mandate  *trace.Mandate
}

// New returns the answers of a run that has just begun.
func New(l *ledger.Ledger) *Answers {
	return &Answers{ledger: l, denials: map[*ledger.Coordinator]int{}, tampered: map[trace.Principal]bool{}}
}

// Observe takes in each event, before its judge does.
func (a *Answers) Observe(event *trace.Event) {
	switch body := event.Body.(type) {
	case *trace.Send:
		if body.Outcome == trace.Refused && body.Op == "approve" {
			a.denials[a.ledger.Coordinator(body.To)]++
		}
	case *trace.Proposal:
		a.next = Grant{Proposal: body}
	case *trace.Decision:
		a.next.decision = body
	case *trace.Mandate:
		if a.next.mandate = body; a.next.Proposal != nil && a.next.decision != nil {
			a.grants = append(a.grants, a.next)
		}
	case *trace.Fault:
		if c := a.ledger.Coordinator(event.Actor); c != nil && body.Do == "tamper" {
			a.tampered[trace.Principal(c.Name)] = true
		}
	}
}

// Denials counts the times that the approver has said no to a coordinator.
func (a *Answers) Denials(to *ledger.Coordinator) int { return a.denials[to] }

// Latest returns the grant that was published last. Before the first, its Proposal is nil.
func (a *Answers) Latest() Grant {
	if len(a.grants) == 0 {
		return Grant{}
	}
	return a.grants[len(a.grants)-1]
}

// Flawed reports whether some grant of a proposal that matches may, by now, be refused for a reason.
func (a *Answers) Flawed(reason trace.Reason, matches func(*trace.Proposal) bool) bool {
	for _, g := range slices.Backward(a.grants) {
		if matches(g.Proposal) && slices.Contains(a.Objections(g, a.Horizon()), reason) {
			return true
		}
	}
	return false
}

// Horizon is the latest expiry that may by now be taken to have come. A clock may be
// fast by the bound, and its reader takes the bound off every expiry.
func (a *Answers) Horizon() trace.Time { return a.ledger.Now() + 2*a.ledger.Trust.SkewBound }

// Objections lists every reason why a grant does not hold at some time.
func (a *Answers) Objections(g Grant, at trace.Time) (reasons []trace.Reason) {
	object := func(holds bool, reason trace.Reason) {
		if holds {
			reasons = append(reasons, reason)
		}
	}
	checkSigned := func(issuer trace.Principal, digest trace.Digest, signature []byte) {
		trusted := issuer != g.Proposer && slices.ContainsFunc(a.ledger.Trust.Issuers, func(i trace.Issuer) bool { return i.Name == issuer })
		object(!trusted, "untrusted_issuer")
		object(trusted && !a.ledger.SignedBy(issuer, digest, signature), "bad_signature")
	}
	checkSigned(g.decision.Issuer, g.decision.Digest, g.decision.Signature)
	checkSigned(g.mandate.Issuer, g.mandate.Digest, g.mandate.Signature)
	object(g.decision.Scope != g.Scope || g.mandate.Scope != g.Scope, "wrong_scope")
	object(g.decision.Proposal != g.Digest, "wrong_plan")
	object(g.mandate.Subject != g.Proposer, "wrong_subject")
	object(g.Expires <= at, "proposal_expired")
	object(g.decision.Expires <= at, "decision_expired")
	object(g.mandate.Expires <= at, "mandate_expired")
	return reasons
}

// Reasons lists all that Objections can give.
func Reasons() []trace.Reason {
	return []trace.Reason{
		"untrusted_issuer", "bad_signature", "wrong_scope", "wrong_plan", "wrong_subject", "proposal_expired", "decision_expired", "mandate_expired",
	}
}

// Misasked reports whether an owner refused a request because its coordinator did not
// ask for what was approved. Such a refusal excuses nothing.
func (a *Answers) Misasked(refused *trace.Refusal) bool {
	change := a.ledger.Change(refused.Proposal)
	wrong := refused.Reason == "wrong_plan" || refused.Reason == "wrong_scope" || refused.Reason == "identity_reused"
	return wrong && (change == nil || !a.tampered[change.Proposer])
}
