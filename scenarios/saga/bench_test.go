package saga_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/search"
)

// BenchmarkSearch makes whole searches of the kernel in a world of three steps.
func BenchmarkSearch(b *testing.B) {
	scenario, made := parse(b, saga.Starter()), 0
	for b.Loop() {
		result := check(b, scenario, "morphogenesis", search.Options{})
		require.Empty(b, result.Violated)
		made += result.Runs
	}
	b.ReportMetric(float64(made)/b.Elapsed().Seconds()/float64(runtime.GOMAXPROCS(0)), "runs/s/core")
}

// BenchmarkSagas compares the cost of a saga in a judged run of 100,000 with that in one of 10,000.
func BenchmarkSagas(b *testing.B) {
	each := func(sagas int, every string) float64 {
		scenario := parse(b, fmt.Sprintf("%s\nworkload: {sagas: %d, every: %s}", saga.Starter(), sagas, every))
		began := time.Now()
		run, err := scenario.Simulate(world.Setup{Rules: scenario.Faults[len(scenario.Faults)-1].Rules(nil)})
		require.NoError(b, err)
		v, err := scenario.Judge(run)
		require.NoError(b, err)
		require.Empty(b, v.Violations)
		return float64(time.Since(began).Microseconds()) / float64(sagas)
	}
	for _, every := range []string{"10ms", "0s"} {
		b.Run("every "+every, func(b *testing.B) {
			for b.Loop() {
				few, many := each(10_000, every), each(100_000, every)
				b.ReportMetric(many, "µs/saga")
				b.ReportMetric(many/few, "ratio")
			}
		})
	}
}
