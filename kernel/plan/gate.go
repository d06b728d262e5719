package plan

import (
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/internal/fold"
)

// An Outcome is how a gate ended.
type Outcome string

// The outcomes of a gate. Any but Promoted ends the plan.
const (
	Promoted  Outcome = "promoted"
	Withheld  Outcome = "withheld"  // a ruling was not a plain approval
	Overtaken Outcome = "overtaken" // someone else moved the accepted pointer first
)

// A Stamp closes a gate's row.
type Stamp struct {
	Offer   Offer   `json:"offer"`
	Outcome Outcome `json:"outcome"`
	// Head is where a promotion left the accepted pointer.
	Head kernel.HeadRef `json:"head,omitzero"`
}

// A candidate is a gate's checkpoint, as a successor of one accepted version of one plan.
type candidate struct {
	Plan       kernel.Digest  `json:"plan"`
	Accepted   kernel.HeadRef `json:"accepted"`
	Checkpoint kernel.Digest  `json:"checkpoint"`
}

// gate follows the verified exit of a gate's row.
func (p *protocol) gate(view *kernel.View) kernel.Step {
	l := &p.ledger
	if l.row.offer == nil {
		return fold.Write(offerRecord, Offer{
			Row:       p.active().ID,
			Candidate: digest("candidate", candidate{Plan: p.Plan.Digest(), Accepted: l.row.entry.Accepted, Checkpoint: l.checkpoint}),
			Bundle:    digest("bundle", l.lessons[l.bundled:]),
		})
	}
	if ruling, pending := p.nextRuling(); pending {
		return fold.Write(rulingRecord, ruling)
	}
	first, second := l.row.rulings[OnCandidate], l.row.rulings[OnLessons]
	switch {
	case first == nil || second == nil:
		return kernel.Hold("", kernel.Encode(l.row.offer))
	case first.Choice != Approve || second.Choice != Approve:
		return fold.Write(stampRecord, Stamp{Offer: *l.row.offer, Outcome: Withheld})
	}
	return p.promote(view)
}

// promote has one point of commitment, the swap. The archive, the summary and the
// stamp follow from the head, and every restart goes on until they agree with it.
// The head names the offer as its proposal, and the two rulings as its decision.
func (p *protocol) promote(view *kernel.View) kernel.Step {
	l := &p.ledger
	offer, from := *l.row.offer, l.row.entry.Accepted
	head := kernel.Head{
		Scope: p.Plan.Scope, Epoch: from.Epoch + 1, Parent: from.Digest,
		Proposal: digest("offer", offer), Decision: digest("rulings", l.row.rulings),
	}
	if !l.row.swapped {
		switch accepted, next := view.Swap(&head); {
		case accepted == nil:
			return next
		case *accepted != head:
			return fold.Write(stampRecord, Stamp{Offer: offer, Outcome: Overtaken})
		}
		return fold.Write(swappedRecord, head.Ref())
	}
	version := Version{Head: head.Ref(), Candidate: offer.Candidate, Bundle: offer.Bundle, Content: l.content}
	summary := Summary{Head: version.Head, Changes: changes(l.promoted, l.content)}
	if next, pending := p.enactAll(view, []effect{{Archive, Deposit, kernel.Encode(version)}, {Archive, Summarise, kernel.Encode(summary)}}); pending {
		return next
	}
	return fold.Write(stampRecord, Stamp{Offer: offer, Outcome: Promoted, Head: version.Head})
}
