package search

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// The defaults of LiveOptions.
const (
	DefaultSagas      = 1000
	DefaultShrinkTime = 15 * time.Second
)

// LiveOptions describe the search of a live program.
type LiveOptions struct {
	Seed uint64
	// Sagas and Time each end the search, if they are not 0. The batch in hand is finished.
	Sagas int
	Time  time.Duration
	// ShrinkTime bounds the tries after a violation. The try in hand is finished.
	ShrinkTime time.Duration
	// Made, if set, is given the trace of each batch that is judged. Its error ends the search.
	Made func(trace.Trace) error
}

// Live is Run for a program in real time. It makes one batch after another, until one violates something.
func Live(ctx context.Context, program *saga.Live, live LiveOptions) (*Result, error) {
	o := &Options{Scenario: program.Scenario, Controller: program.Controller, Seed: live.Seed}
	if err := o.Validate(); err != nil {
		return nil, err
	}
	limit, began, t := cmp.Or(live.Sagas, DefaultSagas), time.Now(), newTally(o)
	if live.Time > 0 {
		limit = cmp.Or(live.Sagas, math.MaxInt)
	}
	var err error
	var seen *observation
	batches := program.Batches()
	for err == nil && len(t.violating) == 0 && (batches.Owed() || batches.Sagas.Begun < limit && (live.Time == 0 || time.Since(began) < live.Time)) {
		setup := world.Setup{Controller: o.Controller, Searching: true, Choices: sim.Seed(o.Seed).Derive(uint64(t.runs + 1))}
		batches.Draw(limit-batches.Sagas.Begun, &setup)
		seen, err = observe(ctx, o.Scenario, setup)
		if err = cmp.Or(err, batches.Add(seen.outcome.trace)); err != nil {
			break
		}
		t.add(summaryOf(t.runs+1, seen.outcome))
		if live.Made != nil {
			err = live.Made(seen.outcome.trace)
		}
	}
	result := t.result()
	result.Sagas, result.Interrupted, result.Elapsed = &batches.Sagas, ctx.Err() != nil, time.Since(began)
	result.check(Deterministic).Standing = Skipped
	for i, invariant := range result.Violated {
		left := time.Until(began.Add(result.Elapsed + cmp.Or(live.ShrinkTime, DefaultShrinkTime)))
		shrunk := o.shrinkLive(ctx, program, seen, invariant, left/time.Duration(min(len(result.Violated)-i, 2)))
		shrunk.Run, result.check(invariant).Shrunk = t.runs, shrunk
		if i == 0 {
			result.Shrunk = shrunk
		} else {
			result.Others = append(result.Others, shrunk)
		}
	}
	if err == nil && len(result.Violated) == 0 {
		err = batches.Unproven()
	}
	if err != nil {
		result.NoVerdict = err.Error()
	}
	return result, err
}

// shrinkLive spends two thirds of its time on smaller runs, the accused saga alone first, and the rest on trying the smallest.
func (o *Options) shrinkLive(ctx context.Context, program *saga.Live, seen *observation, invariant verdict.Invariant, allowed time.Duration) *Shrunk {
	const aloneTries = 3
	began := time.Now()
	found, _ := seen.outcome.Violated(invariant)
	s := &shrinker{ctx: ctx, scenario: o.Scenario, invariant: invariant, budget: brief, best: seen.written, outcome: seen.outcome, deadline: began.Add(allowed * 2 / 3)}
	s.best.length = found.Event
	if alone, named := program.Alone(seen.written.Setup, seen.outcome.trace, found); named {
		for i := 0; i < aloneTries && !s.try(func(c *candidate) { c.Setup = alone; clear(c.choices) }); i++ { //nolint:revive // the try is the work
		}
	}
	s.shrink()
	s.best.Choices = s.best.choices
	replay := s.replay()
	replay.Repeats = repeat(ctx, o.Scenario, s.best.Setup, invariant, began.Add(allowed))
	return &Shrunk{FaultsBefore: len(seen.written.Rules), Faults: len(s.best.Rules), Attempts: s.attempts, Replay: replay}
}
