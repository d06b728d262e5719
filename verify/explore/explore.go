// Package explore takes real code through every interleaving of a small world, within
// bounds on faults. It makes the same moves on the same sim.World as a replay does, and
// has the scenario's judges and TLA+ specs judge what results.
//
// A judge may read anything in a trace, so each run is made and judged whole. Only in a
// scenario that Reduces, as rivals does, do runs share states, which are searched breadth
// first. Either search uses every core, and its result depends on nothing but its Options, and not on their Jobs.
package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

// DefaultMaxStates is the most states that a search keeps, unless it is told otherwise.
const DefaultMaxStates = 20_000_000

// maxStatesLimit keeps the number of every state and step within 32 bits.
const maxStatesLimit = 250_000_000

// Options describe a search.
type Options struct {
	// Scenario is the world that is searched. Nil is rivals.
	Scenario *world.Scenario
	// Params replace the scenario's defaults.
	Params world.Params
	Bounds Bounds
	// Break makes a fixture break one promise. The bounds of rivals are widened by what that
	// needs. Only the invariant that rests on the promise ends the search.
	Break world.Assumption
	// MaxStates replaces DefaultMaxStates, if it is not 0.
	MaxStates int
	// Jobs is how many goroutines search at a time. 0 is one for each core.
	Jobs int
	// Controller replaces the scenario's last, if it has a name. In rivals its machines must keep their
	// whole state in their own fields, and count no attempts. A function or a channel
	// among those fields, a Session that changes, and a step that comes out in two
	// ways each end the search with ErrHiddenState.
	Controller world.Controller
	// Transition and Supersession replace the project's specs, if they have a text.
	Transition, Supersession tla.Source
	// Progress, if set, is told now and then how many states have been found.
	Progress func(states int)
}

// A Result is what a search covered and found. One that is neither Complete nor
// has a Counterexample was cut short, and is no verdict.
type Result struct {
	Scenario   string           `json:"scenario"`
	Controller string           `json:"controller"`
	Params     world.Params     `json:"params"`
	Bounds     Bounds           `json:"bounds"`
	Break      world.Assumption `json:"break,omitempty"`
	States     int              `json:"states"`
	// Steps counts the ways out of all the states, and Depth is the most steps to any.
	Steps int `json:"steps"`
	Depth int `json:"depth"`
	// Runs counts the runs that were judged whole. It is 0 where runs share states.
	Runs int `json:"runs,omitempty"`
	// Waived lists the invariants that the user set aside, and Skipped those that no run could be held to.
	Waived  []verdict.Invariant `json:"waived,omitempty"`
	Skipped []verdict.Invariant `json:"skipped,omitempty"`
	// NotCovered says in words what even a complete search leaves out.
	NotCovered []string `json:"not_covered"`
	// Specs names the specs that each step was held to.
	Specs []string `json:"specs"`
	// ModelStates counts the states of Supersession.tla, and is 0 outside its scope.
	ModelStates        int `json:"model_states"`
	ModelStatesReached int `json:"model_states_reached"`
	// Unreached describes the states of that spec which a complete search was never in.
	Unreached []string `json:"model_states_unreached,omitempty"`
	// Complete says that every state within the bounds was visited, and has a verdict.
	Complete bool `json:"complete"`
	// Violated names the counterexample's invariant, or is nil.
	Violated       *verdict.Invariant `json:"violated"`
	Counterexample *Counterexample    `json:"counterexample,omitempty"`
}

// A Counterexample is a way to a violation: a shortest one where runs share states,
// and otherwise one with the fewest Departures.
type Counterexample struct {
	verdict.Violation
	// Steps counts the search's steps, each of which is one move or more.
	Steps int `json:"steps"`
	// Departures counts its faults, and its steps that are out of the order in which they were due.
	Departures int `json:"departures,omitempty"`
	// Moves counts the moves of the engine, with those that lead to the first state.
	Moves int `json:"moves"`

	scenario *world.Scenario
	setup    world.Setup
}

// Capture makes the counterexample's moves in a new world, lets the faults stop, and
// returns the whole run as a failure that can be saved and replayed. A replay knows
// only the project's own specs, so a departure from an edited one cannot be captured.
func (c *Counterexample) Capture() (*search.Replay, error) {
	return search.Capture(c.scenario, c.setup, c.Invariant)
}

// ErrStateLimit is the error of a search that has more states than it may keep.
var ErrStateLimit = errors.New("the search passed its state limit")

// ErrHiddenState is the error of a search that has met state which it cannot read.
var ErrHiddenState = errors.New("a process keeps state that the search cannot see")

var (
	errEndlessStep     = fmt.Errorf("one step went on for more than %d moves", maxChain)
	errNothingExplored = errors.New("there is nothing to explore")
	errMisjudged       = errors.New("a rule reads something that histories do not keep, for it fails on one and holds of its run")
	errGoexit          = errors.New("the code under test called runtime.Goexit, as t.Fatal does")
)

func (o *Options) replacesKernel() bool { return o.Controller.Name != "" }

