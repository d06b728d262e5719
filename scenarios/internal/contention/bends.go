package contention

import (
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// This file is where the world can be bent. Each point keeps out what no coordinator
// could see through, such as an owner that denies an effect which it made: that is a
// broken assumption, and no flawed input.

// A config is what one coordinator is told to demand, apart from what its owners do.
type config struct {
	Issuers   []kernel.Issuer
	SkewBound kernel.Time
	Policy    transition.Policy
}

// A reading is a reply of the store.
type reading struct {
	Outcome kernel.Outcome
	// Records is how much of the journal it gives.
	Records int
}

type lineage struct{ Heads kernel.Lineage }

var (
	outcomes = []string{"applied", "refused", "absent", "unknown", "not_yet", "error", "throttled"}
	words    = []string{"reserve", "activate", "announce", "release", "expel", "reconcile", "seal", "load", "append", "swap", "lineage"}

	// A proposal is bent before it is approved, a grant before it is signed, and a signed one after.
	proposalPoint = sim.NewBendable[kernel.Proposal]("proposal").Values("proposer", "board", "auditor").
			Values("plan.verb", words...).Values("plan.undo", words...).Values("plan.owner", string(kernel.Store))
	grantPoint = sim.NewBendable[kernel.Grant]("grant").Except("decision.signature", "mandate.signature").
			Values("decision.issuer", "auditor").Values("mandate.issuer", "auditor").Where(isOwnProposal)
	signedPoint = sim.NewBendable[kernel.Grant]("signed_grant").Except("proposal")
	configPoint = sim.NewBendable[config]("config").Values("skew_bound", "16").Where(boundsTheClocks)

	rulingPoint = sim.NewBendable[fixture.Ruling]("ruling").Except("done").
			Values("refusal", "owner_denied", "at_capacity", "identity_reused", "unknown_resource")
	replyPoint = sim.NewBendable[kernel.Reply](trace.Reply).Except("reason", "output", "journal", "lineage", "retry_after").
			Values("outcome", outcomes...).Where(isSeenThrough)
	readingPoint = sim.NewBendable[reading]("reading").Values("outcome", outcomes...).Where(isBehind)
	lineagePoint = sim.NewBendable[lineage]("lineage")
)

func (r race) addBends(s *faults.Surface) {
	transitions := r.proposals * r.epochs * r.tenants
	proposal, ruling := faults.BendPoint{Shape: proposalPoint.Shape, Offers: transitions}, faults.BendPoint{Shape: rulingPoint.Shape, Offers: 5 * transitions}
	for _, verb := range planVerbs {
		ruling.Ops = append(ruling.Ops, trace.Op(verb))
	}
	s.Others, s.MoreBends = append(s.Others, trace.Actor(fixture.Board.Name), trace.Actor(auditor.Name)), 3
	s.AddBends(proposal, proposal, ruling,
		faults.BendPoint{Shape: grantPoint.Shape, Offers: transitions},
		faults.BendPoint{Shape: signedPoint.Shape, Offers: transitions},
		faults.BendPoint{Shape: configPoint.Shape, Offers: transitions},
		faults.BendPoint{Shape: replyPoint.Shape, Offers: 5 * transitions, Ops: append(slices.Clip(ruling.Ops), trace.OpReconcile, trace.OpSeal)},
		faults.BendPoint{Shape: lineagePoint.Shape, Offers: 2 * transitions},
		faults.BendPoint{Shape: readingPoint.Shape, Offers: 8 * transitions, Ops: []trace.Op{trace.OpLoad, trace.OpAppend, trace.OpSwap, trace.OpLineage}})
}

// approve has a proposal approved, with at most one thing bent on the way: in it, in its grant or in its coordinator's config.
func (d *director) approve(ctx *sim.Context, name trace.Actor, proposal kernel.Proposal, c *transition.Config) {
	_, bent := sim.Bend(ctx, d.proposalPoint, "", name, &proposal)
	c.Grant = fixture.Approve(ctx, proposal)
	if sometimes(d.issuers) {
		d.drawIssuers(c.Grant)
	}
	if before := *c.Grant; !bent {
		if _, bent = sim.Bend(ctx, grantPoint, "", name, c.Grant); bent {
			signAgain(&before, c.Grant)
		}
	}
	if !bent {
		_, bent = sim.Bend(ctx, signedPoint, "", name, c.Grant)
	}
	if told := (config{c.Trust.Issuers, c.Trust.SkewBound, c.Policy}); !bent {
		if _, bent = sim.Bend(ctx, configPoint, "", name, &told); bent {
			c.Trust, c.Policy = &kernel.Trust{Issuers: told.Issuers, SkewBound: told.SkewBound}, told.Policy
		}
	}
	fixture.Publish(ctx, c.Grant)
}

// fitsTheWorld keeps a proposal that may be admitted to what this world can carry out:
// it names processes that exist, and one owner keeps the budget.
func (d *director) fitsTheWorld(before, after *kernel.Proposal) bool {
	if after.Proposer != before.Proposer && after.Proposer != fixture.Board.Name && after.Proposer != auditor.Name &&
		!slices.ContainsFunc(d.entrants, func(e entrant) bool { return e.name == trace.Actor(after.Proposer) }) {
		return false
	}
	if d.terms != nil && after.Budget == 0 && len(after.Plan) > 0 && slices.ContainsFunc(after.Plan[1:], func(e kernel.Effect) bool { return e.Verb == kernel.Reserve }) {
		return false
	}
	return !slices.ContainsFunc(after.Plan, func(effect kernel.Effect) bool {
		if effect.Owner == "" || effect.Owner == kernel.Store {
			return false
		}
		return d.owners[effect.Owner] == nil || effect.Verb == kernel.Reserve && effect.Owner != fixture.Budget || d.confuses(effect)
	})
}

// confuses reports an owner's own verb or undo that has the name of another of the vocabulary, which the fixtures would take for that.
func (d *director) confuses(effect kernel.Effect) bool {
	if d.terms == nil || effect.Undo == effect.Verb || slices.Contains(vocabulary, [2]kernel.Op{effect.Verb, effect.Undo}) {
		return false
	}
	_, named := d.terms.Owners[effect.Owner]
	plain := effect.Verb == kernel.Enrol || effect.Verb == kernel.Assign || effect.Verb == kernel.Announce
	return named && (!plain && slices.Contains(planVerbs, effect.Verb) || !slices.Contains(undos, effect.Undo) && slices.Contains(planVerbs, effect.Undo))
}

var (
	vocabulary = [][2]kernel.Op{{kernel.Reserve, kernel.Release}, {kernel.Activate, kernel.Retire}, {kernel.Attach, kernel.Detach}}
	undos      = []kernel.Op{kernel.Release, kernel.Retire, kernel.Detach, kernel.Expel, kernel.Unassign}
)

// isOwnProposal keeps two coordinators from being launched for one proposal.
func isOwnProposal(before, after *kernel.Grant) bool {
	return after.Proposal.Name == before.Proposal.Name || after.Proposal.Proposer == before.Proposal.Proposer
}

func boundsTheClocks(before, after *config) bool {
	return before.SkewBound <= after.SkewBound && after.SkewBound <= kernel.Time(round)
}

// Rule implements fixture.Meddler. An owner may turn down anything, cleanup too, and may put cleanup off.
func (d *director) Rule(ctx *sim.Context, asker trace.Actor, request *kernel.Request, ruling fixture.Ruling) fixture.Ruling {
	point := effectRulings
	if request.Resource != "" {
		point = cleanupRulings
	}
	if ruling == (fixture.Ruling{}) {
		sim.Bend(ctx, point, trace.Op(request.Op), asker, &ruling)
	}
	return ruling
}

var (
	effectRulings  = rulingPoint.Where(func(_, after *fixture.Ruling) bool { return len(after.Refusal) > 1 })
	cleanupRulings = rulingPoint.Where(func(_, after *fixture.Ruling) bool { return after.NotYet || after.Refusal == kernel.OwnerDenied })
)

// Answer implements fixture.Meddler.
func (d *director) Answer(ctx *sim.Context, asker trace.Actor, reply *kernel.Reply) {
	request := reply.Request
	if request.To != kernel.Store {
		sim.Bend(ctx, replyPoint, trace.Op(request.Op), asker, reply)
		return
	}
	if d.asker = asker; asker == directorName {
		return
	}
	if request.Op == kernel.ReadLineage {
		read := lineage{reply.Lineage}
		if _, bent := sim.Bend(ctx, d.lineagePoint, "", asker, &read); bent {
			reply.Lineage = read.Heads
			return
		}
	}
	read := reading{reply.Outcome, len(reply.Journal)}
	if _, bent := sim.Bend(ctx, readingPoint, trace.Op(request.Op), asker, &read); bent {
		reply.Outcome, reply.Journal = read.Outcome, reply.Journal[:read.Records]
	}
}

// isSeenThrough allows any lie of an owner but a refusal, which needs no proof, and a receipt that poses as a transition's.
func isSeenThrough(before, after *kernel.Reply) bool {
	return (after.Outcome != kernel.Refused || before.Outcome == kernel.Refused) && (after.Receipt == nil || after.Receipt.Ending == "")
}

// isBehind lets the store give an old journal, or deny a write that it made.
func isBehind(before, after *reading) bool {
	return (after.Outcome != kernel.Applied || before.Outcome == kernel.Applied) && 0 <= after.Records && after.Records <= before.Records
}

// inventsNothing lets it give any lineage that invents neither the asker's expected head nor a successor of it.
func (d *director) inventsNothing(before, after *lineage) bool {
	at := slices.IndexFunc(d.entrants, func(e entrant) bool { return e.name == d.asker || e.name+sim.ReplacementSuffix == d.asker })
	expects := d.entrants[at].config.Grant.Proposal.Expects
	return !slices.ContainsFunc(after.Heads, func(head kernel.Head) bool {
		succeeds := head.Epoch == expects.Epoch+1 && head.Parent == expects.Digest
		return (succeeds || head.Digest() == expects.Digest) && !slices.Contains(before.Heads, head)
	})
}
