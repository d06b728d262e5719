// Package planning is the world of the scenario plan: a queue of rows, the owners
// that it works with, a user who steers it, and two people who decide at its gates.
package planning

import (
	_ "embed"
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel/plan"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/planning/oracle"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/judge"
)

const (
	rowCount  world.ParamName = "rows"
	gateEvery world.ParamName = "gate_every"
)

// The world's times, in ticks.
const (
	latency sim.Time = 2
	timeout sim.Time = 20
	// rowTime is about how long a row takes with no faults, and the phase of rules.
	rowTime sim.Time = 192
	// SlowestRow is how long a row may take once faults have stopped.
	SlowestRow = 3 * rowTime
)

const directorName trace.Actor = "calendar"

// Fixtures says what stands in for something real in a project.
const Fixtures = "The two people who decide, the user who steers, the workspace, the checks and the stores are scripted fixtures, and content is made-up digests."

//go:embed plan.yaml
var planStudy string

// Scenario returns the scenario plan.
func Scenario() *world.Scenario {
	rows := faults.Span{From: 1, To: plan.MaxRows}
	var cases []string
	for _, rulings := range allRulings() {
		cases = append(cases, rulings.String())
	}
	return &world.Scenario{
		Name: "plan", Summary: "rows go through entry, query and a verified exit, and two people decide on promotion",
		Events: Events, Sentences: []story.Teller{Tell}, Judges: judge.Panel{oracle.Judge}, Studies: map[string]string{"plan": planStudy},
		Controllers: []world.Controller{fixture.Kernel()}, Cases: cases, Faults: Faults(timeout),
		Params: []world.Param{
			{Name: rowCount, Summary: "rows in the plan; the last is a gate", Range: rows, Search: faults.Span{From: 1, To: 3}, Default: world.Constant(4)},
			{
				Name: gateEvery, Summary: "rows from one gate to the next", Range: rows, Search: faults.Span{From: 1, To: 3},
				Default: func(p world.Params) int64 { return p[rowCount] },
			},
		},
		Specs:       []world.Spec{Spec(tla.Promotion())},
		Assumptions: []world.Assumption{world.OwnerChecks, world.ClockBound, world.Deduplication, world.ConditionalWrites, world.DurableJournal},
		Fixtures:    []string{Fixtures},
		Caveats:     []string{"The runs show that the contract is kept, not that checks are good ones or that lessons help."},
		Surface: func(setup *world.Setup) faults.Surface {
			s := Surface()
			s.Horizon, s.Timeout = horizon(setup), timeout
			s.AddBends(slices.Repeat([]faults.BendPoint{{Shape: planPoint.Shape, Offers: 1}}, 5)...)
			return s
		},
		Build: build,
	}
}

// Faults returns the named schedules of a world with a project in it.
func Faults(timeout sim.Time) []world.NamedFaults {
	named := func(name, summary string, rules ...faults.Rule) world.NamedFaults {
		return world.NamedFaults{Name: name, Summary: summary, Rules: func(world.Params) []faults.Rule { return slices.Clone(rules) }}
	}
	first, brief := faults.Some(faults.Exactly(1)), faults.Some(faults.Exactly(int64(2*timeout)))
	firstRequest := func(do trace.Action, op trace.Op) faults.Rule {
		return faults.Rule{Do: do, What: trace.Request, Op: op, Nth: first, For: brief}
	}
	return append([]world.NamedFaults{
		world.NoFaults(),
		named("late_edit", "the content is edited after its first check, and again after a later attempt's last",
			faults.Rule{Do: faults.Edit, Op: trace.Op(plan.RunCheck), Nth: first},
			faults.Rule{Do: faults.Edit, Op: trace.Op(plan.RunCheck), Nth: faults.Some(faults.Exactly(4))}),
		named("store_errors", "the first refresh and the first deposit meet a failing store",
			firstRequest(faults.Error, trace.Op(plan.Refresh)), firstRequest(faults.Error, trace.Op(plan.Deposit))),
		named("stale_writer", "the planner pauses at its first freeze, and wakes beside its replacement", firstRequest(trace.Pause, trace.Op(plan.Freeze))),
		named("replayed_approval", "each gate is first sent approvals that were not given for its candidate", faults.Rule{Do: faults.Replay}),
		named("rival", "a second writer races the first gate for the accepted pointer", faults.Rule{Do: faults.Rival}),
		named("crash_each_write", "a coordinator crashes after every write to its journal", faults.Rule{Do: trace.Crash, What: trace.Reply, Op: trace.OpAppend}),
	}, fixture.Rough(timeout)...)
}

// horizon leaves faults time to slow every row down, and still strike the last.
func horizon(setup *world.Setup) sim.Time { return sim.Time(setup.Params[rowCount]) * 2 * rowTime }

func build(setup *world.Setup) (*sim.World, error) {
	last, err := world.Find("case", setup.Case, allRulings(), Rulings.String)
	if err != nil {
		return nil, err
	}
	rows := FixedRows(int(setup.Params[rowCount]), int(setup.Params[gateEvery]), last)
	calm, shapes := horizon(setup), setup.Choices.Stream("plan shapes")
	if setup.Searching {
		draws, drawn := setup.Choices.Stream("rows"), len(rows)
		for i := range rows {
			rows[i].Vary(draws)
			rows[i].widen(shapes)
		}
		rows = lengthen(shapes, rows)
		calm += min(sim.Time(len(rows)-drawn)*rowTime, sim.Time(len(rows)-drawn)*plainRowTime+6*rowTime)
	}
	terms := fixture.Terms{Latency: latency, Timeout: timeout, PhaseLength: rowTime, Backlog: sim.Time(len(rows)) * SlowestRow}
	site := fixture.NewSite(setup, terms)
	project := Add(site, site.AddApprover(), rows, setup)
	if project.plainWork = true; setup.Searching {
		project.widen(shapes)
	}
	site.Direct(directorName, &director{project: project, calm: calm})
	return site.World, nil
}

// The director runs a world that has nothing but a project.
type director struct {
	project *Project
	calm    sim.Time
}

func (d *director) Step(ctx *sim.Context, in *sim.Input) {
	switch swapped, isSwap := in.Message.(fixture.Swapped); {
	case in.Kind == sim.Started:
		ctx.SetTimer(0, d.calm)
	case in.Kind == sim.TimedOut:
		ctx.Calm()
	case isSwap:
		d.project.Swapped(swapped.Head)
	}
}
