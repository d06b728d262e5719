package assumptions

import (
	"cmp"
	"context"
	"errors"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/search"
)

// An inquiry makes the searches of one Run, and counts their runs.
type inquiry struct {
	ctx     context.Context
	options search.Options
	runs    int
}

// confirming is how many times longer the search is that backs a value which is recommended.
const confirming = 4

var errNotDeterministic = errors.New("a run did not repeat, so nothing can be concluded; `check` shows where it differs")

// explain searches with a promise changed, and shrinks what it finds.
func (in *inquiry) explain(change world.Assumption, runs int) (Trial, error) {
	options := in.options
	options.Break, options.Runs = change, runs
	return in.search(options)
}

// probe only asks whether anything is violated.
func (in *inquiry) probe(change world.Assumption, runs int) (Trial, error) {
	options := in.options
	options.Break, options.Runs, options.Detect = change, runs, true
	return in.search(options)
}

func (in *inquiry) confirm(change world.Assumption) (Trial, error) {
	return in.probe(change, confirming*cmp.Or(in.options.Runs, search.DefaultRuns))
}

func (in *inquiry) search(options search.Options) (Trial, error) {
	result, err := search.Run(in.ctx, options)
	if result == nil {
		return Trial{}, err
	}
	in.runs += result.Runs
	trial := Trial{Runs: result.Runs}
	if result.Nondeterminism != nil {
		return trial, errNotDeterministic
	}
	if len(result.Violated) > 0 {
		trial.Invariant, trial.Failure = result.Violated[0], result.Counterexample()
	}
	return trial, cmp.Or(in.ctx.Err(), err)
}

// An edge is two values of a duration, of which one stayed clean and the other did not.
type edge struct {
	clean, failing trace.Time
	// failingRuns is the length of a search that finds the failure, or 0 if no value between the ends failed.
	cleanRuns, failingRuns int
}

// bisect narrows the gap between a clean value and a failing one. Failures grow rare near
// the edge, so the last clean value gets a longer search. If it fails that, the bisection
// goes on from there, with longer searches throughout.
func (in *inquiry) bisect(s *scale, clean, failing trace.Time, change func(string) world.Assumption) (edge, error) {
	e, runs := edge{failing: failing}, cmp.Or(in.options.Runs, search.DefaultRuns)
	long := confirming * runs
	cleans := []edge{{clean: clean}}
	for {
		last := &cleans[len(cleans)-1]
		value, narrows := s.between(last.clean, e.failing)
		if !narrows && last.cleanRuns == long {
			e.clean, e.cleanRuns = last.clean, long
			return e, nil
		} else if !narrows {
			value, runs = last.clean, long
		}
		trial, err := in.probe(change(s.format(value)), runs)
		switch {
		case err != nil:
			return e, err
		case trial.Invariant == "":
			cleans = append(cleans, edge{clean: value, cleanRuns: runs})
		case value == clean:
			return e, errors.New("a longer search violates " + string(trial.Invariant) + " with it unbroken; ask for more runs")
		default:
			if e.failing, e.failingRuns = value, trial.Runs; !narrows {
				cleans = cleans[:len(cleans)-1]
			}
		}
	}
}
