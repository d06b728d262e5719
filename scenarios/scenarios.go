// Package scenarios lists the built-in scenarios, and finds them, and those that a
// program adds, by name. Package world holds the types in which they are described.
package scenarios

import (
	"github.com/morphsim/morphsim/scenarios/internal/contention"
	"github.com/morphsim/morphsim/scenarios/internal/inventory"
	"github.com/morphsim/morphsim/scenarios/internal/mission"
	"github.com/morphsim/morphsim/scenarios/internal/planning"
	"github.com/morphsim/morphsim/scenarios/internal/programme"
	"github.com/morphsim/morphsim/scenarios/internal/rivals"
	"github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph"
	"github.com/morphsim/morphsim/scenarios/internal/workshop"
	"github.com/morphsim/morphsim/scenarios/world"
)

// All returns every scenario. The caller may change what it gets, for example to
// add a controller.
func All() []*world.Scenario {
	return []*world.Scenario{
		mission.Scenario(),
		mission.Authority(),
		contention.Supersession(),
		contention.Scenario(),
		rivals.Scenario(),
		saga.Scenario(),
		workgraph.Amendment(),
		workgraph.Continuation(),
		workgraph.Retained(),
		workshop.Capability(),
		workshop.Authoring(),
		planning.Scenario(),
		inventory.Scenario(),
		programme.Scenario(),
	}
}

// Find returns a built-in scenario by name, or an error that lists the valid choices.
func Find(name string) (*world.Scenario, error) { return Catalogue{}.Scenario(name) }
