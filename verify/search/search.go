// Package search looks for a violation under random fault schedules, shrinks the
// one that it finds, and saves it as a Failure that replays. It works with any
// scenario that the oracle can judge.
//
// A search draws runs at random, sweeps the smallest world with every single fault, and
// varies the runs that reached something new. Run number n is a function of the search's
// seed and n, so a result depends on neither the number of jobs nor the machine.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
)

// DefaultSeed is the seed of a search from the command line that is given none.
const DefaultSeed = 1

// DefaultRuns is the length of a search that is given neither runs nor time.
const DefaultRuns = 5000

const (
	// A block is the runs that are made between two looks for a violation. The
	// gravest one of a whole block is a better story than the first. Blocks start
	// short, so that a plain bug is found at once, and grow, so that jobs seldom wait.
	shortestBlock, longestBlock = 100, 500
	// repeatEvery is the spacing of the runs that are made twice, and compared.
	repeatEvery = 50
	// firstAudited is how many runs at the start of a search have an outside program repeat its answers.
	// After them, only a repeated run and a failure do.
	firstAudited = 25
	// leastOvertime is how long a run in progress may go on once the time is up, if the search's own time is shorter.
	leastOvertime = 30 * time.Second
)

// Options describe a search. Only Scenario is required.
type Options struct {
	Scenario *world.Scenario
	// Controller need not be built in. The zero one is the scenario's default.
	Controller world.Controller
	// Policy need not be built in. With the zero one, each run draws a built-in policy.
	Policy world.Policy
	// Break makes a fixture break one promise. The search then goes on until the
	// invariant that rests on that promise is violated.
	Break world.Assumption
	Seed  uint64
	// Runs and Time each end the search, if they are not 0. Shrinking comes on top. A run in
	// progress, with its repeat, may go on for as long again as Time, or 30 s if that is longer,
	// and then has no verdict.
	Runs int
	Time time.Duration
	// Jobs is how many runs are made at a time. 0 is one for each core.
	Jobs int
	// Independent draws every run at random, with no sweep and no variation.
	Independent bool
	// Shards, if it is not 0, splits the search into parts that make different runs, and
	// Shard, from 0, is the part to make. The parts share Runs, and each has all of Time.
	Shard, Shards int
	// ShrinkAll also shrinks a run for each violated invariant after the first.
	ShrinkAll bool
	// Detect ends the search at any violation, and shrinks nothing.
	Detect bool
	// Notes is a folder that holds, while ordinary code is searched, a failure file for each run in progress.
	Notes string
	// Progress, if set, is told now and then how many runs have been made, and how
	// many will be at most. That is -1 if only the time ends the search.
	Progress func(runs, of int)
}

// Validate completes the scenario, and reports options that a search cannot start with.
func (o *Options) Validate() error {
	if o.Scenario == nil {
		return errors.New("a search needs a scenario")
	}
	whole, err := scenarios.Complete(o.Scenario)
	if err != nil {
		return err
	}
	o.Scenario, o.ShrinkAll = whole, o.ShrinkAll || whole.ShrinkAll
	if err := whole.CheckSearch(o.Break); err != nil {
		return err
	}
	if o.Runs < 0 || o.Time < 0 || o.Jobs < 0 {
		return errors.New("runs, time and jobs cannot be negative")
	}
	if o.Shard < 0 || o.Shard >= o.shards() {
		return fmt.Errorf("there is no shard %d among %d, which count from 0", o.Shard, o.shards())
	}
	if o.limit() == 0 {
		return fmt.Errorf("shard %d of %d would make no run: ask for more runs, or fewer shards", o.Shard, o.Shards)
	}
	if o.Controller.Name != "" && !o.Scenario.Pluggable {
		if _, err := (scenarios.Catalogue{}).Controller(o.Scenario, o.Controller.Name); err != nil {
			return err
		}
	}
	if o.Policy.Name != "" && len(o.Scenario.Policies) == 0 {
		return fmt.Errorf("the scenario %s takes no policy", o.Scenario.Name)
	}
	return o.Scenario.Check(world.Setup{Controller: o.Controller, Policy: o.Policy, Break: o.Break})
}

func (o *Options) overtime() time.Duration { return max(o.Time, leastOvertime) }

