package search

import (
	"context"
	"errors"
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A Failure is one run that violated an invariant, written out in full. It depends
// on no generator, so it keeps its meaning when the search's draws change.
type Failure struct {
	Violates verdict.Invariant
	// Detail is what the oracle said then. It is for people, and a replay ignores it.
	Detail string

	// Program is the command that has the scenario, if that is not built in.
	Program string
	// World is the text of the scenario's world file, if it has one.
	World string

	Scenario, Controller, Policy, Demand, Case string

	Break world.Assumption
	// Waived lists the invariants that the run was not held to.
	Waived []verdict.Invariant
	// FixedFixture is set for a run of a study's own fixture, where a search draws one.
	FixedFixture bool
	Seed         uint32
	Params       world.Params
	// Choices lists the world's own choices. One that is not listed is 0.
	Choices sim.Choices
	// DrawnFrom, if set, is the seed of all choices, the rules' own among them. Such a failure was noted before its run.
	DrawnFrom faults.Optional[sim.Seed]
	// Faults has one exact rule for each fault.
	Faults []faults.Rule
	// Moves are explicit steps, as an exhaustive search finds them.
	Moves []sim.Move
}

// errNotViolated is the error of a run that was expected to violate an invariant.
var errNotViolated = errors.New("the run did not violate the invariant when it was made again")

// Capture makes a run that is known to violate an invariant, and writes it out,
// unshrunk, as the Failure of the Replay that it returns.
func Capture(scenario *world.Scenario, setup world.Setup, violates verdict.Invariant) (*Replay, error) {
	s := shrinker{ctx: context.Background(), scenario: scenario, invariant: violates}
	if err := s.begin(scenario.Resolve(setup)); err != nil {
		return nil, err
	}
	return s.replay(), nil
}

// failureOf writes down a setup with its defaults, so that it outlives a change to them.
func failureOf(scenario *world.Scenario, setup world.Setup, choices sim.Choices) *Failure {
	setup = scenario.Resolve(setup)
	return &Failure{
		Program: scenario.Program, World: scenario.World, Waived: scenario.Waived,
		Scenario: scenario.Name, Controller: setup.Controller.Name, Policy: setup.Policy.Name, Demand: setup.Demand.Name,
		Case: setup.Case, Break: setup.Break, FixedFixture: !setup.Searching, Seed: setup.Seed,
		Params: setup.Params, Choices: choices, Faults: setup.Rules, Moves: setup.Moves,
	}
}

// lacking is the error of a name that another program may have the code for.
type lacking struct{ error }

// elsewhere reports whether the failure is of a scenario that another program has, or has changed.
func (f *Failure) elsewhere(catalogue scenarios.Catalogue) bool {
	return f.Program != "" && !catalogue.Adds(f.Scenario) && len(catalogue.Controllers)+len(catalogue.Policies) == 0
}

// scenario prefers the catalogue's own to the world that the failure carries, so that a mended world is what is tried.
func (f *Failure) scenario(catalogue scenarios.Catalogue) (*world.Scenario, error) {
	if f.World == "" || catalogue.Adds(f.Scenario) {
		return catalogue.Named(f.Scenario)
	}
	return saga.Parse(f.Scenario, []byte(f.World))
}

// setup finds everything that the failure names.
func (f *Failure) setup(catalogue scenarios.Catalogue) (*world.Scenario, world.Setup, error) {
	setup := world.Setup{Params: f.Params, Rules: f.Faults, Moves: f.Moves, Seed: f.Seed, Break: f.Break, Searching: !f.FixedFixture}
	scenario, err := f.scenario(catalogue)
	if err != nil {
		return nil, setup, lacking{err}
	}
	scenario = scenario.Waiving(f.Waived...)
	var controllerErr, policyErr, demandErr, caseErr error
	setup.Controller, controllerErr = catalogue.Controller(scenario, f.Controller)
	if f.Policy != "" {
		setup.Policy, policyErr = catalogue.Policy(scenario, f.Policy)
	}
	if f.Demand != "" {
		setup.Demand, demandErr = world.Find("demand", f.Demand, scenario.Demands, func(d world.Demand) string { return d.Name })
	}
	if f.Case != "" {
		setup.Case, caseErr = world.Find("case", f.Case, scenario.Cases, func(name string) string { return name })
	}
	if err := errors.Join(controllerErr, policyErr); err != nil {
		return nil, setup, lacking{err}
	}
	if err := errors.Join(demandErr, caseErr); err != nil {
		return nil, setup, err
	}
	if err = scenario.Check(setup); err != nil && f.firesAnyway(scenario, setup) {
		err = nil
	}
	return scenario, setup, err
}

// firesAnyway reports whether each fault fires, and all that is unknown in them is processes and ops.
// A run may make those up as it goes, which no surface can list.
func (f *Failure) firesAnyway(scenario *world.Scenario, setup world.Setup) bool {
	nameless := setup
	nameless.Rules = slices.Clone(setup.Rules)
	for i := range nameless.Rules {
		r := &nameless.Rules[i]
		r.From, r.To, r.Op = "", "", ""
	}
	if inexact(setup.Controller) || scenario.Check(nameless) != nil {
		return false
	}
	var fired []faults.Rule
	setup.Departures, setup.Choices = &fired, f.Choices
	_, err := judge(context.Background(), scenario, setup)
	return !timedOut(err) && len(f.unfired(fired)) == 0
}

// rule returns the invariant that the failure violated, if a scenario has it.
func (f *Failure) rule(scenario *world.Scenario) (verdict.Rule, bool) {
	rules := slices.Concat(rubricOf(scenario).Invariants, []verdict.Rule{finishes})
	at := slices.IndexFunc(rules, func(rule verdict.Rule) bool { return rule.Name == f.Violates })
	if at < 0 {
		return verdict.Rule{}, false
	}
	return rules[at], true
}

// HoldsWhen says in words what the violated invariant of a built-in scenario requires.
//
// Deprecated: Use Replay.HoldsWhen, which knows any scenario.
func (f *Failure) HoldsWhen() string { return (&Replay{Failure: f}).HoldsWhen() }

// HoldsWhen says in words what the failure's invariant requires.
func (r *Replay) HoldsWhen() string {
	scenario := r.Scenario
	if scenario == nil {
		if scenario, _ = r.Failure.scenario(scenarios.Catalogue{}); scenario == nil {
			return ""
		}
	}
	rule, _ := r.Failure.rule(scenario)
	return rule.HoldsWhen
}
