package oracle_test

import (
	"maps"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle"
)

// A growth is a run with a crash after every write and some stale loads, in which one param
// sets the length of the journal.
type growth struct {
	name, scenario, ofCase string
	param                  world.ParamName
	others                 world.Params
}

var growths = []growth{
	{"plan", "plan", "approve-approve", "rows", nil},
	{"gates", "plan", "approve-approve", "rows", world.Params{"gate_every": 1}},
	{"amendment", "amendment", "random", "items", world.Params{"changes": 32}},
	{"continuation", "continuation", "random", "items", world.Params{"changes": 32}},
	{"retained", "retained", "random", "items", world.Params{"changes": 32}},
}

// A cost is what a run and its verdict took, for each byte of the trace.
type cost struct{ allocations, seconds float64 }

func (g growth) cost(tb testing.TB, size int64) cost {
	tb.Helper()
	s, err := scenarios.Find(g.scenario)
	require.NoError(tb, err)
	setup := world.Setup{
		Seed: 1, Case: g.ofCase, Params: world.Params{g.param: size},
		Rules: []faults.Rule{
			{Do: trace.Crash, What: trace.Reply, Op: trace.OpAppend},
			{Do: trace.Duplicate, What: trace.Reply, Op: trace.OpLoad, Probability: faults.Some(faults.Certain / 5), For: faults.Some(faults.Span{From: 1, To: 60})},
		},
	}
	maps.Copy(setup.Params, g.others)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	run, err := s.Simulate(setup)
	require.NoError(tb, err)
	judged, err := oracle.Judge(run)
	took := time.Since(start)
	runtime.ReadMemStats(&after)
	require.NoError(tb, err)
	require.Empty(tb, judged.Violations)
	bytes := float64(len(run.AppendLines(nil)))
	return cost{float64(after.Mallocs-before.Mallocs) / bytes, took.Seconds() / bytes}
}

func TestWorkGrowsNoFasterThanTheTrace(t *testing.T) {
	for _, g := range growths {
		assert.Less(t, g.cost(t, 64).allocations, 1.5*g.cost(t, 16).allocations, g.name)
	}
}

// BenchmarkRecovery reports the time for a byte of trace at the largest size, over that at an eighth of it.
func BenchmarkRecovery(b *testing.B) {
	for _, g := range growths {
		b.Run(g.name, func(b *testing.B) {
			var small, large float64
			for b.Loop() {
				small += g.cost(b, 32).seconds
				large += g.cost(b, 256).seconds
			}
			b.ReportMetric(large/small, "large/small")
		})
	}
}
