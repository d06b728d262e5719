package programme

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/plan"
	"github.com/morphsim/morphsim/scenarios/fixture"
	survey "github.com/morphsim/morphsim/scenarios/internal/inventory"
	"github.com/morphsim/morphsim/scenarios/internal/planning"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph"
	"github.com/morphsim/morphsim/scenarios/internal/workshop"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

const directorName trace.Actor = "foreman"

// tries is how often a row's work may be begun. The last try begins the calm, and so has to succeed.
const tries = 3

const (
	calmBegins sim.TimerID = iota
	tryBegins
)

// A job is a coordinator that each try at some row has.
type job string

const (
	seatingJob job = "seating"
	moduleJob  job = "module"
	albumJob   job = "album"
	claimJob   job = "claim"
)

func (j job) name(try int) trace.Actor { return trace.Actor(fmt.Sprintf("%s-%d", j, try)) }

// The director does the work of each row when the workspace is first asked for it.
type director struct {
	id            sim.ID
	site          *fixture.Site
	horizon       sim.Time
	project       *planning.Project
	tasks         *workgraph.Services
	modules       *workshop.Services
	surveyor      *survey.Surveyor
	inventoryCase survey.Case
	authored      bool
	recruitment

	rows    map[plan.RowID]*rowWork
	current *rowWork
}

// A rowWork is the work of one row.
type rowWork struct {
	row plan.RowID
	try int
	// members are the coordinators of this try that the director runs, and task is one that the operator runs.
	members []*fixture.Member
	task    *workgraph.Task
	// yield is the digest of what the work gave, once it has succeeded.
	yield kernel.Digest
	done  bool
}

// rowBegun tells the director that a row needs its work done, and taskEnded that the operator has done its part.
type (
	rowBegun struct {
		fixture.Wiring
		work *rowWork
	}
	taskEnded struct{ fixture.Wiring }
)

// workOn is called in the workspace's step.
func (d *director) workOn(ctx *sim.Context, row plan.RowID) (kernel.Digest, bool) {
	w := d.rows[row]
	if w == nil {
		w = &rowWork{row: row, done: row == releasing}
		if d.rows[row] = w; !w.done {
			ctx.Tell(d.id, rowBegun{work: w})
		}
	}
	return w.yield, w.done
}

// Step implements sim.Process.
func (d *director) Step(ctx *sim.Context, in *sim.Input) {
	switch message := in.Message.(type) {
	case rowBegun:
		d.current = message.work
		d.begin(ctx)
	case fixture.Swapped:
		d.project.Swapped(message.Head)
		d.headMoved(ctx, message.Head)
	case taskEnded:
		d.finishTask(ctx)
		d.review(ctx)
	}
	switch member := fixture.Hear(ctx, in); {
	case member != nil:
		d.hear(ctx, member)
	case in.Kind == sim.Started:
		d.id = ctx.Self()
		ctx.SetTimer(calmBegins, d.horizon)
	case in.Kind == sim.Calmed:
		d.tasks.Flaky = false
	case in.Kind == sim.TimedOut && in.Timer == calmBegins:
		ctx.Calm()
	case in.Kind == sim.TimedOut:
		d.begin(ctx)
	}
}

func (d *director) begin(ctx *sim.Context) {
	w := d.current
	w.try, w.members = w.try+1, nil
	switch w.row {
	case recruiting:
		d.recruit(ctx)
	case acquiring:
		d.acquire(ctx)
	case continuing:
		d.start(ctx, albumTask(w.try))
	default:
		d.measure(ctx)
	}
}

// hear takes in the new status of a coordinator of the current try. Those of earlier ones have ended.
func (d *director) hear(ctx *sim.Context, member *fixture.Member) {
	switch w := d.current; {
	case member.Ended():
		d.collect(member)
		d.review(ctx)
	case member.Status.Stage != kernel.Holding:
	case w.row == recruiting:
		d.employ(ctx, member)
	default:
		member.Retire(ctx)
	}
}

// review ends a try once nothing of it is left running.
func (d *director) review(ctx *sim.Context) {
	switch w := d.current; {
	case w.task != nil || slices.ContainsFunc(w.members, func(m *fixture.Member) bool { return !m.Ended() }):
	case w.yield != kernel.Digest{}:
		w.done = true
	case w.try < tries:
		if ctx.SetTimer(tryBegins, timeout); w.try == tries-1 {
			ctx.Calm()
		}
	}
}
