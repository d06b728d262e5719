package search

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A Result is what one search did and found.
type Result struct {
	Scenario   string           `json:"scenario"`
	Controller string           `json:"controller"`
	Policy     string           `json:"policy,omitempty"`
	Break      world.Assumption `json:"break,omitempty"`
	// Sought is the invariant that rests on the broken assumption.
	Sought verdict.Invariant `json:"sought,omitempty"`
	Seed   uint64            `json:"seed,string"`
	// Shard is "I/N" if this is one part of a search.
	Shard       string `json:"shard,omitempty"`
	Independent bool   `json:"independent,omitempty"`

	// Runs counts the runs really made, of which Repeated were made twice. Events
	// and Faults are their totals.
	Runs     int `json:"runs"`
	Repeated int `json:"repeated"`
	Events   int `json:"events"`
	Faults   int `json:"faults"`
	// Sagas counts those of a live search, each of whose runs is a batch. TraceFile is where their traces are saved.
	Sagas     *saga.Sagas `json:"sagas,omitempty"`
	TraceFile string      `json:"trace_file,omitempty"`
	// AskedOnce counts the runs in which an outside program was not asked to repeat its answers.
	AskedOnce int `json:"asked_once,omitempty"`
	// Inexact counts the repeated runs of ordinary code that differed, which is no violation.
	Inexact     int           `json:"inexact,omitempty"`
	Interrupted bool          `json:"interrupted,omitempty"`
	Elapsed     time.Duration `json:"-"`

	// Violated lists the sought invariant first, and then the gravest first.
	Violated     []verdict.Invariant `json:"violated"`
	Checks       []Check             `json:"invariants"`
	Situations   []Count             `json:"situations"`
	NeverReached []verdict.Situation `json:"never_reached"`
	// Specs has each TLA+ spec of the scenario, unless no run was held to conformance at all.
	Specs []SpecCount `json:"specs,omitempty"`
	// Actions has each action of the specs that the runs were held to, taken or not.
	Actions []ActionCount `json:"actions,omitempty"`
	Novelty *Novelty      `json:"novelty,omitempty"`
	// Swept counts the runs that were listed, and Varied those that came from a kept one. The rest were drawn.
	Swept  *Swept `json:"swept,omitempty"`
	Varied int    `json:"varied,omitempty"`

	// Nondeterminism is set if a run did not repeat. Nothing is then shrunk.
	Nondeterminism *Divergence `json:"nondeterminism,omitempty"`
	// Shrunk is the counterexample to Violated[0]. With nothing violated, it is the run that had no verdict.
	Shrunk *Shrunk `json:"shrunk,omitempty"`
	// Others holds the counterexamples to the rest of Violated, in a scenario that has each one shrunk.
	Others []*Shrunk `json:"others,omitempty"`
	// NoVerdict says why the search could not go on.
	NoVerdict string `json:"no_verdict,omitempty"`
}

// A Standing is how an invariant came out of a search.
type Standing string

// The standings of an invariant.
const (
	Held     Standing = "held"
	Violated Standing = "violated"
	Skipped  Standing = "skipped" // it applied to no run, so it has not passed
	Waived   Standing = "waived"  // the user chose to hold no run to it
)

// A Check is one invariant over all the runs of a search.
type Check struct {
	Invariant verdict.Invariant `json:"name"`
	Standing  Standing          `json:"standing"`
	// Violating counts the runs that violated it, the first of which was FirstRun.
	Violating int `json:"violating_runs,omitempty"`
	FirstRun  int `json:"first_run,omitempty"`
	// Detail is what the judge said of that run.
	Detail string `json:"detail,omitempty"`
	// Shrunk is its counterexample, if one was made.
	Shrunk *Shrunk `json:"-"`
}

// A Count is how many runs reached a situation.
type Count struct {
	Situation verdict.Situation `json:"name"`
	Runs      int               `json:"runs"`
}

// A SpecCount is how many runs took a step of a spec. It says nothing of the others.
type SpecCount struct {
	Name string `json:"name"`
	Runs int    `json:"runs"`
}

// An ActionCount is how many runs took an action of a spec.
type ActionCount struct {
	Spec   string `json:"spec"`
	Action string `json:"name"`
	Runs   int    `json:"runs"`
}

// Shrunk is a violating run, made as small as the search could make it.
type Shrunk struct {
	// Run is the run that it came from, which had FaultsBefore faults.
	Run          int `json:"run"`
	FaultsBefore int `json:"faults_before"`
	Faults       int `json:"faults"`
	// Attempts counts the runs that shrinking made.
	Attempts int `json:"attempts"`
	// Replay holds the Failure, and the run that it makes.
	Replay *Replay `json:"failure"`
}

