package explore

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/internal/supervise"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

// This file searches a scenario whose judges may read anything. No two runs are taken
// for one: each is made in a new world, and its real trace is judged whole. The plain
// run comes first, then all that depart from it once, then twice, and so on.

// repeatEvery is the spacing of the runs that are made twice, and compared.
const repeatEvery = 50

// A departure is a run: that of its parent up to some step, where it takes another
// choice than the first. The plain run is number 0, and has no parent.
type departure struct {
	parent, step, choice uint32
	// offered is the hash of all that was open to its parent, up to that step.
	offered uint64
}

type enumeration struct {
	*Result
	options *Options
	setup   world.Setup
	sought  verdict.Invariant
	runs    []departure
	// delivered says that a message arrived in some run, before the calm.
	delivered bool
}

func enumerate(ctx context.Context, options *Options) (*Result, error) {
	scenario := options.Scenario
	e := &enumeration{
		options: options, runs: []departure{{}},
		setup: scenario.Resolve(world.Setup{Controller: options.Controller, Params: options.Params, Break: options.Break}),
		Result: &Result{Bounds: options.Bounds, Break: options.Break, States: 1, Specs: []string{}, NotCovered: []string{
			"faults of other kinds, delays of other lengths, and other orders once the calm has begun",
			"other params, cases, demands, policies and random draws",
		}},
	}
	e.describe(scenario, e.setup)
	e.sought, _ = scenario.Judges.RestingOn(string(options.Break))
	err := e.search(ctx)
	if len(scenario.Specs) > 0 && len(e.Specs) == 0 && e.checks(verdict.Rule{Name: world.Conformance}) {
		e.Skipped = append(e.Skipped, world.Conformance)
	}
	switch {
	case e.Counterexample != nil:
		e.Violated = &e.Counterexample.Invariant
	case err != nil:
	case !e.delivered:
		err = fmt.Errorf("%w: no message arrives before the calm", errNothingExplored)
	case !slices.ContainsFunc(scenario.Rubric().Invariants, e.checks):
		err = fmt.Errorf("%w: each invariant that is sought is skipped or waived", errNothingExplored)
	default:
		e.Complete = true
	}
	return e.Result, err
}

func (e *enumeration) seeks(invariant verdict.Invariant) bool {
	return e.sought == "" || invariant == e.sought
}

func (e *enumeration) checks(rule verdict.Rule) bool {
	return e.seeks(rule.Name) && !slices.Contains(e.Skipped, rule.Name) && !slices.Contains(e.Waived, rule.Name)
}

// A trial is one run, as the pool makes and judges it.
type trial struct {
	task
	walk  *walk
	found *verdict.Violation
	// specs names those that it was held to.
	specs []string
	// err kept it from a verdict, and repeatErr says that making it again went otherwise.
	err, repeatErr error
}

// search has the pool try the next few runs, and takes their results in order.
func (e *enumeration) search(ctx context.Context) error {
	const aheadForEachJob = 4
	p := newPool(e.options.Jobs)
	defer p.close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var trials []*trial
	for n := 0; n < len(e.runs) && e.Counterexample == nil; n++ {
		if n%progressEvery == 0 && e.options.Progress != nil {
			e.options.Progress(e.States)
		}
		for next := n + len(trials); next < len(e.runs) && len(trials) < aheadForEachJob*p.jobs; next++ {
			t, runs := new(trial), e.runs // the search only ever appends to those
			t.task = p.start(func() { e.try(ctx, t, next, runs) })
			trials = append(trials, t)
		}
		p.await(trials[0].task)
		if err := e.count(trials[0]); err != nil {
			return err
		}
		trials = trials[1:]
	}
	return nil
}

