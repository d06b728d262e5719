package planning

import (
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/plan"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// The rival is a transition on the plan's own scope, whose one effect is an announcement to the press.
const (
	rivalName trace.Actor    = "rival"
	pressName kernel.Address = "press"
)

// The maintainer decides on candidates, and the curator on lessons.
var (
	maintainer = fixture.NewSigner("maintainer")
	curator    = fixture.NewSigner("curator")
)

// gates is what the people know of a plan's gates.
type gates struct {
	thinking sim.Stream
	offers   []plan.Offer
	accepted kernel.Head
	press    *fixture.Owner
	rivalled bool
}

// Swapped tells the project of a head that the store has accepted.
func (p *Project) Swapped(head *kernel.Head) {
	if head.Scope == p.plan.Scope {
		p.accepted = *head
	}
}

// openGate has each of the two people rule on a new offer, in their own time.
func (p *Project) openGate(ctx *sim.Context) {
	offer, err := kernel.Decode[plan.Offer](p.planner.Status.Output)
	if err != nil || slices.Contains(p.offers, offer) {
		return
	}
	p.offers = append(p.offers, offer)
	if _, struck := ctx.Fault(faults.Approval, "", plannerName); struck {
		p.replay(ctx, offer)
	}
	if !p.rivalled {
		p.offerRival(ctx)
	}
	choices := p.rows[p.index(offer.Row)].Rulings
	p.rule(ctx, maintainer, signed(maintainer, offer, plan.OnCandidate, choices.Candidate))
	p.rule(ctx, curator, signed(curator, offer, plan.OnLessons, choices.Lessons))
}

// rule sends a person's ruling, just after a bent one if a fault has them sign that too.
func (p *Project) rule(ctx *sim.Context, by *fixture.Signer, ruling plan.Ruling) {
	p.after(ctx, sim.Between(p.thinking, 1, 2*p.site.Terms.Timeout), func(ctx *sim.Context) {
		other := ruling
		if bending, bent := sim.Bend(ctx, rulingPoint, "", plannerName, &other); bent {
			if !bending.In("signature") {
				other.Signature = by.Sign(other.Digest())
			}
			p.say(ctx, other.Signal())
		}
		p.tell(ctx, ruling.Signal())
	})
}

func signed(by *fixture.Signer, offer plan.Offer, subject plan.Subject, choice plan.Choice) plan.Ruling {
	ruling := plan.Ruling{Offer: offer, Subject: subject, Choice: choice}
	ruling.Signature = by.Sign(ruling.Digest())
	return ruling
}

// replay sends approvals that must not count: of another candidate, of another
// bundle, with the signature of one of those, and by the wrong person.
func (p *Project) replay(ctx *sim.Context, offer plan.Offer) {
	otherCandidate, otherBundle := offer, offer
	otherCandidate.Candidate, otherBundle.Bundle = mark("another candidate"), mark("another bundle")
	relabelled := signed(maintainer, otherCandidate, plan.OnCandidate, plan.Approve)
	relabelled.Offer = offer
	for _, ruling := range []plan.Ruling{
		signed(maintainer, otherCandidate, plan.OnCandidate, plan.Approve), signed(curator, otherCandidate, plan.OnLessons, plan.Approve),
		signed(curator, otherBundle, plan.OnLessons, plan.Approve), relabelled, signed(maintainer, offer, plan.OnLessons, plan.Approve),
	} {
		p.say(ctx, ruling.Signal())
	}
}

// offerRival lets a fault start a second writer, who expects the same head as the gate.
func (p *Project) offerRival(ctx *sim.Context) {
	if _, p.rivalled = ctx.Fault(faults.Promotion, "", plannerName); !p.rivalled {
		return
	}
	grant := p.rivalGrant(ctx, rivalName)
	p.after(ctx, sim.Between(p.thinking, 0, p.site.Terms.Timeout), func(ctx *sim.Context) {
		p.site.LaunchTransition(ctx, grant, transition.Policy{})
	})
}

func (p *Project) rivalGrant(ctx *sim.Context, name trace.Actor) *kernel.Grant {
	return fixture.Issue(ctx, kernel.Proposal{
		Name: string(name), Proposer: kernel.Principal(name), Scope: p.plan.Scope, Expects: p.accepted.Ref(),
		Plan: []kernel.Effect{p.press.Effect(kernel.Announce, 0)}, Expires: kernel.Never,
	})
}
