package planning

import (
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/plan"
	"github.com/morphsim/morphsim/scenarios/internal/planning/oracle"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/conformance"
	"github.com/morphsim/morphsim/verify/judge/ledger"
)

// This file is the mapping to Promotion.tla. It leaves out digests and counts epochs
// from the last promotion, so that every gate of every run takes the same few steps.

const promotionConfig = `INIT Init NEXT Next
CONSTANTS Falsehoods = {"replayed", "forged", "second"} MaxHeads = 1000000 Weakening = "none"`

// Spec holds the gates of a project to a spec, which is tla.Promotion() or an edit of it.
func Spec(source tla.Source) world.Spec {
	return conformance.Mapping[promotion]{
		Source:   source,
		Config:   func(*world.Setup) string { return promotionConfig },
		Applies:  func(setup *world.Setup) bool { return setup.Break == "" },
		Concerns: concernsPromotion,
		Start:    func(*world.Setup) promotion { return promotion{Journal: gateJournal{Stage: "waiting"}} },
		Apply:    (*promotion).apply,
	}.Spec()
}

type promotion struct {
	Journal gateJournal
	Rulings conformance.Set[specRuling]
	Lineage []string
	Archive struct{ Version, Summary int }

	plan   trace.Plan
	rivals []trace.Digest
	offer  plan.Offer
	firsts []plan.Ruling
	// floor is the epoch after which Lineage begins, and promoted that of the latest promotion.
	floor, promoted trace.Epoch
}

type gateJournal struct {
	Stage   string
	Base    trace.Epoch
	Counted conformance.Set[specRuling]
}

type specRuling struct {
	Subject      plan.Subject
	Choice, Kind string
}

func concernsPromotion(event trace.Event) bool {
	switch body := event.Body.(type) {
	case *trace.Plan, *trace.PlanRuling, *trace.Swap, *trace.PlanDeposit, *trace.PlanSummary:
		return true
	case *trace.Proposal:
		return body.ExpectedHead != trace.Digest{}
	case *trace.Append:
		return body.Verb != oracle.Intrude && slices.Contains([]trace.RecordType{"plan_entry", "plan_exit", "plan_offer", "plan_ruling", "plan_swapped", "plan_stamp"}, body.Type)
	}
	return false
}

func (p *promotion) apply(event trace.Event) {
	switch body := event.Body.(type) {
	case *trace.Plan:
		p.plan = *body
	case *trace.Proposal:
		p.rivals = append(p.rivals, body.Digest)
	case *trace.PlanRuling:
		p.hear(plan.Ruling{
			Offer:   plan.Offer{Row: plan.RowID(body.Offer.Row), Candidate: kernel.Digest(body.Offer.Candidate), Bundle: kernel.Digest(body.Offer.Bundle)},
			Subject: plan.Subject(body.Subject), Choice: plan.Choice(body.Choice), Signature: body.Signature,
		})
	case *trace.Swap:
		if body.Scope == p.plan.Scope && slices.Contains(p.rivals, body.Proposal) {
			p.Lineage = append(p.Lineage, "rival")
		} else if body.Scope == p.plan.Scope {
			p.Lineage, p.promoted = append(p.Lineage, "gate"), body.Epoch
		}
	case *trace.PlanDeposit:
		p.Archive.Version++
	case *trace.PlanSummary:
		p.Archive.Summary++
	case *trace.Append:
		stage, counted := p.Journal.Stage, len(p.Journal.Counted)
		p.record(body.Type, kernel.Payload(body.Data))
		if ofAnyRow := body.Type == "plan_entry" || body.Type == "plan_exit"; !ofAnyRow && p.Journal.Stage == stage && len(p.Journal.Counted) == counted {
			p.Journal.Stage = "a record twice" // the spec would allow a step that changes nothing
		}
	}
}

// record takes one that cannot be read as empty. The judge reports it.
func (p *promotion) record(recordType trace.RecordType, data kernel.Payload) {
	switch recordType {
	case "plan_entry":
		entry, _ := kernel.Decode[struct {
			Row      trace.RowID
			Accepted trace.HeadRef
		}](data)
		if slices.ContainsFunc(p.plan.Rows, func(row trace.PlanRow) bool { return row.ID == entry.Row && row.Gate }) {
			*p = promotion{
				Journal: gateJournal{Stage: "entered", Base: entry.Accepted.Epoch - p.promoted},
				Lineage: p.Lineage[min(max(int(p.promoted-p.floor), 0), len(p.Lineage)):],
				plan:    p.plan, rivals: p.rivals, floor: p.promoted, promoted: p.promoted,
			}
		}
	case "plan_exit":
		if p.Journal.Stage == "entered" {
			p.Journal.Stage = "verified"
		}
	case "plan_offer":
		p.offer, _ = kernel.Decode[plan.Offer](data)
		p.Journal.Stage = "offered"
	case "plan_ruling":
		ruling, _ := kernel.Decode[plan.Ruling](data)
		p.Journal.Counted = with(p.Journal.Counted, p.classify(ruling))
	case "plan_swapped":
		p.Journal.Stage = "swapped"
	case "plan_stamp":
		stamp, _ := kernel.Decode[struct{ Outcome string }](data)
		p.Journal.Stage = stamp.Outcome
	default:
	}
}

// hear leaves out a false ruling that could promote nothing, unless it is journalled.
func (p *promotion) hear(ruling plan.Ruling) {
	heard := p.classify(ruling)
	if heard.Kind == "first" {
		p.firsts = append(p.firsts, ruling)
	}
	if heard.Kind == "first" || heard.Choice == "approve" && p.decider(ruling.Subject) != nil {
		p.Rulings = with(p.Rulings, heard)
	}
}

func (p *promotion) classify(ruling plan.Ruling) specRuling {
	classed := specRuling{Subject: ruling.Subject, Choice: "withhold", Kind: "first"}
	if ruling.Choice == plan.Approve {
		classed.Choice = "approve"
	}
	switch {
	case ruling.Offer != p.offer || p.offer == plan.Offer{}:
		classed.Kind = "replayed"
	case !ledger.Verifies(p.decider(ruling.Subject), trace.Digest(ruling.Digest()), ruling.Signature):
		classed.Kind = "forged"
	case slices.ContainsFunc(p.firsts, func(first plan.Ruling) bool { return first.Subject == ruling.Subject && first.Choice != ruling.Choice }):
		classed.Kind = "second"
	}
	return classed
}

// decider returns the key of the person who rules on a subject, if it is one.
func (p *promotion) decider(subject plan.Subject) []byte {
	switch subject {
	case plan.OnCandidate:
		return p.plan.CandidateDecider.Key
	case plan.OnLessons:
		return p.plan.LessonsDecider.Key
	}
	return nil
}

func with(set conformance.Set[specRuling], ruling specRuling) conformance.Set[specRuling] {
	if set == nil {
		set = conformance.Set[specRuling]{}
	}
	set[ruling] = true
	return set
}
