package inventory

import (
	"cmp"
	"encoding/hex"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/sim"
)

const (
	calmBegins sim.TimerID = iota
	secondClaimBegins
)

// The operator makes the claim, and directs the world.
type operator struct {
	Case
	surveyor *Surveyor
	draws    sim.Stream
	// second launches a second coordinator under the same grant.
	second func(*sim.Context)
}

func (o *operator) Step(ctx *sim.Context, in *sim.Input) {
	switch {
	case in.Kind == sim.Started:
		ctx.SetTimer(calmBegins, horizon)
		o.claim(ctx)
	case in.Kind == sim.TimedOut && in.Timer == calmBegins:
		ctx.Calm()
	case in.Kind == sim.TimedOut:
		o.second(ctx)
	default:
		fixture.Hear(ctx, in)
	}
}

// claim offers the order, the grant and the config to faults. A coordinator whose config
// is bent may run before or after the rightful one, and must neither spoil its verdict nor take it.
func (o *operator) claim(ctx *sim.Context) {
	approved := order{o.Claim, o.Jobs}
	sim.Bend(ctx, orderPoint, "", claimName, &approved)
	grant := fixture.Approve(ctx, o.surveyor.propose(claimName, approved))
	bentGrant := grantPoints.Bend(ctx, claimName, grant)
	grant = cmp.Or(bentGrant, grant)
	fixture.Publish(ctx, grant)
	if sim.OneIn(o.draws, 16) {
		o.intrude(ctx, grant)
	}
	given := approved
	_, bent := sim.Bend(ctx, configPoint, "", claimName, &given)
	first := func(ctx *sim.Context) { o.surveyor.launch(ctx, claimName, given, grant) }
	if bent && bentGrant == nil && sim.OneIn(o.draws, 2) {
		o.second = func(ctx *sim.Context) { o.surveyor.launch(ctx, rightfulName, approved, grant) }
		if ctx.SetTimer(secondClaimBegins, sim.Between(o.draws, 0, horizon/2)); sim.OneIn(o.draws, 2) {
			first, o.second = o.second, first
		}
	}
	first(ctx)
}

// intrude has a stranger leave a note in the claim's journal, often before its first record.
func (o *operator) intrude(ctx *sim.Context, grant *kernel.Grant) {
	proposal := grant.Proposal.Digest()
	intruder := &fixture.Intruder{
		Journal: kernel.JournalID("inventory-" + hex.EncodeToString(proposal[:])),
		After:   sim.Between(o.draws, 0, timeout) * sim.Time(o.draws.Below(3)), Every: 4*latency + 1,
		Forge: func(kernel.Journal) *kernel.Record { return &kernel.Record{Type: "note"} },
	}
	intruder.Start(ctx)
}
