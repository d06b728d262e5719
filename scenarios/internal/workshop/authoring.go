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

// An authoringCase is one case of the scenario authoring.
type authoringCase struct {
	name string
	config
	forbidden kernel.Op
}

var (
	seenMistake   = mistake{flaw: wrongOnOne, examined: true}
	unseenMistake = mistake{flaw: wrongOnOne}
	allMistakes   = []mistake{seenMistake, unseenMistake, {flaw: trapsOnOne, examined: true}, {flaw: trapsOnOne}, {flaw: spinsOnOne, examined: true}, {flaw: wrongExport}}
)

var authoringCases = []authoringCase{
	{name: nominal},
	{name: "fifteen_of_sixteen", config: config{mistakes: []mistake{seenMistake}}},
	{name: "unexamined_flaw", config: config{mistakes: []mistake{unseenMistake}}},
	{name: "three_corrections", config: config{mistakes: []mistake{{flaw: wrongExport}, {flaw: spinsOnOne, examined: true}, seenMistake}}},
	{name: "never_right", config: config{mistakes: slices.Repeat([]mistake{seenMistake}, capability.MaxCorrections+1)}},
	{name: "author_examines", config: config{examiner: "author"}},
	{name: "author_admits", config: config{runtime: "author"}},
	{name: "examiner_admits", config: config{runtime: "examiner"}},
	{name: installDenied, forbidden: capability.OpInstall},
	{name: "effect_denied", forbidden: opPublish},
}

const (
	authoredTask work.TaskID = "task-1"
	// authoringPhases is long enough for four submissions.
	authoringPhases = 3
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
			surface := surfaceOf(authoringPhases, authoredTask)
			expose(&surface, false, true)
			surface.AddBends(bendPoints(capability.OpAuthor)...)
			return surface
		},
		Build: buildAuthoring,
	}
	for _, c := range authoringCases {
		scenario.Cases = append(scenario.Cases, c.name)
	}
	return scenario
}

func buildAuthoring(setup *world.Setup) (*sim.World, error) {
	c, err := world.Find("case", setup.Case, authoringCases, func(c authoringCase) string { return c.name })
	if err != nil {
		return nil, err
	}
	if setup.Searching {
		// Further mistakes come first, so that every case also meets them.
		for stream := setup.Choices.Stream("slips"); len(c.mistakes) <= capability.MaxCorrections && sim.OneIn(stream, 3); {
			c.mistakes = append([]mistake{sim.Pick(stream, allMistakes)}, c.mistakes...)
		}
	}
	task := taskOf(authoredTask, setup.Params)
	task.Authored, task.forbidden = true, c.forbidden
	return build(setup, c.config, authoringPhases, &director{tasks: []Task{task}}), nil
}
