package search_test

import (
	"context"
	"encoding/json"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

// options returns those of the command line, for a scenario and, if one is named, a controller.
func options(t testing.TB, scenario, controller string) search.Options {
	t.Helper()
	s, err := scenarios.Find(scenario)
	require.NoError(t, err)
	o := search.Options{Scenario: s, Seed: search.DefaultSeed}
	if controller != "" {
		o.Controller, err = scenarios.Catalogue{}.Controller(s, controller)
		require.NoError(t, err)
	}
	return o
}

func run(t testing.TB, o search.Options) *search.Result {
	t.Helper()
	result, err := search.Run(t.Context(), o)
	require.NoError(t, err)
	return result
}

func TestEachBrokenAssumptionIsCaughtAndShrunk(t *testing.T) {
	rests := map[world.Assumption]verdict.Invariant{
		"owner-checks": "owner-authority", "clock-bound": "owner-authority", "deduplication": "stable-effect", "sealing": "no-orphans",
		"fences": "fence-holds", "conditional-writes": "one-successor", "durable-journal": "intent-first",
	}
	require.Len(t, world.Assumptions(), len(rests))
	for _, assumption := range world.Assumptions() {
		t.Run(string(assumption), func(t *testing.T) {
			o := options(t, "contention", "")
			o.Break, o.Runs = assumption, 5000
			result := run(t, o)
			require.NotEmpty(t, result.Violated)
			assert.Equal(t, rests[assumption], result.Violated[0])
			found := result.Counterexample()
			assert.LessOrEqual(t, len(found.Failure.Faults), 5)
			t.Logf("caught in %d runs, with %d faults", result.Runs, len(found.Failure.Faults))

			require.NoError(t, found.Save(t.TempDir()))
			again, err := search.ReplayFile(found.File, search.Plugins{})
			require.NoError(t, err)
			assert.Equal(t, search.Reproduced, again.Status)
			assert.Equal(t, found.Trace.Digest(), again.Trace.Digest())

			again.Failure.Break = ""
			kept, err := again.Failure.Replay(search.Plugins{})
			require.NoError(t, err)
			assert.Empty(t, kept.Violations, "the same schedule, with the promise kept")
		})
	}
}

func TestMinimalDuplicatesAnEffectAfterOneFault(t *testing.T) {
	for seed := range uint64(5) {
		o := options(t, "mission", "minimal")
		o.Seed = seed
		result := run(t, o)
		require.NotEmpty(t, result.Violated)
		assert.Equal(t, verdict.StableEffect, result.Violated[0])
		assert.Len(t, result.Counterexample().Failure.Faults, 1)
		assert.Contains(t, result.Checks, search.Check{Invariant: verdict.IntentFirst, Standing: search.Skipped})
	}
}

func TestAResultDoesNotDependOnJobs(t *testing.T) {
	for _, controller := range []string{"minimal", "morphogenesis"} {
		outcome := func(jobs int, seed uint64) string {
			o := options(t, "mission", controller)
			o.Runs, o.Jobs, o.Seed = 330, jobs, seed
			result := run(t, o)
			result.Seed = 0
			text, err := json.Marshal(result)
			require.NoError(t, err)
			if found := result.Counterexample(); found != nil {
				text = append(text, found.Failure.Marshal()...)
			}
			return string(text)
		}
		one := outcome(1, 1)
		assert.Equal(t, one, outcome(7, 1))
		assert.NotEqual(t, one, outcome(1, 2))
	}
}

func TestASearchCountsWhatItReallyDid(t *testing.T) {
	o := options(t, "supersession", "")
	o.Runs = 101
	var made atomic.Int64
	o.Scenario.Pluggable, o.Controller = true, world.Controller{Name: "counted", Open: func() (world.Session, error) {
		made.Add(1)
		return session{}, nil
	}}
	result := run(t, o)
	assert.Empty(t, result.Violated)
	assert.Equal(t, 101, result.Runs)
	assert.Equal(t, 3, result.Repeated)
	assert.EqualValues(t, 104, made.Load())
	assert.Positive(t, result.Faults)
}

type session struct{ err error }

func (session) New(a world.Assignment) kernel.Machine { return transition.New(a.Config) }
func (s session) Close() error                        { return s.err }

func TestSituationsNeverReachedAreNamed(t *testing.T) {
	o := options(t, "contention", "")
	o.Runs = 3
	result := run(t, o)
	require.NotEmpty(t, result.NeverReached)
	require.Less(t, len(result.NeverReached), len(result.Situations))
	for _, situation := range result.NeverReached {
		assert.Contains(t, result.Situations, search.Count{Situation: situation})
	}
}

func TestTimeEndsASearchWithAVerdict(t *testing.T) {
	o := options(t, "mission", "")
	o.Time = time.Nanosecond
	result := run(t, o)
	assert.Positive(t, result.Runs)
	assert.Less(t, result.Runs, search.DefaultRuns)
	assert.False(t, result.Interrupted)
}

func TestAnInterruptedSearchSaysSo(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	o := options(t, "mission", "")
	o.Progress = func(runs, _ int) {
		if runs > 0 {
			interrupt()
		}
	}
	result, err := search.Run(ctx, o)
	require.NoError(t, err)
	assert.True(t, result.Interrupted)
	assert.Less(t, result.Runs, search.DefaultRuns)
}

func TestNondeterminismIsNamedByItsFirstEvent(t *testing.T) {
	var leaked atomic.Int64
	o := options(t, "mission", "")
	o.Jobs, o.Controller = 1, world.Controller{Name: "leaky", New: func(a world.Assignment) kernel.Machine {
		a.Timeout += kernel.Time(leaked.Add(1) % 7)
		return transition.New(a.Config)
	}}
	result := run(t, o)
	require.Equal(t, []verdict.Invariant{search.Deterministic}, result.Violated)
	d := result.Nondeterminism
	assert.Greater(t, d.Event, 1)
	assert.NotEqual(t, d.First, d.Second)
	assert.Nil(t, result.Counterexample())
}

func TestAPanicIsAViolationThatShrinksAndReplays(t *testing.T) {
	o := options(t, "mission", "")
	o.Controller = world.Controller{Name: "fragile", New: func(a world.Assignment) kernel.Machine {
		if a.Incarnation > 0 {
			panic("cannot restart")
		}
		return transition.New(a.Config)
	}}
	failure := run(t, o).Counterexample().Failure
	assert.Equal(t, search.NoPanic, failure.Violates)
	assert.Regexp(t, `cannot restart, in .*search_test.go:\d+`, failure.Detail)
	require.Len(t, failure.Faults, 1)
	assert.Contains(t, []trace.Action{trace.Crash, trace.Pause}, failure.Faults[0].Do)

	again, err := failure.Replay(search.Plugins{Controllers: []world.Controller{o.Controller}})
	require.NoError(t, err)
	assert.Equal(t, search.Reproduced, again.Status)
}

func TestARunWithNoVerdictIsAnError(t *testing.T) {
	gone := errors.New("the program is gone")
	o := options(t, "mission", "")
	o.Controller = world.Controller{Name: "gone", Open: func() (world.Session, error) { return session{gone}, nil }}
	_, err := search.Run(t.Context(), o)
	require.ErrorIs(t, err, gone)
	assert.ErrorContains(t, err, "run 1 of seed 1")
}

// onRestart is the kernel, until it has crashed.
func onRestart(then func(*kernel.Commands)) world.Controller {
	return world.Controller{Name: "fragile", New: func(a world.Assignment) kernel.Machine {
		if a.Incarnation > 0 {
			return machine(then)
		}
		return transition.New(a.Config)
	}}
}

type machine func(*kernel.Commands)

func (m machine) Step(_ kernel.Input, out *kernel.Commands) { m(out) }

func TestEndingTheGoroutineIsAViolation(t *testing.T) {
	o := options(t, "mission", "")
	o.Controller = onRestart(func(*kernel.Commands) { runtime.Goexit() })
	result := run(t, o)
	require.Equal(t, []verdict.Invariant{search.NoPanic}, result.Violated)
	assert.Regexp(t, `runtime.Goexit.*search_test.go:\d+`, result.Counterexample().Failure.Detail)
	assert.Len(t, result.Counterexample().Failure.Faults, 1)
}

func TestARunWithNoVerdictIsShrunkAndFailsAgain(t *testing.T) {
	broken := errors.New("unreadable journal")
	for cause, then := range map[error]func(*kernel.Commands){
		broken:         func(out *kernel.Commands) { out.Err = broken },
		sim.ErrTooLong: func(out *kernel.Commands) { out.SetTimer(0, 0) },
	} {
		o := options(t, "mission", "")
		o.Controller = onRestart(then)
		result, err := search.Run(t.Context(), o)
		require.ErrorIs(t, err, cause)
		assert.Equal(t, err.Error(), result.NoVerdict)
		assert.Empty(t, result.Violated)
		failure := result.Counterexample().Failure
		assert.Equal(t, search.Finishes, failure.Violates)
		assert.Len(t, failure.Faults, 1)

		again, err := failure.Replay(search.Plugins{Controllers: []world.Controller{o.Controller}})
		require.ErrorIs(t, err, cause)
		assert.Equal(t, search.Unfinished, again.Status)

		failure.Controller = "morphogenesis"
		again, err = failure.Replay(search.Plugins{})
		require.NoError(t, err)
		assert.Equal(t, search.Fixed, again.Status, again.Causes)

		o.Detect = true
		result, err = search.Run(t.Context(), o)
		require.ErrorIs(t, err, cause)
		assert.Nil(t, result.Shrunk, "it was asked only to detect")
	}
}

func TestEachViolatedInvariantCanHaveItsOwnCounterexample(t *testing.T) {
	o := options(t, "mission", "minimal")
	o.ShrinkAll = true
	result := run(t, o)
	require.Greater(t, len(result.Violated), 1)
	for _, check := range result.Checks {
		if check.Standing == search.Violated {
			again, err := check.Shrunk.Replay.Failure.Replay(search.Plugins{})
			require.NoError(t, err)
			assert.True(t, slices.ContainsFunc(again.Violations, func(v verdict.Violation) bool { return v.Invariant == check.Invariant }))
		}
	}
}
