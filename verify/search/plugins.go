package search

import (
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
)

// Plugins is the catalogue in which a replay looks up what a failure names.
type Plugins scenarios.Catalogue

// Controller finds a controller that a scenario can run.
//
// Deprecated: Use the method of scenarios.Catalogue.
func (p Plugins) Controller(scenario *world.Scenario, name string) (world.Controller, error) {
	return scenarios.Catalogue(p).Controller(scenario, name)
}

// Policy finds a policy that a scenario can run.
//
// Deprecated: Use the method of scenarios.Catalogue.
func (p Plugins) Policy(scenario *world.Scenario, name string) (world.Policy, error) {
	return scenarios.Catalogue(p).Policy(scenario, name)
}
