package oracle

import (
	"maps"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/ledger"
)

// This file judges dual-approval, accepted-untouched and promotion-agrees.

const (
	onCandidate = "candidate"
	onLessons   = "lessons"
)

// A gate is what follows the exit of a gate's row.
type gate struct {
	offered *trace.Offer
	// rulings holds the first genuine one on each subject of the offer.
	rulings map[string]*trace.PlanRuling
	// misruled holds the subjects on which a ruling that is not genuine has named the offer.
	misruled              []string
	head                  *trace.Swap
	deposited, summarised bool
}

func (g *gate) approvals() int {
	n := 0
	for _, ruling := range g.rulings {
		if ruling.Choice == "approve" {
			n++
		}
	}
	return n
}

// awaitsAKey reports whether someone has ruled on a subject of the offer, and nobody with its decider's key.
func (g *gate) awaitsAKey() bool {
	return slices.ContainsFunc([]string{onCandidate, onLessons}, func(s string) bool { return g.rulings[s] == nil && slices.Contains(g.misruled, s) })
}

func (j *Observer) observeGate(event *trace.Event) {
	switch body := event.Body.(type) {
	case *trace.PlanRuling:
		j.rule(body)
	case *trace.Swap:
		if body.Scope == j.plan.Scope && j.Change(body.Proposal) == nil {
			j.promote(body)
		}
	case *trace.PlanDeposit:
		j.deposit(body)
	case *trace.PlanSummary:
		j.summarise(body)
	case *trace.Fault:
		if c := j.Coordinator(event.Actor); body.Do == trace.Crash && j.active().head != nil && c != nil && c.Change == nil {
			j.Reach(crashAfterSwap)
		}
	}
}

type candidate struct {
	Plan       trace.Digest  `json:"plan"`
	Accepted   trace.HeadRef `json:"accepted"`
	Checkpoint trace.Digest  `json:"checkpoint"`
}

func (j *Observer) offer(offer *trace.Offer) {
	r := j.active()
	if !r.exited {
		j.Violate(acceptedUntouched, "%s yields a candidate, and is no gate with a verified exit", offer.Row)
		return
	}
	own := trace.Offer{
		Row: r.ID, Candidate: digest("candidate", candidate{j.plan.Digest, r.entry.Accepted, j.checkpoint}), Bundle: digest("bundle", j.lessons[j.bundled:]),
	}
	if r.offered != nil || *offer != own {
		j.Violate(promotionAgrees, "%s does not make one offer, of its checkpoint and the lessons since the last promotion", r.ID)
	}
	r.gate = gate{offered: offer, rulings: map[string]*trace.PlanRuling{}}
}

func (j *Observer) genuine(ruling *trace.PlanRuling) bool {
	offered := j.active().offered
	decider := map[string]trace.Issuer{onCandidate: j.plan.CandidateDecider, onLessons: j.plan.LessonsDecider}[ruling.Subject]
	unsigned := *ruling
	unsigned.Signature = nil
	return offered != nil && ruling.Offer == *offered && ledger.Verifies(decider.Key, digest("ruling", unsigned), ruling.Signature)
}

func (j *Observer) rule(ruling *trace.PlanRuling) {
	switch r := j.active(); {
	case !j.genuine(ruling):
		j.falseRulings++
		if j.Reach(falseApproval); r.offered != nil && ruling.Offer == *r.offered {
			r.misruled = append(r.misruled, ruling.Subject)
		}
	case r.rulings[ruling.Subject] == nil:
		if r.rulings[ruling.Subject] = ruling; r.rulings[onCandidate] == nil {
			j.Reach(lessonsFirst)
		}
	case r.rulings[ruling.Subject].Choice != ruling.Choice:
		j.Reach(secondRuling)
	}
}

// count judges a ruling that the coordinator has journalled.
func (j *Observer) count(ruling *trace.PlanRuling) {
	r := j.active()
	if given := r.rulings[ruling.Subject]; given == nil || digest("ruling", given) != digest("ruling", ruling) {
		j.Violate(dualApproval, "%s counts a ruling on the %s that its decider did not give on this offer", r.ID, ruling.Subject)
	}
}

func (j *Observer) promote(head *trace.Swap) {
	r := j.active()
	j.promotions++
	switch {
	case r.offered == nil:
		j.Violate(acceptedUntouched, "the accepted pointer moves while no gate is open")
		return
	case r.approvals() != 2:
		j.Violate(dualApproval, "%s promotes with %d of two plain approvals", r.ID, r.approvals())
	case head.Proposal != digest("offer", r.offered) || head.Decision != digest("rulings", r.rulings) || head.Parent != r.entry.Accepted.Digest:
		j.Violate(dualApproval, "the head of epoch %d is not the one that was approved at %s", head.Epoch, r.ID)
	}
	if r.head != nil || j.halted {
		j.Violate(promotionAgrees, "%s promotes after it was decided", r.ID)
	}
	r.head = head
}

// archiving returns the row whose promotion the archive is being told of, if there is one.
func (j *Observer) archiving(head trace.HeadRef) *row {
	if r := j.active(); r.head != nil && refOf(r.head) == head {
		return r
	}
	j.Violate(acceptedUntouched, "the archive takes epoch %d, which no open gate has promoted", head.Epoch)
	return nil
}

func (j *Observer) deposit(version *trace.PlanDeposit) {
	j.copies++
	r := j.archiving(version.Head)
	if r == nil {
		return
	}
	if r.deposited || version.Candidate != r.offered.Candidate || version.Bundle != r.offered.Bundle || !slices.Equal(version.Content, r.submission.Content) {
		j.Violate(promotionAgrees, "the archive does not take the candidate of %s, once", r.ID)
	}
	r.deposited = true
}

func (j *Observer) summarise(summary *trace.PlanSummary) {
	r := j.archiving(summary.Head)
	if r == nil {
		return
	}
	before, after, exact := maps.Clone(j.promoted), storesOf(r.submission.Content), !r.summarised
	for _, change := range summary.Changes {
		exact = before.take(change, after) && exact
	}
	if !exact || !maps.Equal(before, after) {
		j.Violate(promotionAgrees, "the archive does not take what %s changed since the last promotion, once", r.ID)
	}
	r.summarised = true
}

type stamp struct {
	Offer   trace.Offer
	Outcome string
	Head    trace.HeadRef
}

func (j *Observer) stamp(s *stamp) {
	r := j.active()
	if r.offered == nil || s.Offer != *r.offered || j.halted {
		j.Violate(promotionAgrees, "a stamp closes %s, which has no such offer open", s.Offer.Row)
		return
	}
	j.lastStamp, j.lastGate, j.halted = *s, s.Outcome, s.Outcome != "promoted"
	switch {
	case !j.halted:
		if r.head == nil || s.Head != refOf(r.head) || !r.deposited || !r.summarised {
			j.Violate(promotionAgrees, "%s is stamped as promoted, and the pointer, the archive or the summary says otherwise", r.ID)
		}
		j.promoted, j.bundled = storesOf(r.submission.Content), len(j.lessons)
		j.advance()
	case r.head != nil:
		j.Violate(promotionAgrees, "%s is stamped as %s, and has moved the pointer", r.ID, s.Outcome)
	case s.Outcome == "overtaken" && r.approvals() == 2 && j.pointer() != r.entry.Accepted:
		j.Reach(gateOvertaken)
	case s.Outcome != "withheld" || len(r.rulings) != 2 || r.approvals() == 2:
		j.Violate(planAdvances, "%s is stamped as %s, with no cause", r.ID, s.Outcome)
	case r.approvals() == 1:
		j.Reach(oneApproval)
	}
}
