package search

import (
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/internal/conformance"
	"github.com/morphsim/morphsim/verify/oracle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// What a search requires of every run, beside the oracle's invariants.
const (
	Deterministic verdict.Invariant = "deterministic"
	NoPanic       verdict.Invariant = "no-panic"
)

// rubricOf returns all that a search holds a scenario's runs to, the gravest first.
func rubricOf(scenario string) (verdict.Rubric, error) {
	oracles, err := oracle.Rubric(scenario)
	if err != nil {
		return verdict.Rubric{}, err
	}
	rubric := *oracles
	rubric.Invariants = slices.Concat([]verdict.Rule{
		{Name: Deterministic, HoldsWhen: "a run that is made twice has the same trace"},
		{Name: NoPanic, HoldsWhen: "the code under test does not panic"},
	}, rubric.Invariants)
	if conformance.Covers(scenario) {
		rubric.Invariants = append(rubric.Invariants, conformance.Rule)
	}
	return rubric, nil
}

// An outcome is a run with its verdict. A run that panics has no trace.
type outcome struct {
	trace trace.Trace
	verdict.Verdict
}

// judge makes and judges every run of a search, a shrinking or a replay. It is
// called from several goroutines at once.
func judge(scenario *world.Scenario, setup world.Setup) (o outcome, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			o = outcome{}
			o.Violations = []verdict.Violation{{Invariant: NoPanic, Detail: fmt.Sprintf("%v, in %s", cause, panicSite())}}
		}
	}()
	if o.trace, err = scenario.Simulate(setup); err != nil {
		return o, err
	}
	if o.Verdict, err = oracle.Judge(o.trace); err != nil || !conformance.Covers(scenario.Name) {
		return o, err
	}
	err = o.holdToSpecs(scenario.Name, scenario.Resolve(setup))
	return o, err
}

// holdToSpecs adds conformance to a verdict, after the oracle's invariants.
func (o *outcome) holdToSpecs(scenario string, setup world.Setup) error {
	if !conformance.Applies(scenario, &setup) {
		o.Skipped = append(o.Skipped, conformance.Invariant)
		return nil
	}
	departure, err := conformance.Check(scenario, &setup, o.trace)
	if departure != nil {
		o.Violations = append(o.Violations, *departure)
	}
	return err
}

// panicSite names the line that panicked, for a deferred function that recovers.
func panicSite() string {
	const callersAndTheDeferredFunction = 3
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(callersAndTheDeferredFunction, callers)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/runtime/") {
			return fmt.Sprintf("%s (%s:%d)", path.Base(frame.Function), path.Base(frame.File), frame.Line)
		}
	}
}
