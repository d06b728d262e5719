// Package world holds the types in which a scenario, and one run of it, are
// described. Studies, searches and saved failures all come down to a Setup, and a
// Scenario turns a Setup into a trace.
package world

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A Scenario is a family of worlds, with all that is needed to judge and tell their runs.
// Each list is an axis with its default values;
// a scenario with an empty one does not have that axis.
type Scenario struct {
	Name, Summary string
	// Controllers is the default axis. Kernel-only scenarios list just the kernel.
	Controllers []Controller
	// Pluggable says that the scenario runs any Controller, not only those listed.
	Pluggable bool
	// Policies are the built-in ones. The first alone is the default.
	Policies []Policy
	// Demands are the named ones. A scenario that has any also takes the user's own.
	Demands []Demand
	Cases   []string
	// Faults are the named schedules. The first is "none".
	Faults []NamedFaults
	Params []Param
	// Assumptions lists what a search may break here.
	Assumptions []Assumption
	// Promises, if set, takes the place of Assumptions: it lists those of a resolved setup's
	// world, and Validate checks a Break of one.
	Promises func(*Setup) []Promise
	// Fixtures and Caveats are sentences for a report's statement of limits: what
	// stands in for something real, and what the results do not show.
	Fixtures, Caveats []string

	// Validate, if set, reports params that do not fit together.
	Validate func(*Setup) error
	// Surface says what faults can strike in the world of a setup.
	Surface func(*Setup) faults.Surface
	// Build makes the world of a setup that has been resolved and validated.
	Build func(*Setup) (*sim.World, error)

	// Events lists the scenario's own kinds of event, and Sentences tells them in a timeline.
	Events    trace.Kinds
	Sentences []story.Teller
	// Narrator, if set, makes a teller for one timeline. It is asked first, of every event in order.
	Narrator func() story.Teller
	// Milliseconds says that a tick is one, so that times are told as durations.
	Milliseconds bool
	// ShrinkAll makes a search look on after a violation, and shrink and save a run for each invariant violated.
	ShrinkAll bool
	// Judges read each run's trace. Append one to add an invariant or a metric.
	Judges judge.Panel
	// Essential, if set, lists the situations of a resolved setup's world that some run must
	// reach. A search that violates nothing, and misses one, has no verdict.
	Essential func(*Setup) []verdict.Situation
	// Waived names invariants that no run is held to. Every verdict lists them.
	Waived []verdict.Invariant
	// Specs are the models that searched and explored runs are held to.
	Specs []Spec
	// Reducible names the invariants and specs that explore may check on its histories of rival
	// transitions, which leave events out. Only the world of rivals, changed or not, can have any.
	Reducible []string
	// Studies holds the text of each study file that comes with the scenario, by its name.
	Studies map[string]string
	// Program is the command that has the scenario. A catalogue sets it for each one that is not built in.
	Program string
	// World is the text of the world file that it was made from, if any. Bundles and saved failures carry it.
	World string
}

// NamedFaults is a built-in schedule. Its rules may depend on the params.
type NamedFaults struct {
	Name, Summary string
	Rules         func(Params) []faults.Rule
}

// NoFaults is the schedule that every scenario has.
func NoFaults() NamedFaults {
	return NamedFaults{Name: "none", Summary: "nothing goes wrong", Rules: func(Params) []faults.Rule { return nil }}
}

// A Setup is everything that one run depends on.
type Setup struct {
	Controller Controller
	Policy     Policy
	Demand     Demand
	Case       string
	// Params holds the values given. Resolve adds the defaults.
	Params Params
	// Rules are the faults, each of which has passed Validate.
	Rules []faults.Rule
	Seed  uint32
	// Moves, if there are any, are made first. The faults then stop.
	Moves []sim.Move
	// Choices makes every choice but a mission's arithmetic. Nil is sim.Seed(Seed).
	Choices sim.Source
	// Searching is set by a search and its saved failures. A scenario with a fixed
	// fixture then draws a random one from Choices.
	Searching bool
	// Break makes a fixture break one promise.
	Break Assumption
	// Store holds this run's journals and heads, and must be empty. Nil is memory.
	Store host.Store
	// Departures, if set, receives one exact rule for each fault that fires.
	Departures *[]faults.Rule
	// Offers, if set, receives each moment at which a fault could strike.
	Offers *[]faults.Offer
	// Took, if set, is told each step of a spec that the run takes, as the run is held to it.
	Took func(SpecStep)
	// Fired, if set, is told the position in Rules of each rule as it fires.
	Fired func(rule int)
	// Watch, if set, follows the run from another goroutine.
	Watch *sim.Watch
	// Pacer, if set, ties the run to the clock of code outside the engine.
	Pacer sim.Pacer

	scenario string // set by Resolve
}

// Suffers reports whether any rule is of a kind of fault.
func (s *Setup) Suffers(action trace.Action) bool {
	return slices.ContainsFunc(s.Rules, func(rule faults.Rule) bool { return rule.Do == action })
}

