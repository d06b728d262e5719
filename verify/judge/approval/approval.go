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
	decision *trace.Decision // the latest, whose mandate comes next
	grants   []grant
	denials  map[*ledger.Coordinator]int
	tampered map[trace.Principal]bool
}

type grant struct {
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
	case *trace.Decision:
		a.decision = body
	case *trace.Mandate:
		if a.decision != nil && a.ledger.Change(a.decision.Proposal) != nil {
			a.grants = append(a.grants, grant{a.ledger.Change(a.decision.Proposal).Proposal, a.decision, body})
		}
	case *trace.Fault:
		if c := a.ledger.Coordinator(event.Actor); c != nil && body.Do == "tamper" {
			a.tampered[trace.Principal(c.Name)] = true
		}
	}
}

// Denials counts the times that the approver has said no to a coordinator.
func (a *Answers) Denials(to *ledger.Coordinator) int { return a.denials[to] }

// Flawed reports whether some grant of a proposal that matches may, by now, be refused for a reason.
func (a *Answers) Flawed(reason trace.Reason, matches func(*trace.Proposal) bool) bool {
	for _, g := range slices.Backward(a.grants) {
		if matches(g.Proposal) && a.fails(g, reason) {
			return true
		}
	}
	return false
}

func (a *Answers) fails(g grant, reason trace.Reason) bool {
	// A clock may be fast by the bound, and its reader takes the bound off every expiry.
	l, latest := a.ledger, a.ledger.Now()+2*a.ledger.Trust.SkewBound
	switch reason {
	case "bad_signature":
		return !l.SignedBy(g.decision.Issuer, g.decision.Digest, g.decision.Signature) || !l.SignedBy(g.mandate.Issuer, g.mandate.Digest, g.mandate.Signature)
	case "proposal_expired":
		return g.Expires <= latest
	case "decision_expired":
		return g.decision.Expires <= latest
	case "mandate_expired":
		return g.mandate.Expires <= latest
	default:
		return false
	}
}

// Misasked reports whether an owner refused a request because its coordinator did not
// ask for what was approved. Such a refusal excuses nothing.
func (a *Answers) Misasked(refused *trace.Refusal) bool {
	change := a.ledger.Change(refused.Proposal)
	wrong := refused.Reason == "wrong_plan" || refused.Reason == "wrong_scope" || refused.Reason == "identity_reused"
	return wrong && (change == nil || !a.tampered[change.Proposer])
}
