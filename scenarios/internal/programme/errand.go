package programme

import (
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/kernel/inventory"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph"
	"github.com/morphsim/morphsim/scenarios/internal/workshop"
	"github.com/morphsim/morphsim/sim"
)

// acquire runs a task that lacks an operation. Each try has a scope of its own, and so no spoilt record in memory.
func (f *foreman) acquire(ctx *sim.Context) {
	name := moduleJob.name(f.current.try)
	f.current.members = []*fixture.Member{f.shop.Launch(ctx, workshop.Task{
		Name: work.TaskID(name), Scope: kernel.Scope{Tenant: "project", Mission: string(name)},
		X: 31, Contracts: []capability.Contract{capability.DefaultAffine}, Authored: f.authored,
	})}
}

// albumTask loses its audio sink. It then makes one preview again, and keeps another's exact result.
func albumTask(try int) *workgraph.Task {
	return workgraph.MediaTask(work.TaskID(albumJob.name(try)), false).Then(func(ctx *sim.Context, t *workgraph.Task) {
		t.Redo(ctx, "preview-1", "preview-2")
	})
}

// measure settles the operator's claim. After a refusal, one role measures with room to spare.
func (f *foreman) measure(ctx *sim.Context) {
	e, jobs := f.current, f.matter.Jobs
	if e.try > 1 {
		limits := inventory.Limits{MaxDepth: inventory.DepthCeiling, MaxEntries: inventory.EntriesCeiling}
		jobs = []inventory.Job{{Role: "auditor", Path: f.matter.Claim.Path, Limits: limits}}
	}
	e.members = []*fixture.Member{f.surveyor.Settle(ctx, claimJob.name(e.try), f.matter.Claim, jobs)}
}

// start hands a task to the studio.
func (f *foreman) start(ctx *sim.Context, task *workgraph.Task) {
	f.current.task, task.Ended = task, func(ctx *sim.Context) { ctx.Tell(f.id, taskEnded{}) }
	f.studio.Start(ctx, task)
}

func (f *foreman) finishTask(ctx *sim.Context) {
	e := f.current
	e.yield, e.task = yieldOf(&e.task.Report), nil
	if e.row == recruiting {
		f.winner.Retire(ctx)
	}
}

// collect takes the yield of a coordinator that has ended, if it has one.
func (f *foreman) collect(member *fixture.Member) {
	switch e := f.current; e.row {
	case acquiring:
		if report, err := kernel.Decode[work.Report](member.Status.Output); err == nil {
			e.yield = yieldOf(&report)
		}
	case measuring:
		if verdict, err := kernel.Decode[inventory.Verdict](member.Status.Output); err == nil && verdict.Standing != inventory.Refused {
			e.yield = kernel.Encode(verdict.Totals).Digest()
		}
	default:
	}
}

// yieldOf returns the result of a task's last item, if the task did all that it was asked.
func yieldOf(report *work.Report) kernel.Digest {
	spurned := slices.ContainsFunc(report.Verdicts, func(v work.Verdict) bool { return v.Way == work.Retention && v.Refusal != nil })
	if !report.Complete() || spurned {
		return kernel.Digest{}
	}
	return report.Items[len(report.Items)-1].Result.Result
}
