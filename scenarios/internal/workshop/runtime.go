package workshop

import (
	"sync"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/kernel/host/wasm"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// host runs the modules of every run. All that it carries from one to the next is compiled code.
var host = sync.OnceValue(func() *wasm.Host { return wasm.NewHost(wasm.Compiler) })

// The examiner runs a module on the 16 cases that follow from its secret.
type examiner struct {
	fixture.Inert
	name   kernel.Principal
	secret uint64
}

func (e *examiner) Query(ctx *sim.Context, request *kernel.Request) *kernel.Reply {
	return serve(ctx, request, capability.OpExamine, func(ctx *sim.Context, trial *capability.Trial) capability.Report {
		verdict := host().Examine(trial.Code, trial.Contract, e.secret)
		ctx.Record(trialEvent(&trace.ModuleTrial{Need: trace.Digest(trial.Need), For: trace.OpExamine, By: trace.Principal(e.name)}, trial.Code, &verdict))
		return trial.Report(e.name, verdict)
	})
}

// trialEvent adds to an event the bytes that were tried, and all that came of it.
func trialEvent(event *trace.ModuleTrial, code []byte, verdict *capability.Verdict) *trace.ModuleTrial {
	event.Code, event.Cases, event.Passed, event.Fuel = code, verdict.Cases, verdict.Passed, verdict.Fuel
	event.Reason = tracedReason(verdict.Refusal)
	if n := len(verdict.Answers); n > 0 {
		event.Inputs, event.Answers = make([]int64, n), make([]int64, n)
	}
	for i, answer := range verdict.Answers {
		event.Inputs[i], event.Answers[i] = int64(answer.Input[0]), answer.Value
	}
	return event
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

	// These are of the request being served.
	ctx        *sim.Context `sim:"-"`
	need       kernel.Digest
	invocation *work.Invocation
}

func newRuntime(name kernel.Principal) *runtime {
	r := &runtime{name: name}
	r.catalogue = capability.NewCatalogue(r, name)
	return r
}

func (r *runtime) Query(ctx *sim.Context, request *kernel.Request) *kernel.Reply {
	if r.ctx = ctx; request.Op == work.Compute {
		return serve(ctx, request, work.Compute, r.compute)
	}
	return serve(ctx, request, capability.OpAdmit, func(_ *sim.Context, trial *capability.Trial) capability.Report {
		r.need = trial.Need
		return r.catalogue.Admit(trial)
	})
}

func (r *runtime) compute(_ *sim.Context, invocation *work.Invocation) work.Outcome {
	r.invocation = invocation
	result, refusal := r.catalogue.Call(invocation)
	if refusal != nil {
		return work.Outcome{Failure: refusal.Reason}
	}
	return work.Outcome{Outputs: []work.Value{work.Integer(result.Value)}}
}

// Admit implements capability.Engine.
func (r *runtime) Admit(code []byte, contract capability.Contract) capability.Verdict {
	verdict := host().Admit(code, contract)
	r.ctx.Record(trialEvent(&trace.ModuleTrial{Need: trace.Digest(r.need), For: trace.OpAdmit, By: trace.Principal(r.name)}, code, &verdict))
	return verdict
}

// Call implements capability.Engine.
func (r *runtime) Call(code []byte, contract capability.Contract, input capability.Input) (capability.Result, *capability.Refusal) {
	result, refusal := host().Call(code, contract, input)
	if len(input) == 1 {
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
