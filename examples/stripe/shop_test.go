package shop_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim"
	"github.com/morphsim/morphsim/reports/findings"
	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"

	shop "example.com/stripe"
)

func TestTheRepairPasses(t *testing.T) {
	morphsim.Check(t, morphsim.World(t, "world.yaml"), morphsim.Options{Controller: morphsim.Func(t, "repaired", shop.Charge)})
}

// worldWith returns the world with only some kinds of fault.
func worldWith(t *testing.T, faults string) *morphsim.Scenario {
	text, err := os.ReadFile("world.yaml")
	require.NoError(t, err)
	world, err := saga.Parse("world.yaml", append(text, "faults: "+faults...))
	require.NoError(t, err)
	return world
}

func TestAutomaticKeysSurviveALostReply(t *testing.T) {
	morphsim.Check(t, worldWith(t, "[drop]"), morphsim.Options{Controller: morphsim.Func(t, "automatic", shop.ChargeWithAutomaticKeys)})
}

// morphsim.Check would fail the test, so this one makes the search itself. go test -v prints the timeline.
func TestAutomaticKeysDoNotSurviveACrash(t *testing.T) {
	result, err := search.Run(t.Context(), search.Options{
		Scenario: worldWith(t, "[drop, crash]"), Controller: morphsim.Func(t, "automatic", shop.ChargeWithAutomaticKeys), Seed: 1, Runs: 500,
	})
	require.NoError(t, err)
	require.NotEmpty(t, result.Violated)
	found := result.Counterexample()
	assert.Equal(t, verdict.StableEffect, found.Failure.Violates)
	require.Len(t, found.Failure.Faults, 1)
	assert.Equal(t, trace.Crash, found.Failure.Faults[0].Do)
	assert.Equal(t, &search.Repeats{Tries: 20, CameBack: 20}, found.Repeats, "the keys differ, and the failure comes back")

	var timeline strings.Builder
	findings.PrintReplay(&timeline, found)
	t.Log("\n", &timeline)
}
