package workshop

import (
	_ "embed"
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph"
	"github.com/morphsim/morphsim/scenarios/internal/workshop/oracle"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/verify/judge"
)

// A commission is one case of the scenario authoring.
type commission struct {
	name string
	staffing
	forbidden kernel.Op
}

var (
	seenSlip   = slip{flaw: wrongOnOne, examined: true}
	unseenSlip = slip{flaw: wrongOnOne}
	allSlips   = []slip{seenSlip, unseenSlip, {flaw: trapsOnOne, examined: true}, {flaw: trapsOnOne}, {flaw: spinsOnOne, examined: true}, {flaw: wrongExport}}
)

var commissions = []commission{
	{name: nominal},
	{name: "fifteen_of_sixteen", staffing: staffing{slips: []slip{seenSlip}}},
	{name: "unexamined_flaw", staffing: staffing{slips: []slip{unseenSlip}}},
	{name: "three_corrections", staffing: staffing{slips: []slip{{flaw: wrongExport}, {flaw: spinsOnOne, examined: true}, seenSlip}}},
	{name: "never_right", staffing: staffing{slips: slices.Repeat([]slip{seenSlip}, capability.MaxCorrections+1)}},
	{name: "author_examines", staffing: staffing{examiner: "author"}},
	{name: "author_admits", staffing: staffing{runtime: "author"}},
	{name: "examiner_admits", staffing: staffing{runtime: "examiner"}},
	{name: installDenied, forbidden: capability.OpInstall},
	{name: "effect_denied", forbidden: opPublish},
}

const (
	authoredTask work.TaskID = "task-1"
	// authoringStints is long enough for four submissions.
	authoringStints = 3
)

//go:embed authoring.yaml
var authoringStudy string

// Authoring returns the scenario authoring.
func Authoring() *world.Scenario {
	scenario := &world.Scenario{
		Name: "authoring", Summary: "one principal writes a module, a second examines it, and a third admits it",
		Events: slices.Concat(Events, workgraph.Events), Sentences: []story.Teller{Tell, workgraph.Tell},
		Judges: judge.Panel{oracle.Authoring}, Studies: map[string]string{"authoring": authoringStudy},
		Controllers: []world.Controller{fixture.Kernel()},
		Faults:      schedules(), Params: affineParams(), Assumptions: assumptions(),
		Fixtures: []string{
			"The author assembles modules from a template, with scripted mistakes, and stands in for a person or a language model. The modules are real, and run on wazero.",
		},
		Caveats: []string{"Principals are told apart by their names. Nothing here shows that two names are not one person."},
		Surface: func(*world.Setup) faults.Surface {
			surface := surfaceOf(authoringStints, authoredTask)
			expose(&surface, false, true)
			return surface
		},
		Build: buildAuthoring,
	}
	for _, c := range commissions {
		scenario.Cases = append(scenario.Cases, c.name)
	}
	return scenario
}

func buildAuthoring(setup *world.Setup) (*sim.World, error) {
	c, err := world.Find("case", setup.Case, commissions, func(c commission) string { return c.name })
	if err != nil {
		return nil, err
	}
	if setup.Searching {
		// Further slips come first, so that every case also meets them.
		for stream := setup.Choices.Stream("slips"); len(c.slips) <= capability.MaxCorrections && sim.OneIn(stream, 3); {
			c.slips = append([]slip{sim.Pick(stream, allSlips)}, c.slips...)
		}
	}
	task := taskOf(authoredTask, setup.Params)
	task.Authored, task.forbidden = true, c.forbidden
	return build(setup, c.staffing, authoringStints, &director{tasks: []Task{task}}), nil
}