// limit returns how many runs the search, or its shard, makes at most.
func (o *Options) limit() int {
	if o.Runs == 0 && o.Time > 0 {
		return math.MaxInt
	}
	all := cmp.Or(o.Runs, DefaultRuns)
	if o.Shard < all%o.shards() {
		return all/o.shards() + 1
	}
	return all / o.shards()
}

// Run searches until it finds a violation or has spent its runs or its time. A
// violation is a result, not an error. If ctx ends first, the result is that of the
// runs made, and is marked as interrupted. An error means that there is no verdict.
// If a run had none, the error comes with the result of the runs before it, which
// holds that run shrunk where it can be made to fail again.
func Run(ctx context.Context, options Options) (*Result, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	began, running, searching, limit := time.Now(), ctx, ctx, options.limit()
	if options.Time > 0 {
		var cancel context.CancelFunc
		running, cancel = context.WithDeadline(ctx, began.Add(options.Time).Add(options.overtime()))
		defer cancel()
		searching, cancel = context.WithTimeout(ctx, options.Time)
		defer cancel()
	}
	t, g := newTally(&options), newGuide(&options)
	var unfinished *summary
	var unread []summary // that run, and the rest of its block
	for t.runs < limit && !t.found() && unfinished == nil && ctx.Err() == nil && (t.runs == 0 || searching.Err() == nil) {
		options.progress(t.runs, limit)
		orders := make([]order, min(max(t.runs, shortestBlock), longestBlock, limit-t.runs))
		for i := range orders {
			orders[i] = g.order(t.runs + i + 1)
		}
		runs := options.block(running, searching, t.runs, orders, g.known)
		for i, run := range runs {
			if run.err != nil && ctx.Err() == nil {
				unfinished, unread = &run, runs[i:]
			}
			if run.err != nil {
				break
			}
			g.learn(orders[i], &run)
			if t.add(run); options.Detect && t.found() {
				break
			}
		}
	}
	if unfinished != nil && errors.Is(unfinished.err, running.Err()) {
		unfinished.err = fmt.Errorf("it or its repeat was still going %s after the search's time was up; if runs are that long, give the search more time", options.overtime())
		t.salvage(unread)
	}
	result := t.result()
	g.report(result)
	result.Interrupted, result.Elapsed = ctx.Err() != nil, time.Since(began)
	var err error
	if len(result.Violated) > 0 && result.Nondeterminism == nil && !options.Detect {
		err = result.explain(ctx, &options, t.shortest)
	}
	if unfinished != nil {
		err = errors.Join(err, result.abandon(ctx, &options, *unfinished))
	}
	if err == nil && len(result.Violated) == 0 && !result.Interrupted {
		err = t.emptiness()
	}
	if err != nil {
		result.NoVerdict = err.Error()
	}
	return result, err
}

func (o *Options) progress(runs, limit int) {
	if limit == math.MaxInt {
		limit = -1
	}
	if o.Progress != nil {
		o.Progress(runs, limit)
	}
}

var errGoexit = errors.New("the scenario's Surface, Validate or a Default called runtime.Goexit, as t.Fatal and t.Skip do")

// block makes the runs after the first few. If searching ends or a run has no verdict it
// stops early, and what it returns is still an unbroken sequence of at least one.
func (o *Options) block(ctx, searching context.Context, after int, orders []order, known map[feature]bool) []summary {
	length := len(orders)
	runs := make([]summary, length)
	var taken atomic.Int64
	var failed atomic.Bool
	var workers sync.WaitGroup
	for job := range min(cmp.Or(o.Jobs, runtime.GOMAXPROCS(0)), length) {
		workers.Go(func() {
			note := o.openNote(job)
			defer note.remove()
			for {
				i := int(taken.Add(1)) - 1
				if i >= length {
					return
				}
				runs[i] = summary{number: after + i + 1, err: errGoexit} // it stands if summarize never returns
				if runs[i] = o.summarize(ctx, after+i+1, orders[i], known, note); runs[i].err != nil || o.Detect && len(runs[i].verdict.Violations) > 0 {
					failed.Store(true)
				}
				if failed.Load() || searching.Err() != nil {
					return
				}
			}
		})
	}
	workers.Wait()
	return runs[:min(int(taken.Load()), length)]
}
