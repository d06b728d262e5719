// Package suite runs all that the project's evidence rests on: its studies, its
// models, the exploration of the kernel, and a search under each broken assumption.
// It returns results and words none of them. It writes only the bundles that it is asked for.
package suite

import (
	"context"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/explore"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/runner"
	"github.com/morphsim/morphsim/verify/search"
)

// Studies returns the built-in studies.
func Studies() (studies []*study.Study, err error) {
	for _, name := range study.Builtins() {
		s, err := study.Load(name, runner.Catalogue())
		if err != nil {
			return nil, err
		}
		studies = append(studies, s)
	}
	return studies, nil
}

// A Suite runs with some options, whose Jobs also serve the searches.
type Suite struct{ Options runner.Options }

// Study writes a study's bundle.
func (s Suite) Study(ctx context.Context, of *study.Study, dir string) (*bundle.Bundle, error) {
	return runner.Run(ctx, of, dir, s.Options)
}

// Trace makes and judges one run of a built-in study.
func (s Suite) Trace(ctx context.Context, name, id string) (*world.Scenario, trace.Trace, verdict.Verdict, error) {
	of, err := study.Load(name, runner.Catalogue())
	if err != nil {
		return nil, nil, verdict.Verdict{}, err
	}
	run, err := of.Find(id)
	if err != nil {
		return nil, nil, verdict.Verdict{}, err
	}
	events, v, err := runner.Remake(ctx, of, run, s.Options)
	return of.Scenario, events, v, err
}

// Models checks some TLA+ configurations with the embedded checker.
func (Suite) Models(ctx context.Context, configurations []tla.Configuration) (outcomes []tla.Outcome, err error) {
	for _, c := range configurations {
		model, err := tla.Compile(c.Files)
		if err != nil {
			return nil, err
		}
		result, err := model.Check(ctx, tla.Options{})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.Name, err)
		}
		outcomes = append(outcomes, c.Judge(result))
	}
	return outcomes, nil
}

// Exploration takes the real kernel through every state within the scope of the paper's model.
func (Suite) Exploration(ctx context.Context) (*explore.Result, error) {
	return explore.Run(ctx, explore.Options{Bounds: explore.Paper()})
}

// Assumptions searches a scenario once with each assumption broken, and last, as a control, with none.
func (s Suite) Assumptions(ctx context.Context, name string, assumptions []world.Assumption, mostRuns, controlRuns int) (results []*search.Result, err error) {
	scenario, err := scenarios.Find(name)
	if err != nil {
		return nil, err
	}
	for _, broken := range append(slices.Clone(assumptions), "") {
		options := search.Options{Scenario: scenario, Break: broken, Seed: search.DefaultSeed, Runs: mostRuns, Jobs: s.Options.Jobs}
		if broken == "" {
			options.Runs = controlRuns
		}
		result, err := search.Run(ctx, options)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}