// explain makes a counterexample to the first violated invariant and, if asked, to each of the others.
func (r *Result) explain(ctx context.Context, o *Options, starts map[verdict.Invariant][]summary) (err error) {
	first := r.Violated[0]
	if r.Shrunk, err = o.shrink(ctx, first, starts[first], thorough); err != nil {
		return r.unrepeatable(ctx, o, &starts[first][0], err)
	}
	r.check(first).Shrunk = r.Shrunk
	for _, invariant := range r.Violated[1:] {
		// One that cannot be made again keeps the judge's own words.
		if o.Scenario.ShrinkAll {
			r.check(invariant).Shrunk, _ = o.shrink(ctx, invariant, starts[invariant], thorough)
			if shrunk := r.check(invariant).Shrunk; shrunk != nil {
				r.Others = append(r.Others, shrunk)
			}
		} else if o.ShrinkAll {
			r.check(invariant).Shrunk, _ = o.shrink(ctx, invariant, starts[invariant][:1], brief)
		}
	}
	return nil
}

// abandon returns the error of a run that had no verdict, and shrinks that run unless a violation was found.
func (r *Result) abandon(ctx context.Context, o *Options, run summary) error {
	if _, repeatable := run.verdict.Violated(Finishes); repeatable && len(r.Violated) == 0 && !o.Detect {
		r.Shrunk, _ = o.shrink(ctx, Finishes, []summary{run}, brief) // the run's own error is the one to report
	}
	return fmt.Errorf("%s, run %d of seed %d: %w", r.Scenario, run.number, r.Seed, run.err)
}

// shrink shrinks some runs that violate an invariant, and keeps the smallest.
func (o *Options) shrink(ctx context.Context, invariant verdict.Invariant, starts []summary, budget int) (*Shrunk, error) {
	var smallest *shrinker
	shrunk := &Shrunk{}
	for _, start := range starts {
		s := &shrinker{ctx: ctx, scenario: o.Scenario, invariant: invariant, policyDrawn: o.Policy.Name == "", budget: budget}
		if start.seen != nil {
			s.adopt(start.seen)
		} else if err := s.begin(start.setup); err != nil {
			return nil, err
		}
		if s.shrink(); smallest == nil || s.best.smaller(smallest.best) {
			smallest, shrunk.Run, shrunk.FaultsBefore = s, start.number, start.faults
		}
		shrunk.Attempts += s.attempts
	}
	if smallest.attempts = 0; budget == thorough {
		smallest.relocate()
	}
	shrunk.Attempts += smallest.attempts
	shrunk.Faults, shrunk.Replay = len(smallest.best.Rules), smallest.replay()
	if best := smallest.best; inexact(o.Controller) {
		best.Choices = best.choices
		shrunk.Replay.Repeats = repeat(ctx, o.Scenario, best.Setup, invariant, time.Time{})
	}
	return shrunk, nil
}

// unrepeatable accounts for a violation that did not come again.
func (r *Result) unrepeatable(ctx context.Context, o *Options, start *summary, cause error) error {
	const tries = 20
	run, setup := start.number, start.setup
	first, err := judge(ctx, o.Scenario, setup)
	for i := 0; i < tries && err == nil; i++ {
		var again outcome
		if again, err = judge(ctx, o.Scenario, setup); err != nil {
			break
		}
		if r.Nondeterminism = diverge(run, first.trace, again.trace); r.Nondeterminism != nil {
			r.Violated = slices.Insert(r.Violated, 0, Deterministic)
			*r.check(Deterministic) = Check{Invariant: Deterministic, Standing: Violated, Violating: 1, FirstRun: run}
			return nil
		}
	}
	return fmt.Errorf("%s, run %d of seed %d violated %s: %w", r.Scenario, run, r.Seed, r.Violated[0], cause)
}

func (r *Result) check(invariant verdict.Invariant) *Check {
	return &r.Checks[slices.IndexFunc(r.Checks, func(c Check) bool { return c.Invariant == invariant })]
}

// Counterexamples returns the failures that are to be saved: Counterexample, and those of Others.
func (r *Result) Counterexamples() (all []*Replay) {
	if r.Shrunk != nil {
		all = append(all, r.Shrunk.Replay)
	}
	for _, other := range r.Others {
		all = append(all, other.Replay)
	}
	return all
}

// Counterexample returns the shrunk failure and its run, or nil if there is none.
func (r *Result) Counterexample() *Replay {
	if r.Shrunk == nil {
		return nil
	}
	return r.Shrunk.Replay
}
