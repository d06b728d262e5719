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

// run carries out the invocation in a payload, and records what came of it.
func (e executor) run(ctx *sim.Context, payload kernel.Payload, do func(*work.Invocation) work.Outcome) kernel.Payload {
	var outcome work.Outcome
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
	return kernel.Encode(outcome)
}

// The worker computes. It runs an invocation once, however often it is asked.
type worker struct {
	executor
	fixture.Inert
	answers map[kernel.Payload]kernel.Payload
}

// Query implements fixture.Querier.
func (w *worker) Query(ctx *sim.Context, request *kernel.Request) *kernel.Reply {
	if w.answers[request.Input] == "" {
		w.answers[request.Input] = w.run(ctx, request.Input, compute)
	}
	reply := request.Answer(kernel.Applied)
	reply.Output = w.answers[request.Input]
	return reply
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

// The disk saves.
type disk struct{ effectOwner }

// Apply implements fixture.Service.
func (d *disk) Apply(ctx *sim.Context, request *kernel.Request) kernel.Payload {
	return d.run(ctx, request.Input, checksum)
}
