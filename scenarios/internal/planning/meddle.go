package planning

import (
	"strings"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// This file offers to bend what owners, the approver and the store tell the planner.

// unexplained is a refusal whose reply gives no reason.
const unexplained kernel.Reason = "unexplained"

func isPlanner(process trace.Actor) bool {
	return trace.Actor(strings.TrimSuffix(string(process), sim.ReplacementSuffix)) == plannerName
}

// Rule implements fixture.Meddler. An owner may put any effect off, or turn it down for any reason.
func (*Project) Rule(ctx *sim.Context, asker trace.Actor, request *kernel.Request, ruling fixture.Ruling) fixture.Ruling {
	if isPlanner(asker) && ruling == (fixture.Ruling{}) {
		sim.Bend(ctx, effectPoint, trace.Op(request.Op), plannerName, &ruling)
	}
	return ruling
}

// Answer implements fixture.Meddler.
func (*Project) Answer(ctx *sim.Context, asker trace.Actor, reply *kernel.Reply) {
	switch request := reply.Request; {
	case !isPlanner(asker):
	case reply.Reason == unexplained:
		reply.Reason = ""
	case request.Op == work.Approve && reply.Outcome == kernel.Applied:
		bendApproval(ctx, reply)
	case len(reply.Lineage) > 0:
		bendLineage(ctx, reply)
	}
}

func bendApproval(ctx *sim.Context, reply *kernel.Reply) {
	if other := hindered(ctx, reply.Request); other != nil {
		*reply = *other
		return
	}
	sound, _ := kernel.Decode[kernel.Grant](reply.Output) // the approver has just written it
	if bent := grantPoints.Bend(ctx, plannerName, &sound); bent != nil {
		fixture.Publish(ctx, bent)
		reply.Output = kernel.Encode(bent)
	}
}

// bendLineage has the store refuse a reading, or leave out the head from which it was asked to read.
// A lineage that is merely old would be a broken assumption, since nobody could tell.
func bendLineage(ctx *sim.Context, reply *kernel.Reply) {
	var r reading
	switch sim.Bend(ctx, lineagePoint, "", plannerName, &r); {
	case r.Refused:
		*reply = *reply.Request.Refuse(kernel.OwnerDenied)
	case r.Empty && reply.Request.From > 0:
		reply.Lineage = nil
	}
}
