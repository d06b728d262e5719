// Package programme is the world that uses the whole kernel: a plan whose rows run
// transitions, work graphs, a missing capability and an inventory, on one store. Its
// services are those of the other worlds.
package programme

import (
	_ "embed"
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/inventory"
	"github.com/morphsim/morphsim/kernel/plan"
	"github.com/morphsim/morphsim/scenarios/fixture"
	survey "github.com/morphsim/morphsim/scenarios/internal/inventory"
	"github.com/morphsim/morphsim/scenarios/internal/planning"
	"github.com/morphsim/morphsim/scenarios/internal/programme/oracle"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph"
	"github.com/morphsim/morphsim/scenarios/internal/workshop"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/judge"
)

const (
	rowCount   world.ParamName = "rows"
	proposals  world.ParamName = "proposals"
	sinkFrames world.ParamName = "sink_frames"
)

// The world's times, in ticks.
const (
	latency sim.Time = 2
	timeout sim.Time = 20
	// rowTime is about how long a row takes with its work and no faults, and the phase of rules.
	rowTime sim.Time = 512
	// backlog lets every row, and every try at its work, come after the calm.
	backlog = 5 * (planning.SlowestRow + tries*rowTime)
)

// The rows.
const (
	recruiting plan.RowID = "recruit"
	acquiring  plan.RowID = "acquire"
	continuing plan.RowID = "continue"
	measuring  plan.RowID = "measure"
	releasing  plan.RowID = "release"
)

//go:embed programme.yaml
var programmeStudy string

// Scenario returns the scenario programme.
func Scenario() *world.Scenario {
	length, frames := faults.Span{From: 2, To: 5}, faults.Span{From: 1, To: 15}
	return &world.Scenario{
		Name: "programme", Summary: "a plan whose rows recruit, acquire, continue and measure, all on one kernel",
		Events:    slices.Concat(workshop.Events, planning.Events, survey.Events, workgraph.Events),
		Sentences: []story.Teller{workshop.Tell, planning.Tell, survey.Tell, workgraph.Tell},
		Judges:    judge.Panel{oracle.Judge}, Studies: map[string]string{"programme": programmeStudy},
		Controllers: []world.Controller{fixture.Kernel()}, Faults: planning.Faults(timeout),
		Params: []world.Param{
			{Name: rowCount, Summary: "rows in the plan; the last is the gate", Range: length, Search: length, Default: world.Constant(5)},
			{
				Name: proposals, Summary: "proposals that race to recruit the specialist",
				Range: faults.Span{From: 2, To: 8}, Search: faults.Span{From: 2, To: 3}, Default: world.Constant(2),
			},
			{Name: sinkFrames, Summary: "frames whose audio the sink takes before it dies", Range: frames, Search: frames, Default: world.Constant(4)},
		},
		Specs:       []world.Spec{planning.Spec(tla.Promotion())},
		Assumptions: world.Assumptions(),
		Fixtures: []string{
			planning.Fixtures, survey.Fixtures,
			"The adviser, the generator, the author, the player and every owner are fixtures. Modules are real WebAssembly, and the seating search is real.",
		},
		Caveats: []string{
			"Rows run one at a time, so the protocols share a store, an approver and their faults, but seldom overlap.",
			"When a row's work has failed twice, the faults stop early.",
		},
		Surface: surface, Build: build,
	}
}

// horizon leaves faults time to slow every row down, and still strike the gate.
func horizon(setup *world.Setup) sim.Time { return sim.Time(setup.Params[rowCount]) * rowTime * 3 / 2 }

func surface(setup *world.Setup) faults.Surface {
	s := planning.Surface()
	s.Horizon, s.Timeout = horizon(setup), timeout
	workgraph.Expose(&s)
	workshop.Expose(&s)
	s.Actions = append(s.Actions, faults.Prolong)
	s.AddBends(survey.ReceiptBends)
	s.Owners = append(s.Owners, trace.Actor(fixture.Budget), trace.Actor(fixture.Lifecycle), trace.Actor(survey.SurveyorName))
	s.Others = append(s.Others, directorName, fixture.ClientName)
	for _, op := range []kernel.Op{
		kernel.Reserve, kernel.Activate, kernel.Checkpoint, kernel.Fence, kernel.Retire, kernel.Release, inventory.Survey,
		kernel.Op(fixture.JobOp), kernel.Op(kernel.HeadMoved),
	} {
		s.Ops = append(s.Ops, trace.Op(op))
	}
	for try := 1; try <= tries; try++ {
		for _, job := range []job{seatingJob, moduleJob, albumJob, claimJob} {
			s.Coordinators = append(s.Coordinators, job.name(try))
		}
		for slot := range int(setup.Params[proposals]) {
			s.Coordinators = append(s.Coordinators, bid(slot).name(try))
		}
	}
	return s
}

// rows returns the plan. A search draws which rows come before the gate, and in which order.
func rows(setup *world.Setup) []planning.Row {
	ids, count := []plan.RowID{recruiting, acquiring, continuing, measuring}, int(setup.Params[rowCount])
	list, draws := planning.FixedRows(count, count, planning.Approved), setup.Choices.Stream("rows")
	if setup.Searching {
		for i := range ids {
			j := sim.Between(draws, i, len(ids)-1)
			ids[i], ids[j] = ids[j], ids[i]
		}
	}
	for i, id := range append(ids[:count-1], releasing) {
		if list[i].ID = id; setup.Searching {
			list[i].Vary(draws)
		}
	}
	return list
}

func build(setup *world.Setup) (*sim.World, error) {
	rivals := int(setup.Params[proposals])
	terms := fixture.Terms{Latency: latency, Timeout: timeout, PhaseLength: rowTime, Budget: int64(rivals), Backlog: backlog}
	site := fixture.NewSite(setup, terms)
	approver := site.AddApprover()
	d := &director{
		site: site, horizon: horizon(setup), project: planning.Add(site, approver, rows(setup), setup), rows: map[plan.RowID]*rowWork{},
		tasks: workgraph.Add(site, approver, setup.Choices), modules: workshop.Add(site, approver, setup), inventoryCase: survey.Fixed(),
		recruitment: recruitment{
			rivals: rivals, head: kernel.Genesis(staffScope), budget: site.AddResources(fixture.Budget, &fixture.Resources{}),
			lifecycle: site.AddResources(fixture.Lifecycle, &fixture.Resources{Client: site.AddClient(setup.Choices, timeout)}),
		},
	}
	if setup.Searching {
		draws := setup.Choices.Stream("programme")
		d.authored, d.tasks.Flaky, d.inventoryCase = sim.OneIn(draws, 3), sim.OneIn(draws, 4), survey.Random(draws)
	}
	d.tasks.SinkFrames, d.project.Work = int(setup.Params[sinkFrames]), d.workOn
	d.surveyor = survey.AddSurveyor(site, d.inventoryCase, setup)
	site.Direct(directorName, d)
	return site.World, nil
}
