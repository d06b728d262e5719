// Package oracle judges the runs of built-in scenarios, which it finds by name.
//
// Deprecated: A world.Scenario holds its judges. Use its methods Judge and Rubric.
package oracle

import (
	"fmt"
	"slices"
	"sync"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

var builtIn = sync.OnceValue(scenarios.All)

func find(scenario string) (*world.Scenario, error) {
	at := slices.IndexFunc(builtIn(), func(s *world.Scenario) bool { return s.Name == scenario })
	if at < 0 {
		return nil, fmt.Errorf("the oracle has no judge for the scenario %q", scenario)
	}
	return builtIn()[at], nil
}

// Judge returns the verdict on a run. An error means that the trace does not say
// how to judge it; any other flaw in it is a violation.
func Judge(run trace.Trace) (verdict.Verdict, error) {
	begin, err := run.Begin()
	if err != nil {
		return verdict.Verdict{}, err
	}
	s, err := find(begin.Scenario)
	if err != nil {
		return verdict.Verdict{}, err
	}
	return s.Judge(run)
}

// Rubric returns what is measured and checked in a scenario.
func Rubric(scenario string) (*verdict.Rubric, error) {
	s, err := find(scenario)
	if err != nil {
		return nil, err
	}
	rubric := s.Judges.Rubric()
	rubric.Scenario = scenario
	return &rubric, nil
}

// Skipped lists a scenario's invariants that are not judged for a controller which keeps only some records.
func Skipped(scenario string, keeps []trace.Keeping) ([]verdict.Invariant, error) {
	s, err := find(scenario)
	if err != nil {
		return nil, err
	}
	return s.Judges.Skipped(keeps), nil
}

// Target returns the invariant that rests on an assumption, and so must be
// violated when a fixture breaks it.
func Target(assumption string) (verdict.Invariant, bool) {
	for _, s := range builtIn() {
		if invariant, known := s.Judges.RestingOn(assumption); known {
			return invariant, true
		}
	}
	return "", false
}
