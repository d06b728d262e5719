package workgraph

import (
	"strings"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/kernel/work/seating"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph/oracle"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// This file declares what the fault bend can make wrong.

// terms are what a random task is made from.
type terms struct {
	Graph     work.Graph
	Limits    work.Limits
	Catalogue work.Catalogue
}

// A Reply is any answer to a task, whatever it is about.
type Reply struct {
	// It is a refusal if either is set.
	Refused bool
	Reason  kernel.Reason
	Output  kernel.Payload
	// Mistyped spoils an output in a way that leaves all of its fields to be read.
	Mistyped bool
}

var (
	taskPoint = withGraphValues(sim.NewBendable[terms]("work_task").Except("limits.max_age", "catalogue.worker"))

	changePoint = withGraphValues(sim.NewBendable[work.Change]("work_change")).Values("item", string(solver)).
			Values("way", string(work.Amendment), string(work.Validation), string(work.Continuation), string(work.Retention))

	problemPoint = sim.NewBendable[seating.Problem]("work_problem").Values("tables", "4", "5")
	advicePoint  = sim.NewBendable[work.Advice]("work_advice").Values("amendments.condition.name", "protected-1", "first").
			Values("amendments.condition.rule", string(seating.Together), string(seating.Apart), string(seating.Pin))
	seatingPoint = sim.NewBendable[seating.Seating]("work_seating")
	outcomePoint = sim.NewBendable[work.Outcome]("work_outcome").Values("outputs.type", string(typeText))

	// ReplyPoint is where a whole answer is turned into a refusal, is cut short, or is exchanged for an earlier one.
	ReplyPoint = sim.NewBendable[Reply]("work_reply").Values("reason", string(kernel.OwnerDenied), string(kernel.AtCapacity))
)

func withGraphValues[T any](point sim.Bendable[T]) sim.Bendable[T] {
	return point.Values("graph.items.operation", string(fold), string(collect), string(save), string(solve)).
		Values("graph.items.inputs.type", string(work.TypeProblem), string(typeText)).
		Values("graph.items.outputs.type", string(work.TypeAnswer), string(typeText))
}

// bendPoints lists the points of a scenario whose changes mostly go one way.
func bendPoints(way work.Way) []faults.BendPoint {
	changes := faults.BendPoint{Shape: changePoint.Shape, Offers: 3}
	points := []faults.BendPoint{
		changes, changes, changes, {Shape: taskPoint.Shape, Offers: 1}, {Shape: outcomePoint.Shape, Offers: 4},
		{Shape: ReplyPoint.Shape, Offers: 6, Ops: []trace.Op{trace.Op(work.Compute), trace.Op(work.Advise), trace.Op(save), trace.Op(play)}},
	}
	if way == work.Amendment {
		advice, seatings := faults.BendPoint{Shape: advicePoint.Shape, Offers: 2}, faults.BendPoint{Shape: seatingPoint.Shape, Offers: 1}
		return append(points[2:], advice, advice, advice, seatings, faults.BendPoint{Shape: problemPoint.Shape, Offers: 1})
	}
	return points
}

// Bend offers the reply to the adversary, and reports whether that changed it.
func (r *Reply) Bend(ctx *sim.Context, op kernel.Op, task work.TaskID) bool {
	_, bent := sim.Bend(ctx, ReplyPoint, trace.Op(op), trace.Actor(task), r)
	if r.Refused = r.Refused || r.Reason != ""; r.Mistyped {
		r.Output = mistyped(r.Output)
	}
	return bent
}

// mistyped gives a JSON object its first field once more, as a number, which no such field is.
func mistyped(object kernel.Payload) kernel.Payload {
	name, _, found := strings.Cut(string(object), ":")
	if !found || name[0] != '{' {
		return "0"
	}
	return object[:len(object)-1] + kernel.Payload(","+name[1:]+":0}")
}

// To returns the reply as that to a query.
func (r *Reply) To(request *kernel.Request) *kernel.Reply {
	if r.Refused {
		return request.Refuse(r.Reason)
	}
	reply := request.Answer(kernel.Applied)
	reply.Output = r.Output
	return reply
}

// About returns the event that tells of the reply, as one about an invocation.
func (r *Reply) About(invocation *work.Invocation) *oracle.Answer {
	return &oracle.Answer{
		Task: trace.WorkTaskID(invocation.Task), Invocation: trace.WorkInvocationID(invocation.ID),
		Refused: r.Refused, Reason: trace.Reason(r.Reason), Output: string(r.Output),
	}
}

// bendTerms offers the problem, if the task has one, and then all of its terms.
func (t *Task) bendTerms(ctx *sim.Context, config *work.Config) {
	if problem := t.problem; problem.Tables > 0 {
		if _, bent := sim.Bend(ctx, problemPoint, "", trace.Actor(t.ID), &problem); bent {
			if solving, known := config.Graph.Item(solver); known && len(solving.Inputs) > 0 {
				solving.Inputs[0] = work.Literal("problem", work.Encode(work.TypeProblem, problem))
			}
		}
	}
	given := terms{config.Graph, config.Limits, config.Catalogue}
	sim.Bend(ctx, taskPoint, "", trace.Actor(t.ID), &given)
	config.Graph, config.Limits, config.Catalogue = given.Graph, given.Limits, given.Catalogue
	t.Graph = given.Graph
}

// bendOutcome offers the seating in a solver's outcome, and then the whole outcome.
func bendOutcome(ctx *sim.Context, invocation *work.Invocation, outcome *work.Outcome) (bent bool) {
	if invocation.Operation == solve && len(outcome.Outputs) == 1 {
		answer, _ := work.Decode[seating.Answer](outcome.Outputs[0], work.TypeAnswer)
		if _, bent = sim.Bend(ctx, seatingPoint, "", trace.Actor(invocation.Task), &answer.Best); bent {
			*outcome = yields(work.Encode(work.TypeAnswer, answer))
		}
	}
	_, bentAgain := sim.Bend(ctx, outcomePoint, "", trace.Actor(invocation.Task), outcome)
	return bent || bentAgain
}