// NewWorld returns the empty world of a resolved setup, whose adversary is the
// setup's faults. Rules that count in phases take phaseLength for one.
func (s *Setup) NewWorld(options sim.Options, phaseLength sim.Time) *sim.World {
	if len(s.Rules) > 0 || s.Offers != nil {
		injector := faults.NewInjector(s.Rules, s.Choices, phaseLength)
		if s.Departures != nil {
			injector.WriteDepartures(s.Departures)
		}
		if s.Offers != nil {
			injector.WriteOffers(s.Offers)
		}
		options.Adversary = injector
		if s.Fired != nil {
			options.Adversary = observedInjector{injector, s.Fired}
		}
	}
	return sim.New(&trace.Begin{Format: trace.Format, Scenario: s.scenario, Controller: s.Controller.Name, Keeps: s.Controller.Keeps}, options)
}

// Resolve returns the setup with every default filled in.
func (s *Scenario) Resolve(setup Setup) Setup {
	setup.scenario, setup.Params = s.Name, s.WithDefaults(setup.Params)
	if setup.Choices == nil {
		setup.Choices = sim.Seed(setup.Seed)
	}
	if setup.Controller.Name == "" {
		setup.Controller = s.Controllers[len(s.Controllers)-1]
	}
	if setup.Policy.Name == "" && len(s.Policies) > 0 {
		setup.Policy = s.Policies[0]
	}
	if setup.Demand.Name == "" && len(s.Demands) > 0 {
		setup.Demand = s.Demands[0]
	}
	if setup.Case == "" && len(s.Cases) > 0 {
		setup.Case = s.Cases[0]
	}
	return setup
}

// Check reports why a setup cannot run: a param out of range, params that do not
// fit together, or a rule that names something the world lacks. It is meant for
// users' input, once for each cell.
func (s *Scenario) Check(setup Setup) error {
	if err := s.CheckRequired(setup.Params); err != nil {
		return err
	}
	setup = s.Resolve(setup)
	if err := s.checkParams(setup.Params); err != nil {
		return err
	}
	if s.Validate != nil {
		if err := s.Validate(&setup); err != nil {
			return err
		}
	}
	if setup.Break != "" && s.Promises == nil {
		if _, err := Find("assumption", string(setup.Break), s.Assumptions, Assumption.String); err != nil {
			return err
		}
	}
	surface := s.Surface(&setup)
	for i, rule := range setup.Rules {
		if err := surface.Check(rule); err != nil {
			if wary := setup; rule.Do == faults.Bend && len(surface.Bends) == 0 {
				if wary.Controller.Wary = true; len(s.Surface(&wary).Bends) > 0 {
					err = fmt.Errorf("nothing is bent for the controller %s, which does not check what it is handed; name only one that does, such as the kernel", setup.Controller.Name)
				}
			}
			return &RuleError{Index: i, Rule: rule, Err: err}
		}
	}
	return nil
}

// A RuleError says which of a setup's rules does not fit its world.
type RuleError struct {
	Index int
	Rule  faults.Rule
	Err   error
}

func (e *RuleError) Error() string { return fmt.Sprintf("rule %s: %v", e.Rule, e.Err) }
func (e *RuleError) Unwrap() error { return e.Err }

// Simulate makes one run. An error means that there is no verdict.
func (s *Scenario) Simulate(setup Setup) (_ trace.Trace, err error) {
	if err := s.AtHand(); err != nil {
		return nil, err
	}
	setup = s.Resolve(setup)
	if host := setup.Controller.Host; host != nil && setup.Pacer == nil {
		if s.World == "" {
			return nil, fmt.Errorf("the controller %s is ordinary code, which runs only in a world file", setup.Controller.Name)
		}
		return host(setup, s.Simulate)
	}
	if open := setup.Controller.Open; open != nil {
		session, openErr := open()
		if openErr != nil {
			return nil, openErr
		}
		defer func() { err = cmp.Or(session.Close(), err) }()
		setup.Controller.New = session.New
	}
	w, err := s.Build(&setup)
	if err != nil {
		return nil, err
	}
	w.Pace(setup.Pacer)
	if w.Watch(setup.Watch); len(setup.Moves) > 0 {
		return w.Play(setup.Moves)
	}
	return w.Run()
}

// Find returns the element with a name, or an error that lists the valid choices.
func Find[T any](what, name string, among []T, nameOf func(T) string) (T, error) {
	if at := slices.IndexFunc(among, func(t T) bool { return nameOf(t) == name }); at >= 0 {
		return among[at], nil
	}
	var none T
	if len(among) == 0 {
		return none, fmt.Errorf("unknown %s %q: this scenario has none", what, name)
	}
	names := make([]string, len(among))
	for i, t := range among {
		names[i] = nameOf(t)
	}
	return none, fmt.Errorf("unknown %s %q; valid choices: %s", what, name, strings.Join(names, ", "))
}
