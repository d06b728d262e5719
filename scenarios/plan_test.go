package scenarios_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// measured runs a setup that must have no violation, and returns its trace and some of its metrics.
func measured(t *testing.T, name string, setup world.Setup, metrics ...string) (trace.Trace, []string) {
	t.Helper()
	scenario, err := scenarios.Find(name)
	require.NoError(t, err)
	require.NoError(t, scenario.Check(setup))
	run, err := scenario.Simulate(setup)
	require.NoError(t, err)
	judged, err := scenario.Judge(run)
	require.NoError(t, err)
	require.Empty(t, judged.Violations, "%v", setup.Rules)
	rubric := scenario.Rubric()
	var values []string
	for i, metric := range rubric.Metrics {
		if slices.Contains(metrics, string(metric.Name)) {
			values = append(values, metric.Format(judged.Metrics[i]))
		}
	}
	require.Len(t, values, len(metrics))
	return run, values
}

// A crash at a request comes before its write, and one at its reply after it.
func TestACrashAtAnyMessageChangesNoResult(t *testing.T) {
	for name, c := range map[string]struct {
		params        world.Params
		metrics, want []string
	}{
		"plan": {
			world.Params{"rows": 2}, []string{"rows_verified", "promotions", "refreshes", "versions_archived", "fault_exposed"},
			[]string{"2", "1", "4", "1", "1"},
		},
		"inventory": {nil, []string{"standing", "measurements", "directories", "fault_exposed"}, []string{"confirmed", "3", "72", "1"}},
	} {
		unbroken, _ := measured(t, name, world.Setup{Seed: 1, Params: c.params})
		var nth int64
		for _, event := range unbroken {
			if _, ok := event.Body.(*trace.Send); ok {
				nth++
				crash := faults.Rule{Do: trace.Crash, Nth: faults.Some(faults.Exactly(nth))}
				_, got := measured(t, name, world.Setup{Seed: 1, Params: c.params, Rules: []faults.Rule{crash}}, c.metrics...)
				require.Equal(t, c.want, got, "%s, with a crash at message %d", name, nth)
			}
		}
		assert.Greater(t, nth, int64(20))
	}
}

func TestTheProgrammeTakesEveryKindOfFaultOfFixturesButWithdrawal(t *testing.T) {
	programme, err := scenarios.Find("programme")
	require.NoError(t, err)
	setup := programme.Resolve(world.Setup{})
	// Its director alone says when a specialist retires, and its owners are not a world file's.
	others := []trace.Action{faults.Withdraw, faults.Fail, faults.Stale, faults.Jam, faults.Cancel, faults.Refuse, faults.Hold, faults.Throttle, faults.Forget}
	taken := slices.Concat(programme.Surface(&setup).Actions, others, []trace.Action{faults.Bend})
	assert.ElementsMatch(t, faults.Actions(), slices.Compact(slices.Sorted(slices.Values(taken))))
}

func TestWorkThatFaultsKeepDefeatingIsDoneInTheCalm(t *testing.T) {
	run, got := measured(t, "programme", world.Setup{Seed: 1, Rules: []faults.Rule{{Do: faults.Corrupt}}}, "rows_verified", "modules_installed")
	assert.Equal(t, []string{"5", "1"}, got)
	assert.True(t, slices.ContainsFunc(run, func(event trace.Event) bool { return event.Actor == "module-3" }))
}

func TestAFlakyWorkerRecoversInTheCalm(t *testing.T) {
	alwaysBusy := sim.Choices{"programme": {0, 3}, "work failures": slices.Repeat([]uint64{3}, 100)}
	run, got := measured(t, "programme", world.Setup{Searching: true, Choices: alwaysBusy, Params: world.Params{"rows": 2}}, "rows_verified")
	assert.Equal(t, []string{"2"}, got)
	assert.True(t, slices.ContainsFunc(run, func(event trace.Event) bool { return event.Actor == "seating-3" }))
}

func TestAGateAndItsRivalEachWinSometimes(t *testing.T) {
	outcomes := map[string]bool{}
	for seed := range uint32(16) {
		setup := world.Setup{Seed: seed, Params: world.Params{"rows": 1}, Rules: []faults.Rule{{Do: faults.Rival}}}
		_, got := measured(t, "plan", setup, "last_gate")
		outcomes[got[0]] = true
	}
	assert.Equal(t, map[string]bool{"promoted": true, "overtaken": true}, outcomes)
}

func TestTheLongestPlanCatchesUpOnceFaultsStop(t *testing.T) {
	outage := faults.Rule{Do: trace.Down, Who: "store", At: faults.Some[int64](0), For: faults.Some(faults.Exactly(faults.MaxLength))}
	setup := world.Setup{Seed: 1, Params: world.Params{"rows": 256, "gate_every": 64}, Rules: []faults.Rule{outage}}
	_, got := measured(t, "plan", setup, "rows_verified", "promotions")
	assert.Equal(t, []string{"256", "4"}, got)
}
