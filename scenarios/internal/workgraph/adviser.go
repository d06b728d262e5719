package workgraph

import (
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/kernel/work/seating"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph/oracle"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A wish is a request in words, with the advice that the adviser gives on it.
type wish struct {
	words      string
	objective  seating.Objective
	amendments []seating.Amendment
	// alterRequest, if set, changes what the adviser takes itself to have been asked.
	alterRequest func(*work.Consultation)
}

func anotherRequest(c *work.Consultation) { c.Wish = "something else" }
func anotherProblem(c *work.Consultation) { c.Problem.Data = "{}" }

// amend asks for a wish to be met in the problem of an item.
func (t *Task) amend(ctx *sim.Context, item work.ItemID, w wish) {
	t.wishes[t.Ask(ctx, work.Change{Way: work.Amendment, Cause: observed(ctx, "wish"), Item: item, Wish: w.words})] = w
}

// The adviser stands in for a language model. Its advice is scripted with each wish.
type adviser struct {
	fixture.Inert
	services *Services
}

// Query implements fixture.Querier.
func (a *adviser) Query(ctx *sim.Context, request *kernel.Request) *kernel.Reply {
	consultation, err := kernel.Decode[work.Consultation](request.Input)
	task := a.services.task(consultation.Task)
	if err != nil || task == nil {
		return request.Refuse(badInput)
	}
	w, heard := task.wishes[consultation.Change], consultation
	if w.alterRequest != nil {
		w.alterRequest(&heard)
	}
	advice := heard.Advise(w.objective, w.amendments...)
	sim.Bend(ctx, advicePoint, "", trace.Actor(task.ID), &advice)
	reply := Reply{Output: kernel.Encode(advice)}
	reply.Bend(ctx, work.Advise, task.ID)

	id, change := trace.WorkTaskID(task.ID), trace.WorkChangeID(consultation.Change)
	if event, err := kernel.Decode[trace.WorkAdvice](reply.Output); err != nil || reply.Refused {
		ctx.Record(&oracle.Answer{Task: id, Change: change, Refused: reply.Refused, Reason: trace.Reason(reply.Reason), Output: string(reply.Output)})
	} else {
		event.Task, event.Change, event.Consulted = id, change, trace.Digest(consultation.Problem.Digest())
		ctx.Record(&event)
	}
	return reply.To(request)
}
