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

const foremanName trace.Actor = "foreman"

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

// The foreman directs the world. It does the work of each row when the workspace is first asked for it.
type foreman struct {
	id       sim.ID
	site     *fixture.Site
	horizon  sim.Time
	project  *planning.Project
	studio   *workgraph.Studio
	shop     *workshop.Workshop
	surveyor *survey.Surveyor
	matter   survey.Matter
	authored bool
	staff

	errands map[plan.RowID]*errand
	current *errand
}

// An errand is the work of one row.
type errand struct {
	row plan.RowID
	try int
	// members are the coordinators of this try that the foreman directs, and task is one that the studio does.
	members []*fixture.Member
	task    *workgraph.Task
	// yield is the digest of what the work gave, once it has succeeded.
	yield kernel.Digest
	done  bool
}

// An order tells the foreman of a new errand, and taskEnded that the studio has done its part.
type (
	order struct {
		fixture.Wiring
		errand *errand
	}
	taskEnded struct{ fixture.Wiring }
)

// labour is called in the workspace's step.
func (f *foreman) labour(ctx *sim.Context, row plan.RowID) (kernel.Digest, bool) {
	e := f.errands[row]
	if e == nil {
		e = &errand{row: row, done: row == releasing}
		if f.errands[row] = e; !e.done {
			ctx.Tell(f.id, order{errand: e})
		}
	}
	return e.yield, e.done
}

// Step implements sim.Process.
func (f *foreman) Step(ctx *sim.Context, in *sim.Input) {
	switch message := in.Message.(type) {
	case order:
		f.current = message.errand
		f.begin(ctx)
	case fixture.Swapped:
		f.project.Swapped(message.Head)
		f.headMoved(ctx, message.Head)
	case taskEnded:
		f.finishTask(ctx)
		f.review(ctx)
	}
	switch member := fixture.Hear(ctx, in); {
	case member != nil:
		f.hear(ctx, member)
	case in.Kind == sim.Started:
		f.id = ctx.Self()
		ctx.SetTimer(calmBegins, f.horizon)
	case in.Kind == sim.Calmed:
		f.studio.Flaky = false
	case in.Kind == sim.TimedOut && in.Timer == calmBegins:
		ctx.Calm()
	case in.Kind == sim.TimedOut:
		f.begin(ctx)
	}
}

func (f *foreman) begin(ctx *sim.Context) {
	e := f.current
	e.try, e.members = e.try+1, nil
	switch e.row {
	case recruiting:
		f.recruit(ctx)
	case acquiring:
		f.acquire(ctx)
	case continuing:
		f.start(ctx, albumTask(e.try))
	default:
		f.measure(ctx)
	}
}

// hear takes in the new status of a coordinator of the current try. Those of earlier ones have ended.
func (f *foreman) hear(ctx *sim.Context, member *fixture.Member) {
	switch e := f.current; {
	case member.Ended():
		f.collect(member)
		f.review(ctx)
	case member.Status.Stage != kernel.Holding:
	case e.row == recruiting:
		f.employ(ctx, member)
	default:
		member.Retire(ctx)
	}
}

// review ends a try once nothing of it is left running.
func (f *foreman) review(ctx *sim.Context) {
	switch e := f.current; {
	case e.task != nil || slices.ContainsFunc(e.members, func(m *fixture.Member) bool { return !m.Ended() }):
	case e.yield != kernel.Digest{}:
		e.done = true
	case e.try < tries:
		if ctx.SetTimer(tryBegins, timeout); e.try == tries-1 {
			ctx.Calm()
		}
	}
}
