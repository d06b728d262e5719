// Package oracle judges a run from its trace and nothing else. It imports no
// kernel, controller or worker code, recomputes digests and answers its own way,
// and rebuilds what is held from what the owners did, not from what a controller
// says. Every metric and every verdict comes from here.
package oracle

import (
	"errors"
	"fmt"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/internal/capability"
	"github.com/morphsim/morphsim/verify/oracle/internal/contention"
	"github.com/morphsim/morphsim/verify/oracle/internal/inventory"
	"github.com/morphsim/morphsim/verify/oracle/internal/ledger"
	"github.com/morphsim/morphsim/verify/oracle/internal/mission"
	"github.com/morphsim/morphsim/verify/oracle/internal/plan"
	"github.com/morphsim/morphsim/verify/oracle/internal/programme"
	"github.com/morphsim/morphsim/verify/oracle/internal/workgraph"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// courts has one line for each scenario.
var courts = []*ledger.Court{
	mission.Court,
	mission.Authority,
	contention.Supersession,
	contention.Court,
	contention.Rivals,
	workgraph.Amendment,
	workgraph.Continuation,
	workgraph.Retained,
	capability.Court,
	capability.Authoring,
	plan.Court,
	inventory.Court,
	programme.Court,
}

// Judge returns the verdict on a run. An error means that the trace does not say
// how to judge it; any other flaw in it is a violation.
func Judge(run trace.Trace) (verdict.Verdict, error) {
	if len(run) == 0 {
		return verdict.Verdict{}, errors.New("the trace is empty")
	}
	begin, ok := run[0].Body.(*trace.Begin)
	if !ok {
		return verdict.Verdict{}, fmt.Errorf("the trace starts with a %s event, not with begin", run[0].Body.Kind())
	}
	if begin.Format != trace.Format {
		return verdict.Verdict{}, fmt.Errorf("the trace has format %d, and this build reads format %d", begin.Format, trace.Format)
	}
	court, err := courtOf(begin.Scenario)
	if err != nil {
		return verdict.Verdict{}, err
	}
	return court.Try(begin, run), nil
}

// Rubric returns what is measured and checked in a scenario. The caller must not change it.
func Rubric(scenario string) (*verdict.Rubric, error) {
	court, err := courtOf(scenario)
	if err != nil {
		return nil, err
	}
	return &court.Rubric, nil
}

// Skipped lists a scenario's invariants that are not judged for a controller which keeps only some records.
func Skipped(scenario string, keeps []trace.Keeping) ([]verdict.Invariant, error) {
	court, err := courtOf(scenario)
	if err != nil {
		return nil, err
	}
	return court.Skipped(keeps), nil
}

func courtOf(scenario string) (*ledger.Court, error) {
	for _, court := range courts {
		if court.Rubric.Scenario == scenario {
			return court, nil
		}
	}
	return nil, fmt.Errorf("the oracle has no judge for the scenario %q", scenario)
}

var targets = map[string]verdict.Invariant{
	"owner-checks":       verdict.OwnerAuthority,
	"clock-bound":        verdict.OwnerAuthority,
	"deduplication":      verdict.StableEffect,
	"sealing":            verdict.NoOrphans,
	"fences":             verdict.FenceHolds,
	"conditional-writes": verdict.OneSuccessor,
	"durable-journal":    verdict.IntentFirst,
}

// Target returns the invariant that rests on an assumption, and so must be
// violated when a fixture breaks it.
func Target(assumption string) (verdict.Invariant, bool) {
	invariant, known := targets[assumption]
	return invariant, known
}
