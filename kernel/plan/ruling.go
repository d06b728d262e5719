package plan

import "github.com/morphsim/morphsim/kernel"

// RulingSignal carries a [Ruling].
const RulingSignal kernel.SignalType = "ruling"

// A Subject is one of the two things that are decided at a gate.
type Subject string

// The subjects.
const (
	OnCandidate Subject = "candidate"
	OnLessons   Subject = "lessons"
)

// A Choice is what a person decides.
type Choice string

// The choices. Only Approve counts towards a promotion.
const (
	Approve               Choice = "approve"
	ApproveWithCorrection Choice = "correct"
	MoreResearch          Choice = "research"
	RollBack              Choice = "roll_back"
	Reject                Choice = "reject"
	Fail                  Choice = "fail"
)

// Choices lists them all.
func Choices() []Choice {
	return []Choice{Approve, ApproveWithCorrection, MoreResearch, RollBack, Reject, Fail}
}

// An Offer is what a gate puts before the two people: an unaccepted candidate, and
// the bundle of the lessons admitted since the last promotion. The coordinator holds
// with it as its output.
type Offer struct {
	Row       RowID         `json:"row"`
	Candidate kernel.Digest `json:"candidate"`
	Bundle    kernel.Digest `json:"bundle"`
}

// A Ruling is one person's decision on one subject of an exact offer. It is not a
// kernel.Decision, and no grant, check or receipt stands in for it.
type Ruling struct {
	Offer     Offer            `json:"offer"`
	Subject   Subject          `json:"subject"`
	Choice    Choice           `json:"choice"`
	Signature kernel.Signature `json:"signature,omitempty"`
}

// Digest covers every field but the signature, and is what the person signs.
func (r Ruling) Digest() kernel.Digest {
	r.Signature = nil
	return digest("ruling", r)
}

// Signal returns the signal that tells a plan's coordinator of the ruling.
func (r Ruling) Signal() kernel.Signal {
	return kernel.Signal{Type: RulingSignal, Data: kernel.Encode(r)}
}

// nextRuling returns a ruling that has been heard, counts, and is the first on its subject.
func (p *protocol) nextRuling() (Ruling, bool) {
	for _, ruling := range p.inbox.rulings {
		if p.ledger.row.rulings[ruling.Subject] == nil && p.counts(ruling) {
			return ruling, true
		}
	}
	return Ruling{}, false
}

// counts reports whether a ruling is on exactly the open offer, by its subject's own decider.
func (p *protocol) counts(ruling Ruling) bool {
	if ruling.Offer != *p.ledger.row.offer {
		return false
	}
	switch ruling.Subject {
	case OnCandidate:
		return p.Trust.Verifies(p.Plan.CandidateDecider.Key, ruling.Digest(), ruling.Signature)
	case OnLessons:
		return p.Trust.Verifies(p.Plan.LessonsDecider.Key, ruling.Digest(), ruling.Signature)
	}
	return false
}
