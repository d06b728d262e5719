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
func (d *director) acquire(ctx *sim.Context) {
	name := moduleJob.name(d.current.try)
	d.current.members = []*fixture.Member{d.modules.Launch(ctx, workshop.Task{
		Name: work.TaskID(name), Scope: kernel.Scope{Tenant: "project", Mission: string(name)},
		X: 31, Contracts: []capability.Contract{capability.DefaultAffine}, Authored: d.authored,
	})}
}

// albumTask loses its audio sink. It then makes one preview again, and keeps another's exact result.
func albumTask(try int) *workgraph.Task {
	return workgraph.MediaTask(work.TaskID(albumJob.name(try)), false).Then(func(ctx *sim.Context, t *workgraph.Task) {
		t.Redo(ctx, "preview-1", "preview-2")
	})
}

// measure settles the operator's claim. After a refusal, one role measures with room to spare.
func (d *director) measure(ctx *sim.Context) {
	w, jobs := d.current, d.inventoryCase.Jobs
	if w.try > 1 {
		limits := inventory.Limits{MaxDepth: inventory.DepthCeiling, MaxEntries: inventory.EntriesCeiling}
		jobs = []inventory.Job{{Role: "auditor", Path: d.inventoryCase.Claim.Path, Limits: limits}}
	}
	w.members = []*fixture.Member{d.surveyor.Settle(ctx, claimJob.name(w.try), d.inventoryCase.Claim, jobs)}
}

// start hands a task to the operator.
func (d *director) start(ctx *sim.Context, task *workgraph.Task) {
	d.current.task, task.Ended = task, func(ctx *sim.Context) { ctx.Tell(d.id, taskEnded{}) }
	d.tasks.Start(ctx, task)
}

func (d *director) finishTask(ctx *sim.Context) {
	w := d.current
	w.yield, w.task = yieldOf(&w.task.Report), nil
	if w.row == recruiting {
		d.winner.Retire(ctx)
	}
}

// collect takes the yield of a coordinator that has ended, if it has one.
func (d *director) collect(member *fixture.Member) {
	switch w := d.current; w.row {
	case acquiring:
		if report, err := kernel.Decode[work.Report](member.Status.Output); err == nil {
			w.yield = yieldOf(&report)
		}
	case measuring:
		if verdict, err := kernel.Decode[inventory.Verdict](member.Status.Output); err == nil && verdict.Standing != inventory.Refused {
			w.yield = kernel.Encode(verdict.Totals).Digest()
		}
	default:
	}
}

// yieldOf returns the result of a task's last item, if the task did all that it was asked.
func yieldOf(report *work.Report) kernel.Digest {
	refused := slices.ContainsFunc(report.Verdicts, func(v work.Verdict) bool { return v.Way == work.Retention && v.Refusal != nil })
	if !report.Complete() || refused {
		return kernel.Digest{}
	}
	return report.Items[len(report.Items)-1].Result.Result
}
