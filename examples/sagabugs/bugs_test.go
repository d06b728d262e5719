package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/search"

	worldfile "github.com/morphsim/morphsim/scenarios/saga"
)

// shop reads shop.yaml, with some lines in place of its last.
func shop(t *testing.T, lines string) *world.Scenario {
	text, err := os.ReadFile("shop.yaml")
	require.NoError(t, err)
	require.Contains(t, string(text), everyFault)
	scenario, err := worldfile.Parse("shop.yaml", []byte(strings.Replace(string(text), everyFault, lines, 1)))
	require.NoError(t, err)
	return scenario
}

const everyFault = "faults: all"

func only(kinds []trace.Action) string {
	list := "faults: [none"
	for _, kind := range kinds {
		list += ", " + string(kind)
	}
	return list + "]"
}

func searched(t *testing.T, options search.Options) *search.Result {
	result, err := search.Run(t.Context(), options)
	require.NoError(t, err)
	return result
}

// requireFound returns the failure to which a search shrank a bug, having replayed it with the bug and without.
func requireFound(t *testing.T, b bug, options search.Options) *search.Failure {
	options.Controller = b.controller()
	result := searched(t, options)
	require.Contains(t, result.Violated, b.violates, "seed %d", options.Seed)
	check := result.Checks[slices.IndexFunc(result.Checks, func(c search.Check) bool { return c.Invariant == b.violates })]
	t.Logf("seed %d: %d runs violate %s, and one shrinks to %d faults", options.Seed, check.Violating, b.violates, check.Shrunk.Faults)
	assert.LessOrEqual(t, check.Shrunk.Faults, 3, "seed %d", options.Seed)

	require.NoError(t, check.Shrunk.Replay.Save(t.TempDir()))
	failure, mended := check.Shrunk.Replay.Failure, repaired
	replay, err := search.ReplayFile(check.Shrunk.Replay.File, search.Plugins{Controllers: []world.Controller{options.Controller}})
	require.NoError(t, err)
	assert.Equal(t, search.Reproduced, replay.Status)
	mended.Name = b.name
	replay, err = failure.Replay(search.Plugins{Controllers: []world.Controller{mended}})
	require.NoError(t, err)
	assert.Empty(t, replay.Violations)
	return failure
}

func TestEachBugIsFoundByItsOwnTriggers(t *testing.T) {
	for _, b := range bugs {
		t.Run(b.name, func(t *testing.T) {
			failure := requireFound(t, b, search.Options{Scenario: shop(t, only(b.triggers)), Seed: search.DefaultSeed, Runs: 400})
			assert.True(t, slices.ContainsFunc(failure.Faults, func(r faults.Rule) bool { return r.Do == b.triggers[0] }), "%v", failure.Faults)
		})
	}
}

func TestEachFaultOfServicesHasABug(t *testing.T) {
	for _, kind := range []trace.Action{
		faults.Fail, faults.Stale, faults.Jam, faults.Cancel, faults.Refuse, faults.Hold, faults.Throttle, faults.Forget,
		trace.Drop, trace.Delay, trace.Crash, trace.Pause,
	} {
		assert.True(t, slices.ContainsFunc(bugs, func(b bug) bool { return b.triggers[0] == kind }), kind)
	}
}

func requireClean(t *testing.T, runs int) {
	result := searched(t, search.Options{Scenario: shop(t, everyFault), Controller: repaired, Seed: search.DefaultSeed, Runs: runs})
	assert.Empty(t, result.Violated)
	assert.Empty(t, result.NeverReached)
	assert.Equal(t, runs, result.Runs)
}

func TestTheRepairIsClean(t *testing.T) { requireClean(t, search.DefaultRuns) }
