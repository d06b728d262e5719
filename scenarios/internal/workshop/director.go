package workshop

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

const directorName trace.Actor = "organization"

// The worlds' times, in ticks. needTime is about what one need takes, and the phase of their rules.
const (
	latency  sim.Time = 2
	timeout  sim.Time = 20
	needTime          = MessagesPerNeed * latency
)

const (
	calmBegins sim.TimerID = iota
	nextStarts
	// firstRedo is the first of mostRedos timers for each task.
	firstRedo
)

// The director starts tasks one after another, and retires each when nothing more can run.
type director struct {
	services *Services
	horizon  sim.Time
	tasks    []Task
	// overlap, if it is not zero, is how long after a task the next one starts at the latest.
	overlap sim.Time
	members []*fixture.Member
	// rival, if there is one, writes in the first task's journal.
	rival *workgraph.Rival
}

// build makes a world whose faults go on for some phases.
func build(setup *world.Setup, s config, phases int, d *director) *sim.World {
	d.horizon = sim.Time(phases) * needTime
	widen(workgraph.Searched(setup), d, &s)
	backlog := 2 * d.horizon
	for _, task := range d.tasks {
		backlog += sim.Time(len(task.redos)) * authoringPhases * needTime
	}
	site := fixture.NewSite(setup, fixture.Terms{Latency: latency, Timeout: timeout, PhaseLength: needTime, Backlog: backlog})
	workgraph.Meddle(site, setup)
	approver := site.AddApprover()
	approver.Denies = func(invocation *work.Invocation) bool {
		return slices.ContainsFunc(d.tasks, func(t Task) bool {
			return t.Name == invocation.Task && t.forbidden == kernel.Op(invocation.Operation)
		})
	}
	d.services = add(site, approver, setup, s)
	site.Direct(directorName, d)
	return site.World
}

// surfaceOf returns what is common to the surfaces of both worlds.
func surfaceOf(phases int, tasks ...work.TaskID) faults.Surface {
	s := faults.Surface{
		Owners: []trace.Actor{trace.Actor(kernel.Store), trace.Actor(fixture.ApproverName)},
		Others: []trace.Actor{workgraph.RivalName},
		Ops:    []trace.Op{trace.OpLoad, trace.OpAppend, trace.OpReconcile, trace.Op(work.Compute), trace.Op(work.Approve)},

		Actions: faults.Common(), Horizon: sim.Time(phases) * needTime, Timeout: timeout, MoreBends: 3,
	}
	for _, task := range tasks {
		s.Coordinators = append(s.Coordinators, trace.Actor(task))
	}
	return s
}

func (d *director) Step(ctx *sim.Context, in *sim.Input) {
	switch {
	case in.Kind == sim.Started:
		ctx.SetTimer(calmBegins, d.horizon)
		d.startNext(ctx)
	case in.Kind == sim.TimedOut && in.Timer == calmBegins:
		ctx.Calm()
	case in.Kind == sim.TimedOut && in.Timer == nextStarts:
		d.startNext(ctx)
	case in.Kind == sim.TimedOut:
		d.redo(ctx, int(in.Timer-firstRedo)/mostRedos, int(in.Timer-firstRedo)%mostRedos)
	}
	member := fixture.Hear(ctx, in)
	if member == nil || member.Status.Stage != kernel.Holding || member.Retiring() {
		return
	}
	if report, err := kernel.Decode[work.Report](member.Status.Output); err == nil {
		fixture.RecordReport(ctx, &report)
	}
	task := slices.Index(d.members, member)
	if n := slices.IndexFunc(d.tasks[task].redos, func(r redo) bool { return r.after == 0 && r.item != "" }); n >= 0 {
		d.redo(ctx, task, n)
		return
	}
	if member.Retire(ctx); member == d.members[len(d.members)-1] {
		d.startNext(ctx)
	}
}

// redo asks for one of a task's changes, and strikes it off.
func (d *director) redo(ctx *sim.Context, task, n int) {
	member, r := d.members[task], &d.tasks[task].redos[n]
	if member.Ended() || member.Retiring() {
		return
	}
	change := work.Change{ID: work.ChangeID(fmt.Sprint("change-", n+1)), Way: work.Retention, Cause: kernel.Observation{Name: "review"}, Redo: []work.ItemID{r.item}}
	event := fixture.Mirror[trace.WorkChange](change)
	event.Task, r.item = trace.WorkTaskID(d.tasks[task].Name), ""
	ctx.Record(&event)
	member.Signal(ctx, change.Signal())
}

func (d *director) startNext(ctx *sim.Context) {
	if len(d.members) == len(d.tasks) {
		return
	}
	next := len(d.members)
	d.members = append(d.members, d.services.Launch(ctx, d.tasks[next]))
	for n, r := range d.tasks[next].redos {
		if r.after > 0 {
			ctx.SetTimer(firstRedo+sim.TimerID(next*mostRedos+n), r.after)
		}
	}
	if next == 0 && d.rival != nil {
		d.rival.Start(ctx, d.tasks[0].Name, d.members[0])
	}
	if d.overlap > 0 {
		ctx.SetTimer(nextStarts, d.overlap)
	}
}
