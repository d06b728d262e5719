package search

import (
	"slices"

	"github.com/morphsim/morphsim/scenarios/world"
)

// Plugins are controllers and policies that are not built in, to be found by name.
type Plugins struct {
	Controllers []world.Controller
	Policies    []world.Policy
}

// Controller finds a controller that a scenario can run.
func (p Plugins) Controller(scenario *world.Scenario, name string) (world.Controller, error) {
	among := scenario.Controllers
	if scenario.Pluggable {
		among = slices.Concat(p.Controllers, among)
	}
	return world.Find("controller", name, among, func(c world.Controller) string { return c.Name })
}

// Policy finds a policy that a scenario can run.
func (p Plugins) Policy(scenario *world.Scenario, name string) (world.Policy, error) {
	among := scenario.Policies
	if len(among) > 0 {
		among = slices.Concat(p.Policies, among)
	}
	return world.Find("policy", name, among, func(p world.Policy) string { return p.Name })
}
