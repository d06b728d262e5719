package contention

import (
	"strconv"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

const directorName trace.Actor = "organization"

// Each entrant has one timer, numbered from firstEntrant: for its launch, and then for its retirement.
const (
	roundOpens sim.TimerID = iota
	calmBegins
	firstEntrant
)

// Every proposal rests on one observation, which only a fault can leave stale at admission.
const observed = "load"

var policy = transition.Policy{Observations: []string{observed}, MaxAge: kernel.Time(round)}

// The director approves each round's proposals, sends notices that the head moved,
// and in the end tells every winner to retire.
type director struct {
	race
	site        *fixture.Site
	owners      map[kernel.Address]*fixture.Owner
	lags, holds sim.Stream
	firstPlan   int

	heads    []kernel.Head // by tenant
	opened   int
	entrants []entrant
	calm     bool
}

type entrant struct {
	grant  *kernel.Grant
	member *fixture.Member // nil until it is launched
	won    bool
}

func newDirector(site *fixture.Site, r race, choices sim.Source) *director {
	d := &director{
		race: r, site: site, owners: make(map[kernel.Address]*fixture.Owner, len(owners)),
		lags: choices.Stream("lags"), holds: choices.Stream("holds"), firstPlan: sim.Between(choices.Stream("plans"), 0, len(r.plans)-1),
	}
	for tenant := range r.tenants {
		d.heads = append(d.heads, kernel.Genesis(kernel.Scope{Tenant: "t" + strconv.Itoa(tenant+1), Mission: "mission"}))
	}
	return d
}

func (d *director) Step(ctx *sim.Context, in *sim.Input) {
	switch {
	case in.Kind == sim.Started:
		ctx.SetTimer(calmBegins, d.horizon())
		d.openRound(ctx)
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
	default:
		if e := &d.entrants[in.Timer-firstEntrant]; e.member == nil {
			e.member = d.site.LaunchTransition(ctx, e.grant, policy)
		} else {
			e.member.Retire(ctx)
		}
	}
}

func (d *director) openRound(ctx *sim.Context) {
	for tenant := range d.tenants {
		for slot := range d.proposals {
			ctx.SetTimer(firstEntrant+sim.TimerID(len(d.entrants)), sim.Between(d.lags, 0, longestLag))
			d.entrants = append(d.entrants, entrant{grant: fixture.Issue(ctx, d.proposal(ctx, tenant, slot))})
		}
	}
	if d.opened++; d.opened < d.epochs {
		ctx.SetTimer(roundOpens, round)
	}
}

// proposal holds nothing of the seed but its choice of plan, so that runs share signatures.
func (d *director) proposal(ctx *sim.Context, tenant, slot int) kernel.Proposal {
	verbs, head := d.plans[(d.firstPlan+slot)%len(d.plans)], &d.heads[tenant]
	units, called := int64(len(verbs)), name(tenant, d.opened, slot)
	proposal := kernel.Proposal{
		Name: called, Proposer: kernel.Principal(called), Scope: head.Scope, Expects: head.Ref(), Budget: units, Expires: kernel.Never,
		Plan: append(make([]kernel.Effect, 0, len(verbs)+1), d.owners[fixture.Budget].Effect(kernel.Reserve, units)),
	}
	proposal.Observations = []kernel.Observation{{Name: observed, Digest: proposal.Expects.Digest, At: kernel.Time(ctx.Now())}}
	for _, verb := range verbs {
		proposal.Plan = append(proposal.Plan, d.owners[ownerOf[verb]].Effect(verb, 1))
	}
	return proposal
}

func (d *director) hear(ctx *sim.Context, in *sim.Input) {
	if swapped, ok := in.Message.(fixture.Swapped); ok {
		d.headMoved(ctx, swapped.Head)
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
		rival := e.grant.Proposal.Expects.Digest == head.Parent && e.grant.Decision.Proposal != head.Proposal
		if rival && !d.scripted && e.member != nil && !e.member.Ended() {
			e.member.Notify(ctx, kernel.Signal{Type: kernel.HeadMoved, Epoch: head.Epoch})
		}
	}
}
