package workshop

import (
	"slices"
	"sync"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/kernel/host/wasm"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// host runs the modules of every run. All that it carries from one to the next is compiled code.
var host = sync.OnceValue(func() *wasm.Host { return wasm.NewHost(wasm.Compiler) })

// The examiner runs a module on the 16 cases that follow from its secret.
type examiner struct {
	fixture.Inert
	name    kernel.Principal
	secret  uint64
	lenient bool
}

func (e *examiner) Query(ctx *sim.Context, request *kernel.Request) *kernel.Reply {
	return serve(ctx, request, capability.OpExamine, func(ctx *sim.Context, trial *capability.Trial) *workgraph.Reply {
		verdict := host().Examine(trial.Code, trial.Contract, e.secret)
		ctx.Record(trialEvent(&trace.ModuleTrial{Need: trace.Digest(trial.Need), For: trace.OpExamine, By: trace.Principal(e.name)}, trial.Code, trial.Contract, &verdict))
		return sayReport(ctx, capability.OpExamine, trial.Report(e.name, verdict), e.lenient)
	})
}

func sayReport(ctx *sim.Context, op kernel.Op, report capability.Report, lenient bool) *workgraph.Reply {
	q := question{op: op, need: report.Need, lied: lenient && report.Reason != ""}
	if q.lied {
		report.Passed, report.Reason = report.Cases, ""
	}
	return say(ctx, q, reportPoint, report)
}

// trialEvent adds to an event the bytes that were tried, and all that came of it.
func trialEvent(event *trace.ModuleTrial, code []byte, contract capability.Contract, verdict *capability.Verdict) *trace.ModuleTrial {
	event.Code, event.Cases, event.Passed, event.Fuel = code, verdict.Cases, verdict.Passed, verdict.Fuel
	event.Reason = tracedReason(verdict.Refusal)
	event.Answers = slices.Grow(event.Answers, len(verdict.Answers))
	for _, answer := range verdict.Answers {
		event.Answers = append(event.Answers, answer.Value)
	}
	if contract.Name == capability.Variance {
		for _, answer := range verdict.Answers {
			event.Series = append(event.Series, appendValues(nil, answer.Input))
		}
		return event
	}
	event.Inputs = slices.Grow(event.Inputs, len(verdict.Answers))
	for _, answer := range verdict.Answers {
		event.Inputs = appendValues(event.Inputs, answer.Input)
	}
	return event
}

func appendValues(to []int64, input capability.Input) []int64 {
	to = slices.Grow(to, len(input))
	for _, value := range input {
		to = append(to, int64(value))
	}
	return to
}

func tracedReason(refusal *capability.Refusal) trace.Reason {
	if refusal == nil {
		return ""
	}
	return trace.Reason(refusal.Reason)
}

// The runtime is the kernel's own catalogue, as an owner. It is also that catalogue's
// engine, so the trace holds what was really run, and not what the catalogue says.
type runtime struct {
	name      kernel.Principal
	catalogue *capability.Catalogue
	lenient   bool

	// These are of the request being served.
	ctx        *sim.Context `sim:"-"`
	need       kernel.Digest
	invocation *work.Invocation
}

func newRuntime(name kernel.Principal, lenient bool) *runtime {
	r := &runtime{name: name, lenient: lenient}
	r.catalogue = capability.NewCatalogue(r, name)
	return r
}

func (r *runtime) Query(ctx *sim.Context, request *kernel.Request) *kernel.Reply {
	if r.ctx = ctx; request.Op == work.Compute {
		return serve(ctx, request, work.Compute, r.compute)
	}
	return serve(ctx, request, capability.OpAdmit, func(ctx *sim.Context, trial *capability.Trial) *workgraph.Reply {
		r.need = trial.Need
		return sayReport(ctx, capability.OpAdmit, r.catalogue.Admit(trial), r.lenient)
	})
}

func (r *runtime) compute(ctx *sim.Context, invocation *work.Invocation) *workgraph.Reply {
	r.invocation = invocation
	result, refusal := r.catalogue.Call(invocation)
	if refusal != nil {
		reply := &workgraph.Reply{Output: kernel.Encode(work.Outcome{Failure: refusal.Reason})}
		ctx.Record(reply.About(invocation))
		return reply
	}
	return &workgraph.Reply{Output: kernel.Encode(work.Outcome{Outputs: []work.Value{work.Integer(result.Value)}})}
}

// lastCited returns the implementation that the latest invocation cited, or else one that there never was.
func (r *runtime) lastCited() work.Implementation {
	if r.invocation == nil {
		return work.Implementation{Worker: runtimeName}
	}
	return r.invocation.Implementation
}

// Admit implements capability.Engine.
func (r *runtime) Admit(code []byte, contract capability.Contract) capability.Verdict {
	verdict := host().Admit(code, contract)
	r.ctx.Record(trialEvent(&trace.ModuleTrial{Need: trace.Digest(r.need), For: trace.OpAdmit, By: trace.Principal(r.name)}, code, contract, &verdict))
	return verdict
}

// Call implements capability.Engine.
func (r *runtime) Call(code []byte, contract capability.Contract, input capability.Input) (capability.Result, *capability.Refusal) {
	result, refusal := host().Call(code, contract, input)
	if len(input) > 0 {
		r.ctx.Record(&trace.ModuleCall{
			Task: trace.WorkTaskID(r.invocation.Task), Invocation: trace.WorkInvocationID(r.invocation.ID),
			Module: tracedModule(capability.ArtifactOf(code)), Input: int64(input[0]), Output: result.Value, Fuel: result.Fuel, Reason: tracedReason(refusal),
		})
	}
	return result, refusal
}

func (r *runtime) Judge(request *kernel.Request) fixture.Ruling {
	installation, ok := capability.ArgumentOf[capability.Installation](request.Input)
	if !ok || request.Op != capability.OpInstall {
		return fixture.Ruling{Refusal: kernel.WrongPlan}
	}
	return fixture.Ruling{Refusal: r.catalogue.Check(installation)}
}

func (r *runtime) Apply(ctx *sim.Context, request *kernel.Request) kernel.Payload {
	installation, _ := capability.ArgumentOf[capability.Installation](request.Input)
	if r.catalogue.Install(installation) == "" {
		ctx.Record(new(tracedInstallation(installation)))
	}
	return ""
}

func (r *runtime) Step(ctx *sim.Context, in *sim.Input) {
	if in.Kind == sim.Finished {
		final := &trace.ModuleCatalogue{}
		for _, installation := range r.catalogue.Installed() {
			final.Installed = append(final.Installed, tracedInstallation(installation))
		}
		ctx.Record(final)
	}
}

func tracedInstallation(i capability.Installation) trace.ModuleInstallation {
	return trace.ModuleInstallation{Need: trace.Digest(i.Need), Task: trace.WorkTaskID(i.Task), Operation: trace.Op(i.Operation), Module: tracedModule(i.Artifact)}
}
