package workgraph

import (
	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge"
)

// The world's times, in ticks.
const (
	latency sim.Time = 2
	timeout sim.Time = 20
	// attemptTime is how long an effect takes, from its invocation to its result: seven round trips.
	attemptTime = 14 * latency
)

const (
	itemsParam   world.ParamName = "items"
	changesParam world.ParamName = "changes"
)

// randomCase is the case, in every scenario, whose graph and changes follow from the seed.
const randomCase = "random"

// The task that is measured, and one that may run before it.
const (
	mainTask work.TaskID = "task"
	twinTask work.TaskID = "twin"
)

// A variant is what sets one of the three scenarios apart.
type variant struct {
	name, summary string
	judge         judge.Judge
	study         string
	// way is that of most of its random changes.
	way    work.Way
	cases  []string
	params []world.Param
	// fixture returns the tasks of a fixed case, which run one after another.
	fixture func(*world.Setup, *Services) []*Task
	// standIns says what stands in for something real.
	standIns string
}

func (v variant) scenario() *world.Scenario {
	return &world.Scenario{
		Name: v.name, Summary: v.summary, Controllers: []world.Controller{fixture.Kernel()},
		Events: Events, Sentences: []story.Teller{Tell}, Judges: judge.Panel{v.judge}, Studies: map[string]string{v.name: v.study},
		Cases: append(v.cases, randomCase), Faults: append([]world.NamedFaults{world.NoFaults()}, fixture.Rough(timeout)...),
		Params: append(v.params,
			world.Param{
				Name: itemsParam, Summary: "items in a random graph",
				Range: faults.Span{From: 1, To: work.MaxItems}, Search: faults.Span{From: 1, To: 10}, Default: world.Constant(12),
			},
			world.Param{
				Name: changesParam, Summary: "random changes to a random graph",
				Range: faults.Span{From: 0, To: mostChanges}, Search: faults.Span{From: 1, To: 5}, Default: world.Constant(4),
			},
		),
		Assumptions: []world.Assumption{world.OwnerChecks, world.ClockBound, world.Deduplication},
		Fixtures:    []string{"The operator, the approver, the worker, the disk, the store and the network are fixtures in a simulator.", v.standIns},
		Caveats:     []string{"Costs and times are made up. A task runs one item at a time, so the results say nothing of parallel work."},
		Surface:     v.surface,
		Build:       func(setup *world.Setup) (*sim.World, error) { return v.build(setup), nil },
	}
}

// horizon is about how long a run takes with no faults. They stop then, or when the last task ends.
func horizon(params world.Params) sim.Time {
	return 10*timeout + sim.Time(params[itemsParam]*(2+params[changesParam]))*attemptTime/4
}

func (v variant) surface(setup *world.Setup) faults.Surface {
	s := faults.Surface{
		Coordinators: []trace.Actor{trace.Actor(mainTask)}, Owners: []trace.Actor{trace.Actor(kernel.Store), trace.Actor(fixture.ApproverName)},
		Others: []trace.Actor{trace.Actor(twinTask), operatorName, RivalName}, Ops: []trace.Op{trace.OpLoad, trace.OpAppend, trace.OpReconcile, trace.OpSeal},
		Actions: faults.Common(), Horizon: horizon(setup.Params), Timeout: timeout, MoreBends: 12,
	}
	Expose(&s)
	s.AddBends(append(bendPoints(v.way), MeddledPoints(2)...)...)
	return s
}

func (v variant) build(setup *world.Setup) *sim.World {
	// At worst every change and every loss has every item tried as often as it may be.
	size := randomSize(setup)
	items, changes := sim.Time(size.items), sim.Time(size.changes)
	backlog := (items + changes) * (2 + changes + sim.Time(len(resources))) * (mostRetries + 1) * attemptTime
	site := fixture.NewSite(setup, fixture.Terms{Latency: latency, Timeout: timeout, PhaseLength: 5 * timeout, Backlog: backlog})
	Meddle(site, setup)
	services := Add(site, site.AddApprover(), setup.Choices)
	d := &director{services: services, horizon: horizon(setup.Params)}
	// A search keeps one run in four for the fixed cases, so that they too meet every fault.
	if setup.Case == randomCase || setup.Searching && !sim.OneIn(setup.Choices.Stream("work fixture"), 4) {
		d.tasks = randomTasks(v.way, setup, size, services)
	} else {
		d.tasks = v.fixture(setup, services)
	}
	d.tasks[len(d.tasks)-1].accounts = sim.OneIn(Searched(setup).Stream("work account"), 3)
	site.Direct("household", d)
	return site.World
}

// The director starts each task when the one before has ended, and begins the calm.
type director struct {
	services *Services
	tasks    []*Task
	horizon  sim.Time
}

const calmBegins sim.TimerID = 0

type taskEnded struct{ fixture.Wiring }

func (d *director) Step(ctx *sim.Context, in *sim.Input) {
	switch in.Kind {
	case sim.Started:
		ctx.SetTimer(calmBegins, d.horizon)
		d.startNext(ctx)
	case sim.Received:
		d.startNext(ctx)
	case sim.TimedOut:
		ctx.Calm()
	default:
	}
}

func (d *director) startNext(ctx *sim.Context) {
	if len(d.tasks) == 0 {
		ctx.CancelTimer(calmBegins)
		ctx.Calm()
		return
	}
	self := ctx.Self()
	d.tasks[0].Ended = func(ctx *sim.Context) { ctx.Tell(self, taskEnded{}) }
	d.services.Start(ctx, d.tasks[0])
	d.tasks = d.tasks[1:]
}
