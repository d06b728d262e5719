package workgraph

import (
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph/oracle"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A meddler offers to the fault bend what the approver answers, and what owners decide.
type meddler struct{}

var grantPoints = fixture.NewGrantPoints(nil)

var rulingPoint = sim.NewBendable[fixture.Ruling]("work_ruling").Except("done").Values("refusal", string(kernel.OwnerDenied), string(kernel.AtCapacity))

// Meddle has a site's approver and owners offer their answers, if the run may bend any.
func Meddle(site *fixture.Site, setup *world.Setup) {
	if slices.ContainsFunc(setup.Rules, func(r faults.Rule) bool { return r.Do == faults.Bend }) {
		site.Meddler = meddler{}
	}
}

// MeddledPoints lists the points that Meddle adds, for a world with about so many effects.
func MeddledPoints(effects int) []faults.BendPoint {
	return append(grantPoints.List(effects),
		faults.BendPoint{Shape: rulingPoint.Shape, Offers: effects},
		faults.BendPoint{Shape: ReplyPoint.Shape, Offers: effects, Ops: []trace.Op{trace.Op(work.Approve)}})
}

// Rule implements fixture.Meddler.
func (meddler) Rule(ctx *sim.Context, asker trace.Actor, _ *kernel.Request, ruling fixture.Ruling) fixture.Ruling {
	if ruling == (fixture.Ruling{}) {
		sim.Bend(ctx, rulingPoint, "", asker, &ruling)
	}
	return ruling
}

// Answer implements fixture.Meddler.
func (meddler) Answer(ctx *sim.Context, asker trace.Actor, sound *kernel.Reply) {
	request := sound.Request
	if request.Op != work.Approve || sound.Outcome != kernel.Applied {
		return
	}
	invocation, _ := kernel.Decode[work.Invocation](request.Input)
	grant, _ := kernel.Decode[kernel.Grant](sound.Output)
	reply := Reply{Output: sound.Output}
	if bent := grantPoints.Bend(ctx, asker, &grant); bent != nil {
		reply.Output = kernel.Encode(bent)
	} else if !reply.Bend(ctx, work.Approve, invocation.Task) {
		return
	}
	offer := &oracle.Offer{
		Answer: *reply.About(&invocation), Scope: trace.Scope(request.Scope),
		Asked: trace.Step{Verb: trace.Op(invocation.Operation), Owner: trace.Actor(invocation.Worker), Input: trace.Digest(request.Input.Digest())},
	}
	if offered, err := kernel.Decode[kernel.Grant](reply.Output); err == nil && !reply.Refused {
		fixture.Publish(ctx, &offered)
		offer.Published = true
	}
	ctx.Record(offer)
	*sound = *reply.To(request)
}
