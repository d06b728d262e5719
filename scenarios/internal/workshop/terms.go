package workshop

import (
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
)

// This file holds what the two scenarios share.

const (
	factor world.ParamName = "a"
	offset world.ParamName = "b"
	input  world.ParamName = "x"
)

var scope = kernel.Scope{Tenant: "tenant", Mission: "mission"}

func affineParams() []world.Param {
	param := func(name world.ParamName, summary string, usual uint8) world.Param {
		aByte := faults.Span{From: 0, To: 255}
		return world.Param{Name: name, Summary: summary, Range: aByte, Search: aByte, Default: world.Constant(int64(usual))}
	}
	return []world.Param{
		param(factor, "the factor of the contract, (a*x + b) mod 256", capability.DefaultAffine.A),
		param(offset, "the offset of the contract", capability.DefaultAffine.B),
		param(input, "the number that the task starts from", 31),
	}
}

func taskOf(name work.TaskID, p world.Params) Task {
	contract := capability.Contract{Name: capability.Affine, A: uint8(p[factor]), B: uint8(p[offset])}
	return Task{Name: name, Scope: scope, X: uint8(p[input]), Contracts: []capability.Contract{contract}}
}

func assumptions() []world.Assumption {
	return []world.Assumption{world.OwnerChecks, world.ClockBound, world.Deduplication, world.DurableJournal}
}

// always is a schedule whose one rule strikes every point of a kind.
func always(name, summary string, do trace.Action, what trace.What, op trace.Op) world.NamedFaults {
	return world.NamedFaults{Name: name, Summary: summary, Rules: func(world.Params) []faults.Rule {
		return []faults.Rule{{Do: do, What: what, Op: op}}
	}}
}

// schedules returns a scenario's own, with those that apply to both.
func schedules(own ...world.NamedFaults) []world.NamedFaults {
	return slices.Concat([]world.NamedFaults{
		world.NoFaults(),
		always("corrupt_memory", "one bit is flipped in every module that memory serves", faults.Corrupt, faults.Artifact, ""),
		always("truncated_memory", "every module that memory serves lacks its last byte", faults.Truncate, faults.Artifact, ""),
		always("swapped_bytes", "for admission, memory serves another module of the same length and meaning", faults.Substitute, faults.Artifact, trace.OpAdmit),
		always("one_wrong_input", "every new module is wrong on one of the 256 inputs", faults.Corrupt, faults.Module, ""),
		always("short_review", "a review's budget is one byte less than the module", faults.Truncate, faults.Review, ""),
		always("wrong_review", "the review is of another module", faults.Substitute, faults.Review, ""),
	}, own, fixture.Rough(timeout))
}
