package search

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// The budgets of one shrinking. They count runs, not time, so that its result is repeatable.
const (
	thorough = 3000
	brief    = 600
	// eventsInARun is the length of a run that counts as one. A longer one counts as several.
	eventsInARun = 10_000
)

// A candidate is a run with nothing left to chance: exact rules, and listed choices.
type candidate struct {
	world.Setup
	choices sim.Choices
	// length is the number of the event that shows the violation.
	length int
}

// size orders candidates by what makes a story long, the weightiest first.
func (c candidate) size() []int64 {
	var params, exotic, choices, choiceSum, numbers int64
	for _, value := range c.Params {
		params += value
	}
	for _, stream := range c.choices {
		for _, choice := range stream {
			choices, choiceSum = choices+int64(min(choice, 1)), choiceSum+int64(min(choice, 1<<40))
		}
	}
	for _, r := range c.Rules {
		if r.Do != trace.Drop {
			exotic++
		}
		numbers += r.Nth.Value.From + r.For.Value.From + r.At.Value + max(r.By.Value, -r.By.Value)
		_, position, _ := firstPosition(r.Bending.Field)
		numbers += position
	}
	return []int64{int64(len(c.Rules)), params, exotic, choices, int64(c.length), choiceSum, numbers}
}

func (c candidate) smaller(other candidate) bool { return slices.Compare(c.size(), other.size()) < 0 }

// A shrinker holds the smallest candidate so far that violates one invariant.
type shrinker struct {
	ctx       context.Context
	scenario  *world.Scenario
	invariant verdict.Invariant
	// policyDrawn says that the policy is not the one under test, so another may take its place.
	policyDrawn bool
	// budget is what is left to spend.
	budget int
	// deadline is set for runs that take real time. They get no confirmations.
	deadline time.Time

	best     candidate
	outcome  outcome
	attempts int
}

// begin writes out what a random run left to chance. An interruption does not stop it, or the finding would be lost.
func (s *shrinker) begin(random world.Setup) error {
	// The rules' own draws are among the choices of the first run, and not of the second.
	for range 2 {
		written, run, err := s.observe(context.WithoutCancel(s.ctx), random)
		if err != nil {
			return err
		}
		s.best, s.outcome, random.Rules = written, run, written.Rules
	}
	return nil
}

// adopt is begin for a run that was written out as it was made. It stands even if it never comes again.
func (s *shrinker) adopt(seen *observation) {
	found, _ := seen.outcome.Violated(s.invariant)
	s.best, s.outcome = seen.written, seen.outcome
	s.best.length = found.Event
	s.try(func(*candidate) {}) // which sheds the rules' own draws
}

// observe makes a run that must violate the invariant, and returns it as a candidate.
func (s *shrinker) observe(ctx context.Context, setup world.Setup) (candidate, outcome, error) {
	seen, err := observe(ctx, s.scenario, setup)
	if s.budget -= 1 + len(seen.outcome.trace)/eventsInARun; timedOut(err) {
		s.budget = 0
	}
	found, violated := seen.outcome.Violated(s.invariant)
	if !violated {
		return candidate{}, seen.outcome, cmp.Or(err, errNotViolated)
	}
	seen.written.length = found.Event
	return seen.written, seen.outcome, nil
}

// An observation is a run, written out: the faults that fired, and the choices made, less the plain ones at the end of each stream.
type observation struct {
	written candidate
	outcome outcome
}

func observe(ctx context.Context, scenario *world.Scenario, setup world.Setup) (*observation, error) {
	written := candidate{Setup: setup, choices: sim.Choices{}}
	written.Rules = nil
	setup.Departures, setup.Choices = &written.Rules, sim.Recorder{From: setup.Choices, Made: written.choices}
	run, err := judge(ctx, scenario, setup)
	if len(run.Violations) == 0 { // and one that was left behind may still be writing
		return &observation{outcome: run}, err
	}
	for name, stream := range written.choices {
		for len(stream) > 0 && stream[len(stream)-1] == 0 {
			stream = stream[:len(stream)-1]
		}
		if written.choices[name] = stream; len(stream) == 0 {
			delete(written.choices, name)
		}
	}
	return &observation{written, run}, err
}

// shrink applies every pass until none of them makes progress.
func (s *shrinker) shrink() {
	for {
		before := s.best
		s.removeFaults()
		s.lowerParams()
		s.zeroChoices()
		s.removeFaultsAndAim()
		s.plainFaults()
		s.lowerChoices()
		s.lowerFaults()
		if !s.best.smaller(before) {
			break
		}
	}
	s.plainAxes()
}

// try edits a copy of the best candidate, and keeps it if it still violates the
// invariant and is no larger.
func (s *shrinker) try(edit func(*candidate)) bool {
	if s.budget <= 0 || passed(s.deadline) || s.ctx.Err() != nil {
		return false
	}
	c := s.best
	c.Params, c.Rules, c.choices = maps.Clone(c.Params), slices.Clone(c.Rules), maps.Clone(c.choices)
	edit(&c)
	c.Choices = c.choices
	// The rules need no check: one about a process that a smaller world lacks never fires.
	faultless := c.Setup
	if faultless.Rules = nil; s.scenario.Check(faultless) != nil {
		return false
	}
	s.attempts++
	written, run, err := s.observe(s.ctx, c.Setup)
	if err != nil || s.best.smaller(written) {
		return false
	}
	for i := 0; i < confirmations && inexact(c.Controller) && s.deadline.IsZero(); i++ {
		if _, _, err := s.observe(s.ctx, c.Setup); err != nil {
			return false
		}
	}
	s.best, s.outcome = written, run
	return true
}

// improve is try for the passes that repeat while they succeed: it needs a smaller candidate.
func (s *shrinker) improve(edit func(*candidate)) bool {
	before := s.best
	return s.try(edit) && s.best.smaller(before)
}

// replay returns the best candidate as a Failure, with the run that it makes.
func (s *shrinker) replay() *Replay {
	found, _ := s.outcome.Violated(s.invariant)
	failure := failureOf(s.scenario, s.best.Setup, s.best.choices)
	failure.Violates, failure.Detail = s.invariant, found.Detail
	return failure.replayed(s.scenario, s.outcome)
}
