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

	shop "example.com/retryablehttp"
)

func TestTheRepairPasses(t *testing.T) {
	morphsim.Check(t, morphsim.World(t, "world.yaml"), morphsim.Options{Controller: morphsim.Func(t, "repaired", shop.Charge)})
}

// morphsim.Check would fail the test, so this one makes the search itself. go test -v prints the timeline.
// Only messages are lost, so the second charge is the library's doing, and no restart's.
func TestTheDefaultsChargeTwice(t *testing.T) {
	text, err := os.ReadFile("world.yaml")
	require.NoError(t, err)
	world, err := saga.Parse("world.yaml", append(text, "faults: [drop]"...))
	require.NoError(t, err)
	result, err := search.Run(t.Context(), search.Options{
		Scenario: world, Controller: morphsim.Func(t, "defaults", shop.ChargeWithDefaults), Seed: 1, Runs: 500,
	})
	require.NoError(t, err)
	require.NotEmpty(t, result.Violated)
	found := result.Counterexample()
	assert.Equal(t, verdict.StableEffect, found.Failure.Violates)
	require.Len(t, found.Failure.Faults, 1)
	assert.Equal(t, trace.Drop, found.Failure.Faults[0].Do)

	var timeline strings.Builder
	findings.PrintReplay(&timeline, found)
	t.Log("\n", &timeline)
}