var defaultScenario = sync.OnceValue(func() *world.Scenario {
	scenario, _ := scenarios.Find(Scenario) // it is built in
	return scenario
})

func (o *Options) scenario() *world.Scenario { return cmp.Or(o.Scenario, defaultScenario()) }

// Validate reports options that a search cannot start with.
func (o *Options) Validate() error {
	_, err := o.completed()
	return err
}

func (o Options) completed() (_ Options, err error) {
	if o.MaxStates < 0 || o.MaxStates > maxStatesLimit {
		return o, fmt.Errorf("the state limit %d is outside 1..%d", o.MaxStates, maxStatesLimit)
	}
	if o.Jobs < 0 {
		return o, fmt.Errorf("the number of jobs is %d, and cannot be negative", o.Jobs)
	}
	if o.Scenario, err = scenarios.Complete(o.scenario()); err != nil {
		return o, err
	}
	switch c := o.Controller; {
	case c.Host != nil:
		err = fmt.Errorf("the controller %s is ordinary code, whose steps a search cannot choose: use check", c.Name)
	case c.Name != "" && (!o.Scenario.Pluggable || c.New == nil && c.Open == nil):
		if o.Controller, err = (scenarios.Catalogue{}).Controller(o.Scenario, c.Name); err != nil && o.Scenario.Pluggable {
			err = fmt.Errorf("a controller needs a Name, and either New or Open: %w", err)
		}
	case c.Name == "" && (c.New != nil || c.Open != nil):
		err = errors.New("a controller needs a Name, and either New or Open")
	}
	setup := world.Setup{Controller: o.Controller, Params: o.Params, Break: o.Break}
	if err = cmp.Or(err, o.Bounds.checkFaults(), o.Scenario.CheckSearch(o.Break), o.Scenario.Check(setup)); err != nil {
		return o, err
	}
	if b := o.Bounds; !o.Scenario.Reduces() {
		if b != (Bounds{Losses: b.Losses, Duplicates: b.Duplicates, Crashes: b.Crashes, EarlyTimeouts: b.EarlyTimeouts}) || o.Transition.Text+o.Supersession.Text != "" {
			err = fmt.Errorf("the bounds of %s are losses, duplicates, crashes and early timeouts, and its params shape its world, as in --param epochs=2; the other bounds are for the built-in rivals", o.Scenario.Name)
		}
		return o, err
	}
	o.Bounds, err = o.Bounds.with(o.Params)
	setup.Params = o.Bounds.params()
	return o, cmp.Or(err, o.Scenario.Check(setup))
}

// Run searches until it has visited every state or found a violation, which is a
// result and not an error. If the search is cut short, by ErrStateLimit or the end of
// ctx, the result says how far it came. It is nil only for options that are not valid.
func Run(ctx context.Context, options Options) (*Result, error) {
	options, err := options.completed()
	if err != nil {
		return nil, err
	}
	if !options.Scenario.Reduces() {
		return enumerate(ctx, &options)
	}
	s := newSearcher(ctx, &options)
	s.reported.Store(s.result())
	done := make(chan error, 1)
	go func() {
		err := errGoexit
		defer func() { done <- err }()
		err = s.run()
	}()
	select {
	case err := <-done:
		return s.withCoverage(err)
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return s.withCoverage(err)
	case <-time.After(patience):
		return s.reported.Load(), ctx.Err()
	}
}

// patience is how long a search has to stop once ctx ends. Past that it is taken to be
// inside a step that never returns, and its goroutine is left behind.
const patience = time.Second

func (s *searcher) result() *Result {
	r := &Result{
		Bounds: s.bounds, Break: s.options.Break, States: len(s.origins), Steps: s.taken, Depth: s.depth,
		Specs: s.judge.specNames(), Counterexample: s.found,
		NotCovered: []string{"a rule about an event that histories leave out is checked on some runs only"},
	}
	scenario := s.options.scenario()
	r.describe(scenario, scenario.Resolve(world.Setup{Controller: s.options.Controller, Params: s.bounds.params()}))
	if s.found != nil {
		r.Violated = &s.found.Invariant
	}
	return r
}

// describe says what was searched. The setup is resolved.
func (r *Result) describe(scenario *world.Scenario, setup world.Setup) {
	r.Scenario, r.Controller, r.Params, r.Waived = scenario.Name, setup.Controller.Name, setup.Params, scenario.Waived
	r.Skipped = slices.DeleteFunc(scenario.Judges.Skipped(setup.Controller.Keeps), func(i verdict.Invariant) bool { return slices.Contains(r.Waived, i) })
}

func (s *searcher) withCoverage(err error) (*Result, error) {
	r := s.result()
	if r.Complete = s.complete && err == nil; s.judge.supersession == nil || s.ctx.Err() != nil {
		return r, err
	}
	states, unreached, modelErr := s.judge.supersession.Coverage(s.ctx)
	r.ModelStates, r.ModelStatesReached = states, states-len(unreached)
	if r.Complete {
		r.Unreached = unreached
	}
	return r, cmp.Or(err, modelErr)
}
