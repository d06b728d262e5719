package planning

import (
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/plan"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/planning/oracle"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// This file declares what the fault bend can make wrong.

// A hindrance keeps an owner from answering a query. Either way, what it sends is no answer.
type hindrance struct{ Refused, Unreadable bool }

// A reading is what is wrong with one of a lineage that has heads.
type reading struct{ Refused, Empty bool }

var (
	// The approver grants only to the planner, so a plan with another proposer would wait for ever.
	planPoint = sim.NewBendable[plan.Plan]("plan").Except("proposer").Values("max_hits", "0", "1").
			Values("candidate_decider.name", string(plannerName)).Values("lessons_decider.name", string(plannerName))

	submissionPoint = sim.NewBendable[plan.Submission]("plan_submission")
	checkPoint      = sim.NewBendable[plan.CheckResult]("plan_check").Values("grade", string(plan.Passed), string(plan.Failed), string(plan.Skipped))
	hitsPoint       = sim.NewBendable[[]kernel.Digest]("plan_hits")
	hindrancePoint  = sim.NewBendable[hindrance](oracle.Hindrance)
	effectPoint     = sim.NewBendable[fixture.Ruling](oracle.EffectRuling).Except("done").
			Values("refusal", string(plan.ContentChanged), string(kernel.OwnerDenied), string(unexplained))

	lineagePoint = sim.NewBendable[reading]("plan_lineage")
	grantPoints  = fixture.NewGrantPoints(nil)

	steerPoint  = sim.NewBendable[plan.Steer]("plan_steer")
	rulingPoint = sim.NewBendable[plan.Ruling]("plan_ruling").Values("subject", string(plan.OnCandidate), string(plan.OnLessons)).
			Values("choice", string(plan.Approve), string(plan.Reject))
	signalPoint = sim.NewBendable[kernel.Signal]("plan_signal").
			Values("type", string(plan.SteerSignal), string(plan.RulingSignal), string(kernel.RetireSignal), string(kernel.HeadMoved))
)

// bendPoints lists those of any project.
func bendPoints() []faults.BendPoint {
	submissions, rulings := faults.BendPoint{Shape: submissionPoint.Shape, Offers: 2}, faults.BendPoint{Shape: rulingPoint.Shape, Offers: 2}
	queries := []trace.Op{trace.Op(plan.Lookup), trace.Op(plan.Work), trace.Op(plan.RunCheck), trace.Op(work.Approve)}
	effects := []trace.Op{trace.Op(plan.Freeze), trace.Op(plan.Refresh), trace.Op(plan.Deposit), trace.Op(plan.Summarise)}
	return append(grantPoints.List(4), []faults.BendPoint{
		submissions, submissions, rulings, rulings, {Shape: checkPoint.Shape, Offers: 3}, {Shape: hitsPoint.Shape, Offers: 3},
		{Shape: hindrancePoint.Shape, Offers: 12, Ops: queries}, {Shape: effectPoint.Shape, Offers: 5, Ops: effects},
		{Shape: steerPoint.Shape, Offers: 2}, {Shape: signalPoint.Shape, Offers: 3}, {Shape: lineagePoint.Shape, Offers: 1},
	}...)
}

// hindered returns the reply to a query, if a fault keeps it from being answered.
func hindered(ctx *sim.Context, request *kernel.Request) *kernel.Reply {
	var h hindrance
	switch sim.Bend(ctx, hindrancePoint, trace.Op(request.Op), plannerName, &h); {
	case h.Refused:
		return &kernel.Reply{Request: request, Outcome: kernel.Refused, Reason: kernel.PolicyDenied, Output: "null"}
	case h.Unreadable:
		return &kernel.Reply{Request: request, Outcome: kernel.Applied, Output: "{"}
	}
	return nil
}

// bendPlan offers the plan. The fixtures then follow the one that is handed over.
func (p *Project) bendPlan(ctx *sim.Context) {
	if _, bent := sim.Bend(ctx, planPoint, "", plannerName, p.plan); !bent {
		return
	}
	scripts := slices.Clone(p.rows)
	p.rows = nil
	for i, row := range p.plan.Rows {
		p.rows = append(p.rows, scripts[min(i, len(scripts)-1)])
		p.rows[i].Row = row
	}
}
