// Package assumptions finds which promises of a scenario a controller relies on. It
// breaks one at a time, while the controller is still told of it, and searches. If the
// controller fails with none broken, it finds which single stronger promise mends that.
//
// It is made of searches, so its result depends on neither the number of jobs nor the machine.
package assumptions

import (
	"context"
	"errors"
	"fmt"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/search"
)

// Options say whose assumptions are sought, and how hard. Only Scenario is required.
type Options struct {
	Scenario *world.Scenario
	// Controller, Policy, Seed and Jobs are as in a search.
	Controller world.Controller
	Policy     world.Policy
	Seed       uint64
	Jobs       int
	// Runs is the length of each search. 0 is search.DefaultRuns.
	Runs int
	// Notes is as in a search.
	Notes string
	// Progress, if set, is told how many promises have been tried, and how many there are.
	Progress func(tried, of int)
}

func (o *Options) search() search.Options {
	return search.Options{Scenario: o.Scenario, Controller: o.Controller, Policy: o.Policy, Seed: o.Seed, Runs: o.Runs, Jobs: o.Jobs, Notes: o.Notes}
}

// Validate reports options that Run cannot start with.
func (o *Options) Validate() error {
	options := o.search()
	if err := options.Validate(); err != nil {
		return err
	}
	if o.Scenario.Promises == nil && len(o.Scenario.Assumptions) == 0 {
		return fmt.Errorf("the scenario %s has no promise that can be broken", o.Scenario.Name)
	}
	return nil
}

// Run searches the scenario as it is written, and then with each promise changed. A
// violation is a result, not an error. An error means that the answer is not whole,
// because ctx ended or a run had no verdict. It comes with what was found, if the options are valid.
func Run(ctx context.Context, options Options) (*Result, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	in := &inquiry{ctx: ctx, options: options.search()}
	result := &Result{
		Scenario: options.Scenario.Name, Controller: options.Scenario.Resolve(world.Setup{Controller: options.Controller}).Controller.Name,
		Seed: options.Seed, Promises: []Reliance{},
	}
	written, err := in.explain("", options.Runs)
	result.AsWritten = written
	if err == nil {
		err = in.tryEach(result, options.Progress)
	}
	if result.Runs, result.Interrupted = in.runs, ctx.Err() != nil; err != nil {
		result.NoVerdict = err.Error()
	}
	return result, err
}

// tryEach goes on past a promise that has no verdict, since the others may have one.
func (in *inquiry) tryEach(result *Result, progress func(tried, of int)) (trouble error) {
	failing := result.AsWritten.Invariant != ""
	promises := promisesOf(in.options.Scenario, failing)
	for i := range promises {
		p := &promises[i]
		if progress != nil {
			progress(i, len(promises))
		}
		var err error
		switch {
		case in.ctx.Err() != nil:
			err = in.ctx.Err()
		case failing:
			err = in.strengthen(p, result)
		default:
			err = in.weaken(p, result)
		}
		if err != nil {
			result.Unsettled = append(result.Unsettled, p.key())
		}
		if err != nil && in.ctx.Err() == nil {
			trouble = errors.Join(trouble, fmt.Errorf("%s: %w", p.key(), err))
		}
	}
	return errors.Join(trouble, in.ctx.Err())
}

// weaken adds to a result whether a promise is needed, and how much of it.
func (in *inquiry) weaken(p *promise, result *Result) (err error) {
	r := Reliance{Owner: p.Owner, Promise: p.Name, Value: p.Value}
	for _, r.BrokenTo = range p.extremes() {
		if r.Trial, err = in.explain(p.broken(r.BrokenTo), in.options.Runs); err != nil {
			return err
		}
		if r.Needed = r.Invariant != ""; r.Needed {
			break
		}
		if p.scale != nil {
			r.WeakestClean, r.CleanRuns = r.BrokenTo, r.Runs
		}
	}
	if p.scale != nil && r.WeakestClean == "" {
		err = in.findMargin(p, &r)
	}
	result.Promises = append(result.Promises, r)
	return err
}

func (in *inquiry) findMargin(p *promise, r *Reliance) error {
	edge, err := in.bisect(p.scale, p.scale.written, p.scale.weakest, p.broken)
	if err != nil {
		return err
	}
	r.WeakestClean, r.CleanRuns = p.scale.format(edge.clean), edge.cleanRuns
	if edge.failingRuns == 0 {
		return nil
	}
	nearest := &Nearest{Value: p.scale.format(edge.failing)}
	if nearest.Trial, err = in.explain(p.broken(nearest.Value), edge.failingRuns); err == nil {
		r.Nearest = nearest
	}
	return err
}

// strengthen adds to a result whether a stronger promise, of which the controller is told, mends it.
func (in *inquiry) strengthen(p *promise, result *Result) error {
	remedy := Remedy{Owner: p.Owner, Promise: p.Name, Value: p.Value, Stronger: p.strongest()}
	var err error
	if remedy.Trial, err = in.confirm(p.Changed(remedy.Stronger)); err != nil {
		return err
	}
	if remedy.Mends = remedy.Invariant == ""; remedy.Mends && p.scale != nil {
		var edge edge
		if edge, err = in.bisect(p.scale, p.scale.strongest, p.scale.written, p.Changed); err == nil {
			remedy.Stronger, remedy.Runs = p.scale.format(edge.clean), edge.cleanRuns
		}
	}
	result.Remedies = append(result.Remedies, remedy)
	return err
}
