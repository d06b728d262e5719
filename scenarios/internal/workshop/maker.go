package workshop

import (
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/workshop/oracle"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A mistake is one that an author is scripted to make in one submission.
type mistake struct {
	flaw flaw
	// examined says whether the input that it is about is among the examiner's.
	examined bool
}

// A maker is the generator or the author. It assembles a module from the contract in
// its brief, and puts it in memory.
type maker struct {
	name   kernel.Principal
	verb   kernel.Op
	memory *memory
	// mistakes spoil its first submissions for each need. The script, which is the
	// harness's, knows the examiner's secret so that it can aim them.
	mistakes []mistake
	secret   uint64
	inputs   sim.Stream
}

func (m *maker) Judge(request *kernel.Request) fixture.Ruling {
	return allow[capability.Brief](request, m.verb)
}

func (m *maker) Apply(ctx *sim.Context, request *kernel.Request) kernel.Payload {
	invocation, _ := kernel.Decode[work.Invocation](request.Input)
	told := invocation.Arguments[0].Data
	brief, _ := kernel.Decode[capability.Brief](kernel.Payload(told))
	d := draft{contract: brief.Contract}
	if _, struck := ctx.Fault(faults.Module, trace.Op(m.verb), ""); struck {
		d.flaw, d.input = wrongOnOne, int32(m.inputs.Below(256))
	} else if round := len(brief.Failures); round < len(m.mistakes) {
		d.flaw, d.input = m.mistakes[round].flaw, m.aim(brief.Contract, m.mistakes[round].examined)
	}
	code := m.memory.keep(d)
	ctx.Record(&trace.ModuleSubmission{Need: trace.Digest(brief.Need), By: trace.Principal(m.name), Brief: told, Code: code})
	if m.memory.frank {
		ctx.Record(&oracle.Built{Need: trace.Digest(brief.Need), Flaw: trace.Reason(refusals[d.flaw])})
	}
	return say(ctx, question{op: m.verb, need: brief.Need}, submissionPoint, capability.Submission{By: m.name, Artifact: capability.ArtifactOf(code)}).Output
}

// aim draws an input that is among the examiner's, or one that is not.
func (m *maker) aim(contract capability.Contract, examined bool) int32 {
	if contract.Name == capability.Variance {
		return int32(m.inputs.Below(capability.MaxValues))
	}
	seen := slices.Concat(contract.ExaminationCases(m.secret)...)
	if examined {
		return sim.Pick(m.inputs, seen)
	}
	unseen := slices.DeleteFunc(slices.Concat(contract.AdmissionCases()...), func(x int32) bool { return slices.Contains(seen, x) })
	return sim.Pick(m.inputs, unseen)
}
