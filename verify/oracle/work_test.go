package oracle_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// figures returns the metrics of a run that has no violation.
func figures(t *testing.T, scenario string, setup world.Setup) map[verdict.MetricName]verdict.Value {
	t.Helper()
	judged := judge(t, scenario, setup)
	require.Empty(t, judged.Violations)
	rubric, err := oracle.Rubric(scenario)
	require.NoError(t, err)
	named := map[verdict.MetricName]verdict.Value{}
	for i, metric := range rubric.Metrics {
		named[metric.Name] = judged.Metrics[i]
	}
	return named
}

// atEachWrite strikes a fault just after each write in turn, until it no longer fires.
func atEachWrite(t *testing.T, scenario string, setup world.Setup, fault faults.Rule, check func(write int64, got map[verdict.MetricName]verdict.Value)) {
	for write := int64(1); ; write++ {
		fault.What, fault.Op, fault.Nth = trace.Reply, trace.OpAppend, faults.Some(faults.Exactly(write))
		setup.Rules = []faults.Rule{fault}
		got := figures(t, scenario, setup)
		if got["fault_exposed"].Number == 0 {
			require.Greater(t, write, int64(10))
			return
		}
		check(write, got)
	}
}

func TestEachWishEndsWithItsOwnSeatingOrReason(t *testing.T) {
	const pinned = "1 1 2 2 3 3 2 2 1 1 3 3"
	for name, want := range map[string][2]string{
		"familiar":      {"1 1 1 1 2 2 2 2 3 3 3 3", ""},
		"mixed":         {"1 1 2 2 2 2 3 3 1 1 3 3", ""},
		"pinned":        {pinned, ""},
		"moved":         {"1 1 2 2 3 3 1 1 2 2 3 3", "different_problem pin"},
		"protected":     {pinned, "protected_condition by-the-door"},
		"contradictory": {pinned, "contradiction pin second-pin"},
		"unbound":       {pinned, "unbound_advice problem"},
	} {
		got := figures(t, "amendment", world.Setup{Case: name})
		assert.Equal(t, want, [2]string{got["seating"].Text, got["last_refusal"].Text}, name)
	}
}

func TestACrashAfterAnyWriteChangesNoFigure(t *testing.T) {
	for scenario, name := range map[string]string{"amendment": "moved", "continuation": "optional_audio", "retained": "left_across"} {
		want := figures(t, scenario, world.Setup{Case: name})
		atEachWrite(t, scenario, world.Setup{Case: name}, faults.Rule{Do: trace.Crash}, func(write int64, got map[verdict.MetricName]verdict.Value) {
			got["fault_exposed"], got["store_ops"] = want["fault_exposed"], want["store_ops"]
			assert.Equal(t, want, got, "%s, write %d", scenario, write)
		})
	}
}

func TestTheSinkCanDieAfterAnyWrite(t *testing.T) {
	samples := map[int64]bool{}
	setup := world.Setup{Params: world.Params{"sink_frames": 16}}
	atEachWrite(t, "continuation", setup, faults.Rule{Do: faults.Lose, Who: "player"}, func(write int64, got map[verdict.MetricName]verdict.Value) {
		assert.Equal(t, []int64{16, 3, 7}, []int64{got["frames"].Number, got["previews_made"].Number, got["confirmed_results"].Number}, "write %d", write)
		samples[got["samples"].Number] = true
	})
	assert.Equal(t, map[int64]bool{0: true, 64000: true}, samples)
}

func TestTheSinkCanDieAfterAnyFrame(t *testing.T) {
	for frames := int64(1); frames < 16; frames++ {
		got := figures(t, "continuation", world.Setup{Params: world.Params{"sink_frames": frames}})
		assert.Equal(t, []int64{16, 16 - frames, 4000 * frames}, []int64{got["frames"].Number, got["frames_after"].Number, got["samples"].Number})
	}
}

func TestTheLargestGraphsEqualAFullRecomputation(t *testing.T) {
	for _, scenario := range []string{"amendment", "continuation", "retained"} {
		t.Run(scenario, func(t *testing.T) {
			got := figures(t, scenario, world.Setup{Seed: 1, Case: "random", Params: world.Params{"items": 256}})
			assert.Positive(t, got["kept_results"].Number)
			assert.Positive(t, got["new_results"].Number)
			assert.Greater(t, got["confirmed_results"].Number, int64(100))
		})
	}
}
