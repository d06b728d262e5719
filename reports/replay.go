package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/reports/internal/escape"
	"github.com/morphsim/morphsim/reports/internal/page"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/bundle"
)

// replayCommand is one that works as it is, if there is any: with the flags that
// the report was given, or else on the stored trace. Otherwise it shows what to fill in.
func (r *report) replayCommand(row bundle.Row) page.Command {
	words := []string{escape.Shell(row.ID)}
	var flags []string
	for _, name := range r.outsiders(row.Run) {
		if given := slices.IndexFunc(r.options.Programs, func(program string) bool { return strings.HasPrefix(program, name+"=") }); given >= 0 {
			flags = append(flags, "--exec", escape.Shell(r.options.Programs[given]))
		} else if r.bundle.Stores(row) {
			flags = []string{"--recorded"}
			break
		} else {
			flags = append(flags, "--exec", escape.Shell(name+"=COMMAND"))
		}
	}
	program := cmp.Or(r.study.Scenario.Program, "morphsim")
	if strings.HasPrefix(program, "go test") || strings.HasPrefix(program, "the program ") { // which take no command
		program, flags = "morphsim", []string{"--recorded"}
	}
	return page.Command{Program: program, Arguments: strings.Join(append(words, flags...), " ")}
}

// outsiders names a run's controller and policy, where they are not the scenario's own.
func (r *report) outsiders(run study.Run) (names []string) {
	scenario := r.study.Scenario
	if name := run.Coordinates[controllerAxis]; !slices.ContainsFunc(scenario.Controllers, func(c world.Controller) bool { return c.Name == name }) {
		names = append(names, name)
	}
	if axis := grid(r.study.Axes).find(policyName); axis >= 0 {
		if name := run.Coordinates[axis]; !slices.ContainsFunc(scenario.Policies, func(p world.Policy) bool { return p.Name == name }) {
			names = append(names, name)
		}
	}
	return slices.Compact(names)
}
