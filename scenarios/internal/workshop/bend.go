package workshop

import (
	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph"
	"github.com/morphsim/morphsim/scenarios/internal/workshop/oracle"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// This file declares what the fault bend can make wrong: any answer of any service.

var principals = []string{"author", "examiner", "operator"}

var (
	listingPoint    = sim.NewBendable[[]capability.Record]("module_listing")
	submissionPoint = sim.NewBendable[capability.Submission]("module_submission").Values("by", principals...)
	reviewPoint     = sim.NewBendable[capability.Review]("module_review")
	bytesPoint      = sim.NewBendable[[]byte]("module_bytes")
	reportPoint     = sim.NewBendable[capability.Report]("module_report").Values("by", principals...)
)

// bendPoints lists the points of a scenario, in which one op makes modules.
func bendPoints(maker kernel.Op) []faults.BendPoint {
	reports := faults.BendPoint{Shape: reportPoint.Shape, Offers: 2, Ops: []trace.Op{trace.OpAdmit}}
	replies := faults.BendPoint{Shape: workgraph.ReplyPoint.Shape, Offers: 6, Ops: []trace.Op{
		trace.Op(maker), trace.Op(capability.OpReview), trace.Op(capability.OpRead), trace.OpAdmit,
	}}
	points := []faults.BendPoint{{Shape: submissionPoint.Shape, Offers: 1}, {Shape: reviewPoint.Shape, Offers: 2}, {Shape: bytesPoint.Shape, Offers: 2}}
	points = append(points, workgraph.MeddledPoints(3)...)
	if maker == capability.OpAuthor {
		reports.Ops, replies.Ops = append(reports.Ops, trace.OpExamine), append(replies.Ops, trace.OpExamine)
		return append(points, reports, reports, reports, replies)
	}
	listings := faults.BendPoint{Shape: listingPoint.Shape, Offers: 2}
	replies.Ops = append(replies.Ops, trace.Op(capability.OpSearch))
	return append(points, reports, reports, listings, listings, replies)
}

// A question is a request that is made for a need.
type question struct {
	op   kernel.Op
	need kernel.Digest
	// lied says that the answer is already not the one that the service has recorded.
	lied bool
}

// say offers an answer to the adversary, first by its fields and then as a whole. If
// what goes out is not what the service has just recorded, it records that too.
func say[A any](ctx *sim.Context, q question, point sim.Bendable[A], answer A) *workgraph.Reply {
	var op trace.Op
	if q.op == capability.OpAdmit || q.op == capability.OpExamine {
		op = trace.Op(q.op)
	}
	_, bent := sim.Bend(ctx, point, op, "", &answer)
	reply := &workgraph.Reply{Output: kernel.Encode(answer)}
	if reply.Bend(ctx, q.op, "") || bent || q.lied {
		if q.op == capability.OpGenerate || q.op == capability.OpAuthor { // the effect is made, so it is too late to refuse
			reply.Refused, reply.Reason = false, ""
		}
		ctx.Record(&oracle.Lie{Need: trace.Digest(q.need), For: trace.Op(q.op), Refused: reply.Refused, Reason: trace.Reason(reply.Reason), Output: string(reply.Output)})
	}
	return reply
}
