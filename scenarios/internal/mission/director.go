package mission

import (
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

const directorName trace.Actor = "mission"

// A phase opens at its first tick. It is metered, and its work done, at its last.
const (
	phaseOpens sim.TimerID = iota
	phaseCloses
)

// The director is the mission itself: its phases, its meter and its workers.
type director struct {
	staffing
	terms       *trace.Mission
	inputs      generator
	need        []bool
	specialists *fixture.Resources

	first   *trace.Task
	waiting []arrival
	finals  []*trace.Artifact // the latest of each task
	charged int64
}

// An arrival is a version of the task with a number.
type arrival struct {
	*trace.Task
	number int
}

func newDirector(site *fixture.Site, setup *world.Setup, twist twist) *director {
	p := setup.Params
	d := &director{inputs: generator{state: setup.Seed}, finals: make([]*trace.Artifact, p[phases])}
	forecast, need := unfold(&setup.Demand, int(p[phases]), &d.inputs, setup.Choices)
	d.need = need
	d.staffing = staffing{
		site: site, policy: setup.Policy, static: setup.Controller.Static, twist: twist, head: kernel.Genesis(scope),
		situation: world.Situation{Phase: -1, Phases: len(need), Forecast: forecast, IdlePhases: int(p[idlePhases]), Post: world.Vacant, Recruited: -1},
	}
	d.terms = &trace.Mission{
		Seed: setup.Seed, Phases: len(need), PhaseLength: site.Terms.PhaseLength, RoleBudget: p[roleBudget],
		RevisionPhase: int(p[revisionPhase]), Forecast: listed(forecast), Need: listed(need),
	}
	if setup.Demand.DrawsStart {
		d.terms.SkippedDraws = 1
	}
	return d
}

func (d *director) Step(ctx *sim.Context, in *sim.Input) {
	switch {
	case in.Kind == sim.Started:
		ctx.Record(d.terms)
		ctx.SetTimer(phaseOpens, -ctx.Now())
		if d.static && len(d.terms.Need) > 0 {
			d.recruit(ctx)
		}
	case in.Kind == sim.TimedOut && in.Timer == phaseOpens:
		d.openPhase(ctx)
	case in.Kind == sim.TimedOut:
		d.closePhase(ctx)
	default:
		d.hear(ctx, in)
	}
}

func (d *director) openPhase(ctx *sim.Context) {
	s := &d.situation
	s.Phase++
	ctx.Record(&trace.Phase{Phase: s.Phase})
	d.arrive(ctx, arrival{d.inputs.task(s.Phase, d.need[s.Phase]), s.Phase})
	if s.Phase == 0 {
		d.first = d.waiting[0].Task
	}
	if s.Phase == d.terms.RevisionPhase {
		d.waiting = slices.DeleteFunc(d.waiting, func(task arrival) bool { return task.number == 0 })
		d.arrive(ctx, arrival{revise(d.first), 0})
	}
	s.Waiting = 0
	for _, task := range d.waiting {
		if task.Type == trace.Variance {
			s.Waiting++
		}
	}
	if s.Idle++; s.Waiting > 0 {
		s.Idle = 0
	}
	ctx.SetTimer(phaseCloses, d.terms.PhaseLength-1)
	d.acting = true
	d.consult(ctx)
}

func (d *director) arrive(ctx *sim.Context, task arrival) {
	ctx.Record(task.Task)
	d.waiting = append(d.waiting, task)
}

func (d *director) closePhase(ctx *sim.Context) {
	d.acting = false
	due := int64(1 + d.specialists.Held())
	if d.charged+due > d.terms.RoleBudget {
		ctx.Record(&trace.Meter{Stopped: true})
		d.end(ctx)
		return
	}
	d.charged += due
	ctx.Record(&trace.Meter{Units: due})
	d.waiting = slices.DeleteFunc(d.waiting, func(task arrival) bool { return d.try(ctx, task) })
	if d.situation.Phase+1 < d.terms.Phases {
		ctx.SetTimer(phaseOpens, 1)
		return
	}
	if len(d.waiting) == 0 {
		ctx.Record(writeReport(d.finals))
	}
	d.end(ctx)
}

// try does a task if a worker can, and reports whether it did.
func (d *director) try(ctx *sim.Context, task arrival) bool {
	if task.Type == trace.Variance && (d.situation.Post != world.Held || d.specialist == "") {
		return false
	}
	artifact := perform(task.Task)
	if task.Type == trace.Variance {
		artifact.Specialist = trace.OperationID(d.specialist)
	}
	ctx.Record(artifact)
	d.finals[task.number] = artifact
	return true
}

func (d *director) end(ctx *sim.Context) {
	ctx.Calm()
	if d.member != nil {
		d.member.Retire(ctx)
	}
}
