package contention

import (
	"strconv"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

const (
	directorName trace.Actor = "organization"
	storeName                = trace.Actor(kernel.Store)
)

// Each entrant has one timer, numbered from firstEntrant: for its launch, and then for its retirement.
const (
	roundOpens sim.TimerID = iota
	calmBegins
	intrudes
	firstEntrant
)

// Every proposal rests on one observation, which only a fault can leave stale at admission.
const observed = "load"

var policy = transition.Policy{Observations: []string{observed}, MaxAge: kernel.Time(round)}

// The director approves each round's proposals, sends notices that the head moved,
// and in the end tells every winner to retire.
type director struct {
	race
	variety
	intruder    intruder
	site        *fixture.Site
	owners      map[kernel.Address]*fixture.Owner
	lags, holds sim.Stream
	firstPlan   int

	heads    []kernel.Head // by tenant
	opened   int
	entrants []entrant
	calm     bool

	proposalPoint sim.Bendable[kernel.Proposal]
	lineagePoint  sim.Bendable[lineage]
	// asker is whom the lineage that is being offered is for.
	asker trace.Actor
}

type entrant struct {
	name   trace.Actor
	config transition.Config
	member *fixture.Member // nil until it is launched
	won    bool
}

func newDirector(site *fixture.Site, r race, choices sim.Source) *director {
	d := &director{
		race: r, site: site, owners: make(map[kernel.Address]*fixture.Owner, len(owners)),
		lags: choices.Stream("lags"), holds: choices.Stream("holds"), firstPlan: sim.Between(choices.Stream("plans"), 0, len(r.plans)-1),
	}
	d.proposalPoint, d.lineagePoint = proposalPoint.Where(d.fitsTheWorld), lineagePoint.Where(d.inventsNothing)
	for tenant := range r.tenants {
		d.heads = append(d.heads, kernel.Genesis(kernel.Scope{Tenant: "t" + strconv.Itoa(tenant+1), Mission: "mission"}))
	}
	return d
}

func (d *director) Step(ctx *sim.Context, in *sim.Input) {
	switch {
	case in.Kind == sim.Started:
		ctx.SetTimer(calmBegins, d.horizon()+d.site.Terms.Backlog/2)
		d.openRound(ctx)
		d.intruder.wait(ctx)
	case in.Kind == sim.Calmed:
		d.calm = true
		for _, e := range d.entrants {
			if e.won {
				e.member.Retire(ctx)
			}
		}
	case in.Kind != sim.TimedOut:
		d.hear(ctx, in)
	case in.Timer == roundOpens:
		d.openRound(ctx)
	case in.Timer == calmBegins:
		ctx.Calm()
	case in.Timer == intrudes:
		d.intrude(ctx)
	default:
		if e := &d.entrants[in.Timer-firstEntrant]; e.member == nil {
			e.member = d.site.LaunchConfigured(ctx, e.name, e.config)
		} else {
			e.member.Retire(ctx)
		}
	}
}

func (d *director) openRound(ctx *sim.Context) {
	for tenant := range d.tenants {
		for slot := range d.proposals {
			lag := sim.Between(d.lags, 0, longestLag)
			ctx.SetTimer(firstEntrant+sim.TimerID(len(d.entrants)), lag)
			d.enter(ctx, d.proposal(ctx, tenant, slot), kernel.Time(ctx.Now()+lag+4*d.latency))
		}
	}
	if d.opened++; d.opened < d.epochs {
		ctx.SetTimer(roundOpens, round)
	}
}

// enter varies a proposal and has it approved. With no fault, its coordinator decides on it at the time admitted.
func (d *director) enter(ctx *sim.Context, proposal kernel.Proposal, admitted kernel.Time) {
	e := entrant{name: trace.Actor(proposal.Name), config: transition.Config{Trust: d.site.Trust, Policy: policy, Timeout: kernel.Time(d.timeout), Terms: d.terms}}
	if d.long.effects > 0 && len(d.entrants) == 0 {
		d.lengthen(&proposal)
	} else if sometimes(d.shapes) {
		d.drawPlan(&proposal)
	}
	if sometimes(d.policies) {
		e.config.Policy = d.drawPolicy(&proposal, admitted)
	}
	if sometimes(d.expiries) {
		proposal.Expires = d.drawExpiry(admitted)
	}
	if d.uncached {
		e.config.Trust = &kernel.Trust{Issuers: d.site.Trust.Issuers, SkewBound: d.site.Trust.SkewBound}
	}
	if d.named {
		e.config.Process = string(e.name)
	}
	d.approve(ctx, e.name, proposal, &e.config)
	d.entrants = append(d.entrants, e)
}

func (d *director) effect(verb kernel.Op, units int64) kernel.Effect {
	return d.owners[ownerOf[verb]].Effect(verb, units)
}

// proposal holds nothing of the seed but its choice of plan, so that runs share signatures.
func (d *director) proposal(ctx *sim.Context, tenant, slot int) kernel.Proposal {
	verbs, head := d.plans[(d.firstPlan+slot)%len(d.plans)], &d.heads[tenant]
	units, called := int64(len(verbs)), name(tenant, d.opened, slot)
	proposal := kernel.Proposal{
		Name: called, Proposer: kernel.Principal(called), Scope: head.Scope, Expects: head.Ref(), Budget: units, Expires: kernel.Never,
		Plan: append(make([]kernel.Effect, 0, len(verbs)+1), d.effect(kernel.Reserve, units)),
	}
	proposal.Observations = []kernel.Observation{{Name: observed, Digest: proposal.Expects.Digest, At: kernel.Time(ctx.Now())}}
	for _, verb := range verbs {
		proposal.Plan = append(proposal.Plan, d.effect(verb, 1))
	}
	return proposal
}

func (d *director) hear(ctx *sim.Context, in *sim.Input) {
	if swapped, ok := in.Message.(fixture.Swapped); ok {
		d.headMoved(ctx, swapped.Head)
	}
	if reply, ok := in.Message.(fixture.Reply); ok && reply.Request.Op == kernel.Load && !d.calm {
		d.scribble(ctx, reply.Reply)
	}
	member := fixture.Hear(ctx, in)
	if member == nil || member.Status.Stage != kernel.Holding {
		return
	}
	for i := range d.entrants {
		if e := &d.entrants[i]; e.member == member && !e.won {
			e.won = true
			ctx.SetTimer(firstEntrant+sim.TimerID(i), d.hold())
		}
	}
}

// hold returns how long a winner works before it is told to retire.
func (d *director) hold() sim.Time {
	if d.calm {
		return 0
	}
	return sim.Between(d.holds, timeout, round)
}

func (d *director) headMoved(ctx *sim.Context, head *kernel.Head) {
	for tenant := range d.heads {
		if d.heads[tenant].Scope == head.Scope {
			d.heads[tenant] = *head
		}
	}
	for _, e := range d.entrants {
		rival := e.config.Grant.Proposal.Expects.Digest == head.Parent && e.config.Grant.Decision.Proposal != head.Proposal
		if rival && !d.scripted && e.member != nil && !e.member.Ended() {
			e.member.Notify(ctx, kernel.Signal{Type: kernel.HeadMoved, Epoch: head.Epoch})
		}
	}
}
