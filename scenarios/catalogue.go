package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/world"
)

// A Catalogue is what a program adds to what is built in. Studies, bundles, saved
// failures and flags hold only names, and this is the one place where a name is looked up.
// The zero one adds nothing.
type Catalogue struct {
	// Controllers run in each scenario that is Pluggable, and Policies in each that has policies.
	Controllers []world.Controller
	Policies    []world.Policy
	// Scenarios come before the built-in ones, and replace any of the same name.
	Scenarios []*world.Scenario
	// Program is the command that has this catalogue. It is stored with what the
	// catalogue was needed for, so that another program can say what makes it again.
	Program string
}

// Complete returns the catalogue with each of its scenarios completed, or an error that says what is wrong in it.
func (c Catalogue) Complete() (Catalogue, error) {
	c.Scenarios = slices.Clone(c.Scenarios)
	for i, scenario := range c.Scenarios {
		var err error
		if c.Scenarios[i], err = Complete(scenario); err != nil {
			return c, err
		}
		c.Scenarios[i].Program = cmp.Or(c.Program, scenario.Program, "the program that defines "+scenario.Name)
		if slices.ContainsFunc(c.Scenarios[:i], named(scenario.Name)) {
			return c, fmt.Errorf("two scenarios are named %s", scenario.Name)
		}
	}
	var err error
	for _, controller := range c.Controllers {
		if err = cmp.Or(err, c.CheckName(controller.Name)); err == nil && !controller.HasCode() {
			err = fmt.Errorf("the controller %s has no New", controller.Name)
		}
	}
	for _, policy := range c.Policies {
		if err = cmp.Or(err, c.CheckName(policy.Name)); err == nil && policy.Decide == nil {
			err = fmt.Errorf("the policy %s has no Decide", policy.Name)
		}
	}
	return c, err
}

// Complete is Scenario.Complete. A scenario that has no judge, and the name of a built-in
// one, takes what judges and tells that one's runs.
func Complete(scenario *world.Scenario) (*world.Scenario, error) {
	if scenario == nil {
		return nil, errors.New("a scenario is nil")
	}
	if len(scenario.Judges) == 0 {
		if builtIn, err := Find(scenario.Name); err == nil {
			own := *scenario
			own.Events, own.Sentences, own.Judges, own.Specs = builtIn.Events, builtIn.Sentences, builtIn.Judges, builtIn.Specs
			scenario = &own
		}
	}
	return scenario.Complete()
}

func named(name string) func(*world.Scenario) bool {
	return func(s *world.Scenario) bool { return s.Name == name }
}

// All returns the catalogue's scenarios, and then the built-in ones.
func (c Catalogue) All() []*world.Scenario {
	return slices.Concat(c.Scenarios, slices.DeleteFunc(All(), func(s *world.Scenario) bool { return c.Adds(s.Name) }))
}

// Adds reports whether the scenario of a name is the catalogue's own.
func (c Catalogue) Adds(scenario string) bool {
	return slices.ContainsFunc(c.Scenarios, named(scenario))
}

// Scenario finds a scenario by its name, or reads the world file at a path. Its error lists the valid choices.
func (c Catalogue) Scenario(name string) (*world.Scenario, error) {
	scenario, err := c.Named(name)
	if err != nil && saga.IsPath(name) {
		return saga.Load(name)
	}
	return scenario, err
}

// Named is Scenario for a name that comes from a stored file, and so must open no other.
func (c Catalogue) Named(name string) (*world.Scenario, error) {
	return world.Find("scenario", name, c.All(), func(s *world.Scenario) string { return s.Name })
}

// Controller finds a controller that a scenario can run.
func (c Catalogue) Controller(scenario *world.Scenario, name string) (world.Controller, error) {
	among := scenario.Controllers
	if scenario.Pluggable {
		among = slices.Concat(c.Controllers, among)
	}
	return world.Find("controller", name, among, func(c world.Controller) string { return c.Name })
}

// Policy finds a policy that a scenario can run.
func (c Catalogue) Policy(scenario *world.Scenario, name string) (world.Policy, error) {
	among := scenario.Policies
	if len(among) > 0 {
		among = slices.Concat(c.Policies, among)
	}
	return world.Find("policy", name, among, func(p world.Policy) string { return p.Name })
}

// CheckName reports why a controller or a policy that is added cannot have a name.
// The name goes into run ids, and must never pass for one of a scenario's own.
func (c Catalogue) CheckName(name string) error {
	for _, s := range c.All() {
		if slices.ContainsFunc(s.Controllers, func(c world.Controller) bool { return c.Name == name }) ||
			slices.ContainsFunc(s.Policies, func(p world.Policy) bool { return p.Name == name }) {
			return fmt.Errorf("the name %q is built in: choose another", name)
		}
	}
	return world.CheckName(name)
}

// CheckName is Catalogue.CheckName, with nothing added.
func CheckName(name string) error { return Catalogue{}.CheckName(name) }