func (e *enumeration) try(ctx context.Context, t *trial, n int, runs []departure) {
	var run trace.Trace
	t.walk, run, t.err = e.make(ctx, n, runs)
	if panicked, ok := errors.AsType[*supervise.Panic](t.err); ok && t.walk.built {
		t.found, t.err = &verdict.Violation{Invariant: search.NoPanic, Detail: panicked.Cause}, nil
	} else if t.err == nil {
		t.found, t.specs, t.err = e.judge(ctx, t.walk, run)
	}
	if t.err == nil && t.found == nil && n%repeatEvery == 0 {
		if _, again, err := e.make(ctx, n, runs); err != nil || !bytes.Equal(run.AppendLines(nil), again.AppendLines(nil)) {
			t.repeatErr = cmp.Or(err, errTwoWays)
		}
	}
}

// count adds a trial to the result, and the runs that depart from it to those that are to come.
func (e *enumeration) count(t *trial) error {
	if t.err != nil {
		return t.err
	}
	for _, name := range t.specs {
		if !slices.Contains(e.Specs, name) {
			e.Specs = append(e.Specs, name)
		}
	}
	w, limit := t.walk, cmp.Or(e.options.MaxStates, DefaultMaxStates)
	e.Runs, e.Steps, e.Depth, e.delivered = e.Runs+1, e.Steps+w.fresh, max(e.Depth, w.steps), e.delivered || w.delivered
	switch e.States = e.Steps + 1; {
	case t.found != nil:
		e.Counterexample = &Counterexample{
			Violation: *t.found, Steps: w.steps, Departures: w.departures, Moves: len(w.moves), scenario: e.options.Scenario, setup: e.setup,
		}
		e.Counterexample.setup.Moves = w.moves
	case t.repeatErr != nil:
		return t.repeatErr
	case e.States > limit:
		return fmt.Errorf("%w of %d", ErrStateLimit, limit)
	case len(e.runs) <= limit: // each run has a state of its own, so the search passes its limit before it would come to more
		e.runs = append(e.runs, w.others...)
	}
	return nil
}

var errTwoWays = fmt.Errorf("%w: the same moves led to two different runs", ErrHiddenState)

// make makes one run under supervision. The walk may be read unless the run hung or was interrupted.
func (e *enumeration) make(ctx context.Context, n int, runs []departure) (*walk, trace.Trace, error) {
	w := newWalk(uint32(n), runs, e.Bounds)
	steered := *e.options.Scenario
	steered.Build = func(setup *world.Setup) (*sim.World, error) {
		built, err := e.options.Scenario.Build(setup)
		if err != nil {
			return nil, err
		}
		err = w.steer(built)
		setup.Moves = []sim.Move{{Do: sim.Wait, Until: w.now}} // with a move, the faults then stop as in a replay
		return built, err
	}
	run, err := supervise.Simulate(ctx, &steered, e.setup)
	return w, run, err
}

// judge returns the gravest violation of a run, or nil, and the specs that it was held to.
func (e *enumeration) judge(ctx context.Context, w *walk, run trace.Trace) (*verdict.Violation, []string, error) {
	scenario, setup := *e.options.Scenario, e.setup
	setup.Moves = w.moves
	var held []string
	v, err := supervise.Judge(ctx, run, func() (verdict.Verdict, error) {
		v, err := scenario.Judge(run)
		for _, spec := range e.options.Scenario.Specs {
			var own verdict.Verdict
			scenario.Specs = []world.Spec{spec}
			if err = cmp.Or(err, scenario.HoldToSpecs(setup, run, &own)); len(own.Skipped) == 0 && e.checks(verdict.Rule{Name: world.Conformance}) {
				held, v.Violations = append(held, spec.Name), append(v.Violations, own.Violations...)
			}
		}
		return v, err
	})
	if err != nil {
		return nil, nil, err
	}
	if at := slices.IndexFunc(v.Violations, func(found verdict.Violation) bool { return e.seeks(found.Invariant) }); at >= 0 {
		return &v.Violations[at], held, nil
	}
	return nil, held, nil
}
