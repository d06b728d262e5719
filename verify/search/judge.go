package search

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/internal/supervise"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// What a search requires of every run, beside the oracle's invariants.
const (
	Deterministic verdict.Invariant = "deterministic"
	NoPanic       verdict.Invariant = "no-panic"
)

// Finishes is what a saved failure violates if its run had no verdict. It is no
// finding about the protocol, so no search lists it as violated.
const Finishes verdict.Invariant = "finishes"

var finishes = verdict.Rule{Name: Finishes, HoldsWhen: "the run comes to its end, with no error from the code under test"}

// rubricOf returns all that a search holds a scenario's runs to, the gravest first.
func rubricOf(scenario *world.Scenario) verdict.Rubric {
	rubric := scenario.Rubric()
	rubric.Invariants = slices.Concat([]verdict.Rule{
		{Name: Deterministic, HoldsWhen: "a run that is made twice has the same trace"},
		{Name: NoPanic, HoldsWhen: "the code under test neither panics nor ends its goroutine"},
	}, rubric.Invariants)
	return rubric
}

// An outcome is a run with its verdict. A run that panics has no trace.
type outcome struct {
	trace trace.Trace
	verdict.Verdict
}

// judge makes and judges every run of a search, a shrinking or a replay. It is
// called from several goroutines at once. A run that its world abandons comes with
// its error, and also as a violation of Finishes, so that it can be shrunk.
func judge(ctx context.Context, scenario *world.Scenario, setup world.Setup) (o outcome, err error) {
	o.trace, err = supervise.Simulate(ctx, scenario, setup)
	if panicked, ok := errors.AsType[*supervise.Panic](err); ok {
		o.Violations = []verdict.Violation{{Invariant: NoPanic, Event: len(o.trace), Detail: panicked.Cause}}
		return o, nil
	} else if err != nil {
		if len(o.trace) > 0 && ctx.Err() == nil && !timedOut(err) {
			o.Violations = []verdict.Violation{unfinished(o, err)}
		}
		return o, err
	}
	o.Verdict, err = supervise.Judge(ctx, o.trace, func() (verdict.Verdict, error) {
		v, err := scenario.Judge(o.trace)
		if err == nil {
			err = scenario.HoldToSpecs(setup, o.trace, &v)
		}
		return v, err
	})
	return o, err
}

func unfinished(run outcome, err error) verdict.Violation {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return verdict.Violation{Invariant: Finishes, Event: len(run.trace), Detail: cause}
}

// timedOut reports whether an error came of waiting. Such a run is too dear to make again and again.
func timedOut(err error) bool {
	timeout, ok := errors.AsType[interface {
		error
		Timeout() bool
	}](err)
	return ok && timeout.Timeout()
}

// JudgeStored judges a trace from a file. One that a judge cannot read is an error.
func JudgeStored(ctx context.Context, scenario *world.Scenario, run trace.Trace) (verdict.Verdict, error) {
	return supervise.Judge(ctx, run, func() (verdict.Verdict, error) { return scenario.Judge(run) })
}
