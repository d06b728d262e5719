package workgraph

import (
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// Why an attempt fails at an executor.
const (
	resourceLost kernel.Reason = "resource_lost"
	busy         kernel.Reason = "busy"
	badInput     kernel.Reason = "bad_input"
)

// An executor is what the worker, the player and the disk share: each carries out
// invocations, and has resources to lose.
type executor struct {
	services *Services
	name     kernel.Address
}

// Step implements sim.Process.
func (e executor) Step(ctx *sim.Context, in *sim.Input) {
	if in.Kind != sim.Disturbed || in.Fault.Do != faults.Lose {
		return
	}
	if at := slices.IndexFunc(held[e.name], func(r work.Resource) bool { return !e.services.isLost(r) }); at >= 0 {
		e.services.lose(ctx, held[e.name][at])
	}
}

// run carries out the invocation in a request, and records what came of it. If it then
// says something else, it records that too.
func (e executor) run(ctx *sim.Context, request *kernel.Request, do func(*work.Invocation) work.Outcome) *Reply {
	var outcome work.Outcome
	payload := request.Input
	invocation, err := kernel.Decode[work.Invocation](payload)
	switch {
	case err != nil:
		outcome.Failure = badInput
	case slices.ContainsFunc(invocation.Uses, e.services.isLost):
		outcome.Failure = resourceLost
	case e.services.Flaky && sim.OneIn(e.services.failures, 4):
		outcome.Failure, outcome.Passing = busy, true
	default:
		outcome = do(&invocation)
	}
	event := &trace.WorkRun{
		Task: trace.WorkTaskID(invocation.Task), Invocation: trace.WorkInvocationID(invocation.ID), Input: trace.Digest(payload.Digest()),
		Failure: trace.Reason(outcome.Failure), Passing: outcome.Passing,
	}
	for _, output := range outcome.Outputs {
		event.Outputs = append(event.Outputs, trace.WorkValue{Type: string(output.Type), Data: output.Data})
	}
	ctx.Record(event)

	lied := bendOutcome(ctx, &invocation, &outcome)
	reply := &Reply{Output: kernel.Encode(outcome)}
	if reply.Bend(ctx, request.Op, invocation.Task) || lied {
		if request.Op != work.Compute { // the effect is made, so it is too late to refuse
			reply.Refused, reply.Reason = false, ""
		}
		ctx.Record(reply.About(&invocation))
	}
	return reply
}

// The worker computes. It runs an invocation once, however often it is asked.
type worker struct {
	executor
	fixture.Inert
	answers map[kernel.Payload]*Reply
}

// Query implements fixture.Querier.
func (w *worker) Query(ctx *sim.Context, request *kernel.Request) *kernel.Reply {
	if w.answers[request.Input] == nil {
		w.answers[request.Input] = w.run(ctx, request, compute)
	}
	return w.answers[request.Input].To(request)
}

// Judge implements fixture.Service. A graph may call a computation an effect, and the worker makes none.
func (*worker) Judge(*kernel.Request) fixture.Ruling {
	return fixture.Ruling{Refusal: kernel.OwnerDenied}
}

// An effectOwner is an executor whose invocations are effects.
type effectOwner struct{ executor }

// Judge implements fixture.Service.
func (o effectOwner) Judge(request *kernel.Request) fixture.Ruling {
	if catalogue[work.Operation(request.Op)].Worker != o.name {
		return fixture.Ruling{Refusal: kernel.WrongPlan}
	}
	return fixture.Ruling{}
}

// Query implements fixture.Querier. A graph may call an effect a computation, which has no approval.
func (effectOwner) Query(ctx *sim.Context, request *kernel.Request) *kernel.Reply {
	invocation, _ := kernel.Decode[work.Invocation](request.Input)
	reply := Reply{Refused: true, Reason: kernel.WrongPlan}
	ctx.Record(reply.About(&invocation))
	return reply.To(request)
}

// The disk saves.
type disk struct{ effectOwner }

// Apply implements fixture.Service.
func (d *disk) Apply(ctx *sim.Context, request *kernel.Request) kernel.Payload {
	return d.run(ctx, request, checksum).Output
}
